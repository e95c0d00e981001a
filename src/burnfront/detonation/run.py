"""The result of a run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.chemistry.mixture import Floats, Mixture
from burnfront.detonation.case import Case
from burnfront.detonation.solver import Grid
from burnfront.detonation.znd import MICROSECONDS, ZndProfile
from burnfront.results import Chart, Entry, Result, Series, View
from burnfront.units import Kind

_FAILED = 0.9
"""A wave below this share of its steady speed has failed."""
_RESOLVED = 12
"""The fewest cells to the induction length with which a run measures it to a tenth."""
_FEWEST_STEPS = 20
_POINTS_SHOWN = 300


@dataclass(frozen=True)
class Run(Result):
    """A finished simulation. Its fields are in `snapshots`.

    Attributes
    ----------
    mixture : Mixture
        The fresh gas; for a start from a snapshot, the mean of the gas ahead of the wave.
    chemistry : str
        `"exact"`, or the name of what took its place.
    cj_speed : float or None
        Of `mixture` [m/s]; None if it cannot detonate.
    profile : ZndProfile or None
        The steady wave that the run started from, if it did.
    time : array (steps + 1,)
        At the start and after each step [s].
    front : array (steps + 1,)
        The leading shock's position, averaged over the height [m]; NaN where there is none.
    induction : array (steps + 1,)
        From the shock to the peak of heat release [m]; NaN in two dimensions.
    foil : array (rows, columns visited) or None
        The highest pressure that each place saw [Pa]; None in one dimension.
    fallback_share : float
        The share of cells, over all steps, that a surrogate handed to exact chemistry.
    network_heat_share : float
        The share of heat release, by magnitude, that came from cells which did not fall back.
    """

    case: Case
    mixture: Mixture
    chemistry: str
    grid: Grid
    cj_speed: float | None
    profile: ZndProfile | None
    snapshot_count: int
    open_snapshots: Callable[[], xr.Dataset]
    time: Floats
    front: Floats
    induction: Floats
    foil: NDArray[np.float32] | None
    fallback_share: float
    network_heat_share: float

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "snapshots"}

    @cached_property
    def snapshots(self) -> xr.Dataset:
        """As `open_fields` gives them. Where the window moves, a place is `x + offset`."""
        return self.open_snapshots()

    @property
    def steps(self) -> int:
        return len(self.time) - 1

    @property
    def front_speed(self) -> float | None:
        """The slope of a line through the second half of the front's path [m/s].

        None in a run so short that the shock is still taking its shape on the grid.
        """
        time, front = self._second_half(self.front)
        if len(time) < _FEWEST_STEPS / 2:
            return None
        time = time - time.mean()
        return float(time @ (front - front.mean()) / (time @ time))

    @property
    def induction_length(self) -> float | None:
        """The mean over the second half of the run [m], in one dimension.

        None unless the grid resolves it, both as measured and in the steady wave.
        """
        time, lengths = self._second_half(self.induction)
        if len(time) < 2:
            return None
        mean = float(np.trapezoid(lengths, time) / np.ptp(time))
        steady = self.profile.induction_length if self.profile else mean
        return mean if round(min(mean, steady) / self.grid.dx) >= _RESOLVED else None

    def view(self, units: str = "metric") -> View:
        grid, steady = self.grid, self.profile.induction_length if self.profile else None
        shape = f"({grid.columns} × {grid.rows})" if grid.rows > 1 else ""
        figures = [
            Entry("fresh_gas", str(self.mixture)),
            Entry("chemistry", f"{self.mixture.mechanism.name}, {self.chemistry}"),
            Entry("cells", grid.cells, note=shape),
            Entry("cell_size", grid.dx, Kind("m", "µm")),
            Entry("steps", self.steps),
            Entry("time", self.time[-1], MICROSECONDS),
            Entry("snapshots", self.snapshot_count),
            Entry("front_speed", self.front_speed, "speed", digits=5),
            Entry("cj_speed", self.cj_speed, "speed", "CJ speed", digits=5),
            Entry("induction_length", self.induction_length, "length"),
            Entry("znd_induction_length", steady, "length", "ZND's induction length"),
        ]
        shares = [
            Entry("fallback_share", self.fallback_share, "share", "cells that fell back"),
            Entry("network_heat_share", self.network_heat_share, "share", "heat from the networks"),
        ]
        details = {each.name: each.value for each in figures + shares}
        details["notes"] = list(self.notices())
        if self.chemistry != "exact":
            figures += shares
        known = [figure for figure in figures if figure.value is not None]
        times, _, speeds = curves = self._path()
        series = [Series(times, speeds, label="front")]
        if self.cj_speed:
            level = Entry("CJ", np.full_like(times.value, self.cj_speed), "speed")
            series.append(Series(times, level, "dashes"))
        title = f"Detonation: {self.case.name}"
        return View(title, known, curves, charts=[Chart(series)], details=details)

    def _path(self) -> list[Entry]:
        # A captured shock jitters from cell to cell, so speeds are taken over many steps.
        stride = max(min(20, self.steps // 4), self.steps // _POINTS_SHOWN, 1)
        time, front = self.time[::stride], self.front[::stride]
        return [
            Entry("times", time, MICROSECONDS, "time"),
            Entry("positions", front, "length", "position"),
            Entry("speeds", np.gradient(front, time), "speed", "speed"),
        ]

    def notices(self) -> Iterator[str]:
        """What a reader of a run that started from a steady wave should know."""
        if self.profile is None:
            return
        speed, induction = self.front_speed, self.induction_length
        resolution = self.profile.induction_length / self.grid.dx
        if self.case.follow and np.isnan(self.front[-1]):
            yield "the wave has left the window that was to follow it, or faded; lengthen the grid."
        elif speed and speed < _FAILED * self.profile.speed and not self.case.columns:
            yield (
                f"the wave has failed: it ends at {speed / self.profile.speed:.0%} of the steady "
                "speed. An unstable mixture does so in one dimension or a narrow channel; try an "
                "overdrive of 1.3 or more, or a greater height."
            )
        elif speed and speed > self.profile.speed / _FAILED:
            yield (
                f"the wave ends at {speed / self.profile.speed:.0%} of the steady speed: it is "
                f"still settling, or {resolution:.3g} cells to the induction length are too few."
            )
        elif speed and induction is None and self.grid.rows == 1:
            yield (
                f"with {resolution:.3g} cells to the induction length, the induction zone is not "
                "resolved, so the run gives no length for it; the case `resolved` does."
            )

    def _second_half(self, values: Floats) -> tuple[Floats, Floats]:
        known = np.isfinite(values)
        time, values = self.time[known], values[known]
        late = time >= (time[0] + time[-1]) / 2 if known.any() else known[:0]
        return time[late], values[late]
