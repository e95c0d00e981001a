"""The chamber at one instant: each station's burn rate, and the pressures that go with them.

Erosive burning is Lenoir and Robillard's, r = a pⁿ + α G^0.8 D^-0.2 exp(−β ρ r / G). Gas joins the
port's flow from rest, which costs stagnation pressure: dp / p = −γ M² dṁ / ṁ (Shapiro).
"""

import math
from typing import Any, NamedTuple

import numpy as np

from burnfront.grain.arrays import Ints, Records
from burnfront.motor.ballistics.charge import port_flux
from burnfront.motor.ballistics.gas import (
    Outlet,
    characteristic_velocity,
    flow_area,
    port_mach,
    pressure_for,
    throat_flux,
)
from burnfront.runtime.jit import kernel

_FIELDS = "area volume port perimeter rate wanted flow flux"
STATION = np.dtype([(name, float) for name in _FIELDS.split()] + [("law", np.int64)])
"""`flow` passes the station's aft end; `wanted` is the rate that its pressure and flux call for."""
_VISCOSITY = 1e-4
"""Of the gas [Pa·s]."""


class Instant(NamedTuple):
    head_pressure: float
    pressure: float
    """Stagnation pressure at the nozzle."""
    gamma: float
    energy: float
    mach: float


@kernel
def _pressure(
    supply: float, storage: float, area: float, back: float, gamma: float, energy: float
) -> float:
    """The p at which `storage` × p and the flow through `area` together take up `supply`."""
    if storage == 0:
        return pressure_for(supply / area, back, gamma, energy)
    low = max(supply / (storage + area / characteristic_velocity(gamma, energy)), back)
    high = min(supply / storage, 2.5 * back)
    while high - low > 1e-11 * low:
        middle = (low + high) / 2
        if storage * middle + area * throat_flux(middle, back, gamma, energy) > supply:
            high = middle
        else:
            low = middle
    return low


@kernel(inline="always")
def _erosive_rate(law: Any, base: float, guess: float, flux: float, diameter: float) -> float:
    """One Newton step from `guess` toward the law's rate."""
    blowing = law.beta * law.density / flux
    extra = law.alpha * flux * math.exp(-0.2 * math.log(flux * diameter) - blowing * guess)
    return (base + extra * (1 + blowing * guess)) / (1 + extra * blowing)


@kernel(inline="always")
def _mukunda_rate(density: float, base: float, flux: float, diameter: float) -> float:
    """Mukunda and Paul's law, which has no coefficients (Combustion and Flame 109, 1997)."""
    blowing = density * base
    g = flux / blowing * (blowing * diameter / _VISCOSITY / 1000) ** -0.125
    return base * (1 + 0.023 * (g**0.8 - 35**0.8)) if g > 35 else base


@kernel
def _call_for_rates(
    stations: Records, side: Ints, laws: Records, now: Instant, leaving: float, erosive: bool
) -> tuple[float, float]:
    """Walks from the nozzle forward. Gives the head's pressure and the peak Mach number.

    `leaving` is the share of the gas that flows, and does not stay to fill the chamber.
    """
    _, stagnation, gamma, energy, _ = now
    peak_flux, peak_mach, known, base = 0.0, 0.0, (-1, 0.0), 0.0
    for i in range(len(stations) - 1, -1, -1):
        here, static, flux = stations[i], stagnation, 0.0
        own = laws[here.law].density * here.area * here.rate
        here.flux = leaving * port_flux(here.flow, own, here.port, side[i])
        peak_flux = max(peak_flux, here.flux)
        if erosive and here.flux > 0:
            mach = port_mach(here.flux, stagnation, gamma, energy)
            peak_mach = max(peak_mach, mach)
            if mach == 1:  # the port is the throat
                stagnation = max(stagnation, here.flux * characteristic_velocity(gamma, energy))
            static = stagnation
            if side[i] == 0:
                flux, half_loss = here.flux, 1 + gamma * mach**2 * own / (2 * here.flow - own)
                static *= half_loss * (1 + (gamma - 1) / 2 * mach**2) ** (gamma / (1 - gamma))
                stagnation *= half_loss**2
        while static > laws[here.law].high:
            here.law += 1
        while static < laws[here.law].low:
            here.law -= 1
        law = laws[here.law]
        if (here.law, static) != known:
            known, base = (here.law, static), law.coefficient * static**law.exponent
        here.wanted = base
        if flux > 0 and here.perimeter > 0:
            diameter = 4 * here.port / here.perimeter
            if law.alpha > 0:
                here.wanted = _erosive_rate(law, base, here.rate, flux, diameter)
            if law.mukunda:
                here.wanted = max(here.wanted, _mukunda_rate(law.density, base, flux, diameter))
    return stagnation, peak_mach if erosive else port_mach(peak_flux, stagnation, gamma, energy)


@kernel
def settle(
    stations: Records,
    side: Ints,
    laws: Records,
    outlet: Outlet,
    throat: float,
    stored: tuple[float, float],
    before: Instant,
    erosive: bool,
    tolerance: float,
) -> Instant:
    """Iterates the stations' rates, in place, until they agree with the pressure they make.

    The chamber's gas grows at `stored[0]` × its density − `stored[1]` [kg/s].
    """
    gamma, energy, back = before.gamma, before.energy, outlet.back_pressure
    area, damping, last_change, now = flow_area(outlet, throat), 1.0, 0.0, before
    for _ in range(500):
        flow, gammas, energies = 0.0, 0.0, 0.0
        for i in range(len(stations)):
            here, law = stations[i], laws[stations[i].law]
            made = law.density * here.area * here.rate
            flow, gammas, energies = (
                flow + made,
                gammas + made * law.gamma,
                energies + made * law.energy,
            )
            here.flow = flow
        if flow > 0:
            gamma, energy = gammas / flow, energies / flow
        pressure = _pressure(flow + stored[1], stored[0] / energy, area, back, gamma, energy)
        leaving = 1.0
        if stored[0] > 0 and flow > 0:
            leaving = min(area * throat_flux(pressure, back, gamma, energy) / flow, 1.0)
        now = Instant(pressure, pressure, gamma, energy, 0.0)
        head, mach = _call_for_rates(stations, side, laws, now, leaving, erosive)
        now = Instant(head, pressure, gamma, energy, mach)
        change, worst = 0.0, 0.0
        for i in range(len(stations)):
            here = stations[i]
            change += here.area * (here.wanted - here.rate)
            worst = max(worst, abs(here.wanted / here.rate - 1))
        if damping * worst < tolerance:
            break
        # Two laws that do not meet make the rates swing; halving closes in on their border.
        if change * last_change < 0 and abs(change) > 0.3 * abs(last_change):
            damping /= 2
        last_change = change
        for i in range(len(stations)):
            stations[i].rate += damping * (stations[i].wanted - stations[i].rate)
    return now
