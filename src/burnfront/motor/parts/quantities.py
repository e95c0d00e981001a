"""A motor's quantities, described as a shape's variables are."""

from dataclasses import dataclass
from typing import Any

from burnfront.grain import Variable
from burnfront.grain.shape import Dimensions
from burnfront.units import display_unit, si_unit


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
