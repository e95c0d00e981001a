"""The whole burn of a grain that changes along its axis, in SI."""

import math

import numpy as np

from burnfront.errors import InputError, SolverError
from burnfront.grain.arrays import Floats, Ints
from burnfront.grain.grain import Grain
from burnfront.grain.lazy import lazy
from burnfront.grain.shape import Section
from burnfront.grain.space.bodies import FINE_FACETS, Case, arrays_of, body_of, propellant
from burnfront.grain.space.rays import cast
from burnfront.grain.space.reach import ELSEWHERE, SIDE
from burnfront.grain.space.surface import burning_surface
from burnfront.grain.space.tallies import burnt_in_slabs, tally
from burnfront.grain.stations import Stations, station_positions
from burnfront.grain.sweep import GrainSweep

_JUMP_STEPS, _JUMP_SHARE = 4000, 0.01
"""A jump is a loss of this share of the peak area within one of this many steps."""
_MOST_STRETCH, _GROWTH = 250.0, 0.01
_SAGITTA = 1.2 * (1 - math.cos(math.pi / FINE_FACETS))
_SLABS, _SLICES = 48, 129
_SHUT = 5e-4
"""Facets alone can leave this share of the case's section open."""


class SpaceSweep(GrainSweep):
    """Good to about 0.3 % of the area at each depth, and 0.1 % of the peak area."""

    def __init__(self, grain: Grain) -> None:
        if isinstance(grain.shape, Section) and grain.shape.outline().support_radius:
            raise InputError("a rod on a support cannot have a taper or a dome.")
        self._grain, self._radius = grain, grain.outer_radius
        self._case = Case.of(grain, use_symmetry=True)
        body = propellant(grain, self._case, FINE_FACETS)
        self._mesh = arrays_of(body)  # which, unlike the body, pickles
        surface = burning_surface(*self._mesh, self._case, grain.burning_ends)
        if not len(surface.faces.area):
            raise InputError("with no port and no open end, nothing can burn.")
        volume, self._touched = body.volume(), surface.touched
        rays = self._rays = cast(surface, self._case, volume)
        # Facets spread a round front's last moment over their sagitta; gather it again.
        rays.reach.clip(
            max=rays.reach[rays.reach > rays.reach.max() - _SAGITTA].min(), out=rays.reach
        )
        swept = float((rays.last_areas() * rays.reach / (rays.order + 1)).sum())
        if not abs(swept / volume - 1) < 0.01:
            raise SolverError(
                f"the fronts sweep {swept / volume:.1%} of the propellant; check that the port's "
                "surface does not cross itself."
            )
        self._area_unit = self._case.copies * self._radius**2
        self._volume_unit = self._area_unit * self._radius * volume / swept

    def _tally(self, depth: Floats, group: Ints, groups: int) -> tuple[Floats, Floats, Floats]:
        area, volume, moment = tally(self._rays, depth / self._radius, group, groups)
        return area * self._area_unit, volume * self._volume_unit, moment * self._volume_unit

    def ascending_curves(self, depth: Floats) -> tuple[Floats, ...]:
        together = np.zeros_like(self._rays.order)
        area, volume, moment = (curve[0] for curve in self._tally(depth, together, 1))
        centre = np.full(len(depth), self._last_centre)
        np.divide(moment, volume, out=centre, where=volume > 1e-9 * self._volume_unit)
        return area, volume, centre * self._radius

    @lazy
    def _last_centre(self) -> float:
        """The z of what burns last."""
        rays = self._rays
        last = np.flatnonzero(rays.reach == rays.reach.max())
        ends = rays.point[last, 2] + rays.reach[last] * rays.normal[last, 2]
        return float(np.average(ends, weights=rays.last_areas()[last]))

    @lazy
    def web(self) -> float:
        """A dome that the port runs through, as a nozzle's does, is not counted."""
        meets = ~np.isin(self._rays.zone, [ELSEWHERE, *self._touched])
        if SIDE in self._touched or (self._touched and not meets.any()):
            return 0.0
        return min(
            float(self._rays.reach[meets].min(initial=math.inf)) * self._radius, self.burnout
        )

    @lazy
    def burnout(self) -> float:
        return float(self._rays.reach.max()) * self._radius

    @lazy
    def jumps(self) -> Floats:
        rays, width = self._rays, self.jump_width
        step = ((rays.reach + 1e-9) * (self._radius / width)).astype(np.int64)
        lost = np.bincount(step, rays.last_areas())[:-1] * self._area_unit
        peak = self.ascending_curves(self.steps()[::4])[0].max()
        return width * np.flatnonzero(lost > _JUMP_SHARE * peak).astype(float)

    @property
    def jump_width(self) -> float:
        return self.burnout / round(_JUMP_STEPS * self._stretch)

    @property
    def _stretch(self) -> float:
        """How many times longer the burn is than any that crosses the case from side to side."""
        return min(max(self.burnout / (2 * self._radius), 1.0), _MOST_STRETCH)

    def steps(self) -> Floats:
        """A long burn, as of a blind port, begins with steps as short as an ordinary burn's."""
        even = super().steps()
        if self._stretch == 1:
            return even
        near = even / self._stretch
        growing = np.arange(math.log(near[-1]), math.log(self.burnout), _GROWTH)[1:]
        return np.append(near, np.exp(growing))

    def stations(self, count: int, depth: Floats) -> Stations:
        """A station owns the rays that start in its share of the length."""
        rays, length = self._rays, self._grain.length
        slab = np.clip(rays.point[:, 2] / self._case.length * count, 0, count - 1).astype(np.int64)
        group = np.select([rays.end < 0, rays.end > 0], [0, count + 1], slab + 1)
        area, volume, _ = self._tally(depth, group, count + 2)
        front, back = (burns * depth for burns in self._grain.burning_ends)
        position = station_positions(count, front, np.maximum(length - front - back, 0))
        perimeter = area[np.clip(np.arange(count + 2), 1, count)] * (count / length)
        port_area = self._port_area(depth, np.clip(position, 0, length), front, length - back)
        return Stations(depth, area, volume, port_area, perimeter, position)

    def _port_area(self, depth: Floats, z: Floats, front: Floats, back: Floats) -> Floats:
        """At (stations, depths) of `z`: the port at ignition, and what has burnt thereabouts."""
        case, slab = self._case, self._grain.length / _SLABS
        # Where the port runs through a dome, the propellant stops short of the dome's tip.
        body = body_of(*self._mesh)
        low, high = body.bounding_box()[2::3]
        cuts = low + np.linspace(1e-6, 1 - 1e-6, _SLICES) * (high - low)
        solid = np.array([body.slice(cut).area() for cut in cuts]) * self._area_unit
        room = math.pi * self._radius**2 * (1 - case.into_dome(cuts)[0] ** 2)
        burnt = burnt_in_slabs(self._rays, depth / self._radius, case.length, _SLABS)
        burnt *= self._volume_unit / slab
        # A slab that an end face has entered would count the face's work as port.
        first = np.minimum(np.ceil(front / slab), _SLABS - 1)
        place = np.clip(z / slab - 0.5, first, np.maximum(np.floor(back / slab + 1e-9) - 1, first))
        before, columns = np.minimum(place.astype(int), _SLABS - 2), np.arange(len(depth))
        share = place - before
        widened = (1 - share) * burnt[before, columns] + share * burnt[before + 1, columns]
        at_ignition = np.interp(z / self._radius, cuts, room - solid)
        at_ignition[at_ignition < _SHUT * math.pi * self._radius**2] = 0
        return np.minimum(at_ignition + widened, np.interp(z / self._radius, cuts, room))

    def arrival(self, points: Floats) -> Floats:
        """Roughly the depth at which points (…, 3) of the propellant burn [m], for pictures."""
        from scipy.spatial import KDTree

        x, y, z = np.moveaxis(points / self._radius, -1, 0)
        angle = np.arctan2(y, x)
        if self._case.folds:
            half = math.pi / self._case.folds
            angle = abs((angle + half) % (2 * half) - half)
        folded = np.stack([np.hypot(x, y) * np.cos(angle), np.hypot(x, y) * np.sin(angle), z], -1)
        starts = self._rays.point[:: 1 + len(self._rays.point) // 100_000]
        return KDTree(starts, 64, compact_nodes=False).query(folded, eps=0.002)[0] * self._radius
