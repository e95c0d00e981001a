"""Quasi-steady burning of one propellant, stepped in depth so that every jump falls on a step.

Time, throat and impulse follow by Kutta's third-order rule, which is Simpson's for a fixed throat.
"""

from collections.abc import Sequence

import numpy as np

from burnfront.grain import GrainBurnBack
from burnfront.grain.arrays import Floats, Records
from burnfront.motor.ballistics.charge import Charge, Solved, charge_of, port_flux, read_station
from burnfront.motor.ballistics.gas import (
    Outlet,
    exhaust,
    flow_area,
    port_mach,
    pressure_for,
    throat_flux,
    throat_growth,
    worn,
)
from burnfront.motor.ballistics.history import History
from burnfront.runtime.jit import kernel

_JUST_AFTER = 1 + 1e-9


@kernel
def _balance(laws: Records, outlet: Outlet, area: float, throat: float) -> tuple[int, float, float]:
    """The law, the lowest pressure at which the nozzle passes all that burns, and the burn rate."""
    loading, back = laws[0].density * area / flow_area(outlet, throat), outlet.back_pressure
    for i in range(len(laws)):
        law = laws[i]
        pressure = (loading * law.coefficient * law.c_star) ** (1 / (1 - law.exponent))
        if pressure >= back * law.choking:
            rate = pressure / (loading * law.c_star)
        else:
            pressure = back
            for _ in range(200):
                before, rate = pressure, law.coefficient * pressure**law.exponent
                pressure = pressure_for(loading * rate, back, law.gamma, law.energy)
                if abs(pressure - before) < 1e-12 * pressure:
                    break
        if pressure <= law.high:
            break
    if pressure < law.low:
        # Where two laws do not meet, pressure rests on their border at a rate between theirs.
        pressure = law.low
        rate = throat_flux(pressure, back, law.gamma, law.energy) / loading
    return i, pressure, rate


@kernel(inline="always")
def _stage(
    laws: Records, outlet: Outlet, area: float, throat: float, states: Floats, row: int
) -> tuple[float, float]:
    """Fills a row of `states`; gives the time and the throat's growth for each metre burnt."""
    throat = worn(outlet, throat)
    which, pressure, rate = _balance(laws, outlet, area, throat)
    law = laws[which]
    states[row, 0], states[row, 1] = pressure, throat
    states[row, 2], states[row, 3] = law.gamma, law.energy
    is_choked = pressure >= outlet.back_pressure * law.choking
    return 1 / rate, throat_growth(outlet, throat, pressure, is_choked) / rate


@kernel
def _integrate(
    laws: Records, outlet: Outlet, depth: Floats, area: Floats, volume: Floats
) -> tuple[Floats, Floats, Floats, float]:
    """Time, burn rate and state at each depth, and the impulse."""
    count = len(depth)
    time, pace, states = np.zeros(count), np.empty(2 * count - 1), np.empty((2 * count - 1, 4))
    throat = outlet.throat
    pace[0], start = _stage(laws, outlet, area[0], throat, states, 0)
    for i in range(1, count):
        step, row = depth[i] - depth[i - 1], 2 * i
        # The area half way is the one that makes the step burn its exact volume.
        half = (6 * (volume[i - 1] - volume[i]) / step - area[i - 1] - area[i]) / 4
        half = min(max(half, min(area[i - 1], area[i]) / 2), 2 * max(area[i - 1], area[i]))
        pace[row - 1], middle = _stage(
            laws, outlet, half, throat + step / 2 * start, states, row - 1
        )
        guess = throat + step * (2 * middle - start)
        pace[row], end = _stage(laws, outlet, area[i], guess, states, row)
        throat = worn(outlet, throat + step / 6 * (start + 4 * middle + end))
        if throat != guess:
            pace[row], end = _stage(laws, outlet, area[i], throat, states, row)
        time[i], start = (
            time[i - 1] + step / 6 * (pace[row - 2] + 4 * pace[row - 1] + pace[row]),
            end,
        )
    thrust, impulse = exhaust(outlet, states)[0], 0.0
    for row in range(2 * count - 1):
        thrust[row] *= pace[row]
    for i in range(1, count):
        weighted = thrust[2 * i - 2] + 4 * thrust[2 * i - 1] + thrust[2 * i]
        impulse += (depth[i] - depth[i - 1]) / 6 * weighted
    return time, pace[::2], states[::2], impulse


@kernel
def _port_flow(
    charge: Charge, depth: Floats, density: float, pace: Floats, states: Floats
) -> tuple[Floats, Floats]:
    """Each grain's peak mass flux and the peak Mach number, given the time for each metre burnt."""
    table, first, last, grain, side = charge
    flux, flow, peak = (
        np.zeros((grain[-1] + 1, len(depth))),
        np.zeros(len(depth)),
        np.zeros(len(depth)),
    )
    for station in range(len(first)):
        row = first[station]
        for i in range(len(depth)):
            row, area, _, port, _ = read_station(
                table, first[station], last[station], row, depth[i]
            )
            own = area * density / pace[i]
            flow[i] += own
            here = port_flux(flow[i], own, port, side[station])
            flux[grain[station], i] = max(flux[grain[station], i], here)
            peak[i] = max(peak[i], here)
    for i in range(len(depth)):
        peak[i] = port_mach(peak[i], states[i, 0], states[i, 2], states[i, 3])
    return flux, peak


def _depths(burns: Sequence[GrainBurnBack]) -> Floats:
    """The steps of whichever grain burns out next, with every grain's web, jumps and burn-out."""
    if len(burns) == 1:
        return np.append(burns[0].depth, burns[0].burnout * _JUST_AFTER)
    parts, done = [], -1.0
    for burn in sorted(burns, key=lambda burn: burn.burnout):
        after_jumps = burn.jumps + burn.sweep.jump_width
        ends = [burn.web, burn.burnout, burn.burnout * _JUST_AFTER]
        parts += [burn.depth[burn.depth > done], burn.jumps, after_jumps, np.array(ends)]
        done = burn.burnout
    depth = np.sort(np.concatenate(parts))
    return depth[np.append(True, depth[1:] > depth[:-1] * (1 + 1e-11))]


def _curves(burn: GrainBurnBack, depth: Floats, is_alone: bool) -> Floats:
    """Area, volume and centre of mass as (3, depths), with nothing left past burn-out."""
    curves, count = np.zeros((3, len(depth))), depth.searchsorted(burn.burnout, "right")
    known = burn.area, burn.volume, burn.centre_of_mass
    curves[:, :count] = known if is_alone else burn.sweep.ascending_curves(depth[:count])
    curves[2, count:] = curves[2, count - 1]
    return curves


def burn_steadily(grains: Sequence[Solved], laws: Records, outlet: Outlet) -> History:
    distinct = list(dict.fromkeys(grains))
    depth = _depths([each.burn for each in distinct])
    curves = {each: _curves(each.burn, depth, len(distinct) == 1) for each in distinct}
    areas, volume, centre = np.stack([curves[each] for each in grains], axis=1)
    area = areas.sum(0)
    time, pace, states, impulse = _integrate(laws, outlet, depth, area, volume.sum(0))
    states = np.ascontiguousarray(states)
    flux, mach = _port_flow(charge_of(grains), depth, laws["density"][0], pace, states)
    depths = np.minimum(depth, [[each.burn.burnout] for each in grains])
    return History(time, states[:, 0], states, area, depths, volume, centre, flux, mach, impulse)
