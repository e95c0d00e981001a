"""The finocyl with fins over part of its length."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from burnfront.grain.plane.outline import circle, flatten
from burnfront.grain.shape import Rule, Solid, core_fits
from burnfront.grain.variables import count, fraction, length, switch

if TYPE_CHECKING:
    from manifold3d import Manifold


@dataclass(frozen=True, kw_only=True)
class PartialFinocyl(Solid, name="partial_finocyl"):
    """A round core from end to end, with square-ended slots at one end.

    Examples
    --------
    >>> shape = PartialFinocyl(outer_radius="40 mm", core_radius="12 mm", fins=6,
    ...     fin_width="4 mm", fin_length="12 mm", fin_fraction=0.4)
    """

    core_radius: float = length("radius of the core")
    fins: int = count("number of fins")
    fin_width: float = length("full width of a fin")
    fin_length: float = length("how far a fin reaches from the core's wall, along its centre line")
    fin_fraction: float = fraction("share of the grain's length that has fins")
    ramp_fraction: float = fraction(
        "share of a fin over which it rises from the core", low=0.0, default=0.0
    )
    fins_forward: bool = switch("whether the fins are at the forward end, not aft")

    def rules(self) -> Iterator[Rule]:
        yield core_fits(self)

    @property
    def folds(self) -> int:
        return self.fins

    def port(self, length: float) -> "Manifold":
        from manifold3d import CrossSection, Manifold, OpType

        from burnfront.grain.space.bodies import FINE_FACETS

        span, core = length * self.fin_fraction, self.core_radius
        tip = core + self.fin_length
        side = [(0, 0), (tip, 0), (tip, span * (1 - self.ramp_fraction)), (core, span), (0, span)]
        corners = [
            (x, y * self.fin_width, z if self.fins_forward else length - z)
            for x, z in side
            for y in (-0.5, 0.5)
        ]
        fin = Manifold.hull_points(np.array(corners))
        fins = [fin.rotate((0, 0, 360 * i / self.fins)) for i in range(self.fins)]
        bore = CrossSection(flatten(circle(core), math.tau / FINE_FACETS)).extrude(length)
        return Manifold.batch_boolean([bore, *fins], OpType.Add)
