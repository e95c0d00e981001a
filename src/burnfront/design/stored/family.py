"""What a table's designs have in common. A batch of designs is a (designs, variables) array."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.grain import (
    EndBurner,
    Grain,
    Section,
    Shape,
    Summary,
    Variable,
    shape_named,
    summarize,
)
from burnfront.grain.arrays import Floats
from burnfront.grain.summary import rules_for


@dataclass(frozen=True)
class Family:
    """The sections of one shape or, with `inhibited`, its whole grains."""

    shape: type[Shape]
    inhibited: str | None = None
    """The ends that cannot burn; a whole grain's variables follow its shape's."""

    @classmethod
    def named(cls, name: object, inhibited: object = None) -> Self:
        """A family as files name it. A solid is always a whole grain; "" gives the usual ends."""
        shape = shape_named(name)
        if shape.geometry_keys:
            raise InputError(f"a {shape.name} is drawn; choose a shape that has variables.")
        if inhibited is None and issubclass(shape, Section):
            return cls(shape)
        ends = str(inhibited or shape.usually_inhibited)
        return cls(
            shape, Grain(shape=EndBurner(outer_radius=1), length=1, inhibited=ends).inhibited
        )

    def __str__(self) -> str:
        if self.inhibited is None:
            return f"{self.name} sections"
        return f"{self.name} grains (inhibited: {self.inhibited})"

    @property
    def name(self) -> str:
        return self.shape.name

    @property
    def is_whole(self) -> bool:
        return self.inhibited is not None

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return self.shape.variables() + (Grain.variables() if self.is_whole else ())

    @cached_property
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]

    def to_columns(self, designs: Floats) -> dict[str, Floats]:
        """A batch by variable, as pandas takes it."""
        return dict(zip(self.names, np.atleast_2d(designs).T, strict=True))

    def from_columns(self, columns: Any) -> Floats:
        """The batch in a frame or a dict whose columns are named as the variables, in SI."""
        given = {v.name: columns.get(v.name, v.default) for v in self.variables}
        if missing := [name for name, column in given.items() if column is None]:
            raise InputError(f"no column for {', '.join(missing)}, which a {self.name} needs.")
        try:
            arrays = [np.asarray(column, dtype=float).ravel() for column in given.values()]
            return np.column_stack(np.broadcast_arrays(*arrays))
        except (TypeError, ValueError) as error:
            raise InputError(
                f"the columns must hold numbers, in SI, of one length: {error}."
            ) from error

    def make(self, design: Floats) -> Any:
        """One row of a batch as a section or a `Grain`."""
        values: list[tuple[str, Any]] = list(zip(self.names, design.tolist(), strict=True))
        own = len(self.shape.variables())
        shape = self.shape(**dict(values[:own]))
        if self.inhibited is None:
            return shape
        return Grain(shape=shape, inhibited=self.inhibited, **dict(values[own:]))

    def are_possible(self, designs: Floats) -> NDArray[np.bool_]:
        """Which designs keep the rules of their shape, as far as that shows without burn-back."""
        kinds: list[Any] = [self.shape, Grain] if self.is_whole else [self.shape]
        with np.errstate(all="ignore"):
            return np.all([holds for holds, _ in rules_for(kinds, self.to_columns(designs))], 0)

    def are_prisms(self, designs: Floats) -> bool:
        """Whether none needs a 3-D burn-back, which takes a hundred times as long."""
        columns = self.to_columns(designs)
        bends = [v for v in Grain.variables() if v.name in columns and v.default is not None]
        is_straight = all((columns[v.name] == v.default).all() for v in bends)
        return is_straight and issubclass(self.shape, Section)

    def lengths(self, designs: Floats) -> Floats:
        """Of whole grains, from end to end [m]."""
        return self.to_columns(designs)["length"]

    def values(self, design: Floats) -> dict[str, float]:
        """One row of a batch by variable, with counts as whole numbers."""
        return {v.name: v.checked(value) for v, value in zip(self.variables, design, strict=True)}

    def dimensions(self, design: Floats, always: Container[str] = ()) -> dict[str, str]:
        """As text, the variables that differ from their defaults, or are `always` shown."""
        pairs = zip(self.variables, design, strict=True)
        return {
            v.name: v.show(value) for v, value in pairs if value != v.default or v.name in always
        }

    def summarize(self, designs: Floats, measure: str) -> Summary:
        return summarize(self.shape, self.to_columns(designs), measure, inhibited=self.inhibited)


def family_of(grain: Shape | Grain) -> Family:
    if isinstance(grain, Grain):
        return Family(type(grain.shape), grain.inhibited)
    return Family(type(grain))


def values_of(grain: Shape | Grain) -> dict[str, float]:
    """The variables of a section or a whole grain, in SI."""
    return (grain.shape.values() if isinstance(grain, Grain) else {}) | grain.values()


def design_of(grain: Shape | Grain) -> Floats:
    """A section or a whole grain as one row of a batch."""
    return np.array(list(values_of(grain).values()), dtype=float)
