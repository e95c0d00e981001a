"""What every shape shares: a name, described variables, and rules that make it real."""

from collections.abc import Iterator
from dataclasses import MISSING, dataclass, fields
from functools import cache
from typing import Any, ClassVar

from burnfront.errors import InputError
from burnfront.grain.variables import Variable, length

Rule = tuple[Any, str]
"""Whether a condition holds, and what is wrong if not. `{web}` names a variable."""

SHAPES: dict[str, type["Shape"]] = {}
"""Every shape, by the name that files use."""


@dataclass(frozen=True, kw_only=True)
class Shape:
    """A frozen set of dimensions, in SI. A subclass that is given a `name` joins `SHAPES`."""

    name: ClassVar[str]

    outer_radius: float = length("inside radius of the case")

    def __init_subclass__(cls, name: str | None = None) -> None:
        if name:
            cls.name = name
            SHAPES[name] = cls

    def __post_init__(self) -> None:
        variables = self.variables()
        for variable in variables:
            object.__setattr__(self, variable.name, variable.checked(getattr(self, variable.name)))
        for holds, fault in self.rules():
            if not holds:
                shown = {v.name: f"{v.name} ({v.show(getattr(self, v.name))})" for v in variables}
                raise InputError(fault.format_map(shown) + ".")

    @classmethod
    @cache
    def variables(cls) -> tuple[Variable, ...]:
        """The shape's numbers and switches."""
        return tuple(
            Variable(
                field.name,
                default=None if field.default is MISSING else field.default,
                **field.metadata["variable"],
            )
            for field in fields(cls)
            if "variable" in field.metadata
        )

    def values(self) -> dict[str, float]:
        """Each variable's value, in SI."""
        return {variable.name: getattr(self, variable.name) for variable in self.variables()}

    def rules(self) -> Iterator[Rule]:
        """Conditions between variables. Databases check them on arrays, so use `&` and `|`."""
        return iter(())
