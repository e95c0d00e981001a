"""The passing design nearest to a start, by descents that take few burn-backs."""

from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np

from burnfront.design.stored.space import DesignSpace
from burnfront.grain.arrays import Floats

_NUDGE = 1e-2
"""For slopes, as a share of each range: long enough to outweigh a 3-D burn-back's noise."""
_CLEARANCE = 5e-3
"""How far inside each limit a descent aims, relatively."""
_MOST_TRIED, _CONVERGED = 40, 2e-3
_FAR = 10.0
"""The miss of an impossible design."""


class _Spent(Exception):
    """A descent has had its share of burn-backs."""


class Approach:
    """Lowers the distance from `start`, while all the (designs, limits) `misses` stay negative."""

    def __init__(
        self, space: DesignSpace, start: Floats, misses: Callable[[Floats], Floats]
    ) -> None:
        self._space, self._start, self._burn = space, start, misses
        self._origin = space.to_unit(start)
        self._known: dict[tuple[float, ...], Floats] = {}

    def __call__(self, designs: Iterable[Floats]) -> Floats:
        """Descend from each design, then change the best one's counts for as long as that helps."""
        best, space = min(map(self._descend, designs), key=self.rank), self._space
        for up in np.eye(len(best))[space.free & space.whole]:
            first = best
            for move in (up, -up) if up @ (self._start - best) > 0 else (-up, up):
                while space.within(best + move).all() and self._could_help(best, move):
                    if self.rank(moved := self._descend(best + move)) >= self.rank(best):
                        break
                    best = moved
                if best is not first:
                    break
        return best

    def rank(self, design: Floats) -> tuple[float, float]:
        """Limits come first, then the change."""
        change = np.linalg.norm(self._space.to_unit(design) - self._origin)
        miss = -np.inf if self.passes(design) else self._misses(design[None]).max()
        return miss, float(change)

    def passes(self, design: Floats) -> bool:
        return bool(self._misses(design[None]).max() < 0)

    def _could_help(self, best: Floats, move: Floats) -> bool:
        """Not if the new counts alone are further from the start than a passing design is."""
        space = self._space
        counts = (space.to_unit(best + move) - self._origin)[space.whole[space.free]]
        return not self.passes(best) or bool(np.linalg.norm(counts) < self.rank(best)[1])

    def _misses(self, designs: Floats) -> Floats:
        keys = list(map(tuple, designs))
        if fresh := [key for key in dict.fromkeys(keys) if key not in self._known]:
            self._known.update(zip(fresh, self._burn(np.array(fresh)).clip(max=_FAR), strict=True))
        return np.array([self._known[key] for key in keys])

    def _descend(self, design: Floats) -> Floats:
        """The best design on the way of sequential quadratic programming, with the same counts."""
        from scipy.optimize import minimize

        space, tried = self._space, [design]
        point, moving = space.to_unit(design), ~space.whole[space.free]
        origin = self._origin[moving]

        def room(values: Floats) -> Floats:
            if len(tried) > _MOST_TRIED:
                raise _Spent
            points = np.tile(point, (len(values), 1))
            points[:, moving] = values
            designs = space.rounded(space.from_unit(points))
            tried.extend(d for d in designs if tuple(d) not in self._known)
            return -self._misses(designs) - _CLEARANCE

        def slopes(values: Floats) -> Floats:
            nudges = np.where(values > 0.5, -_NUDGE, _NUDGE)
            return (room(values + np.diag(nudges)) - room(values[None])).T / nudges

        if moving.any():
            with suppress(_Spent):
                minimize(
                    lambda values: ((values - origin) ** 2).sum() / 2,
                    point[moving],
                    jac=lambda values: values - origin,
                    method="SLSQP",
                    bounds=[(0, 1)] * len(origin),
                    constraints={"type": "ineq", "fun": lambda v: room(v[None])[0], "jac": slopes},
                    options={"ftol": _CONVERGED},
                )
        return min(tried, key=self.rank)
