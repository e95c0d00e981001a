"""Fresh gas: its composition as users write it, and its state."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry import Mechanism
from burnfront.chemistry.thermo import GAS_CONSTANT
from burnfront.errors import InputError, argument, located
from burnfront.results import Entry, Result, Table, View
from burnfront.units import to_si

Floats = NDArray[np.float64]
Composition = str | Mapping[str, float]
"""Mole ratios, as `"H2:2, O2:1"` or `{"H2": 2, "O2": 1}`; or a species' name, or `"air"`."""

MAX_CHARACTERS = 100_000
_AIR = "O2:1, N2:3.76"
_TERM = re.compile(r"[\s,;]*+([^\s:=]++)\s*+[:=]\s*+([^\s,;]++)[\s,;]*+")
_OXYGEN_TO_BURN = {"C": 2.0, "S": 2.0, "H": 0.5, "O": -1.0}
_TEMPERATURES, _PRESSURES = (20.0, 6000.0), (1.0, 1e9)


@dataclass(frozen=True)
class GasState(Result):
    """A uniform gas, and how it moves.

    Attributes
    ----------
    T, p, rho : float
        Temperature [K], pressure [Pa] and density [kg/m³].
    Y : array (species,)
        The mass fractions of `species`.
    u : float
        Velocity where the fresh gas is at rest, in the wave's direction [m/s].
    """

    T: float
    p: float
    rho: float
    Y: Floats
    species: tuple[str, ...]
    u: float = 0.0

    def view(self, units: str = "metric") -> View:
        figures = [
            Entry("temperature", self.T, "temperature", digits=5),
            Entry("pressure", self.p, "pressure", digits=5),
            Entry("density", self.rho, "density"),
            Entry("velocity", self.u, "speed"),
        ]
        main = [index for index in np.argsort(-self.Y) if self.Y[index] >= 1e-4]
        names = Entry("species", [self.species[index] for index in main])
        return View("Gas", figures, tables=[Table([names, Entry("mass_fraction", self.Y[main])])])


@dataclass(frozen=True)
class Mixture:
    """A mechanism's gas at rest. `Mixture.of` makes one.

    Attributes
    ----------
    X : array (species,)
        Mole fractions.
    pressure, temperature : float
        [Pa] and [K].
    """

    mechanism: Mechanism
    X: Floats
    pressure: float = 101325.0
    temperature: float = 300.0

    def __post_init__(self) -> None:
        for name, value, (low, high), unit in (
            ("pressure", self.pressure, _PRESSURES, "Pa"),
            ("temperature", self.temperature, _TEMPERATURES, "K"),
        ):
            if not low <= value <= high:
                raise InputError(
                    f"the {name} is {value:g} {unit}; it must lie from {low:g} to {high:g} {unit}."
                )

    @classmethod
    def of(
        cls,
        mechanism: Mechanism,
        mixture: Composition | None = None,
        pressure: float | str = 101325.0,
        temperature: float | str = 300.0,
        fuel: Composition | None = None,
        oxidiser: Composition | None = None,
        equivalence_ratio: float | None = None,
    ) -> "Mixture":
        """A mixture from its mole ratios, or from a fuel.

        Parameters
        ----------
        mixture, fuel, oxidiser : str or dict
            Mole ratios, as `"H2:2, O2:1"` or `{"H2": 2, "O2": 1}`. Give a mixture or a fuel.
            The oxidiser is air by default.
        pressure, temperature : float or str
            [Pa] and [K], or text such as `"1 atm"`.
        equivalence_ratio : float
            Of the fuel in the oxidiser; by default 1.

        Examples
        --------
        >>> from burnfront.chemistry import Mechanism
        >>> mixture = Mixture.of(Mechanism.load("h2o2.yaml"), {"H2": 2, "O2": 1}, "20 kPa")
        """
        if mixture is not None:
            if (fuel, oxidiser, equivalence_ratio) != (None, None, None):
                raise InputError(
                    "give either a mixture, or a fuel with its oxidiser and equivalence ratio."
                )
            with located(argument("mixture")):
                X = mole_fractions(mixture, mechanism)
        elif fuel is None:
            raise InputError('give a mixture, such as "H2:2,O2:1,N2:3.76", or a fuel.')
        else:
            ratio = 1.0 if equivalence_ratio is None else equivalence_ratio
            X = _blend(mechanism, fuel, oxidiser or "air", ratio)
        state = to_si(pressure, "Pa", "pressure"), to_si(temperature, "K", "temperature")
        return cls(mechanism, X, *state)

    @property
    def state(self) -> GasState:
        rho, Y = self.with_moles(self.X)
        return GasState(self.temperature, self.pressure, float(rho), Y, self.mechanism.species)

    def with_moles(self, moles: Floats) -> tuple[Floats, Floats]:
        """Density [kg/m³] and mass fractions of other mole ratios, (..., species)."""
        masses = moles * self.mechanism.weights
        weight = masses.sum(-1) / moles.sum(-1)
        density = self.pressure * weight / (GAS_CONSTANT * self.temperature)
        return density, masses / masses.sum(-1, keepdims=True)

    def solution(self) -> Any:
        """A new `cantera.Solution` in this state."""
        gas = self.mechanism.solution()
        gas.TPX = self.temperature, self.pressure, self.X
        return gas

    def __str__(self) -> str:
        present = zip(self.mechanism.species, self.X, strict=True)
        parts = ", ".join(f"{name} {share:.1%}" for name, share in present if share >= 5e-4)
        return f"{parts} at {self.pressure / 1e3:.6g} kPa and {self.temperature:.6g} K"


def oxygen_demand(mechanism: Mechanism) -> Floats:
    """The oxygen atoms that burn one molecule of each species; negative for an oxidiser."""
    return np.sum([need * mechanism.atoms(name) for name, need in _OXYGEN_TO_BURN.items()], 0)


def mole_fractions(composition: Composition, mechanism: Mechanism) -> Floats:
    moles = np.zeros(len(mechanism.species))
    for name, amount in mole_ratios(composition).items():
        moles[mechanism.species_index(name)] += amount
    return moles / moles.sum()


def mole_ratios(text: Composition) -> dict[str, float]:
    if not isinstance(text, str):
        text = ", ".join(f"{name}:{amount}" for name, amount in text.items())
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"it has over {MAX_CHARACTERS:,} characters, the limit.")
    text = _AIR if text.strip().lower() == "air" else text.strip()
    if len(text.split()) == 1 and not re.search("[:=]", text):
        text += ":1"
    moles: dict[str, float] = {}
    position = 0
    while position < len(text):
        term = _TERM.match(text, position)
        try:
            amount = float(term[2]) if term else math.nan
        except ValueError:
            amount = math.nan
        if not term or not 0 <= amount < 1e100:
            raise InputError(
                f"cannot read {text[position:][:40]!r}; write mole ratios that are not negative, "
                'with a decimal point, like "H2:2,O2:1,N2:3.76".'
            )
        moles[term[1]] = moles.get(term[1], 0) + amount
        position = term.end()
    if not any(moles.values()):
        raise InputError('it holds no gas; write mole ratios like "H2:2,O2:1,N2:3.76".')
    return moles


def _blend(
    mechanism: Mechanism, fuel: Composition, oxidiser: Composition, equivalence_ratio: float
) -> Floats:
    if not 0 < equivalence_ratio < 1e6:
        raise InputError(f"the equivalence ratio is {equivalence_ratio:g}; it must be positive.")
    with located(argument("fuel")):
        fuel_moles = mole_fractions(fuel, mechanism)
    with located(argument("oxidiser")):
        oxidiser_moles = mole_fractions(oxidiser, mechanism)
    demand = oxygen_demand(mechanism)
    needed, offered = demand @ fuel_moles, -demand @ oxidiser_moles
    if needed <= 0:
        raise InputError(f"the fuel {fuel!r} takes up no oxygen; give the mixture as mole ratios.")
    if offered <= 0:
        raise InputError(f"the oxidiser {oxidiser!r} has no oxygen to give; name one that has.")
    moles = equivalence_ratio * offered * fuel_moles + needed * oxidiser_moles
    return moles / moles.sum()
