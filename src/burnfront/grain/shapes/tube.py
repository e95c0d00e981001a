"""The tube, or BATES grain."""

from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, circle
from burnfront.grain.shape import Rule, Section
from burnfront.grain.variables import length


@dataclass(frozen=True, kw_only=True)
class Tube(Section, name="tube"):
    """A round port on the axis."""

    core_radius: float = length("radius of the port")

    def rules(self) -> Iterator[Rule]:
        yield (
            self.core_radius < self.outer_radius,
            "{core_radius} leaves no propellant inside {outer_radius}",
        )

    def outline(self) -> Outline:
        return Outline([circle(self.core_radius)], folds=8)
