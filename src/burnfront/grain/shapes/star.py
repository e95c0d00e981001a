"""The star of Oh et al."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, rosette
from burnfront.grain.shape import Rule, Section
from burnfront.grain.variables import count, fraction, length


@dataclass(frozen=True, kw_only=True)
class Star(Section, name="star"):
    """A skeleton of straight-sided points and arcs, grown by `fillet` to make the port.

    Examples
    --------
    >>> shape = Star(outer_radius="40 mm", points=5, inner_radius="8 mm", web="10 mm",
    ...     fillet="2 mm", angle_fraction=0.7)
    """

    points: int = count("number of star points", low=2)
    inner_radius: float = length("radius of the skeleton's apexes", low=0.0)
    web: float = length("propellant between the port's outer arcs and the case")
    fillet: float = length("distance by which the skeleton is grown to make the port", low=0.0)
    angle_fraction: float = fraction("share of each sector that a point takes")

    def rules(self) -> Iterator[Rule]:
        yield (
            self.web + self.fillet < self.outer_radius * (1 - 1e-9),
            "{web} + {fillet} leaves no port inside {outer_radius}",
        )
        yield self.inner_radius < self.outer_radius, "{inner_radius} lies outside {outer_radius}"

    def outline(self) -> Outline:
        radius, half = self.outer_radius - self.web - self.fillet, math.pi / self.points
        side = half * self.angle_fraction
        # Points that take whole sectors and meet on the axis would leave a skeleton of no area.
        apex = max(self.inner_radius, 1e-5 * radius if self.angle_fraction > 0.999 else 0.0)
        skeleton = [apex, cmath.rect(radius, side), cmath.rect(radius, half)]
        loop = rosette(skeleton, [0.0, math.tan((half - side) / 4)], self.points)
        return Outline([loop], fillet=self.fillet, folds=self.points)
