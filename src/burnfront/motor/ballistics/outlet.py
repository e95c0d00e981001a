"""A motor's nozzle as kernels take it."""

import math

from burnfront.motor.ballistics.gas import LEAST_PRESSURE, Outlet
from burnfront.motor.parts.motor import Motor


def outlet_of(motor: Motor, steepest: float = 0.0) -> Outlet:
    """`steepest` is the greatest exponent at which the motor burns; only thrust depends on it."""
    nozzle, ambient = motor.nozzle, motor.options.ambient_pressure
    return Outlet(
        throat=nozzle.throat_diameter,
        exit=nozzle.exit_diameter,
        throat_length=nozzle.throat_length,
        efficiency=nozzle.efficiency * (1 + math.cos(nozzle.divergence_angle)) / 2,
        discharge=nozzle.discharge_coefficient,
        erosion=nozzle.erosion,
        slag=nozzle.slag,
        ambient=ambient,
        back_pressure=max(ambient, LEAST_PRESSURE),
        pressure_credit=nozzle.discharge_coefficient ** (1 / (1 - steepest)),
    )
