"""A user's own outline: checked, and with its islands told from its ports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from burnfront.errors import InputError
from burnfront.grain.plane.outline import Loop, corners, flatten, reverse
from burnfront.grain.variables import MAX_LENGTH, place

MAX_VERTICES = 200_000
MAX_LOOPS = 2_000
_SAME_POINT = 1e-9
"""Drawings repeat points with rounding errors; this share of the perimeter is no step at all."""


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
        port = shapely.remove_repeated_points(port, _SAME_POINT * port.length)
        polygons = shapely.get_parts(shapely.orient_polygons(port))
        polygons = polygons[~shapely.is_empty(polygons)]
        points = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(polygons)]
        loops = [np.column_stack([ring, np.zeros(len(ring))]) for ring in points]
        check_limits(loops)
        _check_valid(port)
        return cls(tuple(loops), polygons)

    @classmethod
    def from_loops(cls, loops: Sequence[Loop]) -> "Drawing":
        """Loops in any order and direction. One inside a port is an island, and so on inward."""
        check_limits(loops)
        loops = [_without_repeats(loop) for loop in loops]
        rings = np.array([_enclosed(loop) for loop in loops], dtype=object)
        tree = shapely.STRtree(rings)
        outer, inner = tree.query(rings, "contains_properly")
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
        for polygon in self.polygons[outside]:
            raise InputError(
                f"the port at {place(*polygon.centroid.coords[0])} lies outside the case, which "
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


def _without_repeats(loop: Loop) -> Loop:
    steps = abs(np.roll(corners(loop), -1) - corners(loop))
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
