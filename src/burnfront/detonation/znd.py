"""The steady structure of a planar detonation, after Zel'dovich, von Neumann and Döring."""

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.integrate import LSODA

from burnfront.chemistry.thermo import GAS_CONSTANT
from burnfront.detonation.cj import ChapmanJouguet, cantera_failures, chapman_jouguet, post_shock
from burnfront.detonation.mixture import Floats, Mixture
from burnfront.errors import BurnfrontWarning, InputError, SolverError

if TYPE_CHECKING:
    import pandas as pd

LONGEST_INDUCTION = 0.1
"""Gas that has not ignited this long after the shock [s] never will, for a detonation."""
_INDUCTION_TIMES = 100
"""How far the profile reaches."""
_SONIC = 0.999
_MOST_STEPS = 50_000


@dataclass(frozen=True)
class ZndProfile:
    """States from the shock backward, each (points,); `Y` is (points, species)."""

    cj: ChapmanJouguet
    speed: float
    """Of this wave [m/s]: the CJ speed, unless overdriven."""
    distance: Floats
    """Behind the shock [m]."""
    time: Floats
    """Since the gas was shocked [s]."""
    T: Floats
    """[K]"""
    p: Floats
    """[Pa]"""
    rho: Floats
    """[kg/m³]"""
    Y: Floats
    mach_number: Floats
    """Relative to the shock, at frozen composition."""
    thermicity: Floats
    """The rate at which reaction would expand the gas at constant pressure [1/s]."""

    @property
    def u(self) -> Floats:
        """Velocity where the fresh gas is at rest, in the wave's direction [m/s]."""
        return self.speed * (1 - self.cj.mixture.state.rho / self.rho)

    @property
    def induction_length(self) -> float:
        """From the shock to the peak of thermicity [m]."""
        return peak_position(self.distance, self.thermicity)

    @property
    def induction_time(self) -> float:
        """[s]"""
        return peak_position(self.time, self.thermicity)

    @property
    def reaction_length(self) -> float:
        """The width of the peak of thermicity, at half its height [m]."""
        excess = self.thermicity - self.thermicity.max() / 2
        above = np.flatnonzero(excess > 0)
        rise = [max(above[0] - 1, 0), above[0]]
        fall = [min(above[-1] + 1, len(excess) - 1), above[-1]]
        start, end = (np.interp(0, excess[pair], self.distance[pair]) for pair in (rise, fall))
        return float(end - start)

    def table(self) -> "pd.DataFrame":
        """One row for each point, in SI units."""
        columns = {
            "x (m)": self.distance,
            "residence_time (s)": self.time,
            "T (K)": self.T,
            "p (Pa)": self.p,
            "rho (kg/m3)": self.rho,
            "u (m/s)": self.u,
            "mach_number": self.mach_number,
            "thermicity (1/s)": self.thermicity,
        }
        names = (f"Y_{name}" for name in self.cj.mixture.mechanism.species)
        import pandas as pd  # slow to import, and only tables need it

        return pd.DataFrame(columns | dict(zip(names, self.Y.T, strict=True)))


def peak_position(position: Floats, values: Floats) -> float:
    """Where `values` peak, by the parabola through the largest and its two neighbours."""
    top = int(np.argmax(values))
    if not 0 < top < len(values) - 1:
        return float(position[top])
    before, at, after = position[top - 1 : top + 2]
    rise = (values[top] - values[top - 1]) / (at - before)
    fall = (values[top] - values[top + 1]) / (after - at)
    return float((before + at) / 2 + (after - before) / 2 * rise / (rise + fall))


class _Parcel:
    """Gas behind a steady shock. Its unknowns are distance, density and the mass fractions."""

    def __init__(self, mixture: Mixture, speed: float) -> None:
        self.gas: Any = mixture.solution()
        self.weights = mixture.mechanism.weights
        self.mass_flux = mixture.state.rho * speed
        self.momentum_flux = mixture.pressure + self.mass_flux * speed
        self.mach_number = self.thermicity = 0.0

    def slope(self, time: float, unknowns: Floats) -> Floats:
        gas, rho = self.gas, unknowns[1]
        velocity = self.mass_flux / rho
        gas.set_unnormalized_mass_fractions(unknowns[2:])
        gas.DP = rho, self.momentum_flux - self.mass_flux * velocity
        rates = gas.net_production_rates / rho
        heating = gas.standard_enthalpies_RT @ rates * GAS_CONSTANT / gas.cp_mass
        self.thermicity = gas.mean_molecular_weight * rates.sum() - heating
        self.mach_number = velocity / gas.sound_speed
        expansion = self.thermicity / (1 - self.mach_number**2)
        return np.concatenate(([velocity, -rho * expansion], rates * self.weights))

    def point(self, time: float, unknowns: Floats) -> tuple[Any, ...]:
        """The fields of `ZndProfile`, from `distance` on."""
        self.slope(time, unknowns)
        state = (self.gas.T, self.gas.P, unknowns[1], np.maximum(unknowns[2:], 0))
        return (unknowns[0], time, *state, self.mach_number, self.thermicity)


def znd_profile(mixture: Mixture, overdrive: float = 1.0) -> ZndProfile:
    """The reaction zone of a wave whose speed is the CJ speed times the root of `overdrive`."""
    if not 1 <= overdrive <= 2:
        raise InputError(f"the overdrive is {overdrive:g}; it must lie from 1 (CJ) to 2.")
    cj = chapman_jouguet(mixture)
    speed = cj.speed * overdrive**0.5
    with cantera_failures("the ZND profile"):
        points = _follow_parcel(cj, speed)
    return ZndProfile(cj, speed, *map(np.array, zip(*points, strict=True)))


def _follow_parcel(cj: ChapmanJouguet, speed: float) -> list[tuple[Any, ...]]:
    mixture = cj.mixture
    shocked = cj.shocked if speed == cj.speed else post_shock(mixture, speed)
    parcel = _Parcel(mixture, speed)
    start = np.array([0.0, shocked.rho, *shocked.Y])
    latest = _INDUCTION_TIMES * LONGEST_INDUCTION
    solver = LSODA(parcel.slope, 0.0, start, latest, first_step=1e-15, rtol=1e-8, atol=1e-16)
    points = [parcel.point(0.0, start)]
    peak = peak_time = 0.0
    whole_change = np.abs(cj.burnt.Y - shocked.Y).sum()
    while solver.status == "running" and len(points) < _MOST_STEPS:
        solver.step()
        points.append(parcel.point(solver.t, solver.y))
        if abs(parcel.thermicity) > peak:
            peak, peak_time = abs(parcel.thermicity), solver.t
        ignited = np.abs(solver.y[2:] - shocked.Y).sum() > whole_change / 3
        if not ignited and solver.t > LONGEST_INDUCTION:
            raise InputError(
                f"{mixture} cannot detonate: shocked to {shocked.T:.0f} K, it has not ignited "
                f"after {LONGEST_INDUCTION:g} s. Give a more reactive mixture."
            )
        if parcel.mach_number > _SONIC:
            warnings.warn(
                f"the flow turns sonic {solver.y[0] * 1e3:.3g} mm behind the shock, short of "
                "equilibrium, so the profile ends there; a steady wave is slightly faster than CJ.",
                BurnfrontWarning,
                stacklevel=3,
            )
            return points
        settled = abs(parcel.thermicity) < 1e-3 * peak and solver.t > _INDUCTION_TIMES * peak_time
        if ignited and (settled or solver.status == "finished"):
            return points
    raise SolverError(f"the ZND profile stalled {solver.y[0] * 1e3:.3g} mm behind the shock.")
