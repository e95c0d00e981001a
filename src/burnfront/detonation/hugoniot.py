"""Points of a Hugoniot curve, by Newton's method on ln T and ln v.

An equilibrium costs milliseconds, so its exact slopes are worth having: with them a handful of
equilibria find the CJ point, where a search takes sixty.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from burnfront.chemistry.mixture import Floats, GasState
from burnfront.chemistry.thermo import GAS_CONSTANT

_MOST_ITERATIONS, _TOLERANCE = 100, 1e-8
_LONGEST_MOVE = 0.3
"""In ln T or ln v."""
_HOTTEST = 5000.0
"""[K] Well past this and the fitted range, a state is an artefact of the polynomials."""


class NoPointFound(RuntimeError):
    """Newton's method reached no state that can be believed."""


@dataclass(frozen=True)
class _Slopes:
    """Derivatives by ln T and ln v, each (2,)."""

    p: Floats
    energy: Floats

    def exponent(self, p: float, v: float) -> float:
        """−∂ln p/∂ln v at constant entropy."""
        return float(self.p[0] * (self.energy[1] + p * v) / self.energy[0] - self.p[1]) / p


def _frozen(gas: Any) -> _Slopes:
    return _Slopes(gas.P * np.array([1, -1]), np.array([gas.cv_mass * gas.T, 0]))


def _in_equilibrium(gas: Any, atoms: Floats) -> _Slopes:
    """Brings `gas` to equilibrium at its T and v. `atoms` is (species, elements)."""
    gas.equilibrate("TV")
    moles, energies = gas.Y / gas.molecular_weights, gas.standard_int_energies_RT
    # Each ln(moles) moves by these, less what the elements' potentials take to conserve atoms.
    free = np.column_stack([energies, np.ones_like(moles)])
    root = np.sqrt(moles)[:, None]
    potentials = np.linalg.lstsq(root * atoms, root * free, rcond=1e-9)[0]
    shifts = GAS_CONSTANT * gas.T * moles[:, None] * (free - atoms @ potentials)
    frozen = _frozen(gas)
    return _Slopes(frozen.p + gas.density * shifts.sum(axis=0), frozen.energy + energies @ shifts)


def sonic_point(gas: Any, fresh: GasState, energy: float, atoms: Floats) -> float:
    """Leave `gas` at the CJ point, and give the wave's speed [m/s].

    `energy` is the fresh gas's [J/kg]. `gas` starts hot, at over the fresh gas's pressure.
    """

    def tangency(slopes: _Slopes) -> float:
        return slopes.exponent(gas.P, gas.v) * gas.P / gas.v

    gas.TD = gas.T, fresh.rho * (1 + (1 - fresh.p / gas.P) / 1.3)
    _solve(gas, fresh, energy, lambda gas: _in_equilibrium(gas, atoms), tangency, True)
    return math.sqrt((gas.P - fresh.p) / (1 / fresh.rho - gas.v)) / fresh.rho


def shock_point(gas: Any, fresh: GasState, speed: float) -> None:
    """Take `gas` from the fresh state to that behind a frozen shock of this speed [m/s]."""
    mach_squared, gamma, energy = (speed / gas.sound_speed) ** 2, gas.cp / gas.cv, gas.u
    perfect = (gamma + 1) * mach_squared / ((gamma - 1) * mach_squared + 2)
    gas.DP = fresh.rho * perfect, fresh.p + fresh.rho * speed**2 * (1 - 1 / perfect)
    gas.TD = min(gas.T, max(gas.max_temp, 1.5 * fresh.T)), gas.density  # fits go astray beyond
    _solve(gas, fresh, energy, _frozen, lambda slopes: (fresh.rho * speed) ** 2, False)
    if max(1.5 * gas.max_temp, _HOTTEST) < gas.T:
        raise NoPointFound


def _solve(
    gas: Any,
    fresh: GasState,
    energy: float,
    settle: Callable[[Any], _Slopes],
    steepness: Callable[[_Slopes], float],
    is_tangent: bool,
) -> None:
    """Meet the Rayleigh line of a `steepness` [Pa·kg/m³], which for a tangent goes as p/v."""
    along_v = np.array([0.0, 1.0])
    for _ in range(_MOST_ITERATIONS):
        slopes = settle(gas)
        p, v, steep = gas.P, gas.v, steepness(slopes)
        shrinkage, mean = 1 / fresh.rho - v, (p + fresh.p) / 2
        misses = gas.u - energy - mean * shrinkage, p - fresh.p - steep * shrinkage
        steepening = steep * (slopes.p / p - along_v) * is_tangent
        jacobian = (
            slopes.energy - slopes.p * shrinkage / 2 + mean * v * along_v,
            slopes.p - steepening * shrinkage + steep * v * along_v,
        )
        move = -np.linalg.solve(jacobian, misses)
        if abs(move).max() < _TOLERANCE:
            return
        # Never back to the fresh gas, which also lies on both curves.
        move /= max(1, abs(move).max() / _LONGEST_MOVE, 2 * move[1] / -math.log(fresh.rho * v))
        gas.TD = gas.T * math.exp(move[0]), gas.density / math.exp(move[1])
    raise NoPointFound
