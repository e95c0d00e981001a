"""The ranges in which a family's designs lie."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from burnfront.design.stored.family import Family
from burnfront.design.stored.quantities import si_value
from burnfront.errors import InputError, unknown
from burnfront.grain import Variable
from burnfront.grain.arrays import Floats

Mask = NDArray[np.bool_]
_ROUND_OFF = 1e-7
"""A value this close to the end of a range, relatively, is inside it."""


@dataclass(frozen=True, eq=False)
class DesignSpace:
    """A range for each of a family's variables, in their order and in SI; equal ends fix one."""

    family: Family
    low: Floats
    high: Floats

    def __post_init__(self) -> None:
        for variable, low, high in self.ranges():
            if not low <= high:
                raise InputError(
                    f"{variable.name} runs from {variable.show(low)} down to "
                    f"{variable.show(high)}; give the smaller end first."
                )

    @classmethod
    def of(cls, family: Family, ranges: Mapping[str, Sequence[Any]]) -> Self:
        """The space with a (low, high) pair for each variable, in SI or as text with units."""
        kinds = {variable.name: variable.kind for variable in family.variables}
        ends = {
            name: [si_value(end, kinds.get(name, "")) for end in pair]
            for name, pair in ranges.items()
        }
        return cls(family, *family.from_columns(ends))

    def ranges(self) -> list[tuple[Variable, float, float]]:
        return list(zip(self.family.variables, self.low, self.high, strict=True))

    @cached_property
    def free(self) -> Mask:
        """Which variables vary."""
        return self.low < self.high

    @cached_property
    def whole(self) -> Mask:
        return np.array([variable.is_whole for variable in self.family.variables])

    @cached_property
    def moving(self) -> Mask:
        """Which variables vary smoothly."""
        return self.free & ~self.whole

    @property
    def dimensions(self) -> int:
        return int(self.free.sum())

    @cached_property
    def has_solids(self) -> bool:
        """Whether designs need the slow, 3-D burn-back."""
        return not self.family.are_prisms(np.stack([self.low, self.high]))

    def within(self, designs: Floats) -> Mask:
        """Whether each value lies in its range, shaped as `designs`."""
        slack = _ROUND_OFF * np.maximum(abs(self.low), abs(self.high))
        return (designs >= self.low - slack) & (designs <= self.high + slack)

    def holds(self, designs: Floats) -> Mask:
        """Which designs are possible grains inside the ranges."""
        return self.within(designs).all(axis=1) & self.family.are_possible(designs)

    def fixing(self, names: Iterable[str], design: Floats) -> Self:
        """The part of the space in which the named variables keep their values in `design`."""
        known, low, high = self.family.names, self.low.copy(), self.high.copy()
        for name in names:
            if name not in known:
                raise unknown(f"{self.family.name} variable", name, known)
            place = known.index(name)
            low[place] = high[place] = design[place]
        return replace(self, low=low, high=high)

    def to_unit(self, designs: Floats) -> Floats:
        """The free variables as shares of their ranges: (designs, dimensions)."""
        low, span = self._unit_box
        return (designs[..., self.free] - low) / span

    def from_unit(self, points: Floats) -> Floats:
        """The designs at (designs, dimensions) points of the unit cube, held inside the ranges."""
        low, span = self._unit_box
        designs = np.tile(self.low, (len(points), 1))
        designs[:, self.free] = low + points * span
        designs[:, self.whole] = designs[:, self.whole].round()
        return designs.clip(self.low, self.high)

    @property
    def usual_steps(self) -> Floats:
        """The powers of ten that resolve a thousandth of each range; 1 for a whole number."""
        steps = 10 ** (np.floor(np.log10(np.where(self.free, self.high - self.low, 1))) - 3)
        return np.where(self.whole, 1, steps)

    def multiples(self, steps: Floats) -> tuple[Floats, Floats]:
        """The least and the most multiples of its step that lie in each range."""
        return np.ceil(self.low / steps - 1e-9), np.floor(self.high / steps + 1e-9)

    def sobol(self, count: int, seed: int) -> Floats:
        """Quasi-random points of the unit cube: (count, dimensions)."""
        from scipy.stats import qmc  # half a second, which grids and predictions need not pay

        power = math.ceil(math.log2(count))
        return qmc.Sobol(self.dimensions, rng=seed).random_base2(power)[:count]

    @cached_property
    def _unit_box(self) -> tuple[Floats, Floats]:
        # Half a step beyond each end gives every whole number an equal share of the cube.
        low, span = self.low - self.whole / 2, self.high - self.low + self.whole
        return low[self.free], span[self.free]
