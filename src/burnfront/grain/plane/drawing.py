"""A user's own outline: checked, and with its islands told from its ports."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import shapely

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain.arrays import Flags
from burnfront.grain.plane.outline import Loop, corners, flatten, polygon, reverse
from burnfront.grain.variables import MAX_LENGTH, MIN_LENGTH, place

MAX_VERTICES = 200_000
MAX_LOOPS = 2_000
_SAME_POINT = 1e-9
"""Drawings repeat points with rounding errors; this share of the perimeter is no step at all."""
_THINNEST = MIN_LENGTH / 4
"""Twice the area over the perimeter, which for a round or square loop is half its width [m]."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """Loops of lines and arcs [m] that never cross: ports anticlockwise, islands clockwise."""

    loops: tuple[Loop, ...]
    polygons: Any
    """The ports as an array of Shapely polygons, with their arcs cut into chords."""

    @classmethod
    def from_shapely(cls, port: object) -> "Drawing":
        """The drawing of a Polygon or MultiPolygon [m]."""
        if not isinstance(port, shapely.Polygon | shapely.MultiPolygon):
            raise InputError(f"port must be a Polygon or MultiPolygon, not {type(port).__name__}.")
        check_limits([shapely.get_coordinates(port)] * (not port.is_empty))
        polygons = shapely.get_parts(shapely.orient_polygons(port))
        rings, owner = shapely.get_rings(polygons, return_index=True)
        kept = _are_real(shapely.polygons(rings))
        kept &= kept[owner.searchsorted(owner)]  # islands go with their port
        loops = [
            _without_repeats(polygon(corners(shapely.get_coordinates(ring)[:-1])))
            for ring in rings[kept]
        ]
        check_limits(loops)
        polygons = shapely.polygons(
            [shapely.linearrings(loop[:, :2]) for loop in loops],
            indices=np.unique(owner[kept], return_inverse=True)[1],
        )
        _check_valid(shapely.multipolygons(polygons))
        return cls(tuple(loops), polygons)

    @classmethod
    def from_loops(cls, loops: Sequence[Loop]) -> "Drawing":
        """Loops in any order and direction. One inside a port is an island, and so on inward."""
        check_limits(loops)
        loops = [_without_repeats(loop) for loop in loops]
        rings = np.array([_enclosed(loop) for loop in loops], dtype=object)
        kept = _are_real(rings)
        loops, rings = list(compress(loops, kept)), rings[kept]
        check_limits(loops)
        pairs, area = shapely.STRtree(rings).query(rings, "contains"), shapely.area(rings)
        outer, inner = pairs[:, area[pairs[0]] > area[pairs[1]] * (1 + _SAME_POINT)]
        depth = np.bincount(inner, minlength=len(loops))
        polygons = [
            shapely.Polygon(
                rings[i].exterior,
                [rings[j].exterior for j in inner[outer == i] if depth[j] == depth[i] + 1],
            )
            for i in np.flatnonzero(depth % 2 == 0)
        ]
        _check_valid(shapely.MultiPolygon(polygons))
        right_way = shapely.is_ccw(shapely.get_exterior_ring(rings)) == (depth % 2 == 0)
        turned = (loop if ok else reverse(loop) for loop, ok in zip(loops, right_way, strict=True))
        return cls(tuple(turned), np.array(polygons, dtype=object))

    def check_inside(self, radius: float) -> None:
        """Refuse a port of which no part lies in a case of this radius [m]."""
        outside = shapely.distance(self.polygons, shapely.Point(0, 0)) >= radius
        for port in self.polygons[outside]:
            raise InputError(
                f"the port at {place(*port.centroid.coords[0])} lies outside the case, which "
                f"has a radius of {radius * 1e3:g} mm about the origin; check its place and units."
            )


def check_limits(loops: Sequence[Loop]) -> None:
    """Refuse an outline that is empty, too large, or not made of numbers."""
    if not loops:
        raise InputError("the port is empty; it needs a closed outline.")
    if len(loops) > MAX_LOOPS or sum(map(len, loops)) > MAX_VERTICES:
        raise InputError(
            f"the outline is past the limit: {MAX_LOOPS:,} loops, {MAX_VERTICES:,} vertices."
        )
    if not all(
        (abs(loop[:, :2]) <= MAX_LENGTH).all() and np.isfinite(loop).all() for loop in loops
    ):
        raise InputError(f"the outline's coordinates must be numbers within {MAX_LENGTH:g} m.")


def _are_real(rings: Any) -> Flags:
    """Which of these polygons are more than the specks and slivers that Boolean operations leave.

    A speck of port would otherwise send out a whole front.
    """
    real = 2 * shapely.area(rings) > _THINNEST * shapely.length(rings)
    if real.all():
        return real
    # The areas of a crossed outline's lobes can cancel; it is no speck, and is refused later.
    lobes = shapely.make_valid(rings, method="structure")
    real = 2 * shapely.area(lobes) > _THINNEST * shapely.length(rings)
    if not real.all():
        where = place(*shapely.get_coordinates(rings[~real])[0])
        if not real.any():
            raise InputError(f"the outline at {where} encloses nothing; check its units.")
        notice = f"a loop at {where} is under 1 µm across; it is left out, as are any like it."
        warnings.warn(notice, BurnfrontWarning, stacklevel=2)
    return real


def _without_repeats(loop: Loop) -> Loop:
    points = corners(loop)
    steps = abs(np.diff(points, append=points[0]))
    return loop[steps >= _SAME_POINT * steps.sum()]


def _enclosed(loop: Loop) -> Any:
    points = flatten(loop)
    if len(np.unique(points, axis=0)) < 3:
        raise InputError(f"the outline at {place(*points[0])} encloses nothing.")
    return _check_valid(shapely.Polygon(points))


def _check_valid(geometry: Any) -> Any:
    if found := re.fullmatch(r"(.*)\[(\S+) (\S+).*\]", shapely.is_valid_reason(geometry)):
        fault = (
            "crosses or touches itself"
            if "ntersection" in found[1]
            else f"is faulty ({found[1].lower()})"
        )
        raise InputError(
            f"the outline {fault} at {place(float(found[2]), float(found[3]))}; "
            "trim it to loops that do not meet."
        )
    return geometry
