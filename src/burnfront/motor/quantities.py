"""A motor's quantities, described as a shape's variables are, and the units they are shown in."""

import math
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from burnfront.errors import unknown
from burnfront.grain import Variable
from burnfront.grain.shape import Dimensions

System = Literal["metric", "imperial"]

_INCH, _POUND = 0.0254, 0.45359237
STANDARD_GRAVITY = 9.80665
_POUND_FORCE = _POUND * STANDARD_GRAVITY
_PSI = _POUND_FORCE / _INCH**2


class Unit(NamedTuple):
    name: str
    """As `burnfront.units` reads it."""
    size: float
    """In SI."""


_KINDS: dict[str, tuple[str, Unit, Unit]] = {
    "length": ("m", Unit("mm", 1e-3), Unit("in", _INCH)),
    "volume": ("m^3", Unit("cm^3", 1e-6), Unit("in^3", _INCH**3)),
    "angle": ("rad", Unit("deg", math.pi / 180), Unit("deg", math.pi / 180)),
    "time": ("s", Unit("s", 1.0), Unit("s", 1.0)),
    "mass": ("kg", Unit("kg", 1.0), Unit("lb", _POUND)),
    "density": ("kg/m^3", Unit("kg/m^3", 1.0), Unit("lb/in^3", _POUND / _INCH**3)),
    "molar_mass": ("kg/mol", Unit("g/mol", 1e-3), Unit("g/mol", 1e-3)),
    "temperature": ("K", Unit("K", 1.0), Unit("degR", 5 / 9)),
    "pressure": ("Pa", Unit("MPa", 1e6), Unit("psi", _PSI)),
    "force": ("N", Unit("N", 1.0), Unit("lbf", _POUND_FORCE)),
    "impulse": ("N*s", Unit("N·s", 1.0), Unit("lbf·s", _POUND_FORCE)),
    "burn_rate": ("m/s", Unit("mm/s", 1e-3), Unit("in/s", _INCH)),
    "mass_flow": ("kg/s", Unit("kg/s", 1.0), Unit("lb/s", _POUND)),
    "mass_flux": ("kg/m^2/s", Unit("kg/m^2/s", 1.0), Unit("lb/in^2/s", _POUND / _INCH**2)),
    "erosion": ("m/s/Pa", Unit("mm/s/MPa", 1e-9), Unit("in/s/psi", _INCH / _PSI)),
    "slag": ("m*Pa/s", Unit("mm*MPa/s", 1e3), Unit("in*psi/s", _INCH * _PSI)),
}
_NUMBER = ("", Unit("", 1.0), Unit("", 1.0))


def si_unit(kind: str) -> str:
    """The SI unit of a kind of quantity, such as `"pressure"`; empty for a pure number."""
    return _KINDS.get(kind, _NUMBER)[0]


def display_unit(kind: str, system: str = "metric") -> Unit:
    """The unit in which people read a kind of quantity, or any variable's `kind`."""
    if system not in ("metric", "imperial"):
        raise unknown("units", system, ("metric", "imperial"))
    _, metric, imperial = _KINDS.get(kind, _NUMBER)
    return metric if system == "metric" else imperial


def shown(value: float, kind: str, system: str = "metric") -> str:
    """An SI value for a person to read: four digits and a unit."""
    unit = display_unit(kind, system)
    number = value / unit.size
    digits = f"{number:,.0f}" if 1e4 <= abs(number) < 1e9 else f"{number:.4g}"
    return f"{digits} {unit.name}".rstrip()


@dataclass(frozen=True)
class Quantity(Variable):
    """A variable of any kind that `display_unit` knows."""

    kind: Any

    @property
    def unit(self) -> str:
        return si_unit(self.kind)

    def entry(self, value: float) -> object:
        unit = display_unit(self.kind)
        return f"{value / unit.size:.15g} {unit.name}" if self.unit else value

    def show(self, value: float) -> str:
        if not self.unit or abs(value) > 1e300:
            return super().show(value)
        unit = display_unit(self.kind)
        return f"{value / unit.size:g} {unit.name}"


@dataclass(frozen=True, kw_only=True)
class Part(Dimensions):
    """A frozen part of a motor, in SI, checked when it is made."""

    variable_type = Quantity
