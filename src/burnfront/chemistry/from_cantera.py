"""A phase that Cantera has read, as the description that our kernels are generated from."""

import math
import sys
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, TypeVar

from burnfront.chemistry import rate_laws as laws
from burnfront.chemistry.kinetics import Kinetics, Reaction, Terms
from burnfront.chemistry.thermo import GAS_CONSTANT, Species
from burnfront.errors import InputError, argument, located

MAX_SPECIES = 300
MAX_REACTIONS = 5000
MAX_ORDER = 100

Part = TypeVar("Part", Reaction, Species)
Entry = Mapping[str, Any]
"""Parameters as Cantera's `input_data` gives them, in SI units with kmol."""


def too_large(count: int, things: str, limit: int) -> InputError:
    return InputError(
        f"it has {count:,} {things}, and the limit is {limit:,}; use a reduced mechanism."
    )


def check_phase(gas: Any) -> None:
    """Refuse a `cantera.Solution` of the wrong kind or size."""
    if gas.thermo_model != "ideal-gas":
        raise InputError(
            f"phase {gas.name!r} is {gas.thermo_model}, not an ideal gas; choose an ideal-gas "
            f"phase of the file with {argument('phase')}."
        )
    for count, limit, things in (
        (gas.n_species, MAX_SPECIES, "species"),
        (gas.n_reactions, MAX_REACTIONS, "reactions"),
    ):
        if count > limit:
            raise too_large(count, things, limit)
    if not gas.n_species:
        raise InputError(f"phase {gas.name!r} has no species.")


def describe(gas: Any) -> Kinetics:
    """The description of a `cantera.Solution`. What we cannot compute is refused by name."""
    check_phase(gas)
    index = {name: position for position, name in enumerate(gas.species_names)}
    reactions = []
    for number, reaction in enumerate(gas.reactions(), 1):
        with located(f"reaction {number}, {reaction.equation}"):
            reactions.append(_finite(_reaction(reaction, index)))
    species = []
    for name, position in index.items():
        with located(f"species {name}"):
            species.append(_finite(_species(gas, position)))
    if not 0 < gas.reference_pressure < math.inf:
        raise InputError("its species' reference pressure must be finite and positive.")
    elements = tuple(gas.element_names)
    return Kinetics(
        elements, tuple(species), tuple(reactions), gas.reference_pressure, gas.max_temp
    )


def _finite(part: Part) -> Part:
    """Cantera reads 1e999 as the largest float, which would spoil every rate in silence."""
    pending: list[Any] = [part]
    for value in pending:
        if isinstance(value, float) and not abs(value) < sys.float_info.max:
            raise InputError("one of its numbers is too large to hold; correct it.")
        pending += value if isinstance(value, tuple) else getattr(value, "__dict__", {}).values()
    return part


def _species(gas: Any, position: int) -> Species:
    species = gas.species(position)
    fit = species.thermo.input_data
    if fit["model"] not in ("NASA7", "NASA9"):
        raise InputError(
            f"it has {fit['model']} thermodynamics; only NASA-7 and NASA-9 are supported."
        )
    ranges = tuple((0.0,) * (9 - len(row)) + tuple(map(float, row)) for row in fit["data"])
    borders = [float(border) for border in fit["temperature-ranges"][1:-1]]
    if fit["model"] == "NASA7":  # its border belongs to the colder range
        borders = [math.nextafter(border, math.inf) for border in borders]
    atoms = tuple(float(species.composition.get(element, 0)) for element in gas.element_names)
    weight = float(gas.molecular_weights[position])
    return Species(species.name, weight, atoms, ranges, tuple(borders))


def _terms(counts: Mapping[str, float], index: Mapping[str, int]) -> Terms:
    return tuple(sorted((index[name], float(count)) for name, count in counts.items() if count))


def _reaction(reaction: Any, index: Mapping[str, int]) -> Reaction:
    reactants, products = reaction.reactants, reaction.products
    counts = [*reactants.values(), *products.values(), *reaction.orders.values()]
    if any(abs(count) > MAX_ORDER for count in counts):
        raise InputError(f"a coefficient or order is above {MAX_ORDER}, the limit.")
    partners = laws.ThirdBody()
    if body := reaction.third_body:
        listed = [
            (index[name], value) for name, value in body.efficiencies.items() if name in index
        ]
        partners = laws.ThirdBody(body.default_efficiency, tuple(sorted(listed)))
    rate = _rate_law(reaction.rate.type, reaction.rate.input_data, partners, index)
    if body and body.mass_action:
        rate = laws.ThreeBody(rate, partners)
    change = {name: products.get(name, 0) - reactants.get(name, 0) for name in reactants | products}
    return Reaction(
        rate,
        orders=_terms(reactants | reaction.orders, index),
        reverse_orders=_terms(products, index) if reaction.reversible else None,
        change=_terms(change, index),
    )


def _arrhenius(entry: Entry) -> laws.Arrhenius:
    return laws.Arrhenius(float(entry["A"]), float(entry["b"]), entry["Ea"] / GAS_CONSTANT)


def _rate_law(
    kind: str, entry: Entry, partners: laws.ThirdBody, index: Mapping[str, int]
) -> laws.RateLaw:
    match kind:
        case "Arrhenius":
            return _arrhenius(entry["rate-constant"])
        case "falloff" | "chemically-activated" if "Tsang" not in entry:
            return _falloff(entry, partners, chemically_activated=kind != "falloff")
        case "pressure-dependent-Arrhenius":
            return _plog(entry)
        case "Chebyshev":
            (cold, hot), (low, high) = entry["temperature-range"], entry["pressure-range"]
            if not (0 < cold < hot and 0 < low < high):
                raise InputError("its ranges of temperature and pressure must rise from above 0.")
            coefficients = tuple(tuple(map(float, row)) for row in entry["data"])
            return laws.Chebyshev(
                (1 / cold, 1 / hot), (math.log(low), math.log(high)), coefficients
            )
        case "linear-Burke":
            return _linear_burke(entry, index)
    raise InputError(
        f"its {'Tsang' if 'Tsang' in entry else kind} rate is not supported; use Arrhenius, "
        "three-body, Lindemann, Troe, SRI, PLOG, Chebyshev or linear-Burke rates."
    )


def _falloff(entry: Entry, partners: laws.ThirdBody, chemically_activated: bool) -> laws.Falloff:
    low, high = (_arrhenius(entry[f"{limit}-P-rate-constant"]) for limit in ("low", "high"))
    broadening: laws.Troe | laws.Sri | None = None
    if "Troe" in entry:
        broadening = laws.Troe(**entry["Troe"])
    elif "SRI" in entry:
        broadening = laws.Sri(**entry["SRI"])
    return laws.Falloff(low, high, partners, broadening, chemically_activated)


def _plog(entry: Entry) -> laws.Plog:
    levels = defaultdict(list)
    for term in sorted(entry["rate-constants"], key=lambda term: term["P"]):
        if not term["P"] > 0:
            raise InputError("its pressures must be positive.")
        levels[math.log(term["P"])].append(_arrhenius(term))
    return laws.Plog(tuple(levels), tuple(map(tuple, levels.values())))


def _linear_burke(entry: Entry, index: Mapping[str, int]) -> laws.LinearBurke:
    def own_rate(collider: Entry) -> laws.RateLaw:
        return _rate_law(collider["type"], collider, laws.ThirdBody(), index)

    reference, *others = entry["colliders"]
    colliders = tuple(
        laws.Collider(
            index[collider["name"]],
            _arrhenius(collider["efficiency"]),
            own_rate(collider) if "type" in collider else None,
        )
        for collider in others
        if collider["name"] in index
    )
    return laws.LinearBurke(own_rate(reference), colliders)
