"""The directions in which a front spreads from a vertex: those away from all its edges."""

import numpy as np

from burnfront.grain.arrays import Floats, Ints, as_variable
from burnfront.grain.space.vectors import Vector, inner, moved, outer, row
from burnfront.runtime.jit import kernel


@kernel
def _put(table: Floats, index: int, direction: Vector) -> None:
    scale = inner(direction, direction) ** -0.5
    for axis in range(3):
        table[index, axis] = direction[axis] * scale


@kernel
def _clip(polygon: Floats, size: int, limit: Vector, clipped: Floats) -> int:
    """Keep the part of a spherical polygon that does not lead towards `limit`."""
    count = 0
    for i in range(size):
        one, other = row(polygon, i), row(polygon, (i + 1) % size)
        here, there = inner(one, limit), inner(other, limit)
        if here <= 0 and count < len(clipped):
            _put(clipped, count, one)
            count += 1
        if here * there < 0 and count < len(clipped):
            _put(clipped, count, moved(one, here / (here - there), moved(other, -1.0, one)))
            count += 1
    return count


@kernel
def spherical_triangles(limits: Floats, first_limit: Ints, inward: Floats) -> tuple[Ints, Floats]:
    """Triangles of directions that lead towards none of a vertex's limits, into the propellant.

    Vertex v has `limits[first_limit[v]:first_limit[v + 1]]`. Returns each triangle's vertex,
    and its three corners as consecutive rows.
    """
    room = 8 * len(inward) + 8 * len(limits)
    owners, corners, count = np.empty(room, np.int64), np.empty((3 * room, 3)), 0
    for vertex in range(len(inward)):
        first, last = first_limit[vertex], first_limit[vertex + 1]
        polygon, spare = np.empty((last - first + 3, 3)), np.empty((last - first + 3, 3))
        for octant in range(8 if last > first else 0):
            size = as_variable(3)
            for corner in range(3):
                for axis in range(3):
                    polygon[corner, axis] = (corner == axis) * (1.0 - 2 * (octant >> axis & 1))
            for i in range(first, last):
                size = _clip(polygon, size, row(limits, i), spare)
                polygon, spare = spare, polygon
            for i in range(1, size - 1):
                a, b, c = row(polygon, as_variable(0)), row(polygon, i), row(polygon, i + 1)
                middle = moved(moved(a, 1.0, b), 1.0, c)
                if abs(inner(a, outer(b, c))) > 1e-10 and inner(middle, row(inward, vertex)) > 0:
                    for corner, direction in enumerate((a, b, c)):
                        _put(corners, 3 * count + corner, direction)
                    owners[count], count = vertex, count + 1
    return owners[:count], corners[: 3 * count]
