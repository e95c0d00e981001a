"""The conical port."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from burnfront.grain.shape import Rule, Solid
from burnfront.grain.space.bodies import ROUND, revolved
from burnfront.grain.variables import length

if TYPE_CHECKING:
    from manifold3d import Manifold


@dataclass(frozen=True, kw_only=True)
class Cone(Solid, name="cone"):
    """A round port whose radius changes evenly from end to end."""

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

    @property
    def folds(self) -> int:
        return ROUND

    def port(self, length: float) -> "Manifold":
        return revolved([(0, 0), (0, self.forward_radius), (length, self.aft_radius), (length, 0)])
