"""The numbers by which a model sees a design."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from burnfront.design.space import DesignSpace, Mask, variable_names
from burnfront.grain.arrays import Floats


@dataclass(frozen=True, eq=False)
class Features:
    """Standard scores of the free variables.

    With `proportions`, lengths are first divided by the case radius, since proportions decide
    the shape of a burn. A square root then spreads out small values, where it changes fastest.
    """

    space: DesignSpace
    proportions: bool
    mean: Floats
    deviation: Floats

    @classmethod
    def fit(cls, space: DesignSpace, designs: Floats, proportions: bool) -> Self:
        raw = cls(space, proportions, np.zeros(1), np.ones(1))(designs)
        deviation = raw.std(axis=0)
        return cls(space, proportions, raw.mean(axis=0), np.where(deviation > 1e-12, deviation, 1))

    def __call__(self, designs: Floats) -> Floats:
        """(designs, dimensions)."""
        if self.proportions:
            divided, radius = self._lengths
            shares = np.where(divided, designs / designs[:, radius, None], designs)
            designs = np.copysign(np.sqrt(abs(shares)), shares)
        return (designs[:, self.space.free] - self.mean) / self.deviation

    @cached_property
    def _lengths(self) -> tuple[Mask, int]:
        radius = variable_names(self.space.shape).index("outer_radius")
        divided = np.array([v.kind == "length" for v in self.space.shape.variables()])
        divided[radius] = False
        return divided, radius
