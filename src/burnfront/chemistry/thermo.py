"""Thermodynamics of an ideal-gas mixture, from NASA polynomials."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from burnfront.chemistry.codegen.expressions import Dual, Real, dot, log, maximum, total, where_less

GAS_CONSTANT = 8314.46261815324
"""[J/kmol/K]"""

Hold = Literal["volume", "pressure"]


@dataclass(frozen=True)
class Species:
    name: str
    weight: float
    """Molar mass [kg/kmol]."""
    atoms: tuple[float, ...]
    """How many atoms of each of the mechanism's elements it holds."""
    ranges: tuple[tuple[Real, ...], ...]
    """NASA-9 coefficients, coldest range first. NASA-7 is the case with two leading zeros."""
    borders: tuple[float, ...]
    """Where each later range starts [K]. The outer ranges extend without limit."""


@dataclass(frozen=True)
class Properties:
    """Each species' properties at one temperature, without dimension."""

    heat_capacity: list[Real]
    """cp / R"""
    enthalpy: list[Real]
    """h / RT"""
    gibbs: list[Real]
    """g / RT at the reference pressure"""


def properties(species: Sequence[Species], T: Real) -> Properties:
    """McBride, Zehe and Gordon's polynomials (NASA TP-2002-211556, Equations 1 to 3)."""
    inverse, log_T, square = 1 / T, log(T), T * T
    inverse_square = inverse * inverse
    powers = [T, square, square * T, square * square]
    for_heat_capacity = [inverse_square, inverse, 1.0, *powers, 0.0, 0.0]
    for_enthalpy = [-inverse_square, log_T * inverse, 1.0]
    for_enthalpy += [*(power / n for n, power in enumerate(powers, 2)), inverse, 0.0]
    for_entropy = [-inverse_square / 2, -inverse, log_T]
    for_entropy += [*(power / n for n, power in enumerate(powers, 1)), 0.0, 1.0]
    for_gibbs = [h - s for h, s in zip(for_enthalpy, for_entropy, strict=True)]
    result = Properties([], [], [])
    for one in species:
        coefficients: Sequence[Real] = one.ranges[0]
        for border, hotter in zip(one.borders, one.ranges[1:], strict=True):
            pairs = zip(coefficients, hotter, strict=True)
            coefficients = [where_less(T, border, cold, hot) for cold, hot in pairs]
        result.heat_capacity.append(dot(coefficients, for_heat_capacity))
        result.enthalpy.append(dot(coefficients, for_enthalpy))
        result.gibbs.append(dot(coefficients, for_gibbs))
    return result


def amounts_of(species: Sequence[Species], Y: Sequence[Real]) -> list[Real]:
    """Each species' amount per unit mass [kmol/kg]."""
    return [fraction / one.weight for one, fraction in zip(species, Y, strict=True)]


def fractions_of(species: Sequence[Species], amounts: Sequence[Real]) -> list[Real]:
    """The inverse of `amounts_of`."""
    return [amount * one.weight for one, amount in zip(species, amounts, strict=True)]


def _flow_work(hold: Hold) -> float:
    return 1.0 if hold == "volume" else 0.0


def energy(state: Properties, T: Real, amounts: Sequence[Real], hold: Hold) -> Real:
    """What an adiabatic cell conserves [J/kg]: internal energy, or enthalpy at fixed pressure."""
    return dot(amounts, (h - _flow_work(hold) for h in state.enthalpy)) * (GAS_CONSTANT * T)


def heat_capacity(state: Properties, amounts: Sequence[Real], hold: Hold) -> Real:
    """The slope of `energy` with temperature [J/kg/K]."""
    return dot(amounts, (cp - _flow_work(hold) for cp in state.heat_capacity)) * GAS_CONSTANT


def entropy(state: Properties, amounts: Sequence[Real], compression: Real, mixing: Real) -> Real:
    """[J/kg/K], given ρRT over the reference pressure, and Σ n·ln n as `mixing`."""
    pure = dot(amounts, state.enthalpy) - dot(amounts, state.gibbs)
    return (pure - total(amounts) * log(compression) - mixing) * GAS_CONSTANT


def lumped(species: Sequence[Species], amounts: Sequence[Real]) -> tuple[list[Species], list[Real]]:
    """The mixture as one average species for each set of borders, which is cheaper to evaluate."""
    lumps, totals = [], []
    for borders in dict.fromkeys(one.borders for one in species):
        members = [k for k, one in enumerate(species) if one.borders == borders]
        own = [amounts[k] for k in members]
        moles = maximum(1e-100, total(own))
        ranges = tuple(
            tuple(dot(own, column) * (1 / moles) for column in zip(*rows, strict=True))
            for rows in zip(*(species[k].ranges for k in members), strict=True)
        )
        lumps.append(replace(species[members[0]], ranges=ranges))
        totals.append(moles)
    return lumps, totals


def energy_at(species: Sequence[Species], T: Real, amounts: Sequence[Real], hold: Hold) -> Real:
    return energy(properties(species, T), T, amounts, hold)


def mixture_energy(
    species: Sequence[Species], T: Real, amounts: Sequence[Real], hold: Hold
) -> Real:
    """`energy_at`, the cheapest way: lumps would each carry a derivative for every species."""
    if not isinstance(T, Dual):
        species, amounts = lumped(species, amounts)
    return energy_at(species, T, amounts, hold)


def newton_temperature(
    species: Sequence[Species], guess: Real, amounts: Sequence[Real], target: Real, hold: Hold
) -> Real:
    """One Newton step from `guess` [K] to the temperature at which `energy` is `target`."""
    species, amounts = lumped(species, amounts)  # the same in every step, so computed once
    state = properties(species, guess)
    excess = energy(state, guess, amounts, hold) - target
    return guess - excess / heat_capacity(state, amounts, hold)
