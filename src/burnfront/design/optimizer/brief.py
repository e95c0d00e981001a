"""What a designer asks for."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from burnfront.design.optimizer.limits import AIMS, GRAIN_FIGURES, Limit, motor_limits
from burnfront.design.optimizer.proportions import FILLETS, USUAL_RANGES
from burnfront.design.optimizer.target import Target
from burnfront.design.redesigning.redesign import SLIVER_LIMIT
from burnfront.design.stored.family import Family
from burnfront.design.stored.requirement import Requirement
from burnfront.design.stored.space import DesignSpace
from burnfront.errors import InputError, located, unknown
from burnfront.grain import Variable
from burnfront.grain.arrays import Floats
from burnfront.motor import Motor
from burnfront.motor.parts.motor import MAX_GRAINS

USUAL_SHAPES = ("star", "finocyl", "wagon_wheel")
MAX_DESIGNS, MAX_EFFORT = 20, 50
_NEUTRAL_LIMITS = (Limit("sliver_fraction", "max", SLIVER_LIMIT), Limit("loading", "min", 0.5))
"""Without them, the most neutral grain is a thin shell, or is mostly sliver."""
_FRACTION_STEP, _FRACTION_TOLERANCE = 1e-3, 5e-3


@dataclass(frozen=True, kw_only=True)
class Brief:
    """A requirement for `optimize`, in SI.

    In `ranges`, `steps` and `tolerances`, a key is a variable of any of the shapes (`web`), or of
    one (`star.web`).
    """

    target: Requirement | Target = field(default_factory=Requirement)
    """Neutral by a measure, or a curve."""
    ranges: Mapping[str, float | tuple[float, float]]
    """A fixed value or (low, high). `outer_radius` and `length` are needed; the others have usual
    ranges for that radius."""
    shapes: Sequence[str] = USUAL_SHAPES
    inhibited: str = ""
    segments: int = 1
    """How many equal grains are stacked."""
    limits: Sequence[Limit] = ()
    motor: Motor | None = None
    """Its propellant, nozzle, options and limits apply to each design; its grains play no part."""
    step: float | None = None
    """Lengths are multiples of this; by default a power of ten, at most radius / 1000."""
    steps: Mapping[str, float] = field(default_factory=dict)
    tolerance: float = 1e-4
    """How far a length may be off, either way, once it is made."""
    tolerances: Mapping[str, float] = field(default_factory=dict)
    aims: Sequence[str] = ("loading",)
    """Figures to trade against the misfit."""
    designs: int = 3
    effort: float = 1.0
    """Scales the number of burn-backs that the search may spend."""

    def __post_init__(self) -> None:
        for name, most in (("segments", MAX_GRAINS), ("designs", MAX_DESIGNS)):
            if type(value := getattr(self, name)) is not int or not 1 <= value <= most:
                raise InputError(f"{name} ({value!r:.40}) must be a whole number from 1 to {most}.")
        if not isinstance(self.effort, int | float) or not 0.05 <= self.effort <= MAX_EFFORT:
            raise InputError(f"effort ({self.effort!r:.40}) must be from 0.05 to {MAX_EFFORT}.")
        general = ("step", self.step), ("tolerance", self.tolerance)
        for name, size in (*general, *self.steps.items(), *self.tolerances.items()):
            if size is not None and not 1e-9 <= size < math.inf:
                raise InputError(f"a step or a tolerance must be above zero; see {name}.")
        for aim in self.aims:
            if aim not in AIMS:
                raise unknown("aim", str(aim), AIMS)
        self._check_names()
        if self.motor is None and (names := self.ballistic_names):
            raise InputError(f"{names[0]} needs a propellant and a nozzle; give a motor.")
        bounds = {(limit.figure, limit.side): limit.bound for limit in self.limits}
        for (figure, _), bound in bounds.items():
            if bound > bounds.get((figure, "max"), math.inf):
                raise InputError(f"the least {figure} is above the most; swap them.")
        for space in self.spaces:
            self.lattice(space)

    @cached_property
    def all_limits(self) -> tuple[Limit, ...]:
        """`limits` and, on figures that they leave open, the motor's and a neutral target's."""
        limited = {limit.figure for limit in self.limits}
        usual = [] if isinstance(self.target, Target) else [*_NEUTRAL_LIMITS]
        usual += motor_limits(self.motor) if self.motor else []
        return (*self.limits, *(limit for limit in usual if limit.figure not in limited))

    @cached_property
    def watched(self) -> tuple[str, ...]:
        """The figures that are limited or aimed at."""
        return tuple(dict.fromkeys([*(limit.figure for limit in self.all_limits), *self.aims]))

    @cached_property
    def ballistic_names(self) -> list[str]:
        """The target and the watched figures that take a firing to find."""
        curve = [self.target.quantity] if isinstance(self.target, Target) else []
        return [name for name in (*curve, *self.watched) if name not in (*GRAIN_FIGURES, "area")]

    @property
    def most_misfit(self) -> float:
        """A share for a curve; σ for a neutral target."""
        return self.target.tolerance if isinstance(self.target, Target) else self.target.limit

    @property
    def measure(self) -> str:
        """Of neutrality."""
        return Requirement.measure if isinstance(self.target, Target) else self.target.measure

    def show_misfit(self, misfit: float) -> str:
        return f"{100 * misfit:.2f} %" if isinstance(self.target, Target) else f"σ = {misfit:.3g}"

    @cached_property
    def families(self) -> tuple[Family, ...]:
        return tuple(dict.fromkeys(Family.named(name, self.inhibited) for name in self.shapes))

    @cached_property
    def spaces(self) -> tuple[DesignSpace, ...]:
        """Where each shape is sought."""
        spaces = []
        for family in self.families:
            with located(family.name):
                ranges = {v.name: self._range(family, v) for v in family.variables}
                spaces.append(DesignSpace.of(family, ranges))
        return tuple(spaces)

    def lattice(self, space: DesignSpace) -> tuple[Floats, Floats, Floats]:
        """Each variable's step, and its least and most multiples of that inside its range."""
        radius = space.high[space.family.names.index("outer_radius")]
        length = self.step or 10.0 ** math.floor(math.log10(radius) - 3 + 1e-9)
        steps = np.array(_sizes(space.family, self.steps, length, _FRACTION_STEP))
        steps[space.whole] = 1
        least, most = np.ceil(space.low / steps - 1e-9), np.floor(space.high / steps + 1e-9)
        if (is_empty := space.free & (least > most)).any():
            place = is_empty.argmax()
            variable = space.family.variables[place]
            raise InputError(
                f"the range of a {space.family.name}'s {variable.name} holds no multiple of its "
                f"step ({variable.show(steps[place])}); widen it, or use a smaller step."
            )
        return steps, least, most

    def tolerances_of(self, family: Family) -> list[float]:
        return _sizes(family, self.tolerances, self.tolerance, _FRACTION_TOLERANCE)

    def _check_names(self) -> None:
        if isinstance(self.shapes, str) or not self.families:
            raise InputError('shapes must be a list of names, like ["star", "finocyl"].')
        known = variables_of(self.families)
        for key in (*self.ranges, *self.steps, *self.tolerances):
            if key not in known:
                raise unknown("variable of these shapes", key, known)
        for name in ("outer_radius", "length"):
            if name not in self.ranges:
                raise InputError(f"the grain's {name} is needed; give a value or a range.")

    def _range(self, family: Family, variable: Variable) -> tuple[float, float]:
        if (given := _lookup(self.ranges, family, variable)) is not None:
            low, high = given if isinstance(given, tuple | list) else (given, given)
            return variable.checked(low), variable.checked(high)
        if not (usual := USUAL_RANGES.get(family.name, {}).get(variable.name)):
            if variable.default is None:
                raise InputError(f"{variable.name} has no usual range; give it one.")
            return variable.default, variable.default
        if variable.unit:
            low, high = np.multiply(usual, self.ranges["outer_radius"])
            if variable.name == FILLETS.get(family.name):
                asked = [x.bound for x in self.limits if (x.figure, x.side) == ("fillet", "min")]
                low, high = max([low, *asked]), max([high, *(2 * bound for bound in asked)])
            return low, high
        return usual


def variables_of(families: Sequence[Family]) -> dict[str, Variable]:
    """The variables that a brief may name, by their keys."""
    shared = {v.name: v for family in families for v in family.variables}
    return shared | {f"{f.name}.{v.name}": v for f in families for v in f.variables}


def _lookup(entries: Mapping[str, Any], family: Family, variable: Variable) -> Any:
    return entries.get(f"{family.name}.{variable.name}", entries.get(variable.name))


def _sizes(
    family: Family, given: Mapping[str, float], length: float, fraction: float
) -> list[float]:
    return [_lookup(given, family, v) or (length if v.unit else fraction) for v in family.variables]
