"""How far a ray travels: to a wall, or to the centre of the largest ball that holds no port."""

import math

import numpy as np

from burnfront.grain.arrays import Floats, Ints, as_variable
from burnfront.grain.space.bodies import Case
from burnfront.grain.space.vectors import Vector, inner, moved, outer, row
from burnfront.runtime.jit import kernel

SIDE, FORWARD_DOME, AFT_DOME, ELSEWHERE = range(4)
"""Where a ray can end."""
_FAR = 1e9
_LIFT = 1e-9
"""Balls start this far off the surface, so that rounding cannot make a neighbour stop them."""
_LEAF = 4


@kernel
def build_tree(low: Floats, high: Floats) -> tuple[Floats, Ints, Ints]:
    """Nested boxes about the triangles' boxes, parents first.

    Returns each box's two corners; its first and last triangle and the next box not below it;
    and the order into which the triangles must be put.
    """
    size = len(low)
    boxes, links = np.empty((2 * size, 6)), np.empty((2 * size, 3), np.int64)
    order, pending = np.arange(size), np.empty((size + 1, 2), np.int64)
    pending[0, 0], pending[0, 1], waiting, count = 0, size, 1, 0
    while waiting:
        waiting -= 1
        first, last = pending[waiting, 0], pending[waiting, 1]
        best, best_axis, middle = -1.0, 0, 0.0
        for axis in range(3):
            least, most, left, right = _FAR, -_FAR, _FAR, -_FAR
            for i in order[first:last]:
                centre = low[i, axis] + high[i, axis]
                least, most = min(least, low[i, axis]), max(most, high[i, axis])
                left, right = min(left, centre), max(right, centre)
            boxes[count, axis], boxes[count, axis + 3] = least, most
            # Long triangles overlap along their length, however far apart their centres lie.
            worth = (right - left) ** 3 / ((most - least) ** 2 + 1e-30)
            if worth > best:
                best, best_axis, middle = worth, axis, (left + right) / 2
        links[count, 0], links[count, 1], count = first, last, count + 1
        if last - first > _LEAF:
            split = first
            for i in range(first, last):
                if low[order[i], best_axis] + high[order[i], best_axis] < middle:
                    order[i], order[split], split = order[split], order[i], split + 1
            split = split if first < split < last else (first + last) // 2
            pending[waiting, 0] = pending[waiting + 1, 1] = split
            pending[waiting + 1, 0], waiting = first, waiting + 2
    for i in range(count - 1, -1, -1):
        is_leaf = links[i, 1] - links[i, 0] <= _LEAF
        links[i, 2] = i + 1 if is_leaf else links[links[i + 1, 2], 2]
    return boxes[:count], links[:count], order


@kernel
def _out_of_ball(point: Vector, normal: Vector) -> float:
    """Where a ray leaves the unit ball."""
    square, slope = inner(normal, normal), inner(point, normal)
    root = math.sqrt(max(slope * slope + square * (1 - inner(point, point)), 0.0))
    return max((root - slope) / square, 0.0) if square > 1e-18 else _FAR


@kernel
def _out_of_case(case: Case, mirror: Vector, point: Vector, normal: Vector) -> tuple[float, int]:
    (x, y, z), (u, v, w) = point, normal
    distance, zone = _out_of_ball((x, y, 0.0), (u, v, 0.0)), SIDE
    end = z + distance * w
    if end < case.forward_dome or end > case.length - case.aft_dome:
        is_forward = end < case.forward_dome
        height = case.forward_dome if is_forward else case.aft_dome
        base = height if is_forward else case.length - height
        if height:
            distance = _out_of_ball((x, y, (z - base) / height), (u, v, w / height))
            zone = FORWARD_DOME if is_forward else AFT_DOME
        elif abs(w) > 1e-9:
            distance, zone = max((base - z) / w, 0.0), ELSEWHERE
    for inward in ((0.0, 1.0, 0.0), mirror):
        gap, closing = max(inner(point, inward), 0.0) + 1e-12, -inner(normal, inward)
        if case.folds and gap < distance * closing:
            distance, zone = gap / closing, ELSEWHERE
    return distance, zone


@kernel(_nrt=False)
def _to_face(table: Floats, face: int, point: Vector, normal: Vector, radius: float) -> float:
    """The smaller of `radius` and that at which the growing ball first touches a triangle."""
    a = moved(row(table, 4 * face), -1.0, point)
    b = moved(row(table, 4 * face + 1), -1.0, point)
    c = moved(row(table, 4 * face + 2), -1.0, point)
    if max(inner(a, normal), inner(b, normal), inner(c, normal)) <= 0:
        return radius
    own = row(table, 4 * face + 3)
    height, closing = -inner(a, own), 1 - inner(own, normal)
    if height >= radius * closing:
        return radius
    is_inside = height > 0
    centre = moved((0.0, 0.0, 0.0), height / closing, normal)
    for start, end in ((a, b), (b, c), (c, a)):
        side = moved(end, -1.0, start)
        is_inside &= inner(outer(side, moved(centre, -1.0, start)), own) <= 0
        square, ahead = inner(start, start), 2 * inner(start, normal)
        if square < radius * ahead:
            radius = square / ahead
        inverse, lean = 1 / inner(side, side), inner(side, normal)
        foot = -inner(start, side) * inverse
        nearest = moved(start, foot, side)
        square, ahead = inner(nearest, nearest), inner(nearest, normal)
        if square < radius * (2 * ahead + radius * lean * lean * inverse):
            found = square / (ahead + math.sqrt(ahead * ahead + lean * lean * inverse * square))
            if 0 <= foot + found * lean * inverse <= 1:
                radius = min(found, radius)
    return height / closing if is_inside else radius


@kernel(_nrt=False)
def find_reaches(
    table: Floats,
    boxes: Floats,
    links: Ints,
    case: Case,
    points: Floats,
    normals: Floats,
    reaches: Floats,
    zones: Ints,
) -> None:
    """Fill in each ray's reach and zone. `table` has four rows a face: its corners and normal."""
    angle, stop = math.pi / max(case.folds, 1), as_variable(0)
    mirror = (math.sin(angle), -math.cos(angle), 0.0)
    for i in range(len(points)):
        normal = row(normals, i)
        to_wall, zone = _out_of_case(case, mirror, row(points, i), normal)
        point = moved(row(points, i), _LIFT, normal)
        radius, at = _to_face(table, stop, point, normal, to_wall), 0
        while at < len(boxes):
            centre, square = moved(point, radius, normal), 0.0
            for axis in range(3):
                gap = max(boxes[at, axis] - centre[axis], centre[axis] - boxes[at, axis + 3], 0.0)
                square += gap * gap
            if square >= radius * radius:
                at = links[at, 2]
                continue
            if links[at, 2] == at + 1:
                for face in range(links[at, 0], links[at, 1]):
                    found = _to_face(table, face, point, normal, radius)
                    if found < radius:
                        radius, stop = found, face
            at += 1
        reaches[i], zones[i] = radius, zone if radius == to_wall else ELSEWHERE
