"""The curve that a design should follow, and how far another strays from it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from burnfront.design.stored.curves import running_sum
from burnfront.errors import InputError, unknown
from burnfront.grain.arrays import Floats

AXES = {
    "area": ("depth", "m", "m^2"),
    "pressure": ("time", "s", "Pa"),
    "thrust": ("time", "s", "N"),
}
"""What each kind of curve runs against, and the SI units of both."""
MAX_POINTS = 1_000_000
_MOST_COMPARED, _WIDE_GAP, _FILLED_GAP, _STEP = 512, 1 / 24, 1 / 128, 2e-4
_GRACE = 2e-3
"""The tail starts this share of the span late, as an early end also passes between points."""
_END = 2e-5
"""The last point's weight: enough to prefer, of two like designs, the one that reaches it."""
_CELLS, _TAIL_CELLS = 32, 8


class Errors(NamedTuple):
    """Two vectors, the length of each a relative RMS error."""

    fine: Floats
    coarse: Floats
    """Of means over wide cells. Unlike `fine`, it moves smoothly as a jump in the curve moves."""


@dataclass(frozen=True, eq=False, init=False)
class Target:
    """Area [m²] against depth [m], or pressure [Pa] or thrust [N] against time [s].

    Points are joined by straight lines; two at the same place make a step. The misfit is the RMS
    error over the target's RMS value. Whatever burns after the last point counts as error,
    unless the curve has an `open_end`.
    """

    quantity: str
    points: Floats
    """(points, 2)."""
    tolerance: float
    """The most misfit that meets the target."""
    open_end: bool

    def __init__(
        self, quantity: str, points: ArrayLike, tolerance: float = 0.05, open_end: bool = False
    ) -> None:
        if quantity not in AXES:
            raise unknown("target", str(quantity), AXES)
        if not isinstance(tolerance, int | float) or not 0 < tolerance <= 1:
            raise InputError("the target's tolerance must be above 0 and at most 100 %.")
        if not isinstance(open_end, bool):
            raise InputError(f"open_end ({open_end!r:.40}) must be true or false.")
        checked = _checked(points, AXES[quantity][0], quantity)
        vars(self).update(quantity=quantity, points=checked, tolerance=tolerance, open_end=open_end)

    def __str__(self) -> str:
        return f"{self.quantity} misfit ≤ {100 * self.tolerance:g} %"

    def errors(self, x: Floats, y: Floats) -> Errors:
        """Of a curve at ascending `x`, which is zero after its last point."""
        places, values, weights = self._samples
        edges, sums, cell_weights = self._cells
        fine = (np.interp(places, x, y, right=0) - values) * weights
        coarse = (_cell_sums(x, y, edges) - sums) * cell_weights
        if self.open_end:
            return Errors(fine, coarse[:_CELLS])
        end = edges[_CELLS] + _GRACE * (edges[_CELLS] - edges[0])
        late = np.concatenate([[end], x[x.searchsorted(end, "right") :]])
        tail = math.sqrt(running_sum(late, np.interp(late, x, y, right=0) ** 2)[-1]) / self._size
        return Errors(np.concatenate([fine, [tail]]), coarse)

    @cached_property
    def _compared(self) -> tuple[Floats, Floats, Floats]:
        """Where curves are compared, the target there, and the width that each place stands for."""
        x, y = self.points.T
        span, gaps = x[-1] - x[0], np.diff(x)
        # A value that lies on a step, or on the end, has two right answers.
        on_step = np.append(gaps < _STEP * span, True) | np.append(False, gaps < _STEP * span)
        if len(x) > _MOST_COMPARED:
            places = np.linspace(x[0], x[-1], _MOST_COMPARED, endpoint=False)
        else:
            fills = [
                np.linspace(x[i], x[i + 1], 2 + math.ceil(gaps[i] / span / _FILLED_GAP))[1:-1]
                for i in np.flatnonzero(gaps > _WIDE_GAP * span)
            ]
            places = np.sort(np.concatenate([x[~on_step], *fills]))
        borders = np.concatenate([x[:1], (places[1:] + places[:-1]) / 2, x[-1:]])
        values, widths = np.interp(places, x, y), np.diff(borders)
        return np.append(places, x[-1]), np.append(values, y[-1]), np.append(widths, _END * span)

    @cached_property
    def _size(self) -> float:
        _, values, widths = self._compared
        if not values.any():
            raise InputError("the target is zero nearly everywhere; check its points.")
        return math.sqrt(widths @ values**2)

    @cached_property
    def _samples(self) -> tuple[Floats, Floats, Floats]:
        places, values, widths = self._compared
        return places, values, np.sqrt(widths) / self._size

    @cached_property
    def _cells(self) -> tuple[Floats, Floats, Floats]:
        x, y = self.points.T
        shares = np.append(np.arange(_CELLS + 1), _CELLS + 2.0 ** np.arange(_TAIL_CELLS)) / _CELLS
        edges = x[0] + (x[-1] - x[0]) * shares
        return edges, _cell_sums(x, y, edges), 1 / np.sqrt(np.diff(edges)) / self._size


def _cell_sums(x: Floats, y: Floats, edges: Floats) -> Floats:
    """The exact integral of a broken line over each cell."""
    edges = np.minimum(edges, x[-1])
    before = np.maximum(x.searchsorted(edges) - 1, 0)
    rest = (edges - x[before]) * (y[before] + np.interp(edges, x, y)) / 2
    sums = running_sum(x, y)[before] + rest
    return sums[1:] - sums[:-1]


def _checked(points: ArrayLike, along: str, quantity: str) -> Floats:
    form = f"the target needs from 2 to {MAX_POINTS:,} points, each [{along}, {quantity}]."
    try:
        table = np.array(points, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(form) from error
    if table.ndim != 2 or table.shape[1] != 2 or not 2 <= len(table) <= MAX_POINTS:
        raise InputError(form)
    if (wrong := ~((table >= 0) & (table < 1e15)).all(axis=1)).any():
        raise InputError(f"the target's point {wrong.argmax() + 1} is missing or below zero.")
    if (back := np.diff(table[:, 0]) < 0).any():
        raise InputError(f"the target's {along} goes back at point {back.argmax() + 2}.")
    if not np.trapezoid(table[:, 1], table[:, 0]) > 0:
        raise InputError(f"the target has no {quantity} over any {along}.")
    return table
