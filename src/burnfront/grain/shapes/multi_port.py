"""Several round ports."""

from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline, around, circle
from burnfront.grain.shape import Rule, Section, core_fits
from burnfront.grain.variables import count, length


@dataclass(frozen=True, kw_only=True)
class MultiPort(Section, name="multi_port"):
    """A ring of round ports, with or without one on the axis.

    Examples
    --------
    >>> shape = MultiPort(outer_radius="40 mm", ports=6, port_radius="4 mm", ring_radius="24 mm")
    """

    ports: int = count("number of ports in the ring")
    port_radius: float = length("radius of each port in the ring")
    ring_radius: float = length("distance of their centres from the axis")
    core_radius: float = length("radius of the port on the axis; 0 for none", low=0.0, default=0.0)

    def rules(self) -> Iterator[Rule]:
        yield core_fits(self)
        yield (
            self.ring_radius - self.port_radius < self.outer_radius,
            "{ring_radius} puts ports of {port_radius} outside {outer_radius}",
        )

    def outline(self) -> Outline:
        ring = around(circle(self.port_radius, self.ring_radius), self.ports)
        core = [circle(self.core_radius)] if self.core_radius else []
        return Outline([*core, *ring], folds=self.ports)
