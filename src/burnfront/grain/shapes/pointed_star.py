"""The star that openMotor draws."""

import math
from dataclasses import dataclass

import numpy as np

from burnfront.grain.plane.outline import Outline, rosette
from burnfront.grain.shape import Section
from burnfront.grain.variables import count, length


@dataclass(frozen=True, kw_only=True)
class PointedStar(Section, name="pointed_star"):
    """Sharp spikes from the axis, whose half width at radius r is `(width / 2)(1 − r / length)`.

    Examples
    --------
    >>> shape = PointedStar(outer_radius="40 mm", points=6, point_length="25 mm",
    ...     point_width="12 mm")
    """

    points: int = count("number of spikes", low=2)
    point_length: float = length("distance of a spike's tip from the axis")
    point_width: float = length("full width of a spike at the axis")

    def outline(self) -> Outline:
        # The flank is a conic; twelve arcs, each through three of its points, follow it closely.
        spread = self.point_width / (2 * self.point_length)
        angle = spread * ((1 + math.pi / self.points / spread) ** (np.arange(25) / 24) - 1)
        flank = self.point_width / 2 / (np.sin(angle) + spread) * np.exp(1j * angle)
        chords = flank[1:] - flank[:-1]
        bulges = np.tan(np.angle(chords[1::2] / chords[::2]) / 2)
        return Outline([rosette(flank[::2], bulges, self.points)], folds=self.points)
