"""The result of a run in an annulus: its waves, lap by lap."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from burnfront.chemistry.mixture import Floats, Mixture
from burnfront.detonation.annulus import Moment
from burnfront.detonation.cj import chapman_jouguet
from burnfront.detonation.run import Run
from burnfront.detonation.znd import MICROSECONDS
from burnfront.results import Chart, Entry, Table, View
from burnfront.units import Kind

_LAPS_AVERAGED = 3
_STEADY_TIMES, _STEADY_MASS = 0.03, 0.05
"""A run gets a note if its last lap times, or its mass in and out, differ by more."""
_LAST_STEPS = 50
_MASS_FLOW = Kind("kg/m/s")


class Lap(NamedTuple):
    """One lap of the wave that is followed, in SI. Mass flows are for each unit of depth."""

    time: float
    waves: int
    direction: int
    """1 toward greater x, or −1."""
    speed: float
    fresh_height: float
    mass_in: float
    mass_out: float

    @property
    def imbalance(self) -> float:
        return self.mass_out / self.mass_in - 1


def laps_of(steps: Any, length: float) -> tuple[Lap, ...]:
    """The whole laps, from a `Moment` of arrays and the way round [m]."""
    travelled = np.maximum.accumulate(steps.laps)
    ends = np.interp(np.arange(1, int(travelled[-1]) + 1), travelled, steps.time)
    laps = []
    for start, end in pairwise([steps.time[0], *ends]):
        during, time = (start <= steps.time) & (steps.time <= end), end - start
        masses = (np.interp([start, end], steps.time, m) for m in (steps.mass_in, steps.mass_out))
        mass_in, mass_out = ((after - before) / time for before, after in masses)
        waves = round(np.median(steps.waves[during]))
        direction = 1 if np.nansum(steps.direction[during]) >= 0 else -1
        height = steps.fresh_height[during].mean()
        laps.append(Lap(time, waves, direction, length / time, height, mass_in, mass_out))
    return tuple(laps)


@dataclass(frozen=True)
class RotatingRun(Run):
    """A `Run` in an unwrapped annulus. Its `mixture` is the plenum's.

    Attributes
    ----------
    laps : tuple of Lap
        Each whole lap's time, waves, direction, speed, height of fresh gas and mass flows.
    waves : int
        How many go round at the end.
    cj_speed : float
        Of the gas ahead of the wave [m/s].
    is_anchored : bool
        Whether gas burnt in most of the open inlet's cells, when a wave was last seen.
    """

    laps: tuple[Lap, ...]
    waves: int
    is_anchored: bool

    @classmethod
    def of(cls, entries: Floats, **fields: Any) -> "RotatingRun":
        """From a `WaveLog`'s entries, (steps + 1, figures), and the fields of any run."""
        steps: Any = Moment(*entries.T)
        grid, plenum = fields["grid"], fields["mixture"]
        if len(fresh := np.flatnonzero(steps.fresh_height)):
            late = fresh[len(fresh) // 2 :]
            state = steps.fresh_p[late].mean(), steps.fresh_T[late].mean()
            fields["cj_speed"] = chapman_jouguet(Mixture(plenum.mechanism, plenum.X, *state)).speed
        length = grid.columns * grid.dx
        anchored = steps.anchored[steps.waves > 0][-_LAST_STEPS:]
        return cls(
            time=steps.time,
            front=np.where(steps.waves > 0, steps.laps * length, np.nan),
            induction=np.full_like(steps.time, np.nan),
            foil=None,
            laps=laps_of(steps, length),
            waves=round(np.median(steps.waves[-_LAST_STEPS:])),
            is_anchored=int(np.count_nonzero(anchored > 0.5)) > len(anchored) / 2,
            **fields,
        )

    @property
    def wave_speed(self) -> float | None:
        """Over the last three laps, or in a shorter run its second half [m/s]; None if it died."""
        if not self.waves:
            return None
        if not self.laps:
            return self.front_speed
        times = [lap.time for lap in self.laps[-_LAPS_AVERAGED:]]
        return float(self.grid.columns * self.grid.dx / np.mean(times))

    @property
    def mass_imbalance(self) -> float | None:
        """Mass out over mass in, less one, over the last lap."""
        return self.laps[-1].imbalance if self.laps else None

    def view(self, units: str = "metric") -> View:
        general = super().view()
        own = [
            Entry("laps", len(self.laps)),
            Entry("waves", self.waves),
            Entry("wave_speed", self.wave_speed, "speed", digits=5),
            Entry("mass_imbalance", self.mass_imbalance, "share", digits=2),
        ]
        figures = [figure for figure in general.figures if figure.name != "front_speed"] + own
        if not self.laps:
            return replace(general, figures=figures)

        def column(name: str, kind: str | Kind = "", digits: int = 4) -> Entry:
            values = [getattr(lap, name) for lap in self.laps]
            return Entry(f"lap_{name}", values, kind, name.replace("_", " "), digits=digits)

        number = Entry("lap", list(range(1, len(self.laps) + 1)))
        height = column("fresh_height", "length", 3)
        flows = column("mass_in", _MASS_FLOW), column("mass_out", _MASS_FLOW)
        columns = [number, column("time", MICROSECONDS), column("waves"), column("direction")]
        columns += [column("speed", "speed"), height, *flows]
        charts = [
            *general.charts,
            Chart.of(number, height, from_zero=True),
            Chart.of(number, *flows, label="mass flow", from_zero=True),
        ]
        return replace(
            general, figures=figures, curves=columns, tables=[Table(columns)], charts=charts
        )

    def notices(self) -> Iterator[str]:
        times = [lap.time for lap in self.laps[-_LAPS_AVERAGED:]]
        if not self.waves:
            travelled = np.nanmax(self.front, initial=0) / (self.grid.columns * self.grid.dx)
            if self.is_anchored:
                yield (
                    f"the wave starved after {travelled:.1f} laps: a flame has anchored in the "
                    "inlet's cells, and burns the gas as it enters. Numerical mixing holds it "
                    "there; make the cells smaller, or lower the pressure."
                )
            else:
                yield (
                    f"the wave died after {travelled:.1f} laps. A longer annulus or a higher "
                    "pressure gives it more fresh gas."
                )
        elif self.laps and (
            max(times) > (1 + _STEADY_TIMES) * min(times)
            or abs(self.laps[-1].imbalance) > _STEADY_MASS
        ):
            yield "the flow has not settled, so its figures still change; run more laps."
