"""The Chapman–Jouguet detonation, and the frozen shock that leads it."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import cantera
import numpy as np

from burnfront.chemistry.mixture import GasState, Mixture
from burnfront.detonation.hugoniot import NoPointFound, shock_point, sonic_point
from burnfront.errors import BurnfrontWarning, InputError, SolverError
from burnfront.results import Entry, Result, Table, View
from burnfront.units import to_si

_LEAST_PRESSURE_RISE = 1.1
"""A mixture that burns at constant volume to less than this ratio counts as inert."""
_LIKELY_RISES = (2400.0, 1500.0)
"""[K]"""
_COOLEST_IGNITION = 800.0
"""[K]"""


@dataclass(frozen=True)
class ChapmanJouguet(Result):
    """The slowest steady detonation in a mixture.

    Attributes
    ----------
    speed, mach_number : float
        Of the wave [m/s], and over the fresh gas's speed of sound.
    burnt : GasState
        In equilibrium at the sonic point.
    shocked : GasState
        The von Neumann state: just behind the shock, before any reaction.
    """

    mixture: Mixture
    speed: float
    burnt: GasState
    shocked: GasState
    mach_number: float

    @property
    def fitted_to(self) -> float:
        """The highest temperature that all of the mechanism's thermodynamic fits cover [K]."""
        return self.mixture.mechanism.kinetics.fitted_to

    def view(self, units: str = "metric") -> View:
        fresh, shocked, burnt = self.mixture.state.view(), self.shocked.view(), self.burnt.view()
        states = [Entry("state", ["fresh", "von Neumann", "CJ"])]
        for row in zip(fresh.figures, shocked.figures, burnt.figures, strict=True):
            states.append(replace(row[0], value=[figure.value for figure in row]))
        return View(
            "Chapman–Jouguet detonation",
            figures=[
                Entry("mixture", str(self.mixture)),
                Entry("mechanism", self.mixture.mechanism.name),
                Entry("speed", self.speed, "speed", "CJ speed", digits=6),
                Entry("mach_number", self.mach_number, label="Mach number"),
            ],
            tables=[Table(states), replace(burnt.tables[0], caption="At the CJ point")],
            charts=burnt.all_charts(),
            details={
                **{figure.name: figure.value for figure in burnt.figures},
                "mass_fractions": dict(zip(self.burnt.species, self.burnt.Y, strict=True)),
                "von_neumann": {figure.name: figure.value for figure in shocked.figures},
                "above_fitted_range": self.fitted_to < self.burnt.T,
            },
        )


@contextmanager
def cantera_failures(job: str) -> Iterator[None]:
    """Cantera's errors as ours; its notices of the fitted range are given once, by the caller."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*outside valid range")
            yield
    except (cantera.CanteraError, RuntimeError) as error:
        if isinstance(error, SolverError):
            raise
        raise SolverError(
            f"{job} did not converge; check that the mixture, its pressure and its temperature "
            "are in the mechanism's range."
        ) from error


def chapman_jouguet(mixture: Mixture) -> ChapmanJouguet:
    """The least speed on the equilibrium Hugoniot curve, and the states that go with it.

    Examples
    --------
    >>> from burnfront.chemistry import Mechanism
    >>> round(chapman_jouguet(Mixture.of(Mechanism.load("h2o2.yaml"), fuel="H2")).speed)
    1976
    """
    gas, fresh = mixture.solution(), mixture.state
    sound_speed, energy = gas.sound_speed, gas.u
    atoms = np.array([species.atoms for species in mixture.mechanism.kinetics.species])
    with cantera_failures("the CJ state"):
        _burn(gas, fresh)
        if _LEAST_PRESSURE_RISE * fresh.p > gas.P:
            if _would_soot(mixture):  # as acetylene does, and it detonates alone
                raise InputError(
                    f"{mixture} releases next to no heat as gases. It may still detonate by "
                    "forming soot, which is not modelled; give a mixture with more oxidiser."
                )
            raise InputError(
                f"{mixture} cannot detonate: it releases next to no heat. Give a mixture with "
                "both fuel and oxidiser."
            )
        speed = sonic_point(gas, fresh, energy, atoms)
    burnt = _state_of(gas, fresh, speed)
    wave = ChapmanJouguet(mixture, speed, burnt, _shock(gas, fresh, speed), speed / sound_speed)
    _warn_of_limits(wave)
    return wave


def post_shock(mixture: Mixture, speed: float | str) -> GasState:
    """The gas behind a shock that moves at `speed` [m/s], with its composition frozen.

    Examples
    --------
    >>> from burnfront.chemistry import Mechanism
    >>> shocked = post_shock(Mixture.of(Mechanism.load("h2o2.yaml"), fuel="H2"), "2000 m/s")
    """
    return _shock(mixture.solution(), mixture.state, to_si(speed, "m/s", "speed"))


def _shock(gas: Any, fresh: GasState, speed: float) -> GasState:
    gas.TPY = fresh.T, fresh.p, fresh.Y
    if not 1.001 * gas.sound_speed < speed < math.inf:
        raise InputError(
            f"a shock must outrun sound ({gas.sound_speed:.0f} m/s here); {speed:g} m/s does not."
        )
    try:
        shock_point(gas, fresh, speed)
    except (NoPointFound, cantera.CanteraError) as error:
        raise SolverError(
            f"a shock at {speed:.0f} m/s heats the gas far past the mechanism's thermodynamic data."
        ) from error
    return _state_of(gas, fresh, speed)


def _burn(gas: Any, fresh: GasState) -> None:
    """To equilibrium at constant volume, or to one that is surely cooler.

    Cantera takes a hundred times as long if it must find the temperature from a cold start.
    """
    state, energy = gas.state, gas.u
    for rise in _LIKELY_RISES:
        gas.TD = fresh.T + rise, fresh.rho
        gas.equilibrate("TV")
        if gas.u < energy and _LEAST_PRESSURE_RISE * fresh.p < gas.P:
            return
    gas.state = state
    gas.equilibrate("UV")


def _state_of(gas: Any, fresh: GasState, speed: float) -> GasState:
    u = speed * (1 - fresh.rho / gas.density)
    return GasState(gas.T, gas.P, gas.density, gas.Y, fresh.species, u)


def _would_soot(mixture: Mixture) -> bool:
    mechanism = mixture.mechanism
    return bool((mechanism.atoms("C") - mechanism.atoms("O")) @ mixture.X > 1e-9)


def _warn_of_limits(wave: ChapmanJouguet) -> None:
    notices = []
    if wave.fitted_to < wave.burnt.T:
        notices.append(
            f"the CJ temperature, {wave.burnt.T:.0f} K, lies above the {wave.fitted_to:.0f} K to "
            f"which all of {wave.mixture.mechanism.name} is fitted; its fits are extrapolated."
        )
    if wave.shocked.T < _COOLEST_IGNITION:
        notices.append(
            f"the shock heats the gas to only {wave.shocked.T:.0f} K, so this mixture is unlikely "
            "to detonate in practice."
        )
    if _would_soot(wave.mixture):
        notices.append(
            "the mixture holds more carbon than oxygen, and would form soot; this result is for "
            "products that are all gas."
        )
    for notice in notices:
        warnings.warn(notice, BurnfrontWarning, stacklevel=3)
