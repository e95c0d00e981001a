"""Which of a test stand's columns hold time, thrust and pressure, and in what units."""

import re

from burnfront.errors import InputError, unknown
from burnfront.tables import split_unit

ROLES = {"time": "s", "thrust": "N", "pressure": "Pa"}
"""What a column can hold, and its SI unit."""
_WORDS = {
    "time": {"time", "t", "timestamp", "elapsed", "seconds"},
    "thrust": {"thrust", "force", "load", "f"},
    "pressure": {"pressure", "press", "pc", "p"},
}
_SPELLINGS = {
    "time": {"s": "s sec secs second seconds", "ms": "ms msec millis", "us": "us µs μs"},
    "thrust": {
        "N": "n newton newtons",
        "kN": "kn knewtons kilonewtons",
        "lbf": "lbf lb lbs",
        "kgf": "kgf kg",
        "gf": "gf g",
    },
    "pressure": {
        "Pa": "pa",
        "kPa": "kpa",
        "MPa": "mpa",
        "bar": "bar barg bara",
        "psi": "psi psig psia",
        "atm": "atm",
    },
}
"""Stands write units in any letter case, and a load cell's as a mass."""


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text).lower())


def _spelt(role: str, word: str) -> str:
    units = _SPELLINGS[role].items()
    return next((unit for unit, spellings in units if word.lower() in spellings.split()), "")


def _stated_unit(role: str, header: str) -> str:
    """Empty if there is none, or if a factor such as `x1000` stands with it."""
    bracketed = split_unit(header)[1]
    if "/" in bracketed:
        return bracketed
    if re.search(r"\d", bracketed):
        return ""
    words = re.sub(
        r"\b(k|m|kilo|mega|milli) ", lambda prefix: prefix[0][0], " ".join(words_in(header))
    )
    return next(filter(None, (_spelt(role, word) for word in words.split()[::-1])), "")


def find_column(headers: list[str], role: str, choice: str) -> tuple[str, str] | None:
    """The header of a role's column, and its unit if that is known."""
    choice = " ".join(choice.split())
    if choice.lower() == "none":
        return None
    unit = _spelt(role, choice.strip("[]"))
    if choice and not unit:
        name, unit = split_unit(choice)
        for wanted, given in ((choice, ""), (name, _spelt(role, unit) or unit)):
            for header in headers:
                if wanted.lower() in (header.lower(), split_unit(header)[0].lower()):
                    return header, given or _stated_unit(role, header)
        raise unknown(f"{role} column or unit", choice, [*headers, *_SPELLINGS[role]])
    named = [header for header in headers if _WORDS[role] & set(words_in(header))]
    # Of `time [s]` and `T [K]`, only the one with a fitting unit can be meant.
    named = [header for header in named if _stated_unit(role, header)] or named
    named = [header for header in named if split_unit(header)[0].lower() == role] or named
    if len(named) > 1:
        raise InputError(
            f"{named[0]!r} and {named[1]!r} could both be {role}; choose one, like "
            f'--{role} "{named[0]}".'
        )
    if unit and not named:
        raise InputError(
            f'no column is named as {role}; choose one, like --{role} "COLUMN [{unit}]".'
        )
    return (named[0], unit or _stated_unit(role, named[0])) if named else None
