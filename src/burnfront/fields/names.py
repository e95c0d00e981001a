"""The many names and units of temperature, pressure, density, position and the like."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from burnfront.errors import InputError
from burnfront.fields.layout import AXES
from burnfront.units import conversion


@dataclass(frozen=True)
class Quantity:
    unit: str
    cgs: float
    """The size in SI of its CGS unit."""
    aliases: str
    """In lower case with no separators; those before a `>` win over those after it."""


def _along(axis: str, index: int) -> dict[str, Quantity]:
    speed = "uvw"[index]
    return {
        axis: Quantity(
            "m",
            0.01,
            f"{axis} > {axis}coordinate {axis}coord coordinate{axis} coord{axis} xcen{axis} "
            f"points{index} points{axis} cellcenters{index}" + " > grid distance" * (axis == "x"),
        ),
        f"d{axis}": Quantity("m", 0.01, f"d{axis}"),
        speed: Quantity(
            "m/s",
            0.01,
            f"{axis}velocity velocity{axis} velocity{index} velocity{speed} u{axis} u{index} "
            f"> {speed}" + " velocity" * (axis == "x"),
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

# Common units in any letter case; Pint, which is slow to load, takes the others.
_SPELLINGS = {
    "K": {"k": "K", "kelvin": "K", "c": "degC", "celsius": "degC", "f": "degF"},
    "Pa": {"pa": "Pa", "kpa": "kPa", "mpa": "MPa", "bar": "bar", "atm": "atm", "psi": "psi"},
    "kg/m^3": {"kg/m3": "kg/m^3", "kgm-3": "kg/m^3", "g/cm3": "g/cm^3", "g/cc": "g/cm^3"},
    "m": {"m": "m", "cm": "cm", "mm": "mm", "um": "um"},
    "m/s": {"m/s": "m/s", "ms-1": "m/s", "cm/s": "cm/s"},
    "m^3": {"m3": "m^3"},
    "s": {"s": "s", "seconds": "s", "ms": "ms", "us": "us", "ns": "ns"},
    "W/m^3": {"w/m3": "W/m^3"},
}


def to_si(unit: str, target: str) -> tuple[float, float]:
    """The factor and offset from a unit as files spell it: `kg m-3`, `KG/M3`, `°C`."""
    unit = unit.partition(" since ")[0].replace("³", "3").replace("²", "2")
    spelled = _spelling(unit, target) or unit
    return (1.0, 0.0) if spelled == target else conversion(spelled, target)


def _spelling(unit: str, target: str) -> str | None:
    plain = re.sub(r"[\s^*]|^(°|deg(rees?)?_?)", "", unit.lower())
    return _SPELLINGS.get(target, {}).get(plain)


def bare(name: str) -> str:
    """A name as the aliases are written."""
    return re.sub(r"[\s_\-:.]", "", name.lower())


def split_name(name: str, target: str) -> tuple[str, str]:
    """The name and the unit of `T (K)`, `T [K]`, `T, K` or `T_K`; the unit may be empty."""
    if match := re.fullmatch(r"(.*?\S)\s*(?:[\[(](.*)[\])]|,(.*))", name.strip()):
        return match[1], (match[2] or match[3] or "").strip(" -")
    stem, _, unit = name.strip().rpartition("_")
    return (stem, unit) if stem and _spelling(unit, target) else (name.strip(), "")


@dataclass(frozen=True)
class Found:
    name: str
    """The file's."""
    unit: str
    """As declared; empty if it is not."""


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
            stem, unit = split_name(name, quantity.unit)
            if (rank := _rank(stem, ours)) is None:
                continue
            one = Found(name, given.get(name) or given.get(ours) or unit or declared[name])
            misfits[ours] = one
            with suppress(InputError):
                to_si(one.unit or quantity.unit, quantity.unit)
                ranked.setdefault(rank, []).append(one)
        if ranked:
            best, *rivals = sorted(ranked[min(ranked)], key=lambda one: one.name)
            if rivals and ours in STATE:
                raise InputError(
                    f"both {best.name!r} and {rivals[0].name!r} could be {ours}; choose one, as in "
                    f"--rename '{best.name}={ours}'."
                )
            found[ours] = best
    # A lone Z is a mixture fraction, and a lone V or W is no velocity.
    for first, *others in (AXES, ("u", "v", "w")):
        if first not in found or not found[first].name.startswith(first.upper()):
            for ours in others:
                if found.get(ours) == Found(ours.upper(), ""):
                    del found[ours]
    for ours, one in misfits.items():
        if ours not in found and (ours in STATE or ours in given) and one not in found.values():
            target = QUANTITIES[ours].unit
            raise InputError(
                f"the unit of {one.name!r}, {one.unit!r}, does not convert to {target}; give the "
                f"right one, as in --unit {ours}={target}."
            )
    return found


def _rank(stem: str, ours: str) -> int | None:
    tiers = [tier.split() for tier in QUANTITIES[ours].aliases.split(">")]
    if stem == ours:
        return -1
    return next((rank for rank, tier in enumerate(tiers) if bare(stem) in tier), None)


def named(ours: str, names: Iterable[str]) -> str | None:
    """The likeliest of `names` to be one quantity, for readers that must find their way about."""
    unit = QUANTITIES[ours].unit
    ranks = {name: _rank(split_name(name, unit)[0], ours) for name in names}
    if ours == "time":
        ranks.pop(named("T", ranks) or "", None)
    elif ours in AXES:  # Y(H2) is no coordinate
        ranks = {n: r for n, r in ranks.items() if _spelling(split_name(n, unit)[1] or "m", unit)}
    ranked = [(rank, name) for name, rank in ranks.items() if rank is not None]
    return min(ranked)[1] if ranked else None
