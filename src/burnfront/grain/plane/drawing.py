"""A user's own outline: checked, and with its islands told from its ports."""

import math
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import shapely

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain.arrays import Flags, Floats
from burnfront.grain.plane.outline import Loop, flatten, reverse
from burnfront.grain.plane.pieces import cross, dot
from burnfront.grain.variables import MAX_LENGTH, MIN_LENGTH, place
from burnfront.runtime.jit import kernel

MAX_VERTICES = 200_000
MAX_LOOPS = 2_000
MAX_TURNS = 10_000
"""Of all arcs together, which the checks cut into chords."""
_SAME_POINT = 1e-9
"""Drawings repeat points with rounding errors; this share of the perimeter is no step at all."""
_AXIS = shapely.Point(0, 0)
_THINNEST = MIN_LENGTH / 4
"""Twice the area over the perimeter, which for a round or square loop is half its width [m]."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """Loops of lines and arcs [m] that never cross: ports anticlockwise, islands clockwise."""

    loops: tuple[Loop, ...]
    polygons: Any
    """The ports as an array of Shapely polygons, with their arcs cut into chords."""

    # By value, so that a drawing that is read again is not burnt again.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Drawing) and self._bytes() == other._bytes()

    def __hash__(self) -> int:
        return hash(self._bytes())

    def _bytes(self) -> tuple[bytes, ...]:
        return tuple(loop.tobytes() for loop in self.loops)

    @classmethod
    def from_shapely(cls, port: object) -> "Drawing":
        """The drawing of a Polygon or MultiPolygon [m]."""
        if not isinstance(port, shapely.Polygon | shapely.MultiPolygon):
            raise InputError(f"port must be a Polygon or MultiPolygon, not {type(port).__name__}.")
        check_limits([] if port.is_empty else [shapely.get_coordinates(port)])
        port = shapely.orient_polygons(port)
        # Taking a plain polygon apart would cost a tenth as much as burning it.
        parts, rings, owner = [port], [port], np.zeros(1, int)
        if isinstance(port, shapely.MultiPolygon) or shapely.get_num_interior_rings(port):
            parts = shapely.get_parts(port)
            rings, owner = shapely.get_rings(parts, return_index=True)
        points = [shapely.get_coordinates(ring) for ring in rings]
        kept = _are_real(points)
        kept &= kept[owner.searchsorted(owner)]  # islands go with their port
        loops = [_without_repeats(each) for each in compress(points, kept)]
        _check_count(len(loops), 0)
        if sum(map(len, loops)) < sum(map(len, points)) - len(points):
            parts = shapely.polygons(
                [shapely.linearrings(loop[:, :2]) for loop in loops],
                indices=np.unique(owner[kept], return_inverse=True)[1],
            )
            port = shapely.multipolygons(parts)
        _check_valid(port)
        return cls(tuple(loops), np.array(parts, dtype=object))

    @classmethod
    def from_loops(cls, loops: Sequence[Loop]) -> "Drawing":
        """Loops in any order and direction. One inside a port is an island, and so on inward."""
        check_limits(loops)
        loops = [_without_repeats(np.ascontiguousarray(loop, float)) for loop in loops]
        rings = np.array([_enclosed(loop) for loop in loops], dtype=object)
        kept = _are_real([shapely.get_coordinates(ring) for ring in rings])
        loops, rings = list(compress(loops, kept)), rings[kept]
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
        if len(self.polygons) == 1 and math.hypot(*self.loops[0][0, :2]) < radius:
            return
        outside = self.polygons[shapely.distance(self.polygons, _AXIS) >= radius]
        if len(outside):
            raise InputError(
                f"the port at {place(*outside[0].centroid.coords[0])} lies outside the case, which "
                f"has a radius of {radius * 1e3:g} mm about the origin; check its place and units."
            )


def _check_count(loops: int, vertices: int) -> None:
    if not loops:
        raise InputError("the port is empty; it needs a closed outline.")
    if loops > MAX_LOOPS or vertices > MAX_VERTICES:
        raise InputError(
            f"the outline is past the limit: {MAX_LOOPS:,} loops, {MAX_VERTICES:,} vertices."
        )


def check_limits(loops: Sequence[Loop]) -> None:
    """Refuse an outline that is empty, too large, or not made of numbers."""
    _check_count(len(loops), sum(map(len, loops)))
    if not all(abs(loop[:, :2]).max() <= MAX_LENGTH and np.isfinite(loop).all() for loop in loops):
        raise InputError(f"the outline's coordinates must be numbers within {MAX_LENGTH:g} m.")
    if (
        sum(np.arctan(abs(loop[:, 2])).sum() for loop in loops if loop.shape[1] > 2)
        > MAX_TURNS * math.pi / 2
    ):
        raise InputError(f"the outline's arcs add up to over {MAX_TURNS:,} full turns, the limit.")


@kernel
def _step(points: Floats, i: int) -> tuple[complex, complex]:
    j = i + 1 if i + 1 < len(points) else 0
    start = complex(points[i, 0], points[i, 1])
    return start, complex(points[j, 0], points[j, 1]) - start


@kernel
def _area_and_length(points: Floats) -> tuple[float, float]:
    """Of the polygon through the points."""
    area = length = 0.0
    for i in range(len(points)):
        start, step = _step(points, i)
        area += cross(start - complex(points[0, 0], points[0, 1]), step) / 2
        length += math.sqrt(dot(step, step))
    return abs(area), length


@kernel
def _without_repeats(rows: Floats) -> Loop:
    """The loop of rows with or without a bulge."""
    loop, count, least = np.zeros((len(rows), 3)), 0, _SAME_POINT * _area_and_length(rows)[1]
    for i in range(len(rows)):
        step = _step(rows, i)[1]
        if dot(step, step) >= least * least:
            for column in range(rows.shape[1]):
                loop[count, column] = rows[i, column]
            count += 1
    return loop[:count]


def _is_real(ring: Floats) -> bool:
    area, length = _area_and_length(ring)
    if 2 * area <= _THINNEST * length:
        # The areas of a crossed outline's lobes can cancel; it is no speck, and is refused later.
        area = shapely.make_valid(shapely.Polygon(ring), method="structure").area
    return 2 * area > _THINNEST * length


def _are_real(rings: Sequence[Floats]) -> Flags:
    """Which of these rings are more than the specks and slivers that Boolean operations leave.

    A speck of port would otherwise send out a whole front.
    """
    real = [_is_real(ring) for ring in rings]
    if not all(real):
        where = place(*rings[real.index(False)][0])
        if not any(real):
            raise InputError(f"the outline at {where} encloses nothing; check its units.")
        notice = f"a loop at {where} is under 1 µm across; it is left out, as are any like it."
        warnings.warn(notice, BurnfrontWarning, stacklevel=2)
    return np.array(real)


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
