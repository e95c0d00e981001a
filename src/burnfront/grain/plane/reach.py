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
_LEAF = 3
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
def _to_piece(piece: Piece, point: complex, normal: complex) -> float:
    """The radius at which the growing disc first touches a piece."""
    point += _LIFT * normal
    height, gradient = level(piece, point)
    closing = 1 - dot(gradient, normal)
    # In a sharp corner the lift carries the point just across its neighbour.
    if closing > 0 and -2 * _LIFT < height < FAR * closing:
        radius = max(height, 0.0) / closing
        if faces(piece, point + radius * normal, 0.0):
            return radius
    radius = FAR
    for end in (piece.start, piece.end):
        square, ahead = dot(end - point, end - point), 2 * dot(end - point, normal)
        if square < radius * ahead:
            radius = square / ahead
    return radius


@kernel(_nrt=False)
def reach_to(pieces: Records, walls: Records, stop: int, point: complex, normal: complex) -> float:
    """The reach if only `stop` were in the way: a piece's index or, below zero, a wall's."""
    if stop < 0:
        return _to_wall(walls[stop], point, normal)
    return _to_piece(pieces[stop], point, normal)


@kernel(_nrt=False)
def reach(
    pieces: Records, walls: Records, tree: Records, guess: int, point: complex, normal: complex
) -> tuple[float, int]:
    """The reach, and what ends it. A good `guess` at that lets most of the tree be skipped."""
    radius, stop = reach_to(pieces, walls, guess, point, normal), guess
    for i in range(-len(walls), 0):
        found = _to_wall(walls[i], point, normal)
        if found < radius:
            radius, stop = found, i
    at = 0
    while at < len(tree):
        node = tree[at]
        if _squared_distance(node, point + radius * normal) >= (radius + node.radius) ** 2:
            at = node.skip
            continue
        at += 1
        if node.skip == at:
            for i in range(node.first, node.last):
                found = _to_piece(pieces[i], point, normal)
                if found < radius:
                    radius, stop = found, i
    return radius, stop
