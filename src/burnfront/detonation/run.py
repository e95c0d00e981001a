"""The result of a run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.detonation.case import Case
from burnfront.detonation.mixture import Floats, Mixture
from burnfront.detonation.solver import Grid
from burnfront.detonation.znd import ZndProfile

_FAILED = 0.9
"""A wave below this share of its steady speed has failed."""


@dataclass(frozen=True)
class Run:
    case: Case
    mixture: Mixture
    """The fresh gas; for a start from a snapshot, the mean of the gas ahead of the wave."""
    chemistry: str
    """`"exact"`, or the name of what took its place."""
    grid: Grid
    cj_speed: float | None
    """Of `mixture` [m/s]; None if it cannot detonate."""
    profile: ZndProfile | None
    """The steady wave that the run started from, if it did."""
    snapshot_count: int
    open_snapshots: Callable[[], xr.Dataset] = field(repr=False)
    time: Floats
    """At the start and after each step [s], (steps + 1,)."""
    front: Floats
    """The leading shock's position, averaged over the height [m]; NaN where there is none."""
    induction: Floats
    """From the shock to the peak of heat release [m]; NaN in two dimensions."""
    foil: NDArray[np.float32] | None
    """The highest pressure that each place saw [Pa], (rows, columns visited); None in 1-D."""
    fallback_share: float
    """The share of cells, over all steps, that a surrogate handed to exact chemistry."""
    network_heat_share: float
    """The share of heat release, by magnitude, that came from cells which did not fall back."""

    @cached_property
    def snapshots(self) -> xr.Dataset:
        """As `open_fields` gives them. Where the window moves, a place is `x + offset`."""
        return self.open_snapshots()

    @property
    def steps(self) -> int:
        return len(self.time) - 1

    @property
    def front_speed(self) -> float | None:
        """The slope of a line through the second half of the front's path [m/s]."""
        time, front = self._second_half(self.front)
        if len(time) < 2:
            return None
        time = time - time.mean()
        return float(time @ (front - front.mean()) / (time @ time))

    @property
    def induction_length(self) -> float | None:
        """The mean over the second half of the run [m], in one dimension."""
        time, lengths = self._second_half(self.induction)
        if len(time) < 2:
            return None
        return float(np.trapezoid(lengths, time) / np.ptp(time))

    def doubts(self) -> Iterator[str]:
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
        elif induction and induction < self.profile.induction_length / 2:
            yield (
                f"with {resolution:.3g} cells to the induction length, numerical mixing has drawn "
                "the flame onto the shock, and the induction zone is too short; refine the grid."
            )

    def _second_half(self, values: Floats) -> tuple[Floats, Floats]:
        known = np.isfinite(values)
        time, values = self.time[known], values[known]
        late = time >= (time[0] + time[-1]) / 2 if known.any() else known[:0]
        return time[late], values[late]
