"""Burning stepped in time, for when depths differ or the chamber stores gas.

Depths and the throat follow by Heun's rule, and the stored gas by the second-order backward
formula. A step shrinks where pressure changes fast, and stops at each station's burn-out.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from burnfront.errors import SolverError
from burnfront.grain.arrays import Floats, Ints, Records
from burnfront.motor.ballistics.chamber import STATION, Instant, settle
from burnfront.motor.ballistics.charge import DEPTH, Charge, Solved, charge_of, read_station
from burnfront.motor.ballistics.gas import Outlet, choking_ratio, exhaust, throat_growth, worn
from burnfront.motor.ballistics.history import History
from burnfront.motor.parts.propellant import MAX_PRESSURE
from burnfront.runtime.jit import kernel


class Resolution(NamedTuple):
    steps: int
    """The least number in which a station burns out."""
    pressure_step: float
    """The most by which the logarithm of pressure changes in a step."""
    tolerance: float
    """Of each station's burn rate."""


FINE = Resolution(800, 0.01, 1e-6)
_MOST_ROWS = 40_000
_SHORTEST = 1e-4
"""A step across a jump, as a share of a full one."""
_COLUMNS = 8
"""Time, head pressure, the four of a state, area and Mach; each grain's volume and flux follow."""


@kernel
def _place(charge: Charge, stations: Records, rows: Ints, depth: Floats, ahead: float) -> float:
    """Reads each station at the depth that its rate reaches `ahead` [s]. Gives the volume left."""
    table, first, last, _, _ = charge
    left = 0.0
    for i in range(len(stations)):
        here = stations[i]
        rows[i], here.area, here.volume, here.port, here.perimeter = read_station(
            table, first[i], last[i], rows[i], depth[i] + ahead * here.rate
        )
        left += here.volume
    return left


@kernel
def _allowed_steps(
    charge: Charge, stations: Records, depth: Floats, steps: int
) -> tuple[float, float]:
    """A full step, and the time to just before the next burn-out [s]; infinite if all is burnt."""
    full, event = math.inf, math.inf
    for i in range(len(stations)):
        end = charge.table[charge.last[i], DEPTH]
        if depth[i] <= end and (stations[i].volume > 0 or stations[i].area > 0):
            full = min(full, end / steps / stations[i].rate)
            event = min(event, 0.99 * (end - depth[i]) / stations[i].rate)
    return full, event


@kernel
def _march(
    charge: Charge,
    stations: Records,
    laws: Records,
    outlet: Outlet,
    room: float,
    erosive: bool,
    resolution: Resolution,
) -> Floats:
    """Rows of `_COLUMNS`; none if the burn does not end. `room` is as in `march`."""
    steps, pressure_step, tolerance = resolution
    grains, count = charge.grain[-1] + 1, len(stations)
    result = np.zeros((_MOST_ROWS, _COLUMNS + 2 * grains))
    depth, rates, rows = np.zeros(count), np.empty(count), charge.first.copy()
    trends = np.zeros(count)
    back, throat, time, last_step, full = outlet.back_pressure, outlet.throat, 0.0, 0.0, 0.0
    now = Instant(back, back, laws[0].gamma, laws[0].energy, 0.0)
    free = room - _place(charge, stations, rows, depth, 0.0)
    # An endless store holds the first instant of a filling chamber at the pressure outside.
    stored = (1e30, 1e30 * back / now.energy) if room else (0.0, 0.0)
    now = settle(stations, charge.side, laws, outlet, throat, stored, now, erosive, tolerance)
    if room:
        now = Instant(back, back, now.gamma, now.energy, 0.0)
    gas = older_gas = free * back / now.energy
    for row in range(_MOST_ROWS):
        out = result[row]
        out[0], out[1], out[2], out[3] = time, now.head_pressure, now.pressure, throat
        out[4], out[5], out[7] = now.gamma, now.energy, now.mach
        for i in range(count):
            here, column = stations[i], _COLUMNS + 2 * charge.grain[i]
            trends[i] = (here.rate / rates[i] - 1) / last_step if row else 0.0
            rates[i] = here.rate
            out[6] += here.area
            out[column] += here.volume
            out[column + 1] = max(out[column + 1], here.flux)
        if not now.head_pressure < MAX_PRESSURE:
            return result[: row + 1]
        allowed, event = _allowed_steps(charge, stations, depth, steps)
        if allowed < math.inf:
            full = allowed
        elif now.pressure < back * (1 + 1e-4):
            return result[: row + 1]
        shortest = _SHORTEST * full
        step = min(allowed, event, (2 if room else 100) * last_step)
        growth = throat_growth(
            outlet, throat, now.pressure, now.pressure >= back * choking_ratio(now.gamma)
        )
        while True:
            step = max(step, shortest)
            free = room - _place(charge, stations, rows, depth, step)
            if room:
                ratio = step / last_step if row else 0.0
                span = step * (1 + ratio) / (1 + 2 * ratio)
                stored = (
                    free / span,
                    (gas + ratio**2 / (1 + 2 * ratio) * (gas - older_gas)) / span,
                )
            for i in range(count):  # a close first guess spares most of `settle`'s rounds
                if abs(step * trends[i]) < pressure_step:
                    stations[i].rate *= 1 + step * trends[i]
            ahead = worn(outlet, throat + step * growth)
            then = settle(
                stations, charge.side, laws, outlet, ahead, stored, now, erosive, tolerance
            )
            change = abs(math.log(then.pressure / now.pressure))
            if change < pressure_step or step <= shortest:
                break
            step *= min(0.7, max(0.7 * pressure_step / change, 0.3))
            for i in range(count):
                stations[i].rate = rates[i]
        for i in range(count):
            depth[i] += step * (rates[i] + stations[i].rate) / 2
        is_choked = then.pressure >= back * choking_ratio(then.gamma)
        growth += throat_growth(outlet, ahead, then.pressure, is_choked)
        throat = worn(outlet, throat + step * growth / 2)
        older_gas, gas = gas, free * then.pressure / then.energy
        time, last_step, now = time + step, step, then
    return result[:0]


def march(
    grains: Sequence[Solved],
    laws: Sequence[Records],
    outlet: Outlet,
    room: float,
    erosive: bool,
    resolution: Resolution = FINE,
) -> History:
    """Each grain burns by its own `laws`. Given its empty `room` [m³], the chamber fills."""
    charge = charge_of(grains)
    stations = np.zeros(len(charge.grain), STATION)
    stations["law"] = np.cumsum([0, *map(len, laws)])[charge.grain]
    stations["rate"] = 1e-3
    rows = _march(
        charge, stations, np.concatenate(laws), outlet, room, erosive, resolution
    ).T.copy()
    if not rows.size:
        raise SolverError(f"the burn did not end in {_MOST_ROWS:,} steps; check the burn laws.")
    time, states, volume = rows[0], rows[2:6].T.copy(), rows[_COLUMNS::2]
    depth, centre = np.empty_like(volume), np.empty_like(volume)
    for i, burn in enumerate(each.burn for each in grains):
        depth[i] = np.interp(-volume[i], -burn.volume, burn.depth)
        centre[i] = np.interp(depth[i], burn.depth, burn.centre_of_mass)
    impulse = float(np.trapezoid(exhaust(outlet, states)[0], time))
    flux = rows[_COLUMNS + 1 :: 2]
    return History(time, rows[1], states, rows[6], depth, volume, centre, flux, rows[7], impulse)
