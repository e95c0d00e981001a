"""The one element of a boundary: an arc, of which a line and a corner's fan are limits."""

import math
from typing import Any

import numpy as np

from burnfront.grain.arrays import Records
from burnfront.runtime.jit import kernel

PIECE = np.dtype(
    [
        ("start", complex),
        ("end", complex),
        ("normal", complex),  # at the start, to the right: from the port into the propellant
        ("end_normal", complex),
        ("length", float),
        ("turn", float),  # anticlockwise [rad]
        ("curvature", float),
        ("inert", bool),  # lies on a wall
        # Of a source:
        ("smooth", bool),  # starts with the ray that `before` ends with
        ("before", np.int64),  # its neighbour, or -1 at a wall
        ("after", np.int64),
        ("run", np.int64),  # shared along a stretch of the port that is smooth and convex
    ],
    align=True,
)
Piece = Any
"""One record of `PIECE`."""


@kernel
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@kernel
def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@kernel
def rotation(angle: float) -> complex:
    if abs(angle) < 0.015:  # as at most corners of a drawing; the series is exact to rounding
        s = angle * angle
        cosine = 1 - s * (1 / 2 - s * (1 / 24 - s * (1 / 720)))
        return complex(cosine, angle * (1 - s * (1 / 6 - s * (1 / 120 - s * (1 / 5040)))))
    return complex(math.cos(angle), math.sin(angle))


@kernel
def lay(piece: Piece, start: complex, end: complex, turn: float) -> None:
    """Make `piece` the arc between two points."""
    chord, half = math.sqrt(dot(end - start, end - start)), rotation(turn / 2)
    across = (end - start) * complex(0.0, -1 / chord)
    piece.start, piece.end, piece.turn = start, end, turn
    piece.normal, piece.end_normal = across * half.conjugate(), across * half
    piece.curvature = 2 * half.imag / chord
    piece.length = turn / piece.curvature if turn else chord


@kernel(forceinline=True)
def ray(piece: Piece, share: float) -> tuple[complex, complex]:
    """The point a `share` of the way along a piece, and the normal there."""
    if piece.turn == 0:
        return piece.start + share * (piece.end - piece.start), piece.normal
    half = rotation(piece.turn * share / 2)
    chord = 2 * half.imag * piece.length / piece.turn
    return piece.start + piece.normal * half * complex(0.0, chord), piece.normal * half * half


@kernel
def level(piece: Piece, point: complex) -> tuple[float, complex]:
    """`d + curvature·d²/2` and its gradient, for the signed distance `d` from a piece's circle.

    This form needs no centre, so it holds for lines too.
    """
    offset = point - piece.start
    height = dot(piece.normal, offset) + piece.curvature * dot(offset, offset) / 2
    return height, piece.normal + piece.curvature * offset


@kernel
def faces(piece: Piece, point: complex, margin: float) -> bool:
    """Whether a point lies between the normals at a piece's ends."""
    return (
        cross(piece.normal, point - piece.start) >= -margin
        and cross(piece.end_normal, point - piece.end) <= margin
    )


@kernel
def corner_turn(piece: Piece, following: Piece) -> float:
    """Anticlockwise, from a piece's end to the next one's start [rad]."""
    before, after = piece.end_normal, following.normal
    turn = math.atan2(cross(before, after), dot(before, after))
    bend = piece.curvature + following.curvature
    if abs(turn) > math.pi - 1e-6 and bend:
        return math.copysign(math.pi, -bend)  # at a cusp, only curvature tells which side is thin
    return turn


@kernel
def grown(records: Records, size: int) -> Records:
    """A copy with room for twice `size` records."""
    larger = np.zeros(2 * size, records.dtype)
    for i in range(len(records)):
        larger[i] = records[i]
    return larger
