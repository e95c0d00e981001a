"""Burn-back curves in the few numbers that a table stores for each design."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from burnfront.grain.arrays import Floats
from burnfront.grain.sweep import Sweep
from burnfront.results import Chart, Entry, Result, Series, View

_OVER_WEB, _AFTER_WEB = 25, 39
CURVE_COLUMNS = (
    "web_depth",
    "burnout_depth",
    *(f"curve_{place:02}" for place in range(_OVER_WEB + _AFTER_WEB)),
)
_SHARES = np.linspace(0, 1, _OVER_WEB), np.linspace(0, 1, _AFTER_WEB) ** 1.5
"""The surface falls fastest just after the web, so depths crowd there."""
_JUST_AFTER = 1e-3
_RATED = (np.arange(48) + 0.5) / 48
_COMPARED = (np.arange(200) + 0.5) / 200


def rated_depths(web: float, *curve: Floats) -> Floats:
    """Even steps over the web or, as for neutrality without one, 95 % of the `curve`'s burn."""
    if not web:
        burnt = running_sum(*curve)
        web = float(np.interp(0.95 * burnt[-1], burnt, curve[0]))
    return web * _RATED


def trend(rated: Floats) -> Any:
    """The rise of the best straight line through rated samples, as a share of their mean."""
    lever = _RATED - 0.5
    return rated @ lever / (lever @ lever) / rated.mean(axis=-1)


def running_sum(x: Floats, y: Floats) -> Floats:
    """The integral of a broken line up to each of its points."""
    sums = np.zeros(len(x))
    ((x[1:] - x[:-1]) * (y[1:] + y[:-1]) / 2).cumsum(out=sums[1:])
    return sums


def _depths(web: Any, burnout: Any) -> Floats:
    after = web + (burnout - web) * np.maximum(_SHARES[1], _JUST_AFTER)
    return np.concatenate([web * _SHARES[0], after], axis=-1)


def curve_row(sweep: Sweep, length: float) -> Floats:
    """The values of `CURVE_COLUMNS` for a burn whose surface is that of this `length` [m]."""
    surface = sweep.curves(_depths(sweep.web, sweep.burnout))[0]
    return np.concatenate([[sweep.web, sweep.burnout], surface / length])


@dataclass(frozen=True, eq=False)
class Curves(Result):
    """Curves of many designs. Each has the same number of points over its web and after it.

    Parameters
    ----------
    web, burnout
        (designs,): the depth of first contact with the case, and the last depth [m].
    perimeter
        (designs, points) [m]; for a whole grain, its burning area over its length.
    """

    web: Floats
    burnout: Floats
    perimeter: Floats

    def view(self, units: str = "metric") -> View:
        count, points = self.perimeter.shape
        depth, perimeter = (
            Entry(name, getattr(self, name).ravel(), "length") for name in ("depth", "perimeter")
        )
        return View(
            "Burn-back curves",
            figures=[Entry("designs", count), Entry("depths", points, label="depths of each")],
            curves=[Entry("design", np.arange(count).repeat(points)), depth, perimeter],
            charts=[Chart([Series(depth, perimeter, "points")])],
        )

    @classmethod
    def of(cls, rows: Floats) -> Self:
        """From (designs, `CURVE_COLUMNS`)."""
        return cls(rows[:, 0], rows[:, 1], rows[:, 2:])

    @property
    def rows(self) -> Floats:
        return np.column_stack([self.web, self.burnout, self.perimeter])

    @property
    def depth(self) -> Floats:
        """(designs, points) [m]."""
        return _depths(self.web[:, None], self.burnout[:, None])

    @property
    def rated(self) -> Floats:
        """(designs, samples): each curve at its `rated_depths`."""
        samples = np.full((len(self.web), len(_RATED)), np.nan)
        depth = self.depth
        for row in np.flatnonzero(~np.isnan(self.web)):
            curve = depth[row], self.perimeter[row]
            samples[row] = np.interp(rated_depths(self.web[row], *curve), *curve)
        return samples

    @property
    def trend(self) -> Floats:
        """The rise over the web of the best straight line, as a share of the mean."""
        return trend(self.rated)

    @property
    def sliver_fraction(self) -> Floats:
        depth, web = self.depth, slice(_OVER_WEB)
        burnt = np.trapezoid(self.perimeter[:, web], depth[:, web])
        return np.asarray(1 - burnt / np.trapezoid(self.perimeter, depth))

    def errors(self, truth: "Curves") -> Floats:
        """Each curve's RMS error from ignition to the true burn-out, over the true RMS value."""
        errors = []
        for ours, true in zip(self._lines, truth._lines, strict=True):
            depth = true[0][-1] * _COMPARED
            wanted = np.interp(depth, *true)
            error = np.interp(depth, *ours, right=0) - wanted
            errors.append(np.linalg.norm(error) / np.linalg.norm(wanted))
        return np.array(errors)

    @property
    def _lines(self) -> list[tuple[Floats, Floats]]:
        return list(zip(self.depth, self.perimeter, strict=True))
