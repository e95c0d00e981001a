"""The curve that a design should follow, and how far another strays from it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from burnfront.design.search.problem import Errors
from burnfront.design.stored import si_value
from burnfront.errors import InputError, located, unknown
from burnfront.grain.arrays import Floats
from burnfront.units import Kind

AXES = {
    "area": ("depth", "m", "m^2"),
    "pressure": ("time", "s", "Pa"),
    "thrust": ("time", "s", "N"),
}
"""What each kind of curve runs against, and the SI units of both."""
MAX_POINTS = 1_000_000
_COARSE, _FINE, _TAIL_CELLS = 32, 256, 12
"""Cells that a curve is averaged over: in the search, in polishing, and past the target's end."""


@dataclass(frozen=True, eq=False, init=False)
class Target:
    """A curve to follow. The misfit is the exact RMS error from it, over its own RMS value.

    Parameters
    ----------
    quantity
        `"area"` [m²] against depth [m], or `"pressure"` [Pa] or `"thrust"` [N] against time [s].
    points
        (points, 2), in SI or as text with units. Straight lines join them, and two at the same
        place make a step. What comes before the first does not count.
    tolerance
        The most misfit that meets the target, as a share or as `"5 %"`.
    open_end
        Whether to forgive what burns after the last point.

    Examples
    --------
    >>> target = Target("thrust", [("0 s", "2 kN"), ("3 s", "1 kN")], tolerance="10 %")
    """

    quantity: str
    points: Floats
    tolerance: float
    open_end: bool

    def __init__(
        self, quantity: str, points: Any, tolerance: Any = 0.05, open_end: bool = False
    ) -> None:
        if quantity not in AXES:
            raise unknown("target", str(quantity), AXES)
        tolerance = si_value(tolerance, "share")
        if not isinstance(tolerance, int | float) or not 0 < tolerance <= 1:
            raise InputError("the target's tolerance must be above 0 and at most 100 %.")
        if not isinstance(open_end, bool):
            raise InputError(f"open_end ({open_end!r:.40}) must be true or false.")
        checked = _checked(points, quantity)
        vars(self).update(quantity=quantity, points=checked, tolerance=tolerance, open_end=open_end)

    def __str__(self) -> str:
        return f"{self.quantity} misfit ≤ {100 * self.tolerance:g} %"

    def errors(self, x: Floats, y: Floats) -> Errors:
        """Of a curve at ascending `x`, which is zero after its last point."""
        wanted, size, edges, sums, weights = self._cells
        line = _Line(x, y)
        cells = (np.diff(line.sums_to(edges)[0]) - sums) * weights
        # Over each straight piece of the curve, its product with the target is its value at the
        # target's centroid there, times the target's integral.
        knots = x.clip(wanted.x[0], wanted.x[-1] if self.open_end else None)
        own = y if not self.open_end and x[0] == knots[0] else np.interp(knots, x, y)
        area, moment = np.diff(wanted.sums_to(knots))
        widths, rises = np.diff(knots), np.diff(own)
        shares = (moment - knots[:-1] * area) / np.maximum(area * widths, 1e-300)
        product = area @ (own[:-1] + rises * shares.clip(0, 1))
        square = _square(knots, own) - 2 * product + size**2
        count = _COARSE + _TAIL_CELLS * (not self.open_end)
        return Errors(math.sqrt(max(square, 0)) / size, cells[:count], cells[count + 1 :])

    @cached_property
    def _cells(self) -> tuple["_Line", float, Floats, Floats, Floats]:
        """The line and its size; the coarse, then the fine cells' edges; their sums and weights."""
        wanted, shares = _Line(*self.points.T), []
        for count in (_COARSE, _FINE):
            if self.open_end:
                shares.append(np.arange(count + 1) / count)
            else:  # the end lies inside a cell, whose error is then smooth as a burn's end moves
                edges = np.append(np.arange(count + 1), count + 2.0 ** np.arange(_TAIL_CELLS))
                shares.append(edges / (count - 0.5))
        edges = wanted.x[0] + np.ptp(wanted.x) * np.concatenate(shares)
        size = math.sqrt(_square(wanted.x, wanted.y))
        weights = 1 / np.sqrt(abs(np.diff(edges))) / size
        return wanted, size, edges, np.diff(wanted.sums_to(edges)[0]), weights


class _Line:
    """A broken line that is zero outside its points."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self.x, self.y = np.ascontiguousarray(x), np.ascontiguousarray(y)
        self._sums = np.zeros((2, len(x)))
        np.cumsum(_piece(x[:-1], y[:-1], x[1:], y[1:]), axis=1, out=self._sums[:, 1:])

    def sums_to(self, places: Floats) -> Floats:
        """(2, places): its integral up to each place, and its moment about zero."""
        x, y = self.x, self.y
        places = places.clip(x[0], x[-1])
        i = np.maximum(x.searchsorted(places) - 1, 0)
        value = y[i] + (y[i + 1] - y[i]) * (places - x[i]) / np.maximum(x[i + 1] - x[i], 1e-300)
        return self._sums[:, i] + _piece(x[i], y[i], places, value)


def _piece(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Floats:
    """The integral and the moment of straight pieces."""
    area = (x1 - x0) * (y0 + y1) / 2
    return np.array([area, x0 * area + (x1 - x0) ** 2 * (y0 + 2 * y1) / 6])


def _square(x: Floats, y: Floats) -> float:
    """The integral of a broken line's square."""
    return float(np.diff(x) @ (y[:-1] ** 2 + y[:-1] * y[1:] + y[1:] ** 2)) / 3


def _in_si(row: Any, units: list[str], number: int) -> list[float]:
    with located(f"point {number}"):
        return [si_value(value, Kind(unit)) for value, unit in zip(row, units, strict=True)]


def _checked(points: Any, quantity: str) -> Floats:
    along, *units = AXES[quantity]
    form = f"the target needs from 2 to {MAX_POINTS:,} points, each [{along}, {quantity}]."
    try:
        if not isinstance(points, np.ndarray):
            points = [_in_si(row, units, number) for number, row in enumerate(points, 1)]
        table = np.array(points, dtype=float)
    except InputError:
        raise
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
