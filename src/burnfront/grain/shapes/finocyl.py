"""The finocyl, with fins along its whole length."""

from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, around, circle, slot
from burnfront.grain.shape import Rule, Section, core_fits
from burnfront.grain.variables import count, length, switch


@dataclass(frozen=True, kw_only=True)
class Finocyl(Section, name="finocyl"):
    """A round core with square-ended slots or, inverted, with fins of propellant standing in it.

    Examples
    --------
    >>> shape = Finocyl(outer_radius="40 mm", core_radius="12 mm", fins=6, fin_width="4 mm",
    ...     fin_length="12 mm")
    """

    core_radius: float = length("radius of the core")
    fins: int = count("number of fins", low=0)
    fin_width: float = length("full width of a fin")
    fin_length: float = length("how far a fin reaches from the core's wall, along its centre line")
    inverted: bool = switch("whether the fins are propellant that reaches into the core")

    def rules(self) -> Iterator[Rule]:
        yield core_fits(self)
        yield (
            (self.inverted == 0) | (self.fin_length <= self.core_radius),
            "an inverted fin of {fin_length} reaches past the axis of {core_radius}",
        )

    def outline(self) -> Outline:
        core, radius = circle(self.core_radius), self.core_radius
        if not self.fins:
            return Outline([core], folds=8)
        if self.inverted:
            fins = around(slot(radius - self.fin_length, 2 * radius, self.fin_width), self.fins)
            return Outline([core], solid=list(fins), folds=self.fins)
        fins = around(slot(0.0, radius + self.fin_length, self.fin_width), self.fins)
        return Outline([core, *fins], folds=self.fins)
