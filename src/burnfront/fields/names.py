"""The many names and units of temperature, pressure, density, position and the like."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from burnfront.errors import InputError, argument
from burnfront.fields.layout import AXES
from burnfront.fields.options import unit_argument
from burnfront.fields.species import parse_species
from burnfront.tables import Header, bare, read_header
from burnfront.units import file_unit


@dataclass(frozen=True)
class Quantity:
    unit: str
    cgs: float
    """The size in SI of its CGS unit."""
    aliases: str
    """In lower case with no separators; those before a `>` win over those after it."""


def _along(axis: str, index: int) -> dict[str, Quantity]:
    speed = "uvw"[index]
    lone_place, lone_speed = (" > grid distance", " velocity") if axis == "x" else ("", "")
    return {
        axis: Quantity(
            "m",
            0.01,
            f"{axis} > {axis}coordinate {axis}coord coordinate{axis} coord{axis} xcen{axis} "
            f"points{index} points{axis} cellcenters{index}{lone_place}",
        ),
        f"d{axis}": Quantity("m", 0.01, f"d{axis}"),
        speed: Quantity(
            "m/s",
            0.01,
            f"{axis}velocity velocity{axis} velocity{index} velocity{speed} u{axis} u{index} "
            f"> {speed}{lone_speed}",
        ),
    }


ABSOLUTE_PRESSURES = "absolutepressure pressureabsolute pabs"
QUANTITIES = {
    "T": Quantity("K", 1, "temperature temp statictemperature gastemperature > t"),
    "p": Quantity("Pa", 0.1, f"{ABSOLUTE_PRESSURES} > p > pressure pres staticpressure > rhort"),
    "rho": Quantity("kg/m^3", 1000, "rho > density dens > d"),
    "time": Quantity("s", 1, "time > t flowtime solutiontime"),
    "volume": Quantity("m^3", 1e-6, "volume cellvolume vol"),
    "Qdot": Quantity("W/m^3", 0.1, "qdot heatrelease heatreleaserate hrr"),
    **{name: one for i, axis in enumerate(AXES) for name, one in _along(axis, i).items()},
}
STATE = ("T", "p", "rho")
"""What it would be unsafe to guess or to pass over."""


@cache
def match(name: str, ours: str) -> tuple[int, Header] | None:
    """How well a field's name suits one of our quantities (lower is better), and its header."""
    quantity = QUANTITIES[ours]
    # Only a name that suits has its brackets read, since a rare unit in them loads Pint.
    stem = read_header(re.split(r"[\[(,]", name)[0], quantity.unit).name
    tiers = [tier.split() for tier in quantity.aliases.split(">")]
    ranks = [-1] if stem == ours else [i for i, tier in enumerate(tiers) if bare(stem) in tier]
    if not ranks or (ours == "time" and name.startswith("T_")):  # T_min is no time in minutes
        return None
    header = read_header(name, quantity.unit)
    is_species = ours in AXES and not header.unit and parse_species(name)[0]
    says_more = header.name != stem and not header.has_other_unit
    return None if is_species or says_more else (ranks[0], header)


@dataclass(frozen=True)
class Found:
    name: str
    """The file's."""
    unit: str
    """As declared, and spelt as `units.conversion` reads it; empty if it is not declared."""


def recognise(declared: Mapping[str, str], given: Mapping[str, str]) -> dict[str, Found]:
    """Which field is each of `QUANTITIES`.

    `declared` maps the file's fields to the units in their metadata; `given` holds the user's
    units, by the file's names or ours. A field with exactly our name wins over its aliases.
    """
    found: dict[str, Found] = {}
    misfits: dict[str, Found] = {}
    for ours, quantity in QUANTITIES.items():
        ranked: dict[int, list[Found]] = {}
        for name in declared.keys() - {one.name for one in found.values()}:
            if not (matched := match(name, ours)):
                continue
            rank, header = matched
            in_name = header.stray if header.has_other_unit else header.unit
            stated = given.get(name) or given.get(ours) or in_name or declared[name] or header.stray
            unit = stated and file_unit(stated.partition(" since ")[0], quantity.unit)
            if unit or not stated:
                ranked.setdefault(rank, []).append(Found(name, unit))
            else:
                misfits[ours] = Found(name, stated)
        if ranked:
            best, *rivals = sorted(ranked[min(ranked)], key=lambda one: one.name)
            if rivals and ours in STATE:
                raise InputError(
                    f"both {best.name!r} and {rivals[0].name!r} could be {ours}; choose one, as in "
                    f"{argument('rename', {best.name: ours})}."
                )
            found[ours] = best
    # A lone Z is a mixture fraction, and a lone V or W is no velocity.
    for first, *others in (AXES, ("u", "v", "w")):
        if first not in found or not found[first].name.startswith(first.upper()):
            for ours in others:
                if found.get(ours) == Found(ours.upper(), ""):
                    del found[ours]
    for ours, one in misfits.items():
        is_used = any(one.name == other.name for other in found.values())
        if ours not in found and (ours in STATE or ours in given) and not is_used:
            target = QUANTITIES[ours].unit
            raise InputError(
                f"the unit of {one.name!r}, {one.unit!r}, does not convert to {target}; give the "
                f"right one, as in {unit_argument(ours, target)}."
            )
    return found


def named(ours: str, names: Iterable[str]) -> str | None:
    """The likeliest of `names` to be one quantity, for readers that must find their way about."""
    ranks = {name: matched[0] for name in names if (matched := match(name, ours))}
    if ours == "time":
        ranks.pop(named("T", ranks) or "", None)
    return min(ranks, key=lambda name: (ranks[name], name), default=None)
