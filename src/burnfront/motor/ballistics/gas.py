"""Isentropic flow of a perfect gas, and the nozzle's losses (Sutton and Biblarz, chapter 3).

`energy` is the gas constant times the stagnation temperature [J/kg].
"""

import math
from typing import NamedTuple

import numpy as np

from burnfront.grain.arrays import Floats
from burnfront.runtime.jit import kernel

LEAST_PRESSURE = 1e3
"""The chamber never empties below this [Pa], or in a vacuum a sliver could burn for ever."""
_NARROWEST = 0.05
"""Slag leaves at least this share of the throat's diameter."""


class Outlet(NamedTuple):
    """A nozzle and its surroundings, as kernels take them. SI."""

    throat: float
    exit: float
    throat_length: float
    efficiency: float
    """With the divergence loss."""
    discharge: float
    erosion: float
    slag: float
    ambient: float
    back_pressure: float
    """Ambient, but at least `LEAST_PRESSURE`."""
    pressure_credit: float
    """Pressure without the discharge loss over pressure with it, at the least."""


@kernel
def choking_ratio(gamma: float) -> float:
    """Stagnation over static pressure at Mach 1."""
    return ((gamma + 1) / 2) ** (gamma / (gamma - 1))


@kernel
def characteristic_velocity(gamma: float, energy: float) -> float:
    """c* [m/s]."""
    return math.sqrt(energy / gamma * ((gamma + 1) / 2) ** ((gamma + 1) / (gamma - 1)))


@kernel
def flow_area(outlet: Outlet, throat: float) -> float:
    """The part of a throat of this diameter that the flow fills [m²]."""
    return outlet.discharge * math.pi / 4 * throat**2


@kernel
def throat_flux(pressure: float, back: float, gamma: float, energy: float) -> float:
    """Mass flux through a throat, choked or not [kg/m²/s]."""
    if pressure >= back * choking_ratio(gamma):
        return pressure / characteristic_velocity(gamma, energy)
    heating = max(pressure / back, 1.0) ** ((gamma - 1) / gamma)
    return back * math.sqrt(2 * gamma / (gamma - 1) / energy * heating * (heating - 1))


@kernel
def pressure_for(flux: float, back: float, gamma: float, energy: float) -> float:
    """The inverse of `throat_flux` [Pa]."""
    product = (flux / back) ** 2 * energy * (gamma - 1) / (2 * gamma)
    heating = 0.5 + math.sqrt(0.25 + product)
    if heating >= (gamma + 1) / 2:
        return flux * characteristic_velocity(gamma, energy)
    return back * heating ** (gamma / (gamma - 1))


@kernel
def port_mach(flux: float, pressure: float, gamma: float, energy: float) -> float:
    """The subsonic Mach number that carries a flux at a stagnation pressure; 1 if none can."""
    wanted, power = flux / pressure * math.sqrt(energy / gamma), (gamma + 1) / (2 * gamma - 2)
    mach = wanted
    for _ in range(40):
        if mach >= 1:
            return 1.0
        heating = 1 + (gamma - 1) / 2 * mach**2
        step = (wanted * heating**power - mach) * heating / (1 - mach**2)
        mach += step
        if step < 1e-4:
            break
    return min(mach, 1.0)


@kernel
def throat_growth(outlet: Outlet, throat: float, pressure: float, is_choked: bool) -> float:
    """How fast the throat's diameter grows [m/s]. Without choked flow it stays as it is."""
    if not is_choked:
        return 0.0
    slag = outlet.slag / pressure if throat > _NARROWEST * outlet.throat else 0.0
    return 2 * (outlet.erosion * pressure - slag)


@kernel
def worn(outlet: Outlet, throat: float) -> float:
    """A throat's diameter, kept between the narrowest and the exit's [m]."""
    return min(max(throat, _NARROWEST * outlet.throat), outlet.exit)


@kernel
def _exit_mach(expansion: float, gamma: float, guess: float) -> float:
    if expansion < 1 + 1e-9:
        return 1.0
    mach, power = max(guess, 1.05), (gamma + 1) / (2 * gamma - 2)
    for _ in range(100):
        heating = 1 + (gamma - 1) / 2 * mach**2
        excess = power * math.log(heating * 2 / (gamma + 1)) - math.log(mach * expansion)
        step = excess * mach * heating / (mach**2 - 1)
        mach = min(max(mach - step, (mach + 1) / 2), 2 * mach)
        if abs(step) < 1e-7:
            break
    return mach


@kernel
def _throat_loss(slenderness: float) -> float:
    """openMotor's fit, with a ramp from 0.4 to 0.5 diameters in place of its step at 0.45."""
    short = 0.99 - 0.0333 * min(slenderness, 0.4)
    return short + (0.95 - short) * min(max((slenderness - 0.4) / 0.1, 0.0), 1.0)


@kernel
def exhaust(outlet: Outlet, states: Floats) -> Floats:
    """Thrust [N], mass flow [kg/s], exit pressure [Pa] and 1 if choked, as (4, states).

    Each of the (states, 4) holds stagnation pressure, throat diameter, gamma and energy.
    """
    result = np.empty((4, len(states)))
    last = (0.0, 0.0, 0.0)
    mach, drop, vacuum, choking, c_star = 2.0, 0.0, 0.0, 0.0, 0.0
    for i in range(len(states)):
        pressure, throat, gamma, energy = states[i, 0], states[i, 1], states[i, 2], states[i, 3]
        expansion, back = (outlet.exit / throat) ** 2, outlet.back_pressure
        if (throat, gamma, energy) != last:
            last, mach = (throat, gamma, energy), _exit_mach(expansion, gamma, mach)
            drop = (1 + (gamma - 1) / 2 * mach**2) ** (gamma / (1 - gamma))
            vacuum = drop * expansion * (1 + gamma * mach**2)
            choking, c_star = back * choking_ratio(gamma), characteristic_velocity(gamma, energy)
        coefficient = vacuum - outlet.ambient * expansion / (pressure * outlet.pressure_credit)
        speed, flux = c_star * (0.99 * coefficient + 0.01), pressure / c_star
        if pressure < choking:
            flux = throat_flux(pressure, back, gamma, energy)
            if outlet.ambient == back:
                speed = min(speed, flux * energy / back * (back / pressure) ** (1 - 1 / gamma))
        flow = flux * flow_area(outlet, throat)
        losses = outlet.efficiency * _throat_loss(outlet.throat_length / throat)
        result[0, i], result[1, i] = flow * max(0.0, speed) * losses, flow
        result[2, i], result[3, i] = drop * pressure, pressure >= choking
    return result
