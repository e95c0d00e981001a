"""A predicted firing: its curves, and the figures that sum it up."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from burnfront.grain import GrainBurnBack
from burnfront.grain.arrays import Flags, Floats
from burnfront.grain.lazy import lazy
from burnfront.motor.alerts import Alert, law_alerts
from burnfront.motor.ballistics.charge import Solved
from burnfront.motor.figures import (
    ACTION_LEVEL,
    CAUTION,
    CURVES,
    FIGURES,
    entry,
    impulse_class,
    thrust_span,
)
from burnfront.motor.high_estimate import peak_pressures
from burnfront.motor.inertia import propellant_inertia
from burnfront.motor.parts.motor import Motor
from burnfront.results import Chart, Result, View
from burnfront.runtime.extras import require
from burnfront.units import STANDARD_GRAVITY, shown, to_si


@dataclass(frozen=True, eq=False)
class Firing(Result):
    """A predicted firing, from `simulate`. All values are SI.

    Curves are at ascending, uneven times; interpolate linearly. The last row is the spent motor.

    Attributes
    ----------
    time, pressure, thrust : array
        [s], absolute at the head end [Pa], and [N]. `CURVES` names the other curves.
    total_impulse, burn_time, peak_pressure : float
        [N·s], [s] and [Pa]. `FIGURES` names the other figures.
    peak_pressure_high : float
        How high the peak may be [Pa]; worked out when it is first asked for.
    designation : str
        Such as `K640`.
    alerts : tuple of Alert
        They judge `peak_pressure_high`; `nominal_alerts` judge `peak_pressure`.

    Examples
    --------
    >>> firing = simulate(read_motor("examples/bates.toml"))
    >>> frame = firing.to_pandas("imperial")
    """

    motor: Motor = field(repr=False)
    geometry: tuple[Solved, ...] = field(repr=False)
    total_impulse: float
    """[N·s]"""
    port_to_throat: float
    """The last grain's aft port over the throat, at ignition; infinite if it has no port."""
    time: Floats
    """[s]"""
    pressure: Floats
    """Absolute, at the head end [Pa]."""
    thrust: Floats
    """[N]"""
    kn: Floats
    """Burning area over throat area."""
    mass_flow: Floats
    """Through the nozzle [kg/s]."""
    mach: Floats
    """The peak along the port; 0 while the nozzle is not choked."""
    mass: Floats
    """Propellant left [kg]."""
    centre_of_mass: Floats
    """Of that propellant, from the first grain's forward end [m]."""
    nozzle_pressure: Floats
    """Stagnation pressure at the nozzle; below `pressure` only with erosive burning [Pa]."""
    exit_pressure: Floats
    """Of a nozzle that flows full [Pa]."""
    throat_diameter: Floats
    """[m]"""
    choked: Flags
    grain_depth: Floats
    """(grains, times): the distance burnt; with erosive burning, its mean [m]."""
    grain_mass: Floats
    """(grains, times) [kg]."""
    grain_mass_flux: Floats
    """(grains, times): the peak along each grain's port [kg/m²/s]."""

    @lazy
    def alerts(self) -> tuple[Alert, ...]:
        """Everything about this firing that deserves a second look."""
        return tuple(_alerts(self, self.peak_pressure_high))

    @property
    def nominal_alerts(self) -> tuple[Alert, ...]:
        """The same, by the nominal peak pressure."""
        return tuple(_alerts(self, self.peak_pressure))

    @property
    def burns(self) -> tuple[GrainBurnBack, ...]:
        """Each grain's burn-back."""
        return tuple(each.burn for each in self.geometry)

    @lazy
    def peak_pressure_causes(self) -> dict[str, float]:
        """The peak [Pa] as each cause of the high estimate is taken in, by the cause's name."""
        return peak_pressures(self.motor, self.geometry, self.peak_pressure)

    @property
    def peak_pressure_high(self) -> float:
        """With erosive burning and, for a fitted propellant, what the fit leaves open [Pa]."""
        return max(self.peak_pressure_causes.values())

    def pressure_range(self, units: str = "metric") -> str:
        """A sentence that gives both peak pressures, and what separates them."""
        parts, below = list[str](), self.peak_pressure
        for cause, peak in self.peak_pressure_causes.items():
            if peak > 1.0005 * below or not parts:
                parts.append(f"{shown(peak - below, 'pressure', units, 2)} for {cause}")
            below = peak
        nominal, high = (shown(peak, "pressure", units) for peak in (self.peak_pressure, below))
        return f"Peak pressure is {nominal}, and may reach {high}: that adds {'; '.join(parts)}."

    @lazy
    def mass_flux(self) -> Floats:
        """The peak along the whole port [kg/m²/s]."""
        return self.grain_mass_flux.max(0)

    @lazy
    def burn_time(self) -> float:
        """Until thrust last falls below 0.1 % of its peak; with no thrust, until burn-out [s]."""
        return thrust_span(self.time, self.thrust, 1e-3)[1]

    @property
    def action_time(self) -> float:
        """From the first to the last time at 5 % of peak thrust, as in NFPA 1125 [s]."""
        start, end = thrust_span(self.time, self.thrust, ACTION_LEVEL)
        return end - start

    @property
    def propellant_mass(self) -> float:
        return float(self.mass[0])

    @property
    def specific_impulse(self) -> float:
        """[s]"""
        return self.total_impulse / (self.propellant_mass * STANDARD_GRAVITY)

    @property
    def peak_thrust(self) -> float:
        return float(self.thrust.max())

    @property
    def mean_thrust(self) -> float:
        """The impulse over the action time, as for certified motors [N]."""
        return self.total_impulse / self.action_time if self.total_impulse > 0 else 0.0

    @property
    def peak_pressure(self) -> float:
        return float(self.pressure.max())

    @property
    def mean_pressure(self) -> float:
        """Over the burn time [Pa]."""
        time = np.minimum(self.time, self.burn_time)
        return float(np.trapezoid(self.pressure, time)) / self.burn_time

    @property
    def initial_kn(self) -> float:
        return float(self.kn[0])

    @property
    def peak_kn(self) -> float:
        return float(self.kn.max())

    @property
    def peak_mass_flux(self) -> float:
        return float(self.mass_flux.max())

    @property
    def peak_mach(self) -> float:
        return float(self.mach.max())

    @property
    def loading(self) -> float:
        """Share of the grains' cases that propellant fills."""
        filled = sum(float(burn.volume[0]) for burn in self.burns)
        return filled / sum(grain.case_volume for grain in self.motor.grains)

    @property
    def motor_class(self) -> str:
        """`A` up to 2.5 N·s and a letter for each doubling; `1/2A` and so on below."""
        return impulse_class(self.total_impulse)

    @property
    def designation(self) -> str:
        """The class and the mean thrust in newtons, as `K640`; empty without thrust."""
        return self.motor_class and f"{self.motor_class}{self.mean_thrust:.0f}"

    def to_rocketpy(
        self,
        dry_inertia: tuple[float, float, float] | None = None,
        dry_centre: float | str | None = None,
    ) -> Any:
        """A RocketPy motor, with its mass, centre of mass and inertia through the burn.

        Positions run forward from the motor's aft end. RocketPy must be installed.

        Parameters
        ----------
        dry_inertia : three floats [kg·m²], optional
            The hardware's, about its own centre; by default a thin tube's.
        dry_centre : float [m] or text, optional
            By default the motor's middle.
        """
        require("rocketpy", extra="rocketpy")
        from burnfront.motor.formats.rocketpy_motor import BurnfrontMotor

        curves = {name: getattr(self, name) for name in ("thrust", "mass", "centre_of_mass")}
        curves["across"], curves["about"] = propellant_inertia(
            self.burns, self.grain_depth, self.grain_mass, self.centre_of_mass
        )
        centre = to_si(dry_centre, "m", "dry_centre")
        return BurnfrontMotor(self.motor, self.time, curves, dry_inertia, centre)

    def cautions(self, units: str = "metric") -> list[str]:
        """The alerts, the range of peak pressure, and the limits of any prediction."""
        alerts = [f"alert: {alert.message(units)}" for alert in self.alerts]
        return [*alerts, self.pressure_range(units), CAUTION]

    def view(self, units: str = "metric") -> View:
        curves = {name: entry(name, getattr(self, name)) for name in CURVES}
        time, limits = curves["time"], self.motor.limits
        pressures = [curves["pressure"]]
        if self.motor.is_erosive:
            pressures.append(curves["nozzle_pressure"])
        charts = [
            Chart.of(time, *pressures, limit=limits.max_pressure, from_zero=True),
            *(Chart.of(time, curves[name], from_zero=True) for name in ("thrust", "kn")),
            Chart.of(time, curves["mass_flux"], limit=limits.max_mass_flux, from_zero=True),
            *(Chart.of(time, curves[name], from_zero=True) for name in ("mass", "centre_of_mass")),
        ]
        names = ["designation", *FIGURES]
        names.insert(names.index("peak_pressure") + 1, "peak_pressure_high")
        return View(
            f"Predicted firing of {self.motor.name or 'a motor'}",
            figures=[entry(name, getattr(self, name)) for name in names],
            curves=list(curves.values()),
            charts=charts,
            notes=self.cautions(units),
            details={
                "name": self.motor.name,
                "motor_class": self.motor_class,
                "peak_pressure_causes": self.peak_pressure_causes,
                "alerts": [vars(alert) | {"message": alert.message()} for alert in self.alerts],
            },
        )


def _alerts(firing: Firing, peak: float) -> Iterator[Alert]:
    motor, limits = firing.motor, firing.motor.limits
    if not firing.choked.any():
        yield Alert("never_chokes", firing.peak_pressure)
    if peak > limits.max_pressure:
        estimate = "by the high estimate, " if peak > firing.peak_pressure else ""
        yield Alert("pressure", peak, limits.max_pressure, estimate)
    if firing.port_to_throat < limits.min_port_to_throat:
        yield Alert("port_to_throat", firing.port_to_throat, limits.min_port_to_throat)
    if firing.peak_mass_flux > limits.max_mass_flux:
        worst = f"grain {firing.grain_mass_flux.max(1).argmax() + 1}"
        yield Alert("mass_flux", firing.peak_mass_flux, limits.max_mass_flux, worst)
    if firing.peak_mach > limits.max_mach:
        yield Alert("mach", firing.peak_mach, limits.max_mach)
    low = firing.exit_pressure < limits.separation_ratio * motor.options.ambient_pressure
    if (separated := low & firing.choked).any():
        spent = float(
            np.trapezoid(separated.astype(float), np.minimum(firing.time, firing.burn_time))
        )
        if spent > (allowed := limits.max_separated_share * firing.burn_time):
            yield Alert("separation", spent, allowed)
    propellants = motor.propellants
    for propellant in dict.fromkeys(propellants):
        made_of_it = np.array([each == propellant for each in propellants])
        yield from law_alerts(propellant, firing.pressure, firing.grain_mass[made_of_it].sum(0))
    if motor.options.erosive and not any(each.erosive_alpha for each in propellants):
        yield Alert("no_erosive_coefficient")
