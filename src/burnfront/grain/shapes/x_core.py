"""The X core."""

from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, around, slot
from burnfront.grain.shape import Section
from burnfront.grain.variables import length


@dataclass(frozen=True, kw_only=True)
class XCore(Section, name="x"):
    """Two square-ended slots that cross on the axis.

    Examples
    --------
    >>> shape = XCore(outer_radius="40 mm", slot_width="5 mm", slot_length="25 mm")
    """

    slot_width: float = length("full width of each slot")
    slot_length: float = length("how far each arm reaches from the axis")

    def outline(self) -> Outline:
        return Outline(list(around(slot(0.0, self.slot_length, self.slot_width), 4)), folds=4)
