"""What a designer asks for."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from burnfront.design.search.limits import AIMS, Limit, judged_high, usual_limits
from burnfront.design.search.proportions import USUAL_RANGES
from burnfront.design.search.target import Target
from burnfront.design.stored import DesignSpace, Family, Requirement, si_value
from burnfront.design.stored.measurement import FILLETS, GRAIN_FIGURES
from burnfront.design.stored.stack import DIAMETERS, StackFamily, emptied
from burnfront.errors import InputError, located, unknown
from burnfront.grain import Variable
from burnfront.grain.arrays import Floats
from burnfront.motor import Motor, Nozzle

MAX_DESIGNS, MAX_EFFORT = 20, 50
_FRACTION_STEP, _FRACTION_TOLERANCE = 1e-3, 5e-3


@dataclass(frozen=True, kw_only=True)
class Brief:
    """A requirement for `optimize`. Quantities are SI, or text with units.

    Parameters
    ----------
    target
        A `Target` curve, a `Requirement` of neutrality, or None for the most level burn.
    ranges
        A value or (low, high), by variable: `web`, `star.web`, `aft.length`, `core_step` or
        `throat_diameter`. `outer_radius` is needed, and `length` unless the motor's case has one.
    shapes, aft_shapes, inhibited
        The shapes to try, those of a last grain that differs, and the ends that cannot burn.
    segments
        How many grains are stacked, or (least, most).
    limits
        They hold at the ends of the tolerances.
    motor
        Gives the propellant, nozzle, options, limits and case; its grains play no part.
    peak_pressure
        Whether an upper limit judges the `"high"` estimate or the `"nominal"` one.
    step, steps, tolerance, tolerances
        What lengths are multiples of, and how far they may be off; in general, and by variable.
    aims, designs, effort
        Figures to trade against the misfit, how many designs to give, and how long to search.

    Examples
    --------
    >>> case = {"outer_radius": "40 mm", "length": ("80 mm", "200 mm")}
    >>> brief = Brief(target=Requirement(limit=5), ranges=case, shapes=["tube"])
    """

    target: Requirement | Target | None = None
    ranges: Mapping[str, Any]
    shapes: Sequence[str] | None = None
    aft_shapes: Sequence[str] = ()
    inhibited: str = ""
    segments: Any = None
    limits: Sequence[Limit] = ()
    motor: Motor | None = None
    peak_pressure: str = "high"
    step: Any = None
    steps: Mapping[str, Any] = field(default_factory=dict)
    tolerance: Any = 1e-4
    tolerances: Mapping[str, Any] = field(default_factory=dict)
    aims: Sequence[str] | None = None
    designs: int = 3
    effort: float = 1.0

    def __post_init__(self) -> None:
        if type(self.designs) is not int or not 1 <= self.designs <= MAX_DESIGNS:
            raise InputError(f"designs must be a whole number from 1 to {MAX_DESIGNS}.")
        if not isinstance(self.effort, int | float) or not 0.05 <= self.effort <= MAX_EFFORT:
            raise InputError(f"effort ({self.effort!r:.40}) must be from 0.05 to {MAX_EFFORT}.")
        if self.peak_pressure not in ("high", "nominal"):
            raise unknown("peak_pressure", str(self.peak_pressure), ("high", "nominal"))
        if strange := [aim for aim in self.traded if aim not in AIMS]:
            raise unknown("aim", str(strange[0]), AIMS)
        needs = [n for n in (self.quantity, *self.watched) if n not in (*GRAIN_FIGURES, "area")]
        needs += [key for key in self.ranges if key in ("core_step", *DIAMETERS)]
        if self.motor is None and (needs or self.aft_shapes):
            needy = needs[0] if needs else "an aft grain"
            raise InputError(f"{needy} needs a propellant and a nozzle; give a motor.")
        if isinstance(self.shapes, str) or not self.families:
            raise InputError('shapes must be a list of names, like ["star", "finocyl"].')
        known = variables_of(self.families)
        if strange := [k for k in (*self.ranges, *self.steps, *self.tolerances) if k not in known]:
            raise unknown("variable of these shapes", strange[0], known)
        bounds = {(limit.figure, limit.side): limit.bound for limit in self.limits}
        for (figure, _), bound in bounds.items():
            if bound > bounds.get((figure, "max"), math.inf):
                raise InputError(f"the least {figure} is above the most; swap them.")
        for space in self.spaces:
            self.machining(space)

    @cached_property
    def default_limits(self) -> tuple[Limit, ...]:
        """The motor's and a neutral target's, on each side that `limits` leave open."""
        limited = {(limit.subject, limit.side) for limit in self.limits}
        usual = usual_limits(self.motor, is_neutral=isinstance(self.target, Requirement))
        return tuple(limit for limit in usual if (limit.figure, limit.side) not in limited)

    @cached_property
    def all_limits(self) -> tuple[Limit, ...]:
        """`limits`, then `default_limits`, as they are judged."""
        limits = (*self.limits, *self.default_limits)
        return tuple(map(judged_high, limits)) if self.peak_pressure == "high" else limits

    @property
    def traded(self) -> Sequence[str]:
        """The aims: by default, the loading if there is a target to trade it against."""
        usual = ["loading"] if self.target else []
        return usual if self.aims is None else self.aims

    @cached_property
    def watched(self) -> tuple[str, ...]:
        """The figures that are limited or aimed at."""
        return tuple(dict.fromkeys([*(limit.figure for limit in self.all_limits), *self.traded]))

    @property
    def most_misfit(self) -> float:
        """A share for a curve; σ for a neutral target."""
        if isinstance(self.target, Target):
            return self.target.tolerance
        return self.target.limit if self.target else math.inf

    @property
    def quantity(self) -> str:
        """Of the curve that matters most."""
        if isinstance(self.target, Target):
            return self.target.quantity
        return "thrust" if self.motor and not self.target else "area"

    @property
    def measure(self) -> str:
        """Of neutrality."""
        return getattr(self.target, "measure", Requirement.measure)

    def show_misfit(self, misfit: float) -> str:
        is_sigma = isinstance(self.target, Requirement)
        return f"σ = {misfit:.3g}" if is_sigma else f"{100 * misfit:.2f} %"

    @cached_property
    def families(self) -> tuple[Family, ...]:
        shapes = usual_shapes(self.target) if self.shapes is None else self.shapes
        grains = tuple(dict.fromkeys(Family.named(name, self.inhibited) for name in shapes))
        if self.motor is None and self.segments is None:
            return grains
        varied = (v.name for v in Nozzle.variables() if v.name in (*DIAMETERS, *self.ranges))
        motor, nozzle = self.motor and emptied(self.motor), tuple(varied)
        return tuple(
            StackFamily.around(grain, motor, aft, nozzle=nozzle)
            for grain in grains
            for aft in dict.fromkeys(self.aft_shapes or [""])
        )

    @cached_property
    def spaces(self) -> tuple[DesignSpace, ...]:
        """Where each shape is sought."""
        if "outer_radius" not in self.ranges:
            raise InputError("the grain's outer_radius is needed; give a value or a range.")
        spaces = []
        for family in self.families:
            with located(family.name):
                ranges = {v.name: self._range(family, v) for v in family.variables}
                spaces.append(DesignSpace.of(family, ranges))
        return tuple(spaces)

    def machining(self, space: DesignSpace) -> tuple[Floats, Floats]:
        """Each variable's step, and its tolerance."""
        family, steps, tolerances = space.family, space.usual_steps, np.zeros(len(space.low))
        fine = 10.0 ** math.floor(math.log10(space.high[0]) - 3 + 1e-9)
        usual = {
            "length": (fine if self.step is None else self.step, self.tolerance),
            "fraction": (_FRACTION_STEP, _FRACTION_TOLERANCE),
        }
        for place, variable in enumerate(family.variables):
            if variable.is_whole:
                continue
            step, tolerance = usual.get(variable.kind, (steps[place], 0.0))
            tolerance = 0.0 if variable.name == "core_step" else tolerance
            step = _lookup(self.steps, family, variable, step)
            tolerance = _lookup(self.tolerances, family, variable, tolerance)
            with located(f"{variable.name}'s step or tolerance"):
                steps[place] = si_value(step, variable.kind)
                tolerances[place] = si_value(tolerance, variable.kind)
            if not (1e-15 <= steps[place] < math.inf and 0 <= tolerances[place] < math.inf):
                raise InputError("a step must be above zero, and a tolerance zero or more.")
        least, most = space.multiples(steps)
        if (is_empty := space.free & (least > most)).any():
            variable = family.variables[is_empty.argmax()]
            raise InputError(
                f"the range of a {family.name}'s {variable.name} holds no multiple of its "
                f"step ({variable.show(steps[is_empty.argmax()])}); widen it, or lessen the step."
            )
        return steps, tolerances

    def _range(self, family: Family, variable: Variable) -> Sequence[float]:
        own = self.segments if variable.name == "segments" else None
        if (given := _lookup(self.ranges, family, variable, own)) is not None:
            ends = given if isinstance(given, tuple | list) else (given, given)
            if len(ends) != 2:
                raise InputError(f"write {variable.name} as one value, or as [low, high].")
            return [variable.checked(end) for end in ends]
        name, aft = variable.name.removeprefix("aft."), getattr(family, "aft", None)
        shape = aft.name if aft and name != variable.name else family.name
        radii = self._range(family, family.variables[0])
        if name == "segments":
            return (2 if aft else 1), (2 if aft else 1) if "length" in self.ranges else 8
        if variable.name == "aft.length":
            return self._range(family, variables_of([family])["length"])
        if name == "length":
            if not (self.motor and self.motor.hardware.length):
                raise InputError("the grain's length is needed; give a value or a range.")
            return min(radii[0], self.motor.hardware.length / 8), self.motor.hardware.length
        if not (usual := USUAL_RANGES.get(shape, {}).get(name)):
            if variable.default is None:
                raise InputError(f"{variable.name} has no usual range; give it one.")
            return variable.default, variable.default
        if not variable.unit:
            return usual
        low, high = np.multiply(usual, radii)
        if name in FILLETS.get(shape, ())[:1]:
            asked = [x.bound for x in self.limits if (x.figure, x.side) == ("fillet", "min")]
            low, high = max([low, *asked]), max([high, *(2 * bound for bound in asked)])
        return low, high


def usual_shapes(target: object) -> tuple[str, ...]:
    return ("star", "finocyl", "wagon_wheel") if target else ("tube", "finocyl", "star")


def variables_of(families: Sequence[Family]) -> dict[str, Variable]:
    """The variables that a brief may name, by their keys."""
    shared = {v.name: v for family in families for v in family.variables}
    return shared | {f"{f.name}.{v.name}": v for f in families for v in f.variables}


def _lookup(entries: Mapping[str, Any], family: Family, variable: Variable, usual: Any) -> Any:
    return entries.get(f"{family.name}.{variable.name}", entries.get(variable.name, usual))
