"""Local search: Levenberg–Marquardt steps within ranges and limits, then a machinable design."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from burnfront.design.optimizer.evaluator import Examiner
from burnfront.design.optimizer.limits import Limit
from burnfront.design.optimizer.trial import CLEARANCE, PENALTY, Trial, penalised
from burnfront.grain.arrays import Floats

_NUDGE, _SOLID_NUDGE = 5e-4, 6e-3
"""For slopes, as a share of each range. A 3-D burn-back's noise needs the longer one."""
_FIRST_DAMPING, _RETRIES = 0.3, 4
_STALLED, _WORTH_ANOTHER, _PATIENCE = 0.99, 0.9, 6
"""Ratios of the cost after to before, and the strides in which to catch up with a rival."""
_COARSE_IN_FINE = 0.5
_CONVERGED, _SOLID_NOISE = 3e-4, 5e-4
_TRIES, _SOLID_TRIES, _LATTICE_MOVES, _MOST_NEIGHBOURS = 16, 4, 4, 3**8


class Descent:
    """Moves the variables that are not whole numbers, to lower the coarse or the `fine` errors."""

    def __init__(self, evaluator: Examiner, limits: Sequence[Limit], fine: bool = False) -> None:
        self.evaluator, self.limits, self.fine = evaluator, limits, fine

    def run(self, trial: Trial, rival: float = np.inf, steps: int = 20) -> Trial:
        """Go downhill; give up early if progress is too slow to bring the cost under `rival`."""
        space, damping, stalls = trial.space, _FIRST_DAMPING, 0
        for _ in range(steps if (space.free & ~space.whole).any() else 0):
            if self._has_converged(trial):
                break
            before = self._cost(trial)
            trial, damping = self._stride(trial, damping)
            gain = self._cost(trial) / before
            stalls += gain > _STALLED or before * gain**_PATIENCE > rival
            if gain == 1 or stalls == 2:
                break
        return trial

    def _has_converged(self, trial: Trial) -> bool:
        """Whether further steps would only chase the noise of burn-back."""
        noise = min(_SOLID_NOISE, self.evaluator.brief.most_misfit / 4) * trial.space.has_solids
        is_lost_in_noise = trial.misfit < noise and not trial.breach(self.limits)
        return is_lost_in_noise or self._cost(trial) < _CONVERGED

    def _stride(self, trial: Trial, damping: float) -> tuple[Trial, float]:
        """Steps on one measurement of the slopes, which Broyden's rule keeps up to date."""
        space, slopes, failures, has_moved = trial.space, self._slopes(trial), 0, False
        moving = space.free & ~space.whole
        span = (space.high - space.low)[moving]
        while failures < _RETRIES and not self._has_converged(trial):
            cost = self._cost(trial)
            step = self._step(
                trial, slopes, (trial.design - space.low)[moving] / span, damping * cost
            )
            design = trial.design.copy()
            design[moving] += span * step
            (moved,) = self.evaluator(space, design.clip(space.low, space.high)[None])
            if moved and (gain := self._cost(moved) / cost) < 1:
                residual = self._vector(moved) - self._vector(trial) - step @ slopes
                slopes += np.outer(step, residual) / (step @ step)
                trial, damping, has_moved = moved, max(damping / 4, 1e-3), True
                if gain > _WORTH_ANOTHER:
                    break
            elif has_moved:
                break
            else:
                damping, failures = 8 * damping, failures + 1
        return trial, damping

    def rounded(self, trial: Trial) -> Trial | None:
        """The best design nearby whose free variables are multiples of their steps."""
        space = trial.space
        steps, least, most = self.evaluator.brief.lattice(space)
        moving = space.free & ~space.whole
        span = (space.high - space.low)[moving]
        moves = np.array([*product((0, -1, 1), repeat=int(moving.sum()))])[:_MOST_NEIGHBOURS]
        tries = _SOLID_TRIES if space.has_solids else _TRIES
        slopes, best = self._slopes(trial), None
        for _ in range(_LATTICE_MOVES):
            designs = np.tile(trial.design, (len(moves), 1))
            multiples = (trial.design / steps).round()[moving] + moves
            multiples = multiples.clip(least[moving], most[moving])
            designs[:, moving] = (multiples * steps[moving]).round(12) + 0.0  # never −0
            nearest, designs = designs[0], np.unique(designs, axis=0)
            shifts = (designs - trial.design)[:, moving] / span
            likely = penalised(*self._split(self._vector(trial) + shifts @ slopes))
            chosen = np.vstack([nearest, designs[np.argsort(likely)[:tries]]])
            found = self.evaluator.possible(space, chosen) or self.evaluator.possible(
                space, designs[:64]
            )
            winner = min([*filter(None, [best]), *found], key=self._rank, default=None)
            if winner is best or winner is None:
                break
            trial = best = winner
        return best

    def finish(self, trial: Trial) -> Trial | None:
        """A machinable design from a good trial: polished, rounded and burnt back."""
        return self.rounded(self.run(trial, steps=8))

    def _rank(self, trial: Trial) -> tuple[float, float]:
        return trial.rank(self.limits)

    def _vector(self, trial: Trial) -> Floats:
        """The errors, then the limits' excesses."""
        fine, coarse = trial.errors
        errors = [fine, _COARSE_IN_FINE * coarse] if self.fine else [coarse]
        return np.concatenate([*errors, trial.excess(self.limits)])

    def _split(self, vectors: Floats) -> tuple[Floats, Floats]:
        errors = vectors.shape[-1] - len(self.limits)
        return vectors[..., :errors], vectors[..., errors:]

    def _cost(self, trial: Trial) -> float:
        return float(penalised(*self._split(self._vector(trial))))

    def _slopes(self, trial: Trial) -> Floats:
        """(moving variables, vector): the change across each whole range, at the present rate."""
        space, here = trial.space, self._vector(trial)
        places = np.flatnonzero(space.free & ~space.whole)
        nudge = _SOLID_NUDGE if space.has_solids else _NUDGE
        shifts = np.diag(nudge * (space.high - space.low))[places]
        signs = np.where((trial.design + shifts > space.high).any(axis=1), -1, 1)
        nudged = self.evaluator(space, trial.design + signs[:, None] * shifts)
        slopes = np.zeros((len(places), len(here)))
        for slope, sign, shift, other in zip(slopes, signs, shifts, nudged, strict=True):
            if not other:
                sign = -sign
                (other,) = self.evaluator(
                    space, (trial.design + sign * shift)[None].clip(space.low)
                )
            if other:
                slope[:] = (self._vector(other) - here) / (sign * nudge)
        return slopes

    def _step(self, trial: Trial, slopes: Floats, point: Floats, damping: float) -> Floats:
        """The damped step of the linear model, with active sets for limits and for ranges."""
        errors, excess = self._split(self._vector(trial))
        of_errors, of_excess = self._split(slopes)
        step, loose = np.zeros(len(point)), np.ones(len(point), dtype=bool)
        active = excess + CLEARANCE > 0
        for _ in range(len(point) + 2):
            rows = np.hstack([of_errors, PENALTY * of_excess[:, active]])
            offsets = np.concatenate([errors, PENALTY * (excess[active] + CLEARANCE)])
            offsets += step[~loose] @ rows[~loose]
            normal = rows[loose] @ rows[loose].T + damping * np.eye(loose.sum())
            step[loose] = -np.linalg.solve(normal, rows[loose] @ offsets)
            inside = (point + step).clip(0, 1) - point
            stopped, step = abs(inside - step) > 1e-12, inside
            reached = ~active & (excess + step @ of_excess + CLEARANCE > 0)
            if not (stopped.any() or reached.any()):
                break
            loose &= ~stopped | reached.any()
            active |= reached
        return step
