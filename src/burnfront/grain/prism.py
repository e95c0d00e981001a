"""A grain with one section all along: the section's burn, while the end faces move inward."""

import math

import numpy as np

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats
from burnfront.grain.grain import Grain
from burnfront.grain.lazy import lazy
from burnfront.grain.shape import Section
from burnfront.grain.star_sweep import section_sweep
from burnfront.grain.stations import Stations, station_positions
from burnfront.grain.sweep import GrainSweep


class PrismSweep(GrainSweep):
    """As exact as the section's own burn-back."""

    def __init__(self, grain: Grain, section: Section) -> None:
        self._plane, self._length = section_sweep(section), grain.length
        self._forward, self._aft = map(int, grain.burning_ends)
        ends = self._forward + self._aft
        self._faces_meet = grain.length / ends if ends else math.inf
        self._has_port = len(self._plane.outline.port) > 0
        if not ends and not self._has_port:
            raise InputError("with no port and both ends inhibited, nothing can burn.")

    @lazy
    def web(self) -> float:
        return min(self._plane.web if self._has_port else math.inf, self._faces_meet)

    @lazy
    def burnout(self) -> float:
        return min(self._plane.burnout if self._has_port else math.inf, self._faces_meet)

    @lazy
    def jumps(self) -> Floats:
        jumps = self._plane.jumps if self._has_port else np.zeros(0)
        return jumps[jumps < self.burnout]

    def _extent(self, depth: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """The section's perimeter and area, and the grain's length and forward face."""
        if self._has_port:
            perimeter, face = self._plane.ascending_curves(depth)
        else:
            perimeter, face = np.zeros(len(depth)), np.full(len(depth), self._plane.open_area)
        alive, burnt = depth <= self._faces_meet * (1 + 1e-12), np.minimum(depth, self.burnout)
        length = np.maximum(self._length - (self._forward + self._aft) * burnt, 0)
        return perimeter * alive, face * alive, length, self._forward * burnt

    def ascending_curves(self, depth: Floats) -> tuple[Floats, ...]:
        perimeter, face, length, front = self._extent(depth)
        area = perimeter * length + (self._forward + self._aft) * face
        return area, face * length, front + length / 2

    def stations(self, count: int, depth: Floats) -> Stations:
        """The port's stations share what is left of the length, so they move as the ends burn."""
        perimeter, face, length, front = self._extent(depth)
        slabs = (depth[1:] - depth[:-1]) * (face[1:] + face[:-1]) / 2
        by_face = np.zeros(len(depth))
        by_face[-2::-1] = slabs[::-1].cumsum()
        by_port = np.maximum(face * length - (self._forward + self._aft) * by_face, 0)

        def table(end: Floats, port: Floats) -> Floats:
            rows = np.empty((count + 2, len(depth)))
            rows[0], rows[1:-1], rows[-1] = self._forward * end, port / count, self._aft * end
            return rows

        return Stations(
            depth,
            area=table(face, perimeter * length),
            volume=table(by_face, by_port),
            port_area=np.maximum(self._plane.open_area - face, 0)[None].repeat(count + 2, 0),
            perimeter=perimeter[None].repeat(count + 2, 0),
            position=station_positions(count, front, length),
        )
