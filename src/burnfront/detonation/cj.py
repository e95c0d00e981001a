"""The Chapman–Jouguet detonation, and the frozen shock that leads it."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import cantera
import numpy as np

from burnfront.detonation.hugoniot import NoPointFound, shock_point, sonic_point
from burnfront.detonation.mixture import GasState, Mixture
from burnfront.errors import BurnfrontWarning, InputError, SolverError

_LEAST_PRESSURE_RISE = 1.1
"""A mixture that burns at constant volume to less than this ratio counts as inert."""
_LIKELY_RISES = (2400.0, 1500.0)
"""[K]"""
_COOLEST_IGNITION = 800.0
"""[K]"""


@dataclass(frozen=True)
class ChapmanJouguet:
    """The slowest steady detonation in a mixture."""

    mixture: Mixture
    speed: float
    """[m/s]"""
    burnt: GasState
    """In equilibrium at the sonic point."""
    shocked: GasState
    """The von Neumann state: just behind the shock, before any reaction."""
    mach_number: float

    @property
    def fitted_to(self) -> float:
        """The highest temperature that all of the mechanism's thermodynamic fits cover [K]."""
        return self.mixture.mechanism.kinetics.fitted_to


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
    """The least speed on the equilibrium Hugoniot curve, and the states that go with it."""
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


def post_shock(mixture: Mixture, speed: float) -> GasState:
    """The gas behind a shock that moves at `speed` [m/s], with its composition frozen."""
    return _shock(mixture.solution(), mixture.state, speed)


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
    return GasState(gas.T, gas.P, gas.density, gas.Y, speed * (1 - fresh.rho / gas.density))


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
