"""From a trial to a design for the user: all its figures, and its sensitivity to tolerances."""

import math

import numpy as np

from burnfront.design.optimizer.brief import Brief
from burnfront.design.optimizer.evaluator import Evaluator
from burnfront.design.optimizer.limits import GRAIN_FIGURES, LIMIT_KINDS
from burnfront.design.optimizer.results import Candidate, Sensitivity
from burnfront.design.optimizer.trial import Measurement, Trial, motor_with


def broken_demands(brief: Brief, trial: Trial) -> tuple[str, ...]:
    broken = [str(limit) for limit in brief.all_limits if trial.breach([limit])]
    if trial.misfit >= brief.most_misfit:
        broken.insert(0, str(brief.target))
    return tuple(broken)


def candidate(evaluator: Evaluator, trial: Trial, sensitivity: bool = False) -> Candidate:
    brief, grain = evaluator.brief, trial.space.family.make(trial.design)
    found = Measurement.of(brief, grain, fire=True)
    evaluator.burn_backs += 1
    return Candidate(
        brief,
        grain,
        motor_with(brief, grain),
        trial.misfit,
        found.figures(LIMIT_KINDS if found.firing else GRAIN_FIGURES),
        found.curve,
        broken_demands(brief, trial),
        found.firing.alerts if found.firing else (),
        _sensitivity(evaluator, trial) if sensitivity else (),
    )


def _sensitivity(evaluator: Evaluator, trial: Trial) -> tuple[Sensitivity, ...]:
    """Each dimension in turn, fixed ones too, is burnt back at both ends of its tolerance."""
    brief, family, results = evaluator.brief, trial.space.family, []
    nominal, already = _readings(trial), broken_demands(brief, trial)
    for place, tolerance in enumerate(brief.tolerances_of(family)):
        variable = family.variables[place]
        if variable.is_whole or trial.design[place] == variable.default:
            continue
        designs = np.tile(trial.design, (2, 1))
        designs[:, place] = (designs[:, place] + (-tolerance, tolerance)).clip(
            variable.low, variable.high
        )
        ends = evaluator(trial.space, designs)
        less, more = (_readings(end) if end else {} for end in ends)
        changes = {
            name: (less.get(name, math.nan) - value, more.get(name, math.nan) - value)
            for name, value in nominal.items()
        }
        broken = [name for end in ends if end for name in broken_demands(brief, end)]
        newly = tuple(dict.fromkeys(name for name in broken if name not in already))
        results.append(Sensitivity(variable.name, tolerance, changes, newly))
    return tuple(results)


def _readings(trial: Trial) -> dict[str, float]:
    return {"misfit": trial.misfit, **trial.figures}
