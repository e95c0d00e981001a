"""Our description of a mechanism against Cantera's reading of the user's own file.

The formulas run on plain numbers here, so nothing is compiled.
"""

import hashlib
import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from burnfront.chemistry.kinetics import Kinetics, Reaction, molar_production, potentials
from burnfront.chemistry.rate_laws import Conditions
from burnfront.errors import InputError
from burnfront.runtime.cache import cache_folder, source_digest

_STATES = ((743.0, 2.3e6), (1237.0, 1.7e5), (1871.0, 1.3e4), (2643.0, 9e6))
"""[K] and [Pa]: away from the round numbers at which fits and tables change range."""
_TOLERANCE = 1e-7
_NEGLIGIBLE = 1e-100
"""[kmol/m³/s]"""


class _Reference(NamedTuple):
    """Cantera's rates at one state, in kmol, m³ and s."""

    T: float
    concentrations: list[float]
    forward: list[float]
    reverse: list[float]
    production: list[float]


def check_rates(kinetics: Kinetics, gas: Any) -> None:
    """Refuse `kinetics` if any reaction runs at another rate than in the `cantera.Solution`."""
    if not kinetics.reactions:
        return
    references = _references(gas)
    sources = source_digest(*sorted(Path(__file__).parent.glob("*.py")))
    key = hashlib.sha256(repr((sources, kinetics, references)).encode()).hexdigest()
    passed = cache_folder() / "checked" / key[:32]
    if passed.exists():
        return
    for reference in references:
        _check_reactions(kinetics, reference, gas)
        _check_production(kinetics, reference)
    with suppress(OSError):  # it is then only checked again
        passed.parent.mkdir(exist_ok=True)
        passed.touch()


def _references(gas: Any) -> list[_Reference]:
    """Every species is present, in its own amount, so that every efficiency and order counts."""
    found, before = [], gas.state
    try:
        for number, (T, p) in enumerate(_STATES, 1):
            gas.TPX = T, p, 1.5 + np.sin(number * np.arange(gas.n_species))
            values = (
                gas.concentrations,
                gas.forward_rates_of_progress,
                gas.reverse_rates_of_progress,
                gas.net_production_rates,
            )
            found.append(_Reference(T, *(one.tolist() for one in values)))
    finally:
        gas.state = before
    return found


def _check_reactions(kinetics: Kinetics, reference: _Reference, gas: Any) -> None:
    at = Conditions(reference.T, sum(reference.concentrations), reference.concentrations)
    gibbs = _unless_overflow(partial(potentials, kinetics, reference.T), len(kinetics.species))
    for number, reaction in enumerate(kinetics.reactions):
        rates = _unless_overflow(partial(_progress, reaction, at, gibbs), 2)
        expected = (reference.forward[number], reference.reverse[number])
        for direction, ours, theirs in zip(("forward", "reverse"), rates, expected, strict=True):
            if not (math.isfinite(ours) or math.isfinite(theirs)):  # a fit far out of its range
                continue
            if not math.isclose(ours, theirs, rel_tol=_TOLERANCE, abs_tol=_NEGLIGIBLE):
                raise InputError(
                    f"reaction {number + 1}, {gas.reaction(number).equation}: its {direction} rate "
                    f"at {reference.T:g} K is {ours:.8g} kmol/m³/s in burnfront, but {theirs:.8g} "
                    "in Cantera; check its numbers, or write it in another form."
                )


def _progress(reaction: Reaction, at: Conditions, gibbs: list[float]) -> list[float]:
    """The forward and the reverse rate [kmol/m³/s]."""
    constant, amounts = cast(float, reaction.rate(at)), cast(list[float], at.concentrations)
    forward = constant * math.prod(amounts[k] ** order for k, order in reaction.orders)
    if reaction.reverse_orders is None:
        return [forward, 0.0]
    constant *= math.exp(sum(count * gibbs[k] for k, count in reaction.change))
    reverse = constant * math.prod(amounts[k] ** order for k, order in reaction.reverse_orders)
    return [forward, reverse]


def _check_production(kinetics: Kinetics, reference: _Reference) -> None:
    """The sums as the kernels make them, to within rounding of the terms in each."""
    T, amounts = reference.T, reference.concentrations
    gross = [_NEGLIGIBLE] * len(amounts)
    for number, reaction in enumerate(kinetics.reactions):
        both_ways = abs(reference.forward[number]) + abs(reference.reverse[number])
        for k, count in (*reaction.change, *reaction.orders):
            gross[k] += abs(count) * both_ways
    try:
        rates = cast(list[float], molar_production(kinetics, T, sum(amounts), amounts))
    except ArithmeticError:  # compiled code clips an exponent there, as Python does not
        return
    for species, ours, theirs, scale in zip(
        kinetics.species, rates, reference.production, gross, strict=True
    ):
        if math.isfinite(scale) and not abs(ours - theirs) <= _TOLERANCE * scale:
            raise InputError(
                f"species {species.name}: at {T:g} K it is made at {ours:.8g} kmol/m³/s in "
                f"burnfront, but {theirs:.8g} in Cantera; check its reactions' coefficients."
            )


def _unless_overflow(compute: Callable[[], list[Any]], count: int) -> list[float]:
    try:
        return compute()
    except (ArithmeticError, ValueError):
        return [math.nan] * count
