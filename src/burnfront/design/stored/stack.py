"""Families whose designs are stacks of grains, and whole motors."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from burnfront.design.stored.family import Family, design_of, family_of, values_of
from burnfront.errors import InputError, located
from burnfront.grain import EndBurner, Grain, Variable
from burnfront.grain.arrays import Floats
from burnfront.grain.variables import MAX_LENGTH
from burnfront.motor import Motor, Nozzle, motor_from_table, motor_to_table
from burnfront.motor.parts.motor import MAX_GRAINS

SEGMENTS = Variable("segments", "count", "grains in the stack", 1, MAX_GRAINS, 1)
CORE_STEP = Variable(
    "core_step", "length", "each core's radius less the one before it", 0.0, MAX_LENGTH, 0.0
)
DIAMETERS = ("throat_diameter", "exit_diameter")
STAND_IN = Grain(shape=EndBurner(outer_radius=1e-3), length=1e-3)
"""A motor cannot be without a grain; each design replaces this one."""


def emptied(motor: Motor) -> Motor:
    """A motor without what its grains bring."""
    return replace(motor, name="", grains=[STAND_IN], own_propellants=())


@dataclass(frozen=True)
class StackFamily(Family):
    """Stacks of one shape's grains and, with a `motor`, whole motors.

    After the first grain's variables come `segments`, `core_step` if the shape has a core, the
    nozzle's, and those of an aft grain, such as `aft.length`.

    Parameters
    ----------
    shape, inhibited
        Of the grains, as in `Family`.
    motor
        Gives each design its propellant, options, limits, and the rest of its nozzle.
    aft
        The family of the last grain, if that differs from the others.
    nozzle
        The names of the nozzle's variables.
    """

    motor: Motor | None = field(default=None, compare=False, repr=False)
    aft: Family | None = None
    nozzle: tuple[str, ...] = DIAMETERS
    motor_text: str = field(default="", init=False, repr=False)
    """The motor as JSON, by which tables and models record it and families are compared."""

    def __post_init__(self) -> None:
        if self.motor:
            object.__setattr__(self, "motor_text", json.dumps(motor_to_table(emptied(self.motor))))

    @classmethod
    def around(cls, grain: Family, motor: Motor | None, aft: object = None, **more: Any) -> Self:
        """Stacks of a family's grains, with an aft grain of the shape that `aft` names."""
        ends = grain.inhibited or ""
        first, last = Family.named(grain.name, ends), Family.named(aft, ends) if aft else None
        return cls(first.shape, first.inhibited, motor, last, **more)

    def __str__(self) -> str:
        aft = f", with a {self.aft.name} aft" if self.aft else ""
        return f"{'motors' if self.motor else 'stacks'} of {super().__str__()}{aft}"

    @cached_property
    def first(self) -> Family:
        return Family(self.shape, self.inhibited)

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        found = [*self.first.variables, SEGMENTS]
        if "core_radius" in self.first.names:
            found.append(CORE_STEP)
        if self.motor:
            own = self.motor.nozzle.values()
            varied = (v for v in Nozzle.variables() if v.name in self.nozzle)
            found += [replace(v, default=own[v.name]) for v in varied]
        if self.aft:  # its first variable is the radius, which all the grains share
            found += [replace(v, name=f"aft.{v.name}") for v in self.aft.variables[1:]]
        return tuple(found)

    def make(self, design: Floats) -> Any:
        """One row of a batch as a `Motor` or, without one, as a tuple of grains."""
        values = dict(zip(self.names, design.tolist(), strict=True))
        count, step = int(values["segments"]) - bool(self.aft), values.get("core_step", 0.0)
        if count < 1:
            raise InputError("with an aft grain, segments must be 2 or more.")
        grains = [self.first.make(design[: len(self.first.names)])] * count
        for place in range(1, count) if step else ():
            shape = replace(grains[0].shape, core_radius=values["core_radius"] + place * step)
            grains[place] = replace(grains[0], shape=shape)
        if self.aft:
            with located("aft grain"):
                grains.append(self.aft.make(self._aft_designs(design[None])[0]))
        if not self.motor:
            return tuple(grains)
        nozzle = replace(self.motor.nozzle, **{name: values[name] for name in self.nozzle})
        return replace(self.motor, grains=grains, nozzle=nozzle)

    def are_possible(self, designs: Floats) -> NDArray[np.bool_]:
        columns = self.to_columns(designs)
        widest = self.first.to_columns(self.first.from_columns(columns))
        if "core_step" in columns:
            steps = columns["segments"] - 1 - bool(self.aft)
            widest["core_radius"] = widest["core_radius"] + steps * columns["core_step"]
        possible = SEGMENTS.allows(columns["segments"]) & (columns["segments"] > bool(self.aft))
        for grains in (columns, widest):
            possible &= self.first.are_possible(self.first.from_columns(grains))
        if self.motor:
            possible &= columns["exit_diameter"] >= columns["throat_diameter"]
        if self.aft:
            possible &= self.aft.are_possible(self._aft_designs(designs))
        return possible

    def are_prisms(self, designs: Floats) -> bool:
        is_aft_prism = not self.aft or self.aft.are_prisms(self._aft_designs(designs))
        return is_aft_prism and super().are_prisms(designs)

    def lengths(self, designs: Floats) -> Floats:
        columns = self.to_columns(designs)
        last = columns.get("aft.length", columns["length"])
        return (columns["segments"] - 1) * columns["length"] + last

    def _aft_designs(self, designs: Floats) -> Floats:
        assert self.aft
        return np.column_stack([designs[:, 0], designs[:, 1 - len(self.aft.names) :]])


def stored_family(shape: object, inhibited: object, motor: object, aft: object) -> Family:
    """The family that a table or a model records."""
    family = Family.named(shape, inhibited)
    if not motor:
        return family
    with located("its motor"):
        try:
            table = json.loads(str(motor))
        except (ValueError, RecursionError) as error:
            raise InputError("not as burnfront wrote it; build the table again.") from error
        return StackFamily.around(family, motor_from_table(table), aft)


def motor_entries(family: Family) -> dict[str, str]:
    """What a table or a model records of a family of motors, for `stored_family`."""
    if not isinstance(family, StackFamily):
        return {}
    return {"motor": family.motor_text} | ({"aft_shape": family.aft.name} if family.aft else {})


def as_design(motor: Motor, with_aft: bool = False) -> tuple[StackFamily, Floats]:
    """A motor as one design of a family."""
    first, *others = motor.grains
    values = values_of(first) | {"segments": len(motor.grains)}
    last = {f"aft.{name}": value for name, value in values_of(motor.grains[-1]).items()}
    families = [None, family_of(motor.grains[-1])]
    for aft in families[with_aft:]:
        family = StackFamily(type(first.shape), first.inhibited, motor, aft)
        if "core_step" in family.names and len(others) > bool(aft):
            step = values_of(others[0]).get("core_radius", 0.0) - values["core_radius"]
            values["core_step"] = round(step, 12)
        design = family.from_columns({"core_step": 0.0} | values | last)[0]
        with suppress(InputError):
            if not first.shape.geometry_keys and all(
                family_of(ours) == family_of(own) and np.allclose(design_of(ours), design_of(own))
                for ours, own in zip(family.make(design).grains, motor.grains, strict=True)
            ):
                return family, design
        values.pop("core_step", None)
    raise InputError(
        "its grains must be equal, but for even steps in their cores and a different last grain; "
        "redesign one grain at a time, from a grain file."
    )
