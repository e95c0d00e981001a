"""From a descent's end to a design that can be made, and that keeps its limits when it is."""

from dataclasses import dataclass, replace

import numpy as np

from burnfront.design.search.descent import descend, slopes_at
from burnfront.design.search.evaluator import Evaluator
from burnfront.design.search.limits import MISFIT, Limit
from burnfront.design.search.multistart import SLACK
from burnfront.design.search.problem import Problem, Trial
from burnfront.design.stored import HIGH_PRESSURE
from burnfront.grain.arrays import Floats
from burnfront.motor.parts.propellant import MAX_PRESSURE

_PASSES = 4
_NEIGHBOURS, _TRIES, _SOLID_TRIES = 600, 12, 4
"""Of the lattice around a design: how many the linear model ranks, and how many are burnt back."""
_NEAR = 0.05
"""A limit with less room than this is tried at more corners of the tolerances than one."""


@dataclass(frozen=True, eq=False)
class Finalist:
    """A design, measured at the ends of its tolerances."""

    trial: Trial
    ends: dict[str, list[Trial | None]]
    """For each variable that has a tolerance: it too small, and too large."""
    worst: dict[Limit, float]
    """For each limit, its figure with all the variables at their worse ends."""

    @property
    def breach(self) -> float:
        return sum(max(limit.excess(value), 0) for limit, value in self.worst.items())

    def allowed_for(self, problem: Problem) -> Problem:
        """The problem, with the margins that this design's tolerances need."""
        figures, high = self.trial.figures, problem.high
        past = {limit: limit.excess(value) for limit, value in self.worst.items()}
        if any(limit.figure == HIGH_PRESSURE and past[limit] > -_NEAR for limit in past):
            high |= figures[HIGH_PRESSURE] > (1 + _NEAR) * figures["peak_pressure"]
        margins = {x: past[x] - x.excess(figures[x.figure if high else x.subject]) for x in past}
        return replace(problem, margins=margins, high=high)


def finish(
    evaluate: Evaluator, problem: Problem, trial: Trial, steps: Floats, tolerances: Floats
) -> Finalist | None:
    """Polish, round and check; while a limit breaks, back away from it by what that showed."""
    found: list[Finalist] = []
    for _ in range(_PASSES):
        end = descend(evaluate, problem, trial, strides=8)
        if not (rounded := _rounded(evaluate, problem, end, steps)):
            break
        found.append(check(evaluate, problem, rounded, tolerances))
        if not found[-1].breach or (len(found) > 1 and (rounded.design == trial.design).all()):
            break
        # A penalty gives way a little, and that is made up too. A wider breach is no such thing.
        given = dict(zip(problem.limits, problem.excess(end), strict=True))
        trial, problem = rounded, found[-1].allowed_for(problem)
        extra = {x: problem.margins[x] + 2 * each for x, each in given.items() if 0 < each < SLACK}
        problem = replace(problem, margins={**problem.margins, **extra})
    return min(found, key=lambda each: (each.breach, problem.score(each.trial)), default=None)


def check(evaluate: Evaluator, problem: Problem, trial: Trial, tolerances: Floats) -> Finalist:
    """A variable that is zero, or a taper of one, stands for no such feature, and stays so."""
    variables = trial.space.family.variables
    is_absent = trial.design == [1 if v.name.endswith("taper") else 0 for v in variables]
    shifts = np.diag(np.where(is_absent, 0, tolerances))
    places = np.flatnonzero(shifts.diagonal()).tolist()
    low, high = np.array([(variable.low, variable.high) for variable in variables]).T

    def at(signs: Floats, is_high: bool) -> list[Trial | None]:
        designs = (trial.design + signs @ shifts[places]).clip(low, high)
        return evaluate(trial.space, designs, is_high)

    eye = np.eye(len(places))
    centre, *others = at(np.vstack([np.zeros(len(places)), -eye, eye]), True)
    trial, pairs = centre or trial, [others[place :: len(places)] for place in range(len(places))]

    def worst(limit: Limit) -> float:
        nominal, is_high = trial.figures[limit.figure], limit.figure == HIGH_PRESSURE
        if limit.figure == MISFIT:
            return nominal
        if is_high and not centre:  # with erosive burning, its pressure runs away
            return MAX_PRESSURE
        worse = min if limit.side == "min" else max
        ends = [[end.figures[limit.figure] if end else nominal for end in pair] for pair in pairs]
        signs = np.array([-1.0 if worse(pair) == pair[0] != pair[1] else 1.0 for pair in ends])
        (corner,) = at(signs[None], is_high)
        # The changes' sum stands in for a corner that is impossible, or that is lucky.
        summed = nominal + sum(worse(nominal, *pair) - nominal for pair in ends if nominal < np.inf)
        value = corner.figures[limit.figure] if corner else summed
        # A peak may move to another time of the burn, where other ends are the worse ones.
        is_near = abs(limit.excess(value)) < _NEAR and not trial.space.has_solids
        for flip in 1 - 2 * eye if is_near else ():
            (other,) = at((signs * flip)[None], is_high)
            if other and worse(value, other.figures[limit.figure]) != value:
                signs, value = signs * flip, other.figures[limit.figure]
        return worse(value, summed)

    ends = {variables[place].name: pair for place, pair in zip(places, pairs, strict=True)}
    return Finalist(trial, ends, {limit: worst(limit) for limit in problem.limits})


def _rounded(evaluate: Evaluator, problem: Problem, trial: Trial, steps: Floats) -> Trial | None:
    """The best design nearby whose free variables are multiples of their steps."""
    space, moving = trial.space, trial.space.moving
    least, most = (each[moving] for each in space.multiples(steps))
    moves = np.random.default_rng(0).integers(-1, 2, (_NEIGHBOURS, moving.sum()))
    moves = np.array([[0] * moving.sum(), *dict.fromkeys(map(tuple, moves))])
    tries = _SOLID_TRIES if space.has_solids else _TRIES
    slopes, best = slopes_at(evaluate, problem, trial), list[Trial]()
    for _ in range(_PASSES):
        designs = np.tile(trial.design, (len(moves), 1))
        multiples = ((trial.design / steps).round()[moving] + moves).clip(least, most)
        designs[:, moving] = (multiples * steps[moving]).round(15) + 0.0  # never −0
        shifts = (designs - trial.design)[:, moving] / (space.high - space.low)[moving]
        order = np.argsort(problem.penalised(problem.vector(trial) + shifts @ slopes))
        found = evaluate.possible(space, designs[[0, *order[:tries]]], problem.high)
        found = found or evaluate.possible(space, designs[:64], problem.high)
        winner = min([*best, *found], key=problem.rank, default=None)
        if winner is None or winner in best:
            break
        trial, best = winner, [winner]
    return best[0] if best else None
