"""The reactions of an OpenFOAM mechanism, as entries of Cantera's YAML. Both use kmol and m³."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Any

from burnfront.chemistry.foam_dictionary import Dictionary
from burnfront.chemistry.thermo import GAS_CONSTANT
from burnfront.errors import InputError, located, unknown

# openfoam.com's releases end a type with "Reaction"; the Foundation's do not.
_TYPE = re.compile(
    r"(?P<direction>irreversible|reversible|nonEquilibriumReversible)"
    r"(?:(?P<third_body>[tT]hirdBody)Arrhenius"
    r"|Arrhenius(?:(?P<blend>Lindemann|Troe|SRI)(?P<pressure>FallOff|ChemicallyActivated))?)"
    r"(?:Reaction)?"
)
_TERM = re.compile(
    r"(?P<count>[\d.]++(?:[eE][-+]?\d+)?+)?\s*+(?P<name>[^\s^]++)(?:\^(?P<order>\S+))?"
)

REVERSE = "reverse"
"""The ID of an entry that is the reverse direction of the one before."""

Entry = Any
"""A table of Cantera's YAML."""


@dataclass(frozen=True)
class _Side:
    counts: dict[str, float]
    orders: dict[str, float]

    def text(self, partner: str) -> str:
        terms = [f"{count!r} {name}" for name, count in self.counts.items() if count]
        return " + ".join(terms) + partner


def cantera_entries(reaction: Dictionary, species: Sequence[str]) -> list[Entry]:
    """One entry, or one for each direction if each has a rate of its own."""
    name = reaction.word("type")
    kind = _TYPE.fullmatch(name)
    if not kind:
        raise InputError(
            f"{reaction.name}: the type {name[:80]!r} is not supported; use Arrhenius rates, with "
            "a third body or Lindemann, Troe or SRI fall-off."
        )
    sides = reaction.word("reaction").split("=")
    if len(sides) != 2:
        raise InputError(f"{reaction.name}: its equation needs one `=`.")
    left, right = (_side(text, reaction, species) for text in sides)
    if kind["direction"] == "nonEquilibriumReversible":
        return [
            _entry(left, "=>", right, kind, reaction.table("forward"), species),
            _entry(right, "=>", left, kind, reaction.table("reverse"), species) | {"id": REVERSE},
        ]
    if kind["direction"] == "irreversible":
        return [_entry(left, "=>", right, kind, reaction, species)]
    if left.orders != left.counts or right.orders != right.counts:
        raise InputError(
            f"{reaction.name}: a reversible reaction cannot have orders (^) of its own; write "
            "each direction as an irreversible one."
        )
    return [_entry(left, "<=>", right, kind, reaction, species)]


def _side(text: str, reaction: Dictionary, species: Sequence[str]) -> _Side:
    side = _Side(defaultdict(float), defaultdict(float))
    for written in re.split(r"\s\+", text):
        term = _TERM.fullmatch(written.strip())
        if not term:
            raise InputError(f"{reaction.name}: {written[:40]!r} is not a term such as 2O2^1.5.")
        if term["name"] not in species:
            with located(reaction.name):
                raise unknown("species", term["name"][:80], species)
        count = term["count"] or "1"
        side.counts[term["name"]] += reaction.as_number("a coefficient", count)
        side.orders[term["name"]] += reaction.as_number("an order", term["order"] or count)
    return side


def _entry(
    left: _Side,
    arrow: str,
    right: _Side,
    kind: re.Match[str],
    rate: Dictionary,
    species: Sequence[str],
) -> Entry:
    if kind["pressure"]:
        partner, entry = " (+M)", _pressure_dependence(rate, kind, species)
    elif kind["third_body"]:
        partner, entry = " + M", {"type": "three-body", **_efficiencies(rate, species)}
        entry["rate-constant"] = _arrhenius(rate)
    else:
        partner, entry = "", {"type": "elementary", "rate-constant": _arrhenius(rate)}
    entry["equation"] = f"{left.text(partner)} {arrow} {right.text(partner)}"
    entry["negative-A"] = "A" in rate and rate.number("A") < 0
    if left.orders != left.counts:
        entry |= {"orders": dict(left.orders), "negative-orders": True, "nonreactant-orders": True}
    return entry


def _arrhenius(rate: Dictionary) -> Entry:
    in_kelvin = "Ta" in rate or "Ea" not in rate
    energy = rate.number("Ta") * GAS_CONSTANT if in_kelvin else rate.number("Ea")
    return {"A": rate.number("A"), "b": rate.number("beta"), "Ea": energy}


def _efficiencies(table: Dictionary, species: Sequence[str]) -> Entry:
    if "coeffs" not in table:
        return {"default-efficiency": table.number("defaultEfficiency")}
    words = table.words("coeffs")
    if len(words) != 2 * len(species) or set(words[::2]) != set(species):
        raise InputError(f"{table.name}: coeffs must give each species one efficiency.")
    values = [table.as_number("an efficiency", word) for word in words[1::2]]
    usual = mode(values)
    others = {name: value for name, value in zip(words[::2], values, strict=True) if value != usual}
    if len(others) == 1:  # beside a lone efficiency, Cantera 3.2 would not write the default
        others[words[2 * values.index(usual)]] = usual
    return {"default-efficiency": usual, "efficiencies": others}


def _pressure_dependence(rate: Dictionary, kind: re.Match[str], species: Sequence[str]) -> Entry:
    entry = {
        "type": "falloff" if kind["pressure"] == "FallOff" else "chemically-activated",
        "low-P-rate-constant": _arrhenius(rate.table("k0")),
        "high-P-rate-constant": _arrhenius(rate.table("kInf")),
        **_efficiencies(rate.table("thirdBodyEfficiencies"), species),
    }
    if kind["blend"] == "Troe":
        alpha, T3, T1, T2 = map(rate.table("F").number, ("alpha", "Tsss", "Ts", "Tss"))
        # To Cantera a T2 of zero means no term; to OpenFOAM, a term of one.
        entry["Troe"] = {"A": alpha, "T3": T3, "T1": T1, "T2": T2 or 1e-30}
    elif kind["blend"] == "SRI":
        entry["SRI"] = {key.upper(): rate.table("F").number(key) for key in "abcde"}
    return entry
