"""A grain among its neighbours: what may vary, and how finely the page looks."""

from dataclasses import dataclass

from burnfront import design
from burnfront.design.stored.family import Family, family_of, values_of
from burnfront.errors import InputError, unknown
from burnfront.grain import Grain, Shape, Star
from burnfront.grain.arrays import Floats

Ranges = dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Spending:
    """How finely to look, so that a look takes seconds."""

    along_an_axis: int
    designs: int


def spending(family: Family, start: Floats) -> Spending:
    if family == Family(Star):
        return Spending(101, 2000)
    return Spending(65, 2000) if family.are_prisms(start[None]) else Spending(13, 300)


def subject_of(grain: Grain) -> Shape | Grain:
    """A prism whose ends cannot burn is as neutral as its section, which is quicker to burn."""
    if grain.shape.name not in design.USUAL_RANGES:
        raise InputError("this shape has no dimensions of a port to vary; choose another.")
    return grain.shape if grain.is_prism and not any(grain.burning_ends) else grain


def space_of(subject: Shape | Grain, ranges: Ranges) -> design.DesignSpace:
    fixed = {name: (value, value) for name, value in values_of(subject).items()}
    for name in ranges.keys() - fixed.keys():
        raise unknown("variable", name, fixed)
    return design.DesignSpace.of(family_of(subject), fixed | ranges)
