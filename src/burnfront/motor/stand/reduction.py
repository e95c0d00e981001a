"""A measured burn, cleaned, and the figures that sum it up."""

from dataclasses import dataclass, field

import numpy as np

from burnfront.grain.arrays import Floats
from burnfront.motor.figures import ACTION_LEVEL, entry, impulse_class, thrust_span
from burnfront.motor.parts.settings import Hardware
from burnfront.motor.stand.notes import Note
from burnfront.results import Chart, Result, Series, View
from burnfront.units import STANDARD_GRAVITY

_FIGURES = (
    *("designation", "total_impulse", "action_time", "peak_thrust", "mean_thrust"),
    *("peak_pressure", "specific_impulse", "c_star", "thrust_coefficient"),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Reduction(Result):
    """The burn in a log, from `reduce_log`. A figure that the log cannot give is None.

    Attributes
    ----------
    time, thrust, pressure : array
        From ignition [s], [N], and absolute [Pa]. A curve that was not measured is None.
    total_impulse, action_time, peak_thrust, mean_thrust, peak_pressure : float
        [N·s], [s], [N], [N] and [Pa]. Noise does not inflate the peaks.
    designation : str
    specific_impulse, c_star, thrust_coefficient : float
        [s], [m/s] and a ratio. They need the propellant's mass, the throat, or both.
    ignition : float
        When the motor lit, on the file's own clock [s].
    is_whole : bool
        Whether the log goes on until the burn has ended.
    notes : list of str
        Each thing that was done to the log, or is wrong with it.
    """

    name: str = ""
    time: Floats
    curves: dict[str, Floats]
    """`thrust` [N], then `pressure` over the ambient [Pa], as far as they were measured."""
    peaks: dict[str, float]
    """Of those curves."""
    ceilings: dict[str, float] = field(default_factory=dict)
    """The same, for each curve whose sensor saturated."""
    raw: dict[str, tuple[Floats, Floats]] = field(default_factory=dict)
    """The whole log, thinned for drawing. Add `ignition` to its times for its own clock."""
    ambient_pressure: float
    ignition: float
    is_whole: bool = True
    remarks: tuple[Note, ...] = ()
    propellant_mass: float | None = None
    throat_diameter: float | None = None
    hardware: Hardware = field(default=Hardware())

    @property
    def notes(self) -> list[str]:
        return [note.spelt() for note in self.remarks]

    @property
    def thrust(self) -> Floats | None:
        return self.curves.get("thrust")

    @property
    def pressure(self) -> Floats | None:
        if "pressure" not in self.curves:
            return None
        return self.curves["pressure"] + self.ambient_pressure

    @property
    def total_impulse(self) -> float | None:
        return None if self.thrust is None else float(np.trapezoid(self.thrust, self.time))

    @property
    def action_time(self) -> float:
        """From the first to the last time at 5 % of peak thrust, or else of peak pressure [s]."""
        name, lead = next(iter(self.curves.items()))
        start, end = thrust_span(self.time, lead.clip(max=self.peaks[name]), ACTION_LEVEL)
        return end - start

    @property
    def peak_thrust(self) -> float | None:
        return self.peaks.get("thrust")

    @property
    def mean_thrust(self) -> float | None:
        return self.total_impulse and self.total_impulse / self.action_time

    @property
    def peak_pressure(self) -> float | None:
        return self.peaks["pressure"] + self.ambient_pressure if "pressure" in self.peaks else None

    @property
    def designation(self) -> str | None:
        impulse = self.total_impulse
        return f"{impulse_class(impulse)}{self.mean_thrust:.0f}" if impulse else None

    @property
    def specific_impulse(self) -> float | None:
        if not (self.total_impulse and self.propellant_mass):
            return None
        return self.total_impulse / (self.propellant_mass * STANDARD_GRAVITY)

    @property
    def c_star(self) -> float | None:
        """The throat's area times the integral of pressure, over the propellant's mass [m/s]."""
        if not (self._throat_impulse and self.propellant_mass):
            return None
        return self._throat_impulse / self.propellant_mass

    @property
    def thrust_coefficient(self) -> float | None:
        if not (self._throat_impulse and self.total_impulse):
            return None
        return self.total_impulse / self._throat_impulse

    @property
    def _throat_impulse(self) -> float | None:
        if self.pressure is None or not self.throat_diameter:
            return None
        # The ambient pressure drives no flow while the motor is at rest.
        is_burning = self.curves["pressure"] > 0.01 * self.peaks["pressure"]
        integral = np.trapezoid(np.where(is_burning, self.pressure, 0), self.time)
        return float(np.pi / 4 * self.throat_diameter**2 * integral)

    def view(self, units: str = "metric") -> View:
        time = entry("time", self.time)
        curves = [entry(name, getattr(self, name)) for name in self.curves]
        charts = []
        for curve in curves:
            cleaned = Series(time, curve, label="cleaned")
            if curve.name in self.raw:
                times, readings = self.raw[curve.name]
                raw = Series(entry("time", times), entry(curve.name, readings), label="raw")
                charts.append(Chart([raw, cleaned]))
            charts.append(Chart([cleaned]))
        figures = {name: getattr(self, name) for name in _FIGURES}
        return View(
            f"Measured firing {self.name}".strip(),
            figures=[entry(name, value) for name, value in figures.items() if value is not None],
            curves=[time, *curves],
            charts=charts,
            notes=[note.spelt(units) for note in self.remarks],
            details=figures
            | {"ignition": self.ignition, "is_whole": self.is_whole, "saturated": [*self.ceilings]},
        )
