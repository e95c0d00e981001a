"""How far a point of the boundary travels along its normal.

It stops at a wall, or where another front gets there first: at the centre of the largest disc
that touches the boundary at that point and holds none of the port.
"""

import math

import numpy as np

from burnfront.grain.arrays import Records
from burnfront.grain.plane.pieces import Piece, dot, faces, level
from burnfront.runtime.jit import kernel

FAR = 4.0
"""Further than anything travels."""
_LIFT = 1e-11
"""Discs start this far off the boundary, so that rounding cannot make a neighbour stop them."""
_LEAF = 6
_NODE = np.dtype(
    [
        ("start", complex),
        ("chord", complex),
        ("inverse", float),  # of the chord's squared length
        ("radius", float),
        ("first", np.int64),
        ("last", np.int64),
        ("skip", np.int64),  # the next node that is not below this one
    ]
)


@kernel
def _squared_distance(node: Piece, point: complex) -> float:
    offset = point - node.start
    share = min(max(dot(offset, node.chord) * node.inverse, 0.0), 1.0)
    x, y = offset.real - share * node.chord.real, offset.imag - share * node.chord.imag
    return x * x + y * y


@kernel
def build_tree(pieces: Records) -> Records:
    """Nested capsules about runs of pieces, parents first. Capsules hug a smooth curve."""
    tree = np.zeros(2 * len(pieces) + 1, _NODE)
    pending, waiting, count = np.zeros((64, 2), np.int64), 1, 0
    pending[0, 1] = len(pieces)
    while waiting:
        waiting -= 1
        first, last = pending[waiting, 0], pending[waiting, 1]
        node, count = tree[count], count + 1
        node.first, node.last, node.start = first, last, pieces[first].start
        node.chord = pieces[last - 1].end - node.start
        node.inverse = 1 / (dot(node.chord, node.chord) + 1e-30)
        for i in range(first, last):
            piece = pieces[i]
            ends = max(_squared_distance(node, piece.start), _squared_distance(node, piece.end))
            node.radius = max(node.radius, math.sqrt(ends) + piece.length * abs(piece.turn) / 8)
        if last - first > _LEAF:
            pending[waiting, 0] = pending[waiting + 1, 1] = (first + last) // 2
            pending[waiting + 1, 0], waiting = first, waiting + 2
    for i in range(count - 1, -1, -1):
        is_leaf = tree[i].last - tree[i].first <= _LEAF
        tree[i].skip = i + 1 if is_leaf else tree[tree[i + 1].skip].skip
    return tree[:count]


@kernel(inline="always")
def _to_wall(wall: Piece, point: complex, normal: complex) -> float:
    height, gradient = level(wall, point)
    height, slope = min(height, 0.0) - 1e-13, dot(gradient, normal)
    discriminant = slope * slope - 2 * wall.curvature * height
    if slope > 0 and discriminant >= 0:
        return min(-2 * height / (slope + math.sqrt(discriminant)), FAR)
    return (math.sqrt(discriminant) - slope) / wall.curvature if wall.curvature > 0 else FAR


@kernel(inline="always")
def to_source(source: Piece, point: complex, normal: complex) -> float:
    """The radius at which the growing disc touches a fan's corner, or a piece's whole circle."""
    point += _LIFT * normal
    if source.length == 0:
        offset = source.start - point
        ahead = 2 * dot(offset, normal)
        return dot(offset, offset) / ahead if ahead > 0 else math.inf
    height, gradient = level(source, point)
    closing = 1 - dot(gradient, normal)
    if source.curvature < 0 and abs(closing + source.curvature * height) < 1e-13:
        return -1 / source.curvature  # the point's own hollow, where the ratio is all rounding
    return height / closing if closing > 0 else math.inf


@kernel(inline="always")
def _touch(source: Piece, point: complex, normal: complex, radius: float) -> float:
    """`to_source`, if that is less than `radius` and on the source itself; else `radius`."""
    found = to_source(source, point, normal)
    # In a sharp corner the lift carries the point just across its neighbour.
    if not -2 * _LIFT < found < radius:
        return radius
    found = max(found, 0.0)
    is_on_it = source.length == 0 or faces(source, point + (found + _LIFT) * normal, 1e-9 * found)
    return found if is_on_it else radius


@kernel(_nrt=False, forceinline=True)
def reach_to(sources: Records, walls: Records, stop: int, point: complex, normal: complex) -> float:
    """The reach if only `stop` were in the way: a source's index or, below zero, a wall's."""
    if stop < 0:
        return _to_wall(walls[stop], point, normal)
    return to_source(sources[stop], point, normal)


@kernel(_nrt=False)
def reach(
    sources: Records, walls: Records, tree: Records, guess: int, point: complex, normal: complex
) -> tuple[float, int]:
    """The reach, and what ends it. A good `guess` at that lets most of the tree be skipped."""
    radius, stop = 2 * FAR, guess
    for i in range(guess, max(guess - 3, -1), -1):
        found = _touch(sources[i], point, normal, radius)
        if found < radius:
            radius, stop = found, i
    for i in range(-len(walls), 0):
        found = _to_wall(walls[i], point, normal)
        if found < radius:
            radius, stop = found, i
    at, centre = 0, point + radius * normal
    while at < len(tree):
        node = tree[at]
        if _squared_distance(node, centre) >= (radius + node.radius) ** 2:
            at = node.skip
            continue
        at += 1
        if node.skip == at:
            for i in range(node.first, node.last):
                # Most sources that are tried lie clear of the disc, and this is cheaper to tell.
                gap, span = sources[i].start - centre, radius + sources[i].length
                if dot(gap, gap) > span * span:
                    continue
                found = _touch(sources[i], point, normal, radius)
                if found < radius:
                    radius, stop, centre = found, i, point + found * normal
    return radius, stop
