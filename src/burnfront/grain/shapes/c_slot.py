"""The C grain."""

from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, slot
from burnfront.grain.shape import Rule, Section
from burnfront.grain.variables import MAX_LENGTH, length


@dataclass(frozen=True, kw_only=True)
class CSlot(Section, name="c"):
    """One slot, from a point of the x axis out through the case.

    Examples
    --------
    >>> shape = CSlot(outer_radius="40 mm", slot_width="6 mm", slot_offset="-5 mm")
    """

    slot_width: float = length("full width of the slot")
    slot_offset: float = length(
        "where the slot begins; below zero it passes the axis", low=-MAX_LENGTH
    )

    def rules(self) -> Iterator[Rule]:
        yield abs(self.slot_offset) < self.outer_radius, "{slot_offset} lies outside {outer_radius}"

    def outline(self) -> Outline:
        return Outline([slot(self.slot_offset, 4 * self.outer_radius, self.slot_width)], folds=1)
