"""The moon burner."""

from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, circle
from burnfront.grain.shape import Rule, Section
from burnfront.grain.variables import length


@dataclass(frozen=True, kw_only=True)
class Moon(Section, name="moon"):
    """A round port off the axis, which may cut the case.

    Examples
    --------
    >>> shape = Moon(outer_radius="40 mm", core_radius="10 mm", offset="12 mm")
    """

    core_radius: float = length("radius of the port")
    offset: float = length("distance of the port's centre from the axis", low=0.0)

    def rules(self) -> Iterator[Rule]:
        yield (
            self.offset - self.core_radius < self.outer_radius,
            "{offset} puts a port of {core_radius} outside {outer_radius}",
        )
        yield (
            self.core_radius - self.offset < self.outer_radius,
            "{core_radius} leaves no propellant inside {outer_radius}",
        )

    def outline(self) -> Outline:
        return Outline([circle(self.core_radius, self.offset)], folds=1)
