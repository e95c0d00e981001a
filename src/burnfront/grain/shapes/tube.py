"""The tube, or BATES grain."""

from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, circle
from burnfront.grain.shape import Rule, Section, core_fits
from burnfront.grain.variables import length


@dataclass(frozen=True, kw_only=True)
class Tube(Section, name="tube"):
    """A round port on the axis.

    Examples
    --------
    >>> shape = Tube(outer_radius="40 mm", core_radius="10 mm")
    """

    core_radius: float = length("radius of the port")

    def rules(self) -> Iterator[Rule]:
        yield core_fits(self)

    def outline(self) -> Outline:
        return Outline([circle(self.core_radius)], folds=8)
