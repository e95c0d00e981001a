"""The CJ speed and the ZND profile by Cantera and SciPy, as a peer."""

import cantera
import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import brentq, minimize_scalar, newton


def cj_speed(gas: cantera.Solution) -> float:
    """The slowest wave that reaches the equilibrium Hugoniot [m/s]. `gas` is left as it was."""
    fresh, p, v, energy = gas.state, gas.P, gas.v, gas.u

    def speed(compression: float) -> float:
        def hugoniot(T: float) -> float:
            gas.TD = T, compression / v
            gas.equilibrate("TV")
            return gas.u - energy - (gas.P + p) * (v - gas.v) / 2

        newton(hugoniot, max(gas.T, 3000), rtol=1e-7)
        return v * np.sqrt((gas.P - p) / (v - gas.v))

    slowest = minimize_scalar(speed, bounds=(1.5, 2), options={"xatol": 1e-3}).fun
    gas.state = fresh
    return slowest


def induction_length(gas: cantera.Solution, speed: float) -> float:
    """From the shock to the peak of thermicity [m], on a profile followed for 10 µs.

    The tolerances are ours.
    """
    flux, weights = gas.density * speed, gas.molecular_weights
    momentum, enthalpy = gas.P + flux * speed, gas.h + speed**2 / 2
    thermicity = {}

    def shock(u: float) -> float:
        gas.DP = flux / u, momentum - flux * u
        return gas.h + u**2 / 2 - enthalpy

    def mach(u: float) -> float:
        return u / gas.sound_speed

    def slopes(time: float, state: np.ndarray) -> np.ndarray:
        u = state[1]
        gas.set_unnormalized_mass_fractions(state[2:])
        shock(u)
        change = gas.net_production_rates * weights / gas.density
        heat = (gas.mean_molecular_weight - gas.partial_molar_enthalpies / gas.cp / gas.T) / weights
        return np.r_[u, u * (heat @ change) / (1 - mach(u) ** 2), change]

    def sonic(time: float, state: np.ndarray) -> float:
        thermicity[state[0]] = slopes(time, state)[1] / state[1] * (1 - mach(state[1]) ** 2)
        return 0.999 - mach(state[1])

    sonic.terminal = True
    start = np.r_[0, brentq(shock, speed / 30, speed / 2), gas.Y]
    solve_ivp(slopes, (0, 1e-5), start, "LSODA", events=sonic, rtol=1e-8, atol=1e-16)
    return max(thermicity, key=thermicity.get)
