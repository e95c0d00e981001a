"""The numbers by which a model sees a design."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Self

import numpy as np

from burnfront.design.stored.family import Family
from burnfront.design.stored.space import DesignSpace, Mask
from burnfront.grain import Shape, Star
from burnfront.grain.arrays import Floats


def _point_life(designs: Floats) -> Floats:
    """The share of a star's web that its straight flanks last, which sets a kink in its curve."""
    star = SimpleNamespace(**Family(Star).to_columns(designs[:, : len(Star.variables())]))
    corner = (star.outer_radius - star.web - star.fillet) * np.exp(
        1j * np.pi * star.angle_fraction / star.points
    )
    lean = np.cos(np.angle(corner - star.inner_radius)).clip(1e-9)
    return ((corner.imag / lean - star.fillet) / star.web).clip(0, 1)


_LANDMARKS: dict[type[Shape], list[Callable[[Floats], Floats]]] = {Star: [_point_life]}
"""Proportions across which a shape's burn changes too sharply for a grid to resolve."""
_LANDMARK_EMPHASIS = 3
"""Few designs lie at a landmark, so tuning alone would blur it."""


def feature_count(space: DesignSpace) -> int:
    """How many features a model with `proportions` has."""
    return space.dimensions + len(_LANDMARKS.get(space.family.shape, ()))


@dataclass(frozen=True, eq=False)
class Features:
    """Standard scores of the free variables.

    With `proportions`, lengths are first divided by the case radius, since proportions decide
    the shape of a burn. A square root then spreads out small values, where it changes fastest.
    A shape's landmarks, if it has any, follow as further features.
    """

    space: DesignSpace
    proportions: bool
    mean: Floats
    deviation: Floats

    @classmethod
    def fit(cls, space: DesignSpace, designs: Floats, proportions: bool) -> Self:
        raw = cls(space, proportions, np.zeros(1), np.ones(1))(designs)
        deviation = raw.std(axis=0)
        deviation[deviation < 1e-12] = 1
        deviation[space.dimensions :] /= _LANDMARK_EMPHASIS
        return cls(space, proportions, raw.mean(axis=0), deviation)

    def __call__(self, designs: Floats) -> Floats:
        """(designs, features)."""
        seen = designs[:, self.space.free]
        if self.proportions:
            divided, radius = self._lengths
            shares = np.where(divided, designs / designs[:, radius, None], designs)
            marks = [mark(designs) for mark in _LANDMARKS.get(self.space.family.shape, ())]
            seen = np.column_stack([shares[:, self.space.free], *marks])
            seen = np.copysign(np.sqrt(abs(seen)), seen)
        return (seen - self.mean) / self.deviation

    @cached_property
    def _lengths(self) -> tuple[Mask, int]:
        radius = self.space.family.names.index("outer_radius")
        divided = np.array([v.kind == "length" for v in self.space.family.variables])
        divided[radius] = False
        return divided, radius
