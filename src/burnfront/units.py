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

_POUND, _INCH = 0.45359237, 0.0254
_POUND_FORCE = _POUND * 9.80665
_PSI = _POUND_FORCE / _INCH**2
_COMMON: dict[tuple[int, ...], dict[str, float]] = {
    (1, 0, 0, 0, 0): {"m": 1, "cm": 1e-2, "mm": 1e-3, "um": 1e-6, "µm": 1e-6, "in": _INCH},
    (0, 1, 0, 0, 0): {"kg": 1, "g": 1e-3, "lb": _POUND},
    (0, 0, 1, 0, 0): {"s": 1, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9},
    (0, 0, 0, 1, 0): {"K": 1},
    (0, 0, 0, 0, 1): {"mol": 1, "kmol": 1e3},
    (1, 1, -2, 0, 0): {"N": 1, "kN": 1e3, "lbf": _POUND_FORCE},
    (-1, 1, -2, 0, 0): {"Pa": 1, "kPa": 1e3, "MPa": 1e6, "bar": 1e5, "atm": 101325, "psi": _PSI},
    (2, 1, -2, 0, 0): {"J": 1},
    (2, 1, -3, 0, 0): {"W": 1},
}
"""The size in SI of units that spare a command Pint's start-up, by powers of m, kg, s, K, mol."""
_SIZES = {name: (size, kind) for kind, units in _COMMON.items() for name, size in units.items()}


def _common(unit: str) -> tuple[float, list[int]] | None:
    """The size and the powers of a product of common units, such as `kg/m^2/s`."""
    size, powers = 1.0, [0] * 5
    for term in unit.replace("/", "*/").split("*"):
        match = re.fullmatch(r"(/?)(\w+)(?:\^(\d))?", term)
        if not match or match[2] not in _SIZES:
            return None
        (own_size, kind), power = _SIZES[match[2]], int(match[3] or 1) * (-1 if match[1] else 1)
        size *= own_size**power
        powers = [total + power * own for total, own in zip(powers, kind, strict=True)]
    return size, powers


@cache
def _registry() -> "pint.UnitRegistry":
    import pint  # a third of a second, which only rarer units cost

    return pint.UnitRegistry()


@cache
def conversion(unit: str, target: str) -> tuple[float, float]:
    """The factor and offset that turn a number in `unit` into one in `target`."""
    spelled = re.sub(r"(?<=[a-zA-Z])(-?\d)\b", r"^\1", unit)  # kg/m3 and kg m-3
    if not _UNIT.fullmatch(spelled):
        raise InputError(f"{unit!r} is not a unit; use one such as {target}.")
    given, wanted = _common(spelled), _common(target)
    if given and wanted and given[1] == wanted[1]:
        return given[0] / wanted[0], 0.0
    quantity = _registry().Quantity
    try:
        offset = float(quantity(0.0, spelled).m_as(target))
        return float(quantity(1.0, spelled).m_as(target)) - offset, offset
    except Exception as error:  # Pint's parser raises many unrelated types
        raise InputError(f"{unit!r} is not a unit that converts to {target}.") from error


def parse_quantity(text: object, target: str) -> float:
    """The value in `target` of a number with its unit, such as `"5.5in"`."""
    match = _QUANTITY.fullmatch(str(text)[:200])
    if not match or re.match(r"[,.\d]|/\d", match[2]):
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
