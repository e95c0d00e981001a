"""The one table of units: how users and files spell them, and in which ones people read results.

Everything inside the library is SI. Units that are not in the table go to Pint.
"""

import math
import re
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from burnfront.errors import InputError, argument, located, unknown

if TYPE_CHECKING:
    import pint

System = Literal["metric", "imperial"]

STANDARD_GRAVITY = 9.80665
"""[m/s²]"""

_QUANTITY = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(.*?)\s*")
_FRACTION = re.compile(r"\s*(?:(\d{1,6})[ -]+)?(\d{1,6})/([1-9]\d{0,5})(?![\d.,/])(.*)")
# Pint evaluates arithmetic; names, products, ratios and one-digit powers are all a unit needs.
_UNIT = re.compile(r"(?:[^\W\d]|[°% /*·()]|(?<=[^\W\d])(?:\^|\*\*)-?\d(?![\d^]|\*\*)){1,40}")

_POUND, _INCH = 0.45359237, 0.0254
_POUND_FORCE = _POUND * STANDARD_GRAVITY

_TABLE: dict[tuple[int, ...], dict[str, float]] = {
    (0, 0, 0, 0, 0): {"rad": 1, "deg": math.pi / 180, "% percent": 0.01},
    (1, 0, 0, 0, 0): {
        "m metre metres meter meters": 1,
        "cm": 1e-2,
        "mm millimetres millimeters": 1e-3,
        "um µm μm": 1e-6,
        'in inch inches " ″ ”': _INCH,
    },
    (3, 0, 0, 0, 0): {"cc": 1e-6},
    (0, 1, 0, 0, 0): {"kg": 1, "g": 1e-3, "lb lbs": _POUND},
    (0, 0, 1, 0, 0): {
        "s sec secs second seconds": 1,
        "ms msec msecs millis millisec millisecs millisecond milliseconds": 1e-3,
        "us µs μs usec µsec micros microsec microsecs microsecond microseconds": 1e-6,
        "ns nsec nanoseconds": 1e-9,
        "min mins minute minutes": 60,
    },
    (0, 0, 0, 1, 0): {"K kelvin": 1, "degR": 5 / 9},
    (0, 0, 0, 0, 1): {"mol": 1, "kmol": 1e3},
    (1, 1, -2, 0, 0): {
        "N newton newtons": 1,
        "daN": 10,
        "kN knewtons kilonewton kilonewtons": 1e3,
        "lbf": _POUND_FORCE,
        "kgf": STANDARD_GRAVITY,
        "gf": STANDARD_GRAVITY / 1e3,
    },
    (-1, 1, -2, 0, 0): {
        "Pa pascal pascals": 1,
        "hPa mbar millibar": 100,
        "kPa": 1e3,
        "MPa": 1e6,
        "bar bara": 1e5,
        "atm": 101325,
        "psi psia": _POUND_FORCE / _INCH**2,
    },
    (2, 1, -2, 0, 0): {"J": 1, "kJ": 1e3},
    (2, 1, -3, 0, 0): {"W": 1},
}
"""Each unit's spellings and size in SI, by its powers of m, kg, s, K and mol."""
_SIZES = {
    name: (size, powers)
    for powers, units in _TABLE.items()
    for names, size in units.items()
    for name in names.split()
}
_ANY_CASE = {name.lower(): name for name in _SIZES}
_IN_FILES = {
    "N": {"kg": "kgf", "g": "gf", "lb": "lbf", "lbs": "lbf"},  # load cells are sold by mass
    "Pa": {"psig": "psi", "barg": "bar", "kpag": "kPa", "mpag": "MPa"},
    "kg/m^3": {"kgm-3": "kg/m^3"},
    "m/s": {"ms-1": "m/s"},
    "K": {"c": "degC", "celsius": "degC", "f": "degF", "fahrenheit": "degF"},
}
"""Spellings that mean a unit only in a file's column of that quantity."""


def _from_table(unit: str) -> tuple[float, list[int]] | None:
    """The size and the powers of a product of the table's units, such as `kg/m^2/s`."""
    size, powers = 1.0, [0] * 5
    for term in re.split("[*· ]", unit.replace("/", "*/")):
        match = re.fullmatch(r"(/?)([^/^]+)(?:\^(-?\d))?", term)
        if not match or match[2] not in _SIZES:
            return None
        (own_size, own), power = _SIZES[match[2]], int(match[3] or 1) * (-1 if match[1] else 1)
        size *= own_size**power
        powers = [total + power * each for total, each in zip(powers, own, strict=True)]
    return size, powers


def _with_carets(unit: str) -> str:
    """`kg/m3`, `kg m-3` and `kg/m³`, with their powers as Pint writes them."""
    return re.sub(r"(?<=[a-zA-Z])(-?\d)\b", r"^\1", unit.translate(str.maketrans("⁻¹²³", "-123")))


@cache
def _registry() -> "pint.UnitRegistry":
    import pint  # a third of a second, which only rarer units cost

    return pint.UnitRegistry()


@cache
def conversion(unit: str, target: str) -> tuple[float, float]:
    """The factor and offset that turn a number in `unit` into one in `target`."""
    spelled = _with_carets(unit)
    given, wanted = _from_table(spelled), _from_table(target)
    if given and wanted and given[1] == wanted[1]:
        return given[0] / wanted[0], 0.0
    if not _UNIT.fullmatch(spelled):
        raise InputError(f"{unit!r} is not a unit; use one such as {target}.")
    quantity = _registry().Quantity
    try:
        offset = float(quantity(0.0, spelled).m_as(target))
        return float(quantity(1.0, spelled).m_as(target)) - offset, offset
    except Exception as error:  # Pint's parser raises many unrelated types
        raise InputError(f"{unit!r} is not a unit that converts to {target}.") from error


def is_unit(text: str) -> bool:
    """Whether text is a unit of any quantity."""
    if text.lower() in _ANY_CASE or text.lower() in ("v", "mv", "ma"):
        return True
    try:
        return bool(_UNIT.fullmatch(spelled := _with_carets(text)) and _registry().Unit(spelled))
    except Exception:  # noqa: BLE001  (as above)
        return False


@cache
def common_unit(text: str, target: str) -> str:
    """A unit of the table as files spell it (`KG/M3`, `°C`, `psig`), if it converts to `target`.

    The result is as `conversion` reads it, or else empty.
    """
    text = text.strip()
    plain = re.sub(r"^(°|deg(rees?)?_?) ?", "", text.lower()) if target == "K" else text.lower()
    if special := _IN_FILES.get(target, {}).get(plain):
        return special
    wanted = _from_table(target)
    joined = re.sub(r"^(k|m|kilo|milli|micro) ", r"\1", plain)
    for spelling in (plain, joined):
        terms = _with_carets(spelling.replace("**", "^"))
        unit = re.sub(r"[^\W\d]+", lambda name: _ANY_CASE.get(name[0], name[0]), terms)
        given = _from_table(unit)
        if given and wanted and given[1] == wanted[1]:
            return unit
    return ""


def file_unit(text: str, target: str) -> str:
    """As `common_unit`, but for any unit that converts to `target`."""
    if common := common_unit(text, target):
        return common
    try:
        conversion(text, target)
    except InputError:
        return ""
    return text


def parse_quantity(text: object, target: str) -> float:
    """The value in `target` of a number with its unit, such as `"5.5in"` or `"1 5/8 in"`."""
    written = str(text)[:200]
    if fraction := _FRACTION.fullmatch(written):
        whole, above, below, rest = fraction.groups("0")
        written = f"{int(whole) + int(above) / int(below)!r} {rest}"
    match = _QUANTITY.fullmatch(written)
    if not match or re.match(r"[,.\d]|/\d", match[2]):
        raise InputError(
            f"{text!r} is not a number with a unit; write it like '1.5 {target}', "
            "with a decimal point."
        )
    number, unit = match.groups()
    if not unit:
        number = str(text).strip()
        raise InputError(f"{number} has no unit; write it with one, like '{number} {target}'.")
    factor, offset = conversion(unit, target)
    value = float(number) * factor + offset
    if not math.isfinite(value):
        raise InputError(f"{text!r} is too large.")
    return value


def to_si(value: Any, unit: str, name: str) -> Any:
    """The argument `name` in its SI `unit`, from text, a Pint quantity or numbers in SI."""
    if isinstance(value, str):
        with located(argument(name)):
            return parse_quantity(value, unit)
    if hasattr(value, "m_as"):
        if not value.is_compatible_with(unit):
            raise InputError(f"{argument(name)}: {value.units} does not convert to {unit}.")
        return value.m_as(unit)
    return value


class Kind(NamedTuple):
    """A kind of quantity: its SI unit, and the units that people read it in, if they differ."""

    si: str
    metric: str = ""
    imperial: str = ""


class Unit(NamedTuple):
    name: str
    """As `conversion` reads it."""
    size: float
    """In SI."""


KINDS = {
    "length": Kind("m", "mm", "in"),
    "area": Kind("m^2", "cm^2", "in^2"),
    "volume": Kind("m^3", "cm^3", "in^3"),
    "angle": Kind("rad", "deg"),
    "time": Kind("s"),
    "speed": Kind("m/s"),
    "mass": Kind("kg", "kg", "lb"),
    "density": Kind("kg/m^3", "kg/m^3", "lb/in^3"),
    "molar_mass": Kind("kg/mol", "g/mol"),
    "temperature": Kind("K", "K", "degR"),
    "pressure": Kind("Pa", "MPa", "psi"),
    "force": Kind("N", "N", "lbf"),
    "impulse": Kind("N*s", "N·s", "lbf·s"),
    "burn_rate": Kind("m/s", "mm/s", "in/s"),
    "mass_flow": Kind("kg/s", "kg/s", "lb/s"),
    "mass_flux": Kind("kg/m^2/s", "kg/m^2/s", "lb/in^2/s"),
    "erosion": Kind("m/s/Pa", "mm/s/MPa", "in/s/psi"),
    "slag": Kind("m*Pa/s", "mm*MPa/s", "in*psi/s"),
    "share": Kind("", "%"),
}
"""Any other name, such as `"count"` or `"fraction"`, is a pure number."""


def _kind(kind: str | Kind) -> Kind:
    return kind if isinstance(kind, Kind) else KINDS.get(kind, Kind(""))


def si_unit(kind: str | Kind) -> str:
    """The SI unit of a kind of quantity, such as `"pressure"`; empty for a pure number."""
    return _kind(kind).si


@cache
def display_unit(kind: str | Kind, system: str = "metric") -> Unit:
    """The unit in which people read a kind of quantity; `system` is metric, imperial or si."""
    si, metric, imperial = _kind(kind)
    names = {"metric": metric or si, "imperial": imperial or metric or si, "si": si}
    if system not in names:
        raise unknown("units", system, names)
    name = names[system]
    return Unit(name, 1.0 if name == si else conversion(name, si or "rad")[0])


def shown(value: float, kind: str | Kind, system: str = "metric", digits: int = 4) -> str:
    """An SI value for a person to read: some digits and a unit."""
    unit = display_unit(kind, system)
    number = value / unit.size + 0.0
    is_long = 10**digits - 0.5 <= abs(number) < 1e9
    return f"{number:{',.0f' if is_long else f'.{digits}g'}} {unit.name}".rstrip()
