"""One design, burnt back and measured against a brief."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from burnfront.design.optimizer.brief import Brief
from burnfront.design.optimizer.limits import GRAIN_FIGURES, Limit
from burnfront.design.optimizer.proportions import OPEN_TO_THE_CASE, smallest_fillet
from burnfront.design.optimizer.target import Errors, Target
from burnfront.design.stored.curves import rated_samples
from burnfront.design.stored.space import DesignSpace
from burnfront.errors import InputError
from burnfront.grain import Grain, GrainBurnBack, burn_back
from burnfront.grain.arrays import Floats
from burnfront.motor import Firing, Motor, simulate

PENALTY, CLEARANCE = 10.0, 2e-3
"""The weight of a broken limit against the misfit, and how far inside it the search aims."""


def motor_with(brief: Brief, grain: Grain) -> Motor | None:
    """The brief's motor, loaded with a design."""
    if brief.motor is None:
        return None
    return replace(brief.motor, grains=[grain] * brief.segments, own_propellants=())


def neutral_errors(samples: Floats) -> Errors:
    """How far even samples of a curve stray from their mean."""
    errors = (samples / samples.mean() - 1) / math.sqrt(len(samples))
    return Errors(errors, errors)


@dataclass(frozen=True, eq=False)
class Measurement:
    """A grain's burn-back and, if it was fired, its firing."""

    brief: Brief
    burn: GrainBurnBack
    firing: Firing | None

    @classmethod
    def of(cls, brief: Brief, grain: Grain, fire: bool) -> "Measurement":
        firing = simulate(motor) if fire and (motor := motor_with(brief, grain)) else None
        burn = firing.burns[0] if firing else burn_back(grain)
        if not burn.web and grain.shape.name not in OPEN_TO_THE_CASE:
            raise InputError("the port touches the case.")
        return cls(brief, burn, firing)

    @property
    def curve(self) -> tuple[Floats, Floats]:
        """What the target asks about: area against depth, unless pressure or thrust."""
        target = self.brief.target
        if self.firing and isinstance(target, Target) and target.quantity != "area":
            return self.firing.time, getattr(self.firing, target.quantity)
        return self.burn.depth, self.burn.area * self.brief.segments

    def errors(self) -> tuple[Errors, float]:
        """The errors that steer the search, and the misfit."""
        if isinstance(target := self.brief.target, Target):
            errors = target.errors(*self.curve)
            return errors, math.sqrt(errors.fine @ errors.fine)
        errors = neutral_errors(rated_samples(*self.curve, self.burn.web))
        return errors, self.burn.neutrality(self.brief.measure)

    def figures(self, names: Iterable[str]) -> dict[str, float]:
        return {name: float(self._figure(name)) for name in names}

    def _figure(self, name: str) -> float:
        if name == "neutrality":
            return self.burn.neutrality(self.brief.measure)
        if name == "mean_area":
            return self.burn.mean_area * self.brief.segments
        if name == "fillet":
            return smallest_fillet(self.burn.grain.shape) * min(self.burn.grain.taper, 1)
        return getattr(self.burn if name in GRAIN_FIGURES else self.firing, name)


@dataclass(frozen=True, eq=False)
class Trial:
    """What the search keeps of a measurement."""

    space: DesignSpace
    design: Floats
    errors: Errors
    misfit: float
    figures: dict[str, float]
    row: Floats | None
    """For a table, if designs are being kept."""

    def excess(self, limits: Sequence[Limit]) -> Floats:
        return np.array([limit.excess(self.figures[limit.figure]) for limit in limits])

    def breach(self, limits: Sequence[Limit]) -> float:
        """How far it lies past the limits, all told; 0 if it meets them."""
        return sum(max(limit.excess(self.figures[limit.figure]), 0) for limit in limits)

    def cost(self, limits: Sequence[Limit]) -> float:
        """What the search lowers: `penalised`, for one trial."""
        past = [limit.excess(self.figures[limit.figure]) + CLEARANCE for limit in limits]
        return math.hypot(self._coarse_misfit, *(PENALTY * each for each in past if each > 0))

    @cached_property
    def _coarse_misfit(self) -> float:
        return math.sqrt(self.errors.coarse @ self.errors.coarse)

    def rank(self, limits: Sequence[Limit]) -> tuple[float, float]:
        """Limits come first, then the misfit."""
        return self.breach(limits), self.misfit


def penalised(errors: Floats, excess: Floats) -> Floats:
    """The length of the errors, together with a penalty for each limit, along the last axis."""
    past = PENALTY * np.maximum(excess + CLEARANCE, 0)
    return np.sqrt((errors * errors).sum(axis=-1) + (past * past).sum(axis=-1))
