"""The D grain."""

from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, slot
from burnfront.grain.shape import Rule, Section
from burnfront.grain.variables import MAX_LENGTH, length


@dataclass(frozen=True, kw_only=True)
class DSlot(Section, name="d"):
    """A flat face: everything beyond `slot_offset` on the x axis is port.

    Examples
    --------
    >>> shape = DSlot(outer_radius="40 mm", slot_offset="20 mm")
    """

    slot_offset: float = length(
        "distance of the face from the axis; above zero it leaves over half", low=-MAX_LENGTH
    )

    def rules(self) -> Iterator[Rule]:
        yield abs(self.slot_offset) < self.outer_radius, "{slot_offset} lies outside {outer_radius}"

    def outline(self) -> Outline:
        beyond = 4 * self.outer_radius
        return Outline([slot(self.slot_offset, beyond, 2 * beyond)], folds=1)
