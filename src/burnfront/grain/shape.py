"""What every shape shares: a name, described variables, and rules that make it real."""

import inspect
from collections.abc import Container, Iterator, Mapping
from dataclasses import Field, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from burnfront.errors import InputError, located
from burnfront.grain.plane.outline import Loop, Outline
from burnfront.grain.variables import Variable, length
from burnfront.units import parse_quantity

if TYPE_CHECKING:
    from manifold3d import Manifold

Rule = tuple[Any, str]
"""Whether a condition holds, and what is wrong if not. `{web}` names a variable."""

SHAPES: dict[str, type["Shape"]] = {}
"""Every shape, by the name that files use."""


def core_fits(shape: Any) -> Rule:
    """The rule of every shape that has a round core on the axis."""
    fault = "{core_radius} leaves no propellant inside {outer_radius}"
    return shape.core_radius < shape.outer_radius, fault


def _with_parameters(docstring: str, variables: tuple[Variable, ...]) -> str:
    """The variables go after the docstring's own parameters, if any, and before its examples."""
    text, heading, examples = inspect.cleandoc(docstring).partition("\nExamples\n")
    if variables and "\nParameters\n" not in text:
        text = text.rstrip() + "\n\nParameters\n----------"
    lines = "".join(variable.documented() for variable in variables)
    return f"{text.rstrip()}\n{lines}{heading}{examples}"


@dataclass(frozen=True, kw_only=True)
class Dimensions:
    """A frozen set of described variables, checked when it is made and held in SI.

    A subclass's docstring gains each variable, with its unit, under Parameters.
    """

    _variables: ClassVar[tuple[Variable, ...]] = ()

    def __init_subclass__(cls, **settings: Any) -> None:
        super().__init_subclass__(**settings)
        declared = {variable.name: variable for variable in cls._variables}
        for name, value in vars(cls).items():
            if isinstance(value, Field) and "variable" in value.metadata:
                declared[name] = replace(value.metadata["variable"], name=name)
        cls._variables = tuple(declared.values())
        cls.__doc__ = _with_parameters(cls.__doc__ or cls.__name__, cls._variables)

    def __post_init__(self) -> None:
        variables = self.variables()
        for variable in variables:
            object.__setattr__(self, variable.name, variable.checked(getattr(self, variable.name)))
        for holds, fault in self.rules():
            if not holds:
                shown = {v.name: f"{v.name} ({v.show(getattr(self, v.name))})" for v in variables}
                raise InputError(fault.format_map(shown) + ".")

    @classmethod
    def variables(cls) -> tuple[Variable, ...]:
        """The numbers and switches."""
        return cls._variables

    def values(self) -> dict[str, float]:
        """Each variable's value, in SI."""
        return {variable.name: getattr(self, variable.name) for variable in self.variables()}

    @classmethod
    def respelled(cls, entries: Mapping[str, Any]) -> dict[str, Any]:
        """A file's entries, with a diameter given for a radius halved, and the reverse doubled."""
        found = dict(entries)
        for name in (variable.name for variable in cls.variables()):
            for own, other, factor in (("radius", "diameter", 0.5), ("diameter", "radius", 2)):
                key = name.replace(own, other)
                if key == name or key not in entries:
                    continue
                if name in entries:
                    raise InputError(f"{name} and {key} are both given; keep one.")
                with located(key):
                    found[name] = f"{parse_quantity(found.pop(key), 'm') * factor!r} m"
        return found

    @classmethod
    def parsed(cls, entries: Mapping[str, Any]) -> dict[str, Any]:
        """The SI values of the variables among a file's entries."""
        return {v.name: v.parse(entries[v.name]) for v in cls.variables() if v.name in entries}

    @classmethod
    def missing(cls, given: Container[str]) -> list[str]:
        """The variables that have no default, and are not among those `given`."""
        return [v.name for v in cls.variables() if v.default is None and v.name not in given]

    def entries(self) -> dict[str, Any]:
        """The values that differ from their defaults, as a file holds them."""
        pairs = zip(self.variables(), self.values().values(), strict=True)
        return {v.name: v.entry(value) for v, value in pairs if value != v.default}

    def rules(self) -> Iterator[Rule]:
        """Conditions between variables. Databases check them on arrays, so use `&` and `|`."""
        return iter(())


@dataclass(frozen=True, kw_only=True)
class Shape(Dimensions):
    """A port in a case. A subclass that is given a `name` joins `SHAPES`."""

    name: ClassVar[str]
    usually_inhibited: ClassVar[str] = "neither"
    """The ends that a grain of this shape inhibits unless it is told otherwise."""
    geometry_keys: ClassVar[tuple[str, ...]] = ()
    """A file's entries that hold drawn geometry; such a shape has more than its variables."""

    outer_radius: float = length("inside radius of the case")

    def __init_subclass__(cls, name: str | None = None) -> None:
        super().__init_subclass__()
        if name:
            cls.name = name
            SHAPES[name] = cls

    @property
    def sources(self) -> tuple[Path, ...]:
        """The drawings or meshes that the shape was read from."""
        return ()

    @classmethod
    def read_geometry(
        cls, entries: dict[str, Any], values: dict[str, float], folder: Path | None
    ) -> dict[str, Any]:
        """The fields that a file's `geometry_keys` give, beside the variables' `values`.

        A `length` [m] among them is the grain's, unless the file gives one.
        """
        return {}

    def geometry_entries(self, folder: Path | None) -> dict[str, Any]:
        """The entries that `read_geometry` reads back, for a file in `folder`."""
        return {}


@dataclass(frozen=True, kw_only=True)
class Section(Shape):
    """A shape that is the same all along the axis."""

    def outline(self) -> Outline:
        """The port in the x-y plane [m]."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Solid(Shape):
    """A shape that changes along the axis."""

    def port(self, length: float) -> "Manifold":
        """The port [m] of a grain that runs from z = 0, forward, to `length`."""
        raise NotImplementedError

    def body(self, length: float) -> tuple["Manifold", bool]:
        """The `port` and False; or, where that is what is known, the propellant and True."""
        return self.port(length), False

    @property
    def folds(self) -> int:
        """The port's symmetry, as in `Outline.folds`."""
        return 0


@dataclass(frozen=True, kw_only=True)
class RoundSolid(Solid):
    """A solid whose port is a body of revolution, and so needs only a profile."""

    def profile(self, length: float) -> Loop:
        """The port's half section, as a loop of z and radius [m]."""
        raise NotImplementedError
