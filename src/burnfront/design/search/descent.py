"""Local search: Levenberg–Marquardt steps in the variables that are not whole numbers."""

import numpy as np

from burnfront.design.search.evaluator import Evaluator
from burnfront.design.search.problem import PENALTY, Problem, Trial
from burnfront.grain.arrays import Floats

_NUDGE, _SOLID_NUDGE = 2e-4, 6e-3
"""For slopes, as a share of each range. A 3-D burn-back's noise needs the longer one."""
_FIRST_DAMPING, _RETRIES = 0.3, 4
_STALLED, _WORTH_ANOTHER, _PATIENCE = 0.99, 0.9, 6
"""Ratios of the cost after to before, and the strides in which to catch up with a rival."""


def descend(
    evaluate: Evaluator, problem: Problem, trial: Trial, rival: float = np.inf, strides: int = 20
) -> Trial:
    """Go downhill; give up early if progress is too slow to bring the cost under `rival`."""
    damping, stalls = _FIRST_DAMPING, 0
    trial = evaluate(trial.space, trial.design[None], problem.high)[0] or trial
    for _ in range(strides if trial.space.moving.any() else 0):
        if not (before := problem.cost(trial)) or _is_solved(problem, trial):
            break
        trial, damping = _stride(evaluate, problem, trial, damping)
        gain = problem.cost(trial) / before
        if gain > _STALLED or before * gain**_PATIENCE > rival:
            stalls += 1
        if gain == 1 or stalls == 2:
            break
    return trial


def slopes_at(evaluate: Evaluator, problem: Problem, trial: Trial) -> Floats:
    """(moving variables, vector): the change across each whole range, at the present rate."""
    space, here = trial.space, problem.vector(trial)
    nudge = _SOLID_NUDGE if space.has_solids else _NUDGE
    shifts = np.diag(nudge * (space.high - space.low))[space.moving]
    signs = np.where((trial.design + shifts > space.high).any(axis=1), -1, 1)
    nudged = evaluate(space, trial.design + signs[:, None] * shifts, problem.high)
    slopes = np.zeros((len(shifts), len(here)))
    for slope, sign, shift, other in zip(slopes, signs, shifts, nudged, strict=True):
        if not other:
            sign = -sign
            back = np.maximum(trial.design + sign * shift, space.low)
            (other,) = evaluate(space, back[None], problem.high)
        if other:
            slope[:] = (problem.vector(other) - here) / (sign * nudge)
    return slopes


def _is_solved(problem: Problem, trial: Trial) -> bool:
    return problem.rank(trial) < (0, problem.floor)


def _stride(
    evaluate: Evaluator, problem: Problem, trial: Trial, damping: float
) -> tuple[Trial, float]:
    """Steps on one measurement of the slopes, which Broyden's rule keeps up to date."""
    space, moving, start = trial.space, trial.space.moving, trial
    slopes, span = slopes_at(evaluate, problem, trial), (space.high - space.low)[moving]

    def stepped(origin: Trial, damping: float) -> Trial | None:
        point, design = (origin.design - space.low)[moving] / span, origin.design.copy()
        design[moving] += span * (_solve(problem, origin, slopes, point, damping) - point)
        return evaluate(space, design.clip(space.low, space.high)[None], problem.high)[0]

    failures = 0
    while failures < _RETRIES and (cost := problem.cost(trial)) and not _is_solved(problem, trial):
        moved = stepped(trial, damping * cost)
        if moved and problem.cost(moved) >= cost and problem.breach(moved):
            # A step along a curved limit leaves it; a second, shorter one comes back to it.
            moved = stepped(moved, max(damping * cost, 1.0))
        if moved and (gain := problem.cost(moved) / cost) < 1:
            step = (moved.design - trial.design)[moving] / span
            residual = problem.vector(moved) - problem.vector(trial) - step @ slopes
            slopes += np.outer(step, residual) / (step @ step)
            trial, damping = moved, max(damping / 4, 1e-3)
            if gain > _WORTH_ANOTHER:
                break
        elif trial is not start:
            break
        else:
            damping, failures = 8 * damping, failures + 1
    return trial, damping


def _solve(problem: Problem, trial: Trial, slopes: Floats, point: Floats, damping: float) -> Floats:
    """The point of the unit cube with the least damped cost, by the linear model.

    A slack of zero or more takes up the room inside each limit and under each upper end, which
    makes this a non-negative least-squares problem.
    """
    from scipy.optimize import nnls

    residuals, excess = problem.split(problem.vector(trial))
    of_residuals, of_excess = problem.split(slopes)
    eye, wall, root = np.eye(len(point)), 1e3 * PENALTY, np.sqrt(damping)
    rows = np.vstack([of_residuals.T, root * eye, PENALTY * of_excess.T, wall * eye])
    here = np.concatenate([residuals, 0 * point, PENALTY * excess, wall * (point - 1)])
    slacks = len(excess) + len(point)
    matrix = np.hstack([rows, np.eye(len(rows), slacks, slacks - len(rows))])
    return nnls(matrix, rows @ point - here, maxiter=1000)[0][: len(point)]
