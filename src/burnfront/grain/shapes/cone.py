"""The conical port."""

from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Loop, polygon
from burnfront.grain.shape import RoundSolid, Rule
from burnfront.grain.variables import length


@dataclass(frozen=True, kw_only=True)
class Cone(RoundSolid, name="cone"):
    """A round port whose radius changes evenly from end to end.

    Examples
    --------
    >>> shape = Cone(outer_radius="40 mm", forward_radius="8 mm", aft_radius="15 mm")
    """

    forward_radius: float = length("radius of the port at the forward end", low=0.0)
    aft_radius: float = length("radius of the port at the aft end", low=0.0)

    def rules(self) -> Iterator[Rule]:
        yield (
            self.forward_radius + self.aft_radius > 0,
            "{forward_radius} and {aft_radius} leave no port",
        )
        yield (
            (self.forward_radius < self.outer_radius) | (self.aft_radius < self.outer_radius),
            "{forward_radius} and {aft_radius} leave no propellant inside {outer_radius}",
        )

    def profile(self, length: float) -> Loop:
        return polygon([0, length, length + 1j * self.aft_radius, 1j * self.forward_radius])
