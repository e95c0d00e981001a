"""The slotted tube."""

from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, around, circle, slot
from burnfront.grain.shape import Rule, Section, core_fits
from burnfront.grain.variables import count, length


@dataclass(frozen=True, kw_only=True)
class SlottedTube(Section, name="slotted_tube"):
    """A round core with slots that run out through the case.

    Examples
    --------
    >>> shape = SlottedTube(outer_radius="40 mm", core_radius="12 mm", slots=3, slot_width="4 mm")
    """

    core_radius: float = length("radius of the core")
    slots: int = count("number of slots")
    slot_width: float = length("full width of a slot")

    def rules(self) -> Iterator[Rule]:
        yield core_fits(self)

    def outline(self) -> Outline:
        slots = around(slot(0.0, 4 * self.outer_radius, self.slot_width), self.slots)
        return Outline([circle(self.core_radius), *slots], folds=self.slots)
