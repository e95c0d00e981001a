"""The rod and tube."""

from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, circle
from burnfront.grain.shape import Rule, Section, core_fits
from burnfront.grain.variables import length


@dataclass(frozen=True, kw_only=True)
class RodAndTube(Section, name="rod_and_tube"):
    """A tube that burns outward, about a rod that burns inward to an inert support.

    Examples
    --------
    >>> shape = RodAndTube(outer_radius="40 mm", core_radius="22 mm", rod_radius="12 mm")
    """

    core_radius: float = length("inside radius of the tube")
    rod_radius: float = length("outside radius of the rod")
    support_radius: float = length("radius of the rod's inert support", low=0.0, default=0.0)

    def rules(self) -> Iterator[Rule]:
        yield core_fits(self)
        yield self.rod_radius < self.core_radius, "{rod_radius} leaves no port in {core_radius}"
        yield (
            self.support_radius < self.rod_radius,
            "{support_radius} leaves no propellant in {rod_radius}",
        )

    def outline(self) -> Outline:
        core, rod = circle(self.core_radius), circle(self.rod_radius)
        return Outline([core], solid=[rod], support_radius=self.support_radius, folds=8)
