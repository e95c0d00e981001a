"""The one description of a mechanism, and the production rates that follow from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from typing import cast

from burnfront.chemistry.codegen.expressions import (
    Real,
    bounded_exp2,
    exp,
    log,
    maximum,
    minimum,
    total,
    where_less,
)
from burnfront.chemistry.rate_laws import COLDEST, HOTTEST, TINY, Conditions, RateLaw
from burnfront.chemistry.thermo import GAS_CONSTANT, Species, properties

_LARGEST_EXPONENT = 650
_TRACE_CONCENTRATION = 1e-20
"""[kmol/m³]: about 6,000 molecules a litre."""

Terms = tuple[tuple[int, float], ...]
"""Pairs of a species' index and a coefficient."""


@dataclass(frozen=True)
class Reaction:
    rate: RateLaw
    orders: Terms
    reverse_orders: Terms | None
    """None for an irreversible reaction."""
    change: Terms
    """Net stoichiometric coefficients."""


@dataclass(frozen=True)
class Kinetics:
    elements: tuple[str, ...]
    species: tuple[Species, ...]
    reactions: tuple[Reaction, ...]
    reference_pressure: float
    """Of the species' entropies [Pa]."""
    fitted_to: float
    """The highest temperature that all of the species' fits cover [K]."""


def _mass_action(rate: Real, orders: Terms, concentrations: Sequence[Real]) -> Real:
    for species, order in orders:
        concentration = concentrations[species]
        if order >= 0 and order.is_integer():
            rate = math.prod([concentration] * int(order), start=rate)
            continue
        # A power below one has no finite slope at zero: the last traces go at first order.
        floor = _TRACE_CONCENTRATION if order < 1 else TINY
        power = exp(order * log(maximum(floor, concentration)))
        rate = rate * where_less(concentration, floor, power * concentration / floor, power)
    return rate


def potentials(kinetics: Kinetics, T: Real) -> list[Real]:
    """Each species' g/RT at a concentration of 1 kmol/m³."""
    shift = log(T) + math.log(GAS_CONSTANT / kinetics.reference_pressure)
    return [gibbs + shift for gibbs in properties(kinetics.species, T).gibbs]


class _Equilibrium:
    """Reciprocal equilibrium constants, from one exponential a species where that is safe."""

    def __init__(self, kinetics: Kinetics, T: Real) -> None:
        self._potentials = potentials(kinetics, T)
        self._extremes = cast(list[float], potentials(kinetics, COLDEST))
        self._factors = {1: [bounded_exp2(g / math.log(2)) for g in self._potentials]}
        self._factors[-1] = [1 / factor for factor in self._factors[1]]

    def __call__(self, change: Terms) -> Real:
        if all(count.is_integer() for _, count in change):
            sides = [
                [(k, sign) for k, count in change for _ in range(int(sign * count))]
                for sign in (1, -1)
            ]
            alternating = [term for pair in zip_longest(*sides) for term in pair if term]
            exponents = [sign * self._extremes[k] for k, sign in alternating]
            if all(abs(x) < _LARGEST_EXPONENT for x in (*exponents, *accumulate(exponents))):
                return math.prod(self._factors[sign][k] for k, sign in alternating)
        return exp(total(count * self._potentials[k] for k, count in change))


def bounded(T: Real) -> Real:
    """The temperature at which rates are evaluated."""
    return minimum(HOTTEST, maximum(COLDEST, T))


def molar_production(
    kinetics: Kinetics, T: Real, molar_density: Real, concentrations: Sequence[Real]
) -> list[Real]:
    """Each species' net rate of production [kmol/m³/s]."""
    at = Conditions(bounded(T), molar_density, concentrations)
    inverse_equilibrium = _Equilibrium(kinetics, at.T)
    rates: list[Real] = [0.0] * len(kinetics.species)
    for reaction in kinetics.reactions:
        drive = _mass_action(1.0, reaction.orders, concentrations)
        if reaction.reverse_orders is not None:
            backward = _mass_action(1.0, reaction.reverse_orders, concentrations)
            drive = drive - backward * inverse_equilibrium(reaction.change)
        progress = reaction.rate(at) * drive
        for species, count in reaction.change:
            rates[species] = rates[species] + count * progress
    return rates


def rate_constants(
    kinetics: Kinetics, T: Real, molar_density: Real, concentrations: Sequence[Real]
) -> list[tuple[Real, Real]]:
    """Each reaction's, forward and reverse, with its third bodies included."""
    at = Conditions(bounded(T), molar_density, concentrations)
    inverse_equilibrium = _Equilibrium(kinetics, at.T)
    constants: list[tuple[Real, Real]] = []
    for reaction in kinetics.reactions:
        forward = reaction.rate(at)
        if reaction.reverse_orders is None:
            constants.append((forward, 0.0))
        else:
            constants.append((forward, forward * inverse_equilibrium(reaction.change)))
    return constants


def gains_and_losses(
    kinetics: Kinetics, constants: Sequence[tuple[Real, Real]], concentrations: Sequence[Real]
) -> tuple[list[Real], list[Real]]:
    """The rates at which each species is made, and at which it is used up [kmol/m³/s]."""
    gains: list[Real] = [0.0] * len(kinetics.species)
    losses = gains.copy()
    for reaction, (forward, backward) in zip(kinetics.reactions, constants, strict=True):
        forward = _mass_action(forward, reaction.orders, concentrations)
        backward = _mass_action(backward, reaction.reverse_orders or (), concentrations)
        for species, count in reaction.change:
            making, using = (forward, backward) if count > 0 else (backward, forward)
            gains[species] = gains[species] + abs(count) * making
            losses[species] = losses[species] + abs(count) * using
    return gains, losses
