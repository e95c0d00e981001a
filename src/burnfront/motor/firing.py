"""A predicted firing: its curves, and the figures that sum it up."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from burnfront.grain import GrainBurnBack
from burnfront.grain.arrays import Flags, Floats
from burnfront.grain.lazy import lazy
from burnfront.motor.alerts import Alert, gather_alerts
from burnfront.motor.parts.motor import Motor
from burnfront.units import STANDARD_GRAVITY

CAUTION = (
    "A prediction is no safety limit: measured peak pressures have been well above and below "
    "those of models like this one."
)
CURVES = {
    "time": "time",
    "pressure": "pressure",
    "thrust": "force",
    "kn": "fraction",
    "mass_flow": "mass_flow",
    "mass_flux": "mass_flux",
    "mach": "fraction",
    "mass": "mass",
    "centre_of_mass": "length",
    "nozzle_pressure": "pressure",
    "exit_pressure": "pressure",
    "throat_diameter": "length",
}
"""The names of a firing's curves, and the kind of quantity that each is."""
FIGURES = {
    "total_impulse": "impulse",
    "specific_impulse": "time",
    "burn_time": "time",
    "action_time": "time",
    "peak_thrust": "force",
    "mean_thrust": "force",
    "peak_pressure": "pressure",
    "mean_pressure": "pressure",
    "propellant_mass": "mass",
    "initial_kn": "fraction",
    "peak_kn": "fraction",
    "port_to_throat": "fraction",
    "peak_mass_flux": "mass_flux",
    "peak_mach": "fraction",
    "loading": "fraction",
}
"""The same for its single figures."""


@dataclass(frozen=True, eq=False)
class Firing:
    """Curves at ascending, uneven times; interpolate linearly. The last row is the spent motor."""

    motor: Motor = field(repr=False)
    burns: tuple[GrainBurnBack, ...] = field(repr=False)
    """Each grain's geometry."""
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
        return tuple(gather_alerts(self))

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
        start, end = thrust_span(self.time, self.thrust, 0.05)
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
        """Over the burn time [N]."""
        return self.total_impulse / self.burn_time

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
        if self.total_impulse <= 0:
            return ""
        place = max(math.ceil(math.log2(self.total_impulse / 2.5)), -3)
        if place < 0:
            return f"1/{2**-place}A"
        return "A" * (place // 26) + chr(ord("A") + place % 26)

    @property
    def designation(self) -> str:
        """The class and the mean thrust in newtons, as `K640`; empty without thrust."""
        return self.motor_class and f"{self.motor_class}{self.mean_thrust:.0f}"

    def summary(self) -> dict[str, Any]:
        """The designation, `FIGURES` and alerts, in SI and JSON's types."""
        return {
            "name": self.motor.name,
            "designation": self.designation,
            "motor_class": self.motor_class,
            **{name: getattr(self, name) for name in FIGURES},
            "alerts": [vars(alert) | {"message": alert.message()} for alert in self.alerts],
        }


def thrust_span(time: Floats, thrust: Floats, share: float) -> tuple[float, float]:
    """The first and the last time at which a curve is at `share` of its peak [s]."""
    level = share * thrust.max()
    first, last = np.flatnonzero(thrust >= level)[[0, -1]]
    rise, fall = [max(first - 1, 0), first], [min(last + 1, len(time) - 1), last]
    start, end = (float(np.interp(level, thrust[ends], time[ends])) for ends in (rise, fall))
    return start, end
