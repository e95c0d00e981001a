"""A design's figures as users write and read them.

A kind is one of `units.KINDS`, or `change`: a share of either sign.
"""

from typing import Any

from burnfront.errors import InputError
from burnfront.results import Entry
from burnfront.units import Kind, parse_quantity, si_unit, to_si

_PER_CENT = ("share", "change")


def parse_value(entry: object, kind: str | Kind) -> float:
    """The SI value of a file's entry. A share may be written as 0.15 or as "15 %"."""
    if unit := si_unit(kind):
        return parse_quantity(entry, unit)
    text = str(entry).strip()
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError as error:
        raise InputError(f"{entry!r:.40} is not a number.") from error
    if kind == "share" and not 0 <= value <= 1:
        raise InputError(f'{entry!r:.40} is no share; write it like "15 %" or 0.15.')
    if kind == "change" and abs(value) >= 1 and not text.endswith("%"):
        raise InputError(f"{text} could be a share or per cent; write {text}% or {100 * value:g}%.")
    if kind not in _PER_CENT and text.endswith("%"):
        raise InputError(f"{entry!r:.40} must be a plain number.")
    return value


def si_value(value: Any, kind: str | Kind) -> Any:
    """A Python argument in SI: text as in a file, a Pint quantity, or a number that is SI."""
    if isinstance(value, str):
        return parse_value(value, kind)
    return to_si(value, si_unit(kind), "the quantity")


def figure_entry(name: str, value: Any, kind: str) -> Entry:
    """A figure, or a column of them, for a result's view."""
    return Entry(name, value, "share" if kind == "change" else kind)


def show_value(value: float, kind: str, system: str = "metric") -> str:
    """An SI value for a person to read."""
    return figure_entry("", round(value, 12), kind).text(system)
