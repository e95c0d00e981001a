"""The star's fast path: its closed form up to the web, and the engine only for the slivers."""

import math

import numpy as np

from burnfront.grain.arrays import Floats
from burnfront.grain.plane.sweep import PlaneSweep
from burnfront.grain.shape import Section
from burnfront.grain.shapes.star import Star
from burnfront.grain.star_formula import has_closed_form, star_curves


class _StarSweep(PlaneSweep):
    def __init__(self, star: Star, values: Floats) -> None:
        super().__init__(star)
        self._values, self.web = values, star.web

    @property
    def open_area(self) -> float:
        return math.pi * self.radius**2

    def ascending_curves(self, depth: Floats) -> tuple[Floats, ...]:
        split = depth.searchsorted(self.web * (1 + 1e-12), "right")
        perimeter, port_area = star_curves(self._values, depth[:split])
        area = np.maximum(self.open_area - port_area, 0)
        if split == len(depth):
            return perimeter, area
        at_web = self.ascending_curves(np.array([self.web]))[1]
        late_perimeter, late_area = super().ascending_curves(depth[split:])
        return np.append(perimeter, late_perimeter), np.append(area, np.minimum(late_area, at_web))


def section_sweep(section: Section) -> PlaneSweep:
    """A section's burn, by the fastest way that holds for it."""
    if isinstance(section, Star):
        values = np.array(list(section.values().values()))
        if has_closed_form(values):
            return _StarSweep(section, values)
    return PlaneSweep(section)
