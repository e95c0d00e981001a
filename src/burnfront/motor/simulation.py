"""From a motor to its firing."""

import math
from itertools import accumulate

import numpy as np

from burnfront.errors import InputError
from burnfront.motor.ballistics.charge import PORT, Solved, solve_grains
from burnfront.motor.ballistics.gas import Outlet, exhaust
from burnfront.motor.ballistics.history import History
from burnfront.motor.ballistics.laws import law_records
from burnfront.motor.ballistics.marching import march
from burnfront.motor.ballistics.outlet import outlet_of
from burnfront.motor.ballistics.steady import burn_steadily
from burnfront.motor.firing import Firing
from burnfront.motor.parts.motor import Motor
from burnfront.motor.parts.propellant import MAX_PRESSURE

_THROAT_STEP = 0.01


def simulate(motor: Motor) -> Firing:
    """Predict a firing. It is converged: there is no time step to choose.

    Examples
    --------
    >>> simulate(read_motor("examples/bates.toml")).motor_class
    'J'
    """
    steepest = max(law.exponent for each in motor.propellants for law in each.laws)
    grains, outlet = solve_grains(motor.grains, motor.is_erosive), outlet_of(motor, steepest)
    history = _solve(motor, grains, outlet)
    if not history.pressure.max() < MAX_PRESSURE:
        raise InputError(
            f"pressure runs away, past {MAX_PRESSURE / 1e9:g} GPa; check the units of "
            "throat_diameter and of the burn law, and that the port is open to the nozzle."
        )
    if outlet.discharge < 1 and (reached := _steepest_reached(motor, history)) < steepest:
        outlet = outlet_of(motor, reached)
        history = _solve(motor, grains, outlet)
    thrust, mass_flow, exit_pressure, choked = exhaust(outlet, history.states)
    thrust[-1] = 0.0
    throat = history.states[:, 1]
    grain_mass = history.volume * [[propellant.density] for propellant in motor.propellants]
    fronts = list(accumulate((grain.length for grain in motor.grains[:-1]), initial=0.0))
    mass = grain_mass.sum(0)
    moment = (grain_mass * (history.centre + np.array(fronts)[:, None])).sum(0)
    # Once nothing is left, the centre stays where it last was.
    held = np.minimum(np.arange(len(mass)), np.count_nonzero(mass > 1e-9 * mass[0]) - 1)
    port = float(grains[-1].table[-1, 0, PORT])
    return Firing(
        motor=motor,
        geometry=tuple(grains),
        total_impulse=history.impulse,
        port_to_throat=port / motor.nozzle.throat_area if port > 1e-12 else math.inf,
        time=history.time,
        pressure=history.pressure,
        thrust=thrust,
        kn=history.area / (math.pi / 4 * throat**2),
        mass_flow=mass_flow,
        mach=history.mach * choked,
        mass=mass,
        centre_of_mass=moment[held] / mass[held],
        nozzle_pressure=history.states[:, 0],
        exit_pressure=exit_pressure,
        throat_diameter=throat,
        choked=choked > 0,
        grain_depth=history.depth,
        grain_mass=grain_mass,
        grain_mass_flux=history.mass_flux,
    )


def _steepest_reached(motor: Motor, history: History) -> float:
    exponents = []
    for propellant, volume in zip(motor.propellants, history.volume, strict=True):
        laws, pressure = law_records(propellant), history.pressure[volume > 0]
        is_reached = (laws["low"] <= pressure.max()) & (pressure.min() <= laws["high"])
        exponents.append(laws["exponent"][is_reached].max())
    return float(max(exponents))


def _solve(motor: Motor, grains: list[Solved], outlet: Outlet) -> History:
    options, propellants = motor.options, motor.propellants
    is_uniform = propellants.count(propellants[0]) == len(grains)
    if is_uniform and not (options.transient or motor.is_erosive):
        history = burn_steadily(grains, law_records(propellants[0]), outlet)
        throat = history.states[:, 1]
        # Slag at low pressure can narrow the throat faster than steps in depth follow.
        if (abs(throat[1:] / throat[:-1] - 1) < _THROAT_STEP).all():
            return history
    room = 0.0
    if options.transient:
        cases = sum(grain.case_volume for grain in motor.grains)
        # Even an end burner has the nozzle's entrance to fill.
        room = cases + max(motor.hardware.free_volume, motor.nozzle.throat_diameter**3)
    return march(
        grains, [law_records(each) for each in propellants], outlet, room, motor.is_erosive
    )
