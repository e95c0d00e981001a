"""A shape's variables, each described once for files, databases, forms and checks."""

import math
from dataclasses import MISSING, dataclass, field
from numbers import Real
from typing import Any

from burnfront.errors import InputError, located
from burnfront.units import display_unit, parse_quantity, si_unit, to_si

MAX_LENGTH = 100.0
"""The largest dimension of a grain [m]."""
MIN_LENGTH = 1e-6
"""The smallest dimension that counts as more than zero [m]."""
MAX_COUNT = 200
"""The most points, fins, slots or ports."""


@dataclass(frozen=True)
class Variable:
    """One number or switch of a shape, or of a motor's part."""

    name: str
    kind: str
    """A key of `units.KINDS`; or `count`, `fraction` or `switch`."""
    description: str
    low: float
    """The least value, itself allowed, in SI."""
    high: float
    """The greatest value, itself allowed, in SI."""
    default: Any = None
    """None if a value must be given."""

    @property
    def unit(self) -> str:
        """The SI unit; empty for a pure number."""
        return si_unit(self.kind)

    @property
    def is_whole(self) -> bool:
        return self.kind in ("count", "switch")

    @property
    def requirement(self) -> str:
        """What a value must be, in words."""
        if self.kind == "switch":
            return "must be true or false"
        whole = "a whole number " if self.is_whole else ""
        return f"must be {whole}from {self.show(self.low)} to {self.show(self.high)}"

    def allows(self, value: Any) -> Any:
        """Whether a number, or each of an array's, meets the requirement."""
        inside = (self.low <= value) & (value <= self.high)
        return inside & (value % 1 == 0) if self.is_whole else inside

    def checked(self, value: Any) -> float:
        """A number in SI, text with a unit or a Pint quantity, as a plain float, int or bool."""
        if type(value) is float and self.low <= value <= self.high and not self.is_whole:
            return value  # the usual case, which a Monte Carlo run meets forty times
        if self.unit:
            value = to_si(value, self.unit, self.name)
        elif isinstance(value, str):
            value = _pure_number(value)
        number = value.item() if getattr(value, "shape", None) == () else value
        is_number = isinstance(number, float | Real)
        if not is_number or (isinstance(number, bool) and self.kind != "switch"):
            raise InputError(f"{self.name} ({value!r:.40}) {self.requirement}.")
        if not self.allows(number):
            raise InputError(f"{self.name} ({self.show(number)}) {self.requirement}.")
        return {"count": int, "switch": bool}.get(self.kind, float)(number)

    def parse(self, entry: object) -> float:
        """The SI value of an entry in a file, where a quantity carries its unit."""
        if self.unit:
            with located(self.name):
                entry = parse_quantity(entry, self.unit)
        return self.checked(entry)

    def entry(self, value: float) -> object:
        """A value as a file holds it."""
        unit = display_unit(self.kind)
        return f"{value / unit.size:.15g} {unit.name}" if self.unit else value

    def show(self, value: float) -> str:
        """A value for a person to read."""
        if self.kind == "switch" and value in (0, 1):
            return "true" if value else "false"
        if abs(value) > 1e300:
            value = math.inf if value > 0 else -math.inf
        if not self.unit:
            return f"{value:g}"
        is_long = self.kind == "length" and abs(value) >= 10
        unit = display_unit(self.kind, "si" if is_long else "metric")
        return f"{value / unit.size:g} {unit.name}"

    def documented(self) -> str:
        """Its lines under Parameters, in a docstring."""
        form = {"count": "int", "switch": "bool"}.get(self.kind, "float")
        if self.unit:
            form = f"float [{self.unit}], or text with a unit"
        if self.default is not None:
            form += f", default {self.default if self.is_whole else format(self.default, 'g')}"
        return f"{self.name} : {form}\n    {self.description[0].upper()}{self.description[1:]}.\n"


def _pure_number(text: str) -> object:
    """The number, percentage or switch in quotes; or the text, if it is none of them."""
    word = text.strip().lower()
    if word in ("true", "false"):
        return word == "true"
    try:
        return float(word[:-1]) / 100 if word.endswith("%") else float(word)
    except ValueError:
        return text


def quantity(kind: str, description: str, low: float, high: float, default: Any = MISSING) -> Any:
    """Declares a field that holds an SI value from `low` to `high`."""
    unnamed = Variable("", kind, description, low, high, None if default is MISSING else default)
    return field(default=default, metadata={"variable": unnamed})


def length(description: str, *, low: float = MIN_LENGTH, default: Any = MISSING) -> Any:
    """Declares a field that holds a length [m], positive unless `low` says otherwise."""
    return quantity("length", description, low, MAX_LENGTH, default)


def count(description: str, *, low: int = 1) -> Any:
    """Declares a field that holds a whole number."""
    return quantity("count", description, low, MAX_COUNT, MISSING)


def fraction(
    description: str, *, low: float = 1e-4, high: float = 1.0, default: Any = MISSING
) -> Any:
    """Declares a field that holds a share or a ratio."""
    return quantity("fraction", description, low, high, default)


def switch(description: str) -> Any:
    """Declares a field that is true or, by default, false."""
    return quantity("switch", description, 0, 1, False)


def place(*coordinates: float) -> str:
    """A point [m] for a person to read."""
    return f"({', '.join(f'{round(value * 1e3, 4) + 0.0:g}' for value in coordinates)}) mm"
