"""Several round ports."""

from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, around, circle
from burnfront.grain.shape import Rule, Section
from burnfront.grain.variables import count, length


@dataclass(frozen=True, kw_only=True)
class MultiPort(Section, name="multi_port"):
    """A ring of round ports, with or without one on the axis."""

    ports: int = count("number of ports in the ring")
    port_radius: float = length("radius of each port in the ring")
    ring_radius: float = length("distance of their centres from the axis")
    core_radius: float = length("radius of the port on the axis; 0 for none", low=0.0, default=0.0)

    def rules(self) -> Iterator[Rule]:
        yield (
            self.core_radius < self.outer_radius,
            "{core_radius} leaves no propellant inside {outer_radius}",
        )
        yield (
            self.ring_radius - self.port_radius < self.outer_radius,
            "{ring_radius} puts ports of {port_radius} outside {outer_radius}",
        )

    def outline(self) -> Outline:
        ring = around(circle(self.port_radius, self.ring_radius), self.ports)
        core = [circle(self.core_radius)] if self.core_radius else []
        return Outline([*core, *ring], folds=self.ports)
