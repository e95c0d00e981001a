"""The dog bone."""

from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, around, circle, slot
from burnfront.grain.shape import Rule, Section
from burnfront.grain.variables import count, length


@dataclass(frozen=True, kw_only=True)
class DogBone(Section, name="dog_bone"):
    """Slots from the axis that each end in a round lobe.

    Examples
    --------
    >>> shape = DogBone(outer_radius="40 mm", arms=2, arm_length="18 mm", arm_width="6 mm",
    ...     lobe_radius="8 mm")
    """

    arms: int = count("number of arms; the classic bone has two", low=2)
    arm_length: float = length("distance of a lobe's centre from the axis")
    arm_width: float = length("full width of an arm")
    lobe_radius: float = length("radius of a lobe")

    def rules(self) -> Iterator[Rule]:
        yield self.arm_length < self.outer_radius, "{arm_length} lies outside {outer_radius}"
        yield (
            self.arm_width <= 2 * self.lobe_radius,
            "{arm_width} is wider than a lobe of {lobe_radius}",
        )

    def outline(self) -> Outline:
        arms = around(slot(0.0, self.arm_length, self.arm_width), self.arms)
        lobes = around(circle(self.lobe_radius, self.arm_length), self.arms)
        return Outline([*arms, *lobes], folds=self.arms)
