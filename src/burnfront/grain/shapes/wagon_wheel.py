"""The wagon wheel."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, around, circle, polygon
from burnfront.grain.shape import Rule, Section
from burnfront.grain.variables import count, length


@dataclass(frozen=True, kw_only=True)
class WagonWheel(Section, name="wagon_wheel"):
    """A round port into which parallel-sided, pointed spokes of propellant reach.

    Examples
    --------
    >>> shape = WagonWheel(outer_radius="40 mm", spokes=7, web="6 mm", inner_radius="8 mm",
    ...     spoke_width="8 mm", tip_length="10 mm")
    """

    spokes: int = count("number of spokes", low=2)
    web: float = length("propellant between the port's outer arcs and the case")
    inner_radius: float = length("distance of a spoke's tip from the axis", low=0.0)
    spoke_width: float = length("full width of a spoke")
    tip_length: float = length("length of a spoke's pointed part; 0 for a square end", low=0.0)
    fillet: float = length("radius of the corners at a spoke's root", low=0.0, default=0.0)

    def rules(self) -> Iterator[Rule]:
        yield (
            self.inner_radius + self.tip_length + self.web + self.fillet < self.outer_radius,
            "{inner_radius} + {tip_length} + {web} + {fillet} leaves no spoke in {outer_radius}",
        )
        half = self.spoke_width / 2
        yield (
            self.fillet * (half**2 + self.tip_length**2) ** 0.5 <= self.inner_radius * half,
            "{fillet} is too large for the port to stay open between tips at {inner_radius}",
        )

    def outline(self) -> Outline:
        # Spokes are drawn fatter and the port smaller, so that the fillet rounds the roots.
        half, fillet = self.spoke_width / 2, self.fillet
        slope = math.atan2(half, self.tip_length)
        tip = self.inner_radius - fillet / math.sin(slope)
        shoulder = self.inner_radius + self.tip_length - fillet * math.tan(slope / 2)
        side, root = 1j * (half + fillet), 2 * self.outer_radius
        spoke = polygon([tip, shoulder - side, root - side, root + side, shoulder + side])
        port = circle(self.outer_radius - self.web - fillet)
        return Outline([port], list(around(spoke, self.spokes)), fillet=fillet, folds=self.spokes)
