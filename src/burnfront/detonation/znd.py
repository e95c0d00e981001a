"""The steady structure of a planar detonation, after Zel'dovich, von Neumann and Döring."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.integrate import LSODA

from burnfront.chemistry.files import require_reactions
from burnfront.chemistry.mixture import Floats, Mixture
from burnfront.chemistry.thermo import GAS_CONSTANT
from burnfront.detonation.cj import ChapmanJouguet, cantera_failures, chapman_jouguet, post_shock
from burnfront.errors import BurnfrontWarning, InputError, SolverError
from burnfront.results import Chart, Entry, Result, View
from burnfront.units import Kind

LONGEST_INDUCTION = 0.1
"""Gas that has not ignited this long after the shock [s] never will, for a detonation."""
_INDUCTION_TIMES = 100
"""How far the profile reaches."""
_SONIC = 0.999
_MOST_STEPS = 50_000
_SPECIES_DRAWN = 8
MICROSECONDS = Kind("s", "µs")


@dataclass(frozen=True)
class ZndProfile(Result):
    """A steady reaction zone, as states from the shock backward.

    Attributes
    ----------
    cj : ChapmanJouguet
    speed : float
        Of this wave [m/s]: the CJ speed, unless overdriven.
    distance, time : array (points,)
        Behind the shock [m], and since the gas was shocked [s].
    T, p, rho : array (points,)
        [K], [Pa] and [kg/m³].
    Y : array (points, species)
    mach_number : array (points,)
        Relative to the shock, at frozen composition.
    thermicity : array (points,)
        The rate at which reaction would expand the gas at constant pressure [1/s].
    """

    cj: ChapmanJouguet
    speed: float
    distance: Floats
    time: Floats
    T: Floats
    p: Floats
    rho: Floats
    Y: Floats
    mach_number: Floats
    thermicity: Floats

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

    def view(self, units: str = "metric") -> View:
        cj = self.cj.view()
        figures = [
            *cj.figures,
            Entry("wave_speed", self.speed, "speed", digits=6),
            Entry("induction_length", self.induction_length, "length"),
            Entry("induction_time", self.induction_time, MICROSECONDS),
            Entry("reaction_length", self.reaction_length, "length"),
        ]
        curves = [
            Entry("x", self.distance, "length", "distance behind the shock"),
            Entry("residence_time", self.time, MICROSECONDS),
            Entry("T", self.T, "temperature"),
            Entry("p", self.p, "pressure"),
            Entry("rho", self.rho, "density"),
            Entry("u", self.u, "speed"),
            Entry("mach_number", self.mach_number),
            Entry("thermicity", self.thermicity, Kind("1/s")),
        ]
        for name, fractions in zip(self.cj.burnt.species, self.Y.T, strict=True):
            curves.append(Entry(f"Y_{name}", fractions, label=name))
        details = {**cj.details, "mach_number": self.cj.mach_number}
        charts = self._charts(curves)
        return View("ZND detonation", figures, curves, cj.tables[:1], charts, details=details)

    def _charts(self, curves: list[Entry]) -> list[Chart]:
        """Of the reaction zone, without the long approach to equilibrium."""
        near = self.distance <= 2 * self.induction_length + 4 * self.reaction_length
        x, _, T, p, _, _, _, thermicity, *Y = (replace(c, value=c.value[near]) for c in curves)
        changing = sorted(Y, key=lambda own: -np.ptp(own.value))[:_SPECIES_DRAWN]
        visible = [replace(own, value=np.maximum(own.value, 1e-7)) for own in changing]
        fractions = Chart.of(x, *visible, label="mass fraction", log="y")
        return [Chart.of(x, T), Chart.of(x, p), Chart.of(x, thermicity), fractions]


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
    """The reaction zone of a wave whose speed is the CJ speed times the root of `overdrive`.

    Parameters
    ----------
    mixture : Mixture
    overdrive : float
        From 1, a CJ wave, to 2.

    Examples
    --------
    >>> from burnfront.chemistry import Mechanism
    >>> profile = znd_profile(Mixture.of(Mechanism.load("h2o2.yaml"), fuel="H2"))
    >>> round(profile.induction_length, 6)
    0.000232
    """
    check_overdrive(overdrive)
    require_reactions(mixture.mechanism.name, mixture.mechanism.kinetics)
    cj = chapman_jouguet(mixture)
    speed = cj.speed * overdrive**0.5
    with cantera_failures("the ZND profile"):
        points = _follow_parcel(cj, speed)
    return ZndProfile(cj, speed, *map(np.array, zip(*points, strict=True)))


def check_overdrive(overdrive: float) -> float:
    if not 1 <= overdrive <= 2:
        raise InputError(f"the overdrive is {overdrive:g}; it must lie from 1 (CJ) to 2.")
    return overdrive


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
