"""The nozzle."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.shape import Dimensions, Rule
from burnfront.grain.variables import length, quantity


@dataclass(frozen=True, kw_only=True)
class Nozzle(Dimensions):
    """A conical nozzle. Its throat's radius grows at `erosion` × p − `slag` / p."""

    throat_diameter: float = length("diameter of the throat at ignition")
    exit_diameter: float = length("diameter of the exit")
    throat_length: float = length("length of the throat's straight part", low=0.0, default=0.0)
    divergence_angle: float = quantity(
        "angle", "half angle of the exit cone", 0.0, math.pi / 2, math.radians(15)
    )
    convergence_angle: float = quantity(
        "angle", "half angle of the entrance; changes no result", 0.0, math.pi / 2, math.pi / 4
    )
    efficiency: float = quantity(
        "fraction", "share of thrust left by losses not modelled otherwise", 0.01, 2.0, 1.0
    )
    discharge_coefficient: float = quantity(
        "fraction", "share of the throat's area that the flow fills", 0.1, 1.0, 1.0
    )
    erosion: float = quantity("erosion", "the throat's erosion rate over pressure", 0.0, 1e-7, 0.0)
    slag: float = quantity("slag", "the rate of slag build-up times pressure", 0.0, 1e7, 0.0)

    def rules(self) -> Iterator[Rule]:
        yield (
            self.exit_diameter >= self.throat_diameter,
            "{exit_diameter} is smaller than {throat_diameter}",
        )

    @property
    def throat_area(self) -> float:
        """At ignition [m²]."""
        return math.pi / 4 * self.throat_diameter**2

    @property
    def expansion_ratio(self) -> float:
        """The exit's area over the throat's, at ignition."""
        return (self.exit_diameter / self.throat_diameter) ** 2
