"""A predicted or a measured firing as a flight simulator's engine."""

from dataclasses import replace

import numpy as np

from burnfront.errors import InputError, argument
from burnfront.motor.firing import Firing
from burnfront.motor.formats.flight_files import Engine, one_word
from burnfront.motor.parts.settings import Hardware
from burnfront.motor.stand import filters
from burnfront.motor.stand.reduction import Reduction
from burnfront.units import shown

_SMOOTHED_TO = 200
"""Samples; the rest of a measured curve's detail is mostly noise."""


def predicted_engine(firing: Firing) -> Engine:
    motor, nozzle = firing.motor, firing.motor.nozzle
    bare = replace(motor, hardware=Hardware())
    for name in ("diameter", "length"):
        if (outside := getattr(motor, name)) < (inside := getattr(bare, name)) * (1 - 1e-9):
            raise InputError(
                f"the hardware's {name} ({shown(outside, 'length')}) is less than the grains' "
                f"({shown(inside, 'length')}); correct it."
            )
    return Engine(
        designation=firing.designation,
        time=firing.time,
        thrust=firing.thrust,
        hardware=replace(motor.hardware, diameter=motor.diameter, length=motor.length),
        impulse=firing.total_impulse,
        comment=f"{one_word(motor.name)}: predicted by burnfront, not measured",
        mass=firing.mass,
        offset=firing.centre_of_mass - bare.length / 2,
        nozzle={"throatDia": nozzle.throat_diameter, "exitDia": nozzle.exit_diameter},
    )


def measured_engine(burn: Reduction) -> Engine:
    """The propellant is taken to go in step with the impulse, about the motor's middle."""
    if burn.thrust is None:
        raise InputError("the log holds no thrust, so it has no curve to export.")
    if "thrust" in burn.ceilings or burn.thrust[-1] > burn.peaks["thrust"] / 3:
        fault = "is saturated" if "thrust" in burn.ceilings else "ends early"
        raise InputError(f"the log {fault}, so a flight with its curve would be too low.")
    if not burn.propellant_mass:
        example = argument("propellant_mass", "574g")
        raise InputError(f"a flight file needs the propellant's mass; give it, like {example}.")
    thrust = burn.thrust
    if filters.noise(thrust) > 1e-3 * burn.peaks["thrust"]:
        thrust = filters.smoothed(thrust, max(len(thrust) // _SMOOTHED_TO, 1))
    thrust = thrust.clip(0, burn.peaks["thrust"])
    delivered = filters.running_integral(burn.time, thrust)
    return Engine(
        designation=burn.designation or "",
        time=burn.time - burn.time[0],
        thrust=thrust,
        hardware=burn.hardware,
        impulse=burn.total_impulse or 0.0,
        comment="\n".join([f"{one_word(burn.name)}: measured, reduced by burnfront", *burn.notes]),
        mass=burn.propellant_mass * (1 - delivered / delivered[-1]),
        offset=np.zeros(len(thrust)),
        nozzle={"throatDia": burn.throat_diameter} if burn.throat_diameter else {},
    )
