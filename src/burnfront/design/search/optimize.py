"""From a brief to designs, their trade-offs and, if there are none, the reason."""

import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from burnfront.design.search.brief import Brief
from burnfront.design.search.evaluator import BUDGET, Evaluator, by_burn_back
from burnfront.design.search.finishing import Finalist, check, finish
from burnfront.design.search.limits import AIMS, MISFIT, Limit
from burnfront.design.search.multistart import SLACK, Multistart, are_alike, distinct
from burnfront.design.search.problem import Errors, Problem, Trial, level_errors
from burnfront.design.search.proportions import OPEN_TO_THE_CASE
from burnfront.design.search.results import Candidate, Optimization
from burnfront.design.search.starts import Stored, proposals
from burnfront.design.search.target import Target
from burnfront.design.stored import DesignSpace, DesignTable, Family, Measurement, Requirement
from burnfront.design.stored.curves import rated_depths
from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain.arrays import Floats
from burnfront.runtime.progress import Advance, task

_CLOSE_ENOUGH = 3e-3
"""A misfit that is not worth bettering: machining and 3-D burn-back are no more exact."""
_TRADE_LEVELS = np.array([0.15, 0.35, 0.6, 0.85])
_SIDE_SEARCH = 0.15
"""The share of the budget for a search without one limit."""


def optimize(
    brief: Brief, stored: Sequence[Stored] = (), *, keep: bool = False, seed: int = 0
) -> Optimization:
    """Search for grains or whole motors that meet a brief.

    Progress goes to `runtime.progress`, whose display may raise to cancel the search.

    Parameters
    ----------
    brief
        From `read_brief`, or your own `Brief`.
    stored
        Tables, and models of curves, that choose the starts.
    keep
        Whether the result's `tables` hold every grain that was burnt back.
    seed
        Of the random starts.

    Examples
    --------
    >>> found = optimize(read_brief("examples/design/whole_motor.toml"))
    >>> motor = found.designs[0].motor
    """
    starts = {space: proposals(brief, space, stored, seed) for space in brief.spaces}
    if stored and not any(map(len, starts.values())):
        message = "the stored designs have no shape or range in common with the brief."
        warnings.warn(message, BurnfrontWarning, stacklevel=2)
    with task("Searching", 1) as advance:
        search = _Search(brief, keep, advance, seed)
        finalists, blockers = search.finalists(starts), {}
        if not search.meets(finalists[0]):
            blockers = dict(search.blockers(finalists[0]))
            finalists = search.ranked([*finalists, *blockers.values()])
        best = finalists[0]
        designs = [Candidate.of(brief, each) for each in finalists if search.meets(each)]
        return Optimization(
            brief,
            designs=tuple(designs[: brief.designs]),
            nearest=None if designs else Candidate.of(brief, best),
            blockers={x: Candidate.of(brief, each) for x, each in blockers.items() if not designs},
            trade_offs={
                aim: tuple(Candidate.of(brief, each) for each in search.trade_off(aim, best))
                for aim in brief.traded
                if not best.breach
            },
            burn_backs=search.evaluate.burn_backs,
            tables=tuple(_tables(brief, search.evaluate.trials)),
        )


def _errors(brief: Brief, found: Measurement) -> Errors:
    for grain, sweep in zip(found.parts, found.sweeps, strict=True):
        if not sweep.web and grain.shape.name not in OPEN_TO_THE_CASE:
            raise InputError("the port touches the case.")
    if isinstance(brief.target, Target):
        return brief.target.errors(*found.curve(brief.quantity))
    if brief.target:
        return level_errors(found.rated, found.figure("neutrality"))
    misfit, errors, _ = level_errors(found.surface(rated_depths(found.sweep.burnout)))
    firing = found.firing if "exit_diameter" in brief.ranges else None
    if firing and (ambient := firing.motor.options.ambient_pressure):
        # Little else decides an exit, so match it to the air outside.
        exit_pressure = np.average(firing.exit_pressure, weights=firing.mass_flow + 1e-30)
        errors = np.append(errors, math.log(exit_pressure / ambient) / 10)
    return Errors(misfit, errors, errors)


class _Search:
    def __init__(self, brief: Brief, keep: bool, advance: Advance, seed: int) -> None:
        measure = by_burn_back(partial(_errors, brief), brief.watched, brief.measure, keep)
        self.evaluate = Evaluator(measure, BUDGET * brief.effort, advance)
        self.brief, self.seed = brief, seed
        enough = 0.8 * brief.most_misfit
        if isinstance(brief.target, Target):
            enough = min(enough, _CLOSE_ENOUGH)
        floor = enough / 4 if brief.target else 0.0
        self.problem = Problem(brief.spaces, brief.all_limits, enough=enough, floor=floor)

    def meets(self, finalist: Finalist) -> bool:
        return not finalist.breach and finalist.trial.figures[MISFIT] < self.brief.most_misfit

    def ranked(self, finalists: Sequence[Finalist]) -> list[Finalist]:
        """Best first, each judged by the brief's own limits, with none alike."""
        checked = {}
        for trial in (each.trial for each in finalists):
            tolerances = self.brief.machining(trial.space)[1]
            checked[trial] = check(self.evaluate, self.problem, trial, tolerances)
        order = sorted(checked, key=lambda trial: (checked[trial].breach, trial.figures[MISFIT]))
        return [checked[trial] for trial in distinct(order, len(order))]

    def finalists(self, starts: Mapping[DesignSpace, Floats]) -> list[Finalist]:
        """The ends, finished. If the tolerances spoil them all, the search allows for those."""
        problem, budget, wanted = self.problem, self.evaluate.budget, self.brief.designs
        found: list[Finalist] = []
        for turn in range(3):
            ends = Multistart(self.evaluate, problem, budget, self.seed + turn).run(starts, wanted)
            # The best of each shape comes first; designs on the descents' way may do as well.
            good = [t for t in self.evaluate.trials if self._is_good(problem, t)]
            leaders = {t.space: t for t in reversed(ends) if self._is_good(problem, t)}
            spare = sorted(good, key=problem.score) or ends
            order = [*sorted(leaders.values(), key=problem.score), *ends[:1], *spare]
            polish = replace(problem, residuals=lambda trial: trial.errors.fine)
            for trial in distinct(order, wanted + 2):
                finalist = self._finish(polish, trial)
                if finalist and any(are_alike(finalist.trial, each.trial) for each in found):
                    found.append(finalist)  # polishing led to a design that we have, so stay put
                    finalist = self._finish(replace(polish, floor=math.inf), trial)
                found = self.ranked([*found, *filter(None, [finalist])])
                if sum(map(self.meets, found)) >= wanted:
                    break
            if not found:
                refusals = self.evaluate.refusals.most_common(1)
                why = refusals[0][0] if refusals else "none can be rounded."
                raise InputError(f"no design in these ranges is possible; for example, {why}")
            met, stricter = sum(map(self.meets, found)), found[0].allowed_for(problem)
            if not good or met >= (wanted if stricter.high != problem.high else 1):
                break
            if not met and self._only_rounding_fails(ends[0], found[0]):
                break
            problem, budget, starts = stricter, budget / 2, {}
        return found

    def trade_off(self, aim: str, best: Finalist) -> list[Finalist]:
        """The least misfit at several levels of an aim, up to the best that any trial reached."""
        sign, problem = AIMS[aim], best.allowed_for(self.problem)
        allowed = [trial for trial in self.evaluate.trials if not problem.breach(trial)]
        here, found = best.trial.figures[aim], [best]
        room = max(sign * trial.figures[aim] for trial in [best.trial, *allowed]) - sign * here
        for level in here + sign * room * _TRADE_LEVELS if 0 < room < np.inf else ():
            demand = Limit(aim, "min" if sign > 0 else "max", level)
            harder = replace(problem, limits=[*problem.limits, demand])
            if finalist := self._finish(harder, min(self.evaluate.trials, key=harder.cost)):
                found += self.ranked([finalist])
        front: list[Finalist] = []
        for each in sorted(found, key=lambda each: each.trial.figures[MISFIT]):
            gains = not front or sign * (each.trial.figures[aim] - front[-1].trial.figures[aim]) > 0
            if gains and not each.breach:
                front.append(each)
        return front

    def blockers(self, nearest: Finalist) -> Iterator[tuple[Limit, Finalist]]:
        """Each demand that alone stands in the way, and the design that comes nearest to it."""
        problem = replace(nearest.allowed_for(self.problem), enough=self.brief.most_misfit)
        target = [Limit(MISFIT, "max", self.brief.most_misfit)] if self.brief.target else []
        for limit in problem.limits:
            others = replace(problem, limits=[x for x in problem.limits if x is not limit])
            start = min(self.evaluate.trials, key=others.cost)
            values = nearest.worst[limit], start.figures[limit.figure]
            if max(map(limit.excess, values)) < -2 * SLACK:
                continue  # it presses on neither
            end = self._searched(others, start, _SIDE_SEARCH)
            if not self._is_good(others, end):
                continue

            def past(trial: Trial, limit: Limit = limit) -> float:
                return limit.excess(trial.figures[limit.figure]) + problem.margins[limit]

            def ratio(trial: Trial, end: Trial = end) -> Floats:
                """Against the start, so that a gain counts the same however far the limit is."""
                return np.exp([past(trial) - past(end)]) / 5

            relaxed = replace(
                problem,
                limits=[*others.limits, *target],
                residuals=ratio,
                score=past,
                enough=0,
                floor=-SLACK / 2,
            )
            for trial in (self._searched(relaxed, end, 3 * _SIDE_SEARCH), end):
                if (finalist := self._finish(relaxed, trial)) and not finalist.breach:
                    yield limit, self.ranked([finalist])[0]
                    break
        if not nearest.breach:
            yield target[0], nearest

    def _only_rounding_fails(self, end: Trial, finalist: Finalist) -> bool:
        """Then new starts would lead back to the same match of the curve, and round it alike."""
        is_matched = end.figures[MISFIT] < self.problem.enough
        return isinstance(self.brief.target, Target) and is_matched and not finalist.breach

    def _is_good(self, problem: Problem, trial: Trial) -> bool:
        return trial.figures[MISFIT] < self.brief.most_misfit and problem.breach(trial) <= SLACK

    def _searched(self, problem: Problem, start: Trial, share: float) -> Trial:
        search = Multistart(self.evaluate, problem, share * self.evaluate.budget, self.seed)
        return [*search.run({start.space: start.design[None]}), start][0]

    def _finish(self, problem: Problem, trial: Trial) -> Finalist | None:
        return finish(self.evaluate, problem, trial, *self.brief.machining(trial.space))


def _tables(brief: Brief, trials: Sequence[Trial]) -> Iterator[DesignTable]:
    """The first grain of every design that was kept, by shape."""
    requirement = brief.target if isinstance(brief.target, Requirement) else Requirement()
    for family in dict.fromkeys(Family(each.shape, each.inhibited) for each in brief.families):
        kept = [t for t in trials if t.space.family.shape is family.shape and t.row is not None]
        if kept:
            designs = np.array([trial.design[: len(family.names)] for trial in kept])
            rows = np.array([trial.row for trial in kept])
            yield DesignTable.of_rows(family, designs, requirement, rows).distinct
