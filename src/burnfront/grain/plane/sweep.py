"""A section's whole burn, in SI."""

import math

import numpy as np

from burnfront.errors import InputError, SolverError
from burnfront.grain.arrays import Floats, Records
from burnfront.grain.lazy import lazy
from burnfront.grain.plane.boundary import Boundary, boundary_of
from burnfront.grain.plane.outline import Outline
from burnfront.grain.plane.strips import SLACK, curves, flat_reaches, furthest, swept_area
from burnfront.grain.plane.tracing import trace
from burnfront.grain.shape import Section
from burnfront.grain.sweep import Sweep

_NOTHING = 1e-7
"""Less than this share of the case's radius or area counts as none."""


class PlaneSweep(Sweep):
    """Its curves are the perimeter [m] and the propellant's area [m²]. Work is done on demand."""

    def __init__(self, section: Section, *, use_symmetry: bool = True) -> None:
        self.section, self._use_symmetry = section, use_symmetry
        self.radius = section.outer_radius

    @lazy
    def outline(self) -> Outline:
        return self.section.outline()

    @property
    def open_area(self) -> float:
        """The port's area once all has burnt [m²]."""
        return math.pi * (self.radius**2 - self.outline.support_radius**2)

    @property
    def _folds(self) -> int:
        return self.outline.folds if self._use_symmetry else 0

    @lazy
    def boundary(self) -> Boundary:
        if not len(self.outline.port):
            raise InputError("with no port only an end can burn; give the grain a length.")
        boundary = boundary_of(self.outline, self.radius, self._folds)
        if not len(boundary.pieces):
            raise InputError(
                f"the port lies outside the case, whose radius is {self.radius * 1e3:g} mm."
            )
        return boundary

    @lazy
    def strips(self) -> Records:
        boundary = self.boundary
        strips = trace(boundary.sources, boundary.walls, boundary.loops == 1)
        if furthest(strips) < self.outline.fillet / self.radius + _NOTHING:
            raise InputError(
                f"the port fills the case, whose radius is {self.radius * 1e3:g} mm, "
                "and leaves no propellant."
            )
        return strips

    @lazy
    def _area_scale(self) -> float:
        """Turns the strips' area into m², so that at ignition it is the outline's exactly."""
        unit = max(2 * self._folds, 1) * self.radius**2
        exact = self.open_area - unit * self.boundary.area
        swept = swept_area(self.strips)
        if not abs(unit * swept - exact) < 1e-3 * exact + _NOTHING * unit:
            raise SolverError(
                f"the fronts sweep {unit * swept / exact:.2%} of the propellant; check that the "
                "outline does not double back on itself."
            )
        return exact / swept

    def ascending_curves(self, depth: Floats) -> tuple[Floats, ...]:
        perimeter, area = curves(self.strips, (depth + self.outline.fillet) / self.radius)
        return perimeter * (max(2 * self._folds, 1) * self.radius), area * self._area_scale

    @lazy
    def web(self) -> float:
        gap = (1 - self.boundary.radius) * self.radius - self.outline.fillet
        return gap if gap > _NOTHING * self.radius else 0.0

    @lazy
    def burnout(self) -> float:
        last = furthest(self.strips) * self.radius - self.outline.fillet
        return self.web if last < self.web + SLACK * self.radius else last

    @lazy
    def jumps(self) -> Floats:
        flat = np.sort(flat_reaches(self.strips))
        flat = np.concatenate([flat[:1], flat[1:][flat[1:] - flat[:-1] > SLACK]])
        depth = flat * self.radius - self.outline.fillet
        return depth[(depth > SLACK * self.radius) & (depth < self.burnout - SLACK * self.radius)]
