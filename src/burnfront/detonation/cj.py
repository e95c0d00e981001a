"""The Chapman–Jouguet detonation, and the frozen shock that leads it."""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import cantera
from scipy.optimize import brentq, minimize_scalar, newton

from burnfront.detonation.mixture import GasState, Mixture
from burnfront.errors import BurnfrontWarning, InputError, SolverError

_LEAST_PRESSURE_RISE = 1.1
"""A mixture that burns at constant volume to less than this ratio counts as inert."""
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
    sound_speed = gas.sound_speed
    with cantera_failures("the CJ state"):
        speed_at = _hugoniot(gas, fresh)
        gas.equilibrate("UV")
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
        least = minimize_scalar(speed_at, bounds=(1.01, 2.2), options={"xatol": 1e-5})
        speed = speed_at(least.x)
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
    mach_squared, gamma = (speed / gas.sound_speed) ** 2, gas.cp / gas.cv
    total_enthalpy = gas.enthalpy_mass + speed**2 / 2

    def excess_enthalpy(compression: float) -> float:
        pressure = fresh.p + fresh.rho * speed**2 * (1 - 1 / compression)
        gas.DP = fresh.rho * compression, pressure
        return float(gas.enthalpy_mass + (speed / compression) ** 2 / 2 - total_enthalpy)

    # Heat capacity grows with temperature, so the gas compresses more than one of fixed gamma.
    perfect = (gamma + 1) * mach_squared / ((gamma - 1) * mach_squared + 2)
    try:
        excess_enthalpy(brentq(excess_enthalpy, (1 + perfect) / 2, 100 * perfect, xtol=1e-12))
    except ValueError as error:
        raise SolverError(
            f"a shock at {speed:.0f} m/s heats the gas far past the mechanism's thermodynamic data."
        ) from error
    return _state_of(gas, fresh, speed)


def _hugoniot(gas: Any, fresh: GasState) -> Callable[[float], float]:
    """Wave speed against compression ratio. Each call leaves `gas` in the burnt state."""
    energy = gas.int_energy_mass

    def speed_at(compression: float) -> float:
        shrinkage = (1 - 1 / compression) / fresh.rho

        def excess_energy(T: float) -> float:
            gas.TD = T, fresh.rho * compression
            gas.equilibrate("TV")
            return float(gas.int_energy_mass - energy - (fresh.p + gas.P) / 2 * shrinkage)

        excess_energy(newton(excess_energy, gas.T, x1=gas.T * 1.01, tol=1e-4))
        return math.sqrt((gas.P - fresh.p) / shrinkage) / fresh.rho

    return speed_at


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
