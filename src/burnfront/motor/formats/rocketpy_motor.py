"""A motor for RocketPy, whose mass, centre of mass and inertia follow the burn."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from rocketpy import Function, GenericMotor

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats
from burnfront.motor.parts.motor import Motor

_SHORTEST = 1e-5
"""Of a step, as a share of the burn. RocketPy takes finite differences of these curves."""


class BurnfrontMotor(GenericMotor):
    """Positions run forward from the motor's aft end, and the stack of grains is centred.

    `curves` holds `thrust`, `mass`, `centre_of_mass`, `across` and `about` at each `time`, in SI.
    """

    def __init__(
        self,
        motor: Motor,
        time: Floats,
        curves: Mapping[str, Floats],
        dry_inertia: tuple[float, float, float] | None,
        dry_centre: float | None,
    ) -> None:
        if not (dry := motor.hardware.dry_mass):
            raise InputError("a flight needs the hardware's dry_mass; give it in [hardware].")
        ticks = time / time[-1] / _SHORTEST
        self._time = np.unique(np.r_[np.floor(ticks), np.ceil(ticks)]) * _SHORTEST * time[-1]
        self._curves = {name: np.interp(self._time, time, each) for name, each in curves.items()}
        stack = sum(grain.length for grain in motor.grains)
        self._front = (motor.length + stack) / 2
        ring = dry * motor.diameter**2 / 4
        across = ring / 2 + dry * motor.length**2 / 12
        super().__init__(
            thrust_source=np.column_stack([self._time, self._curves["thrust"]]),
            burn_time=(0.0, float(self._time[-1])),
            chamber_radius=max(grain.outer_radius for grain in motor.grains),
            chamber_height=stack,
            chamber_position=motor.length / 2,
            propellant_initial_mass=float(curves["mass"][0]),
            nozzle_radius=motor.nozzle.exit_diameter / 2,
            dry_mass=dry,
            center_of_dry_mass_position=dry_centre,
            dry_inertia=dry_inertia or (across, across, ring),
            reference_pressure=motor.options.ambient_pressure,
        )

    def _function(self, values: Floats, name: str, outside: str = "constant") -> Function:
        return Function(np.column_stack([self._time, values]), "Time (s)", name, "linear", outside)

    @cached_property
    def propellant_mass(self) -> Function:
        return self._function(self._curves["mass"], "Propellant mass (kg)")

    @cached_property
    def total_mass_flow_rate(self) -> Function:
        rate = np.gradient(self._curves["mass"], self._time)
        return self._function(rate, "Mass flow rate (kg/s)", "zero")

    @cached_property
    def mass_flow_rate(self) -> Function:
        return self.total_mass_flow_rate

    @cached_property
    def center_of_propellant_mass(self) -> Function:
        return self._function(self._front - self._curves["centre_of_mass"], "Center of mass (m)")

    @cached_property
    def propellant_I_11(self) -> Function:
        return self._function(self._curves["across"], "Inertia I_11 (kg m²)")

    @cached_property
    def propellant_I_33(self) -> Function:
        return self._function(self._curves["about"], "Inertia I_33 (kg m²)")
