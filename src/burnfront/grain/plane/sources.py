"""What sends out a front: the boundary's burning pieces in order, with a fan at convex corners."""

import math

import numpy as np

from burnfront.grain.arrays import Ints, Records, as_variable
from burnfront.grain.plane.pieces import PIECE, Piece, corner_turn
from burnfront.runtime.jit import kernel

FLAT = 1e-6
"""A concave corner that turns less than this is rounding [rad]."""


@kernel
def _link(sources: Records, before: int, index: int, is_smooth: bool) -> None:
    source = sources[index]
    source.before, source.after, source.run = before, -1, index
    if before >= 0:
        sources[before].after, source.smooth = index, is_smooth
        if is_smooth and min(sources[before].curvature, source.curvature) >= 0:
            source.run = sources[before].run


@kernel
def _fan(fan: Piece, piece: Piece, turn: float) -> None:
    fan.start, fan.end, fan.turn = piece.end, piece.end, turn
    fan.normal = piece.end_normal * 1j if piece.inert else piece.end_normal


@kernel
def sources_of(pieces: Records, following: Ints) -> tuple[Records, int]:
    """The sources, loop after loop, and the number of loops."""
    sources, count, loops = np.zeros(2 * len(pieces), PIECE), 0, 0
    is_placed = np.zeros(len(pieces), np.bool_)
    for head in range(len(pieces)):
        if is_placed[head]:
            continue
        i, first, loops = head, count, loops + 1
        last, is_smooth = as_variable(-1), False  # the source that the next one follows, and how
        while not is_placed[i]:
            piece, after, is_placed[i] = pieces[i], pieces[following[i]], True
            if not piece.inert:
                sources[count] = piece
                _link(sources, last, count, is_smooth)
                last, count = count, count + 1
            # Beside a wall, the fan ends along the wall: a quarter turn short of its normal.
            turn = corner_turn(piece, after) - math.pi / 2 * (int(piece.inert) + int(after.inert))
            if turn > 1e-10:
                _fan(sources[count], piece, turn)
                _link(sources, last, count, last >= 0)
                last, count = count, count + 1
            i, last, is_smooth = following[i], -1 if after.inert else last, turn > -FLAT
        if last >= 0 and i == head:
            sources[last].after, sources[first].before = first, last
            sources[first].smooth = is_smooth
    return sources[:count], loops
