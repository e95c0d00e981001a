"""Quantities as users type them (`182mm`, `1 atm`), turned into the SI floats used inside."""

import math
import re
from functools import cache
from typing import TYPE_CHECKING

from burnfront.errors import InputError

if TYPE_CHECKING:
    import pint

_QUANTITY = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(.*?)\s*")
# Pint evaluates arithmetic; names, products, ratios and one-digit powers are all a unit needs.
_UNIT = re.compile(r"(?:[^\W\d]|[°% /*·()]|(?<=[^\W\d])(?:\^|\*\*)-?\d(?![\d^]|\*\*)){1,40}")


@cache
def _registry() -> "pint.UnitRegistry":
    import pint  # a third of a second, which commands that read no quantity need not pay

    return pint.UnitRegistry()


@cache
def conversion(unit: str, target: str) -> tuple[float, float]:
    """The factor and offset that turn a number in `unit` into one in `target`."""
    if not _UNIT.fullmatch(unit):
        raise InputError(f"{unit!r} is not a unit; use one such as {target}.")
    quantity = _registry().Quantity
    try:
        offset = float(quantity(0.0, unit).m_as(target))
        return float(quantity(1.0, unit).m_as(target)) - offset, offset
    except Exception as error:  # Pint's parser raises many unrelated types
        raise InputError(f"{unit!r} is not a unit that converts to {target}.") from error


def parse_quantity(text: object, target: str) -> float:
    """The value in `target` of a number with its unit, such as `"5.5in"`."""
    match = _QUANTITY.fullmatch(str(text)[:200])
    if not match or match[2].startswith((",", ".")):
        raise InputError(
            f"{text!r} is not a number with a unit; write it like '1.5 {target}', "
            "with a decimal point."
        )
    number, unit = match.groups()
    if not unit:
        raise InputError(f"{number} has no unit; write it with one, like '{number} {target}'.")
    factor, offset = conversion(unit, target)
    value = float(number) * factor + offset
    if not math.isfinite(value):
        raise InputError(f"{text!r} is too large.")
    return value
