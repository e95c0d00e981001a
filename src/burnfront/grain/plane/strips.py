"""The boundary cut into strips along which the reach is linear, and the curves that they sum to.

At depth y a strip is `length + y·turn` long, times the share of it that is still travelling.
"""

import math

import numpy as np

from burnfront.grain.arrays import Floats, Records
from burnfront.grain.plane.pieces import Piece, grown, ray
from burnfront.grain.plane.reach import build_tree, reach, reach_to
from burnfront.runtime.jit import kernel

STRIP = np.dtype(
    [
        ("source", np.int64),  # its piece's index; the fans follow the pieces
        ("shares", float, 2),  # where on that piece it begins and ends
        ("reaches", float, 2),
        ("length", float),
        ("turn", float),
    ]
)
SLACK = 1e-9
"""A front still burns this far past its reach, so that at a jump the value is the one before."""
_TOLERANCE = 4e-5
"""How far a front's end may be misplaced, as a share of its piece."""
_SPACING, _LEAST_SPACING = 0.12, 0.004
"""The widest strip as a share of its reach, so that nothing hides between samples."""


@kernel(_nrt=False)
def _kink(
    pieces: Records, walls: Records, source: Piece, low: float, high: float, one: int, other: int
) -> float:
    """The share between `low` and `high` where two stops give one reach, by the Illinois rule."""
    below = above = 0.0
    share, kept = low, 0
    for step in range(14):
        point, normal = ray(source, share)
        gap = reach_to(pieces, walls, one, point, normal)
        gap -= reach_to(pieces, walls, other, point, normal)
        if abs(gap) < 1e-10:
            return share
        if gap < 0:
            low, below, above, kept = share, gap, above / 2 if kept > 0 else above, 1
        else:
            high, above, below, kept = share, gap, below / 2 if kept < 0 else below, -1
        share = low + (high - low) * below / (below - above) if step > 0 else high
    return share


@kernel
def _is_linear(
    source: Piece, span: float, first: float, middle: float, last: float, least: float
) -> bool:
    """Whether three reaches lie on a line, judged by how far a front's end would be misplaced."""
    low, high = min(first, middle, last), max(first, middle, last)
    size = source.length + high * abs(source.turn)
    if span * size > max(_SPACING * high, _LEAST_SPACING):
        return False
    bow = abs(middle - (first + last) / 2)
    width = span * (source.length + max(low * source.turn, high * source.turn))
    return bow < 1e-8 or width * bow < _TOLERANCE * max(size, least) * (high - low) or span < 1e-9


@kernel
def trace(pieces: Records, fans: Records, walls: Records) -> Records:
    """Sample every piece and fan, halving until the reach is linear and splitting at its kinks."""
    tree, strips, count = build_tree(pieces), np.zeros(6 * len(pieces) + 512, STRIP), 0
    least = 0.0
    for piece in pieces:
        least += 0.03 * piece.length
    # Samples still ahead: their share and reach, and what stops them on their left and right.
    ahead, stops = np.zeros((128, 2)), np.zeros((128, 2), np.int64)
    stop = np.int64(-1)
    for index in range(len(pieces) + len(fans)):
        source = pieces[index] if index < len(pieces) else fans[index - len(pieces)]
        if source.inert:
            continue
        focus = -1 / source.curvature if source.curvature < 0 else math.inf
        point, normal = ray(source, 0.0)
        first, stop = reach(pieces, walls, tree, stop, point, normal)
        point, normal = ray(source, 1.0)
        last, stops[0, 0] = reach(pieces, walls, tree, stop, point, normal)
        low, first, ahead[0, 0], ahead[0, 1], top = 0.0, min(first, focus), 1.0, min(last, focus), 0
        while top >= 0:
            high, last, next_stop = ahead[top, 0], ahead[top, 1], stops[top, 0]
            share, span = (low + high) / 2, high - low
            point, normal = ray(source, share)
            middle, left = reach(pieces, walls, tree, stop, point, normal)
            middle, right = min(middle, focus), left
            # Errors at kinks can add up over all corners, so these get no share of `least`.
            smooth = stop == left == next_stop
            if _is_linear(source, span, first, middle, last, least * smooth) or top > 120:
                if count + 2 > len(strips):
                    strips = grown(strips, count)
                _record(strips[count], index, source, low, share, first, middle)
                _record(strips[count + 1], index, source, share, high, middle, last)
                low, first, stop, top, count = high, last, stops[top, 1], top - 1, count + 2
                continue
            if left != next_stop and left == stop:
                kink, one, other = (
                    _kink(pieces, walls, source, share, high, left, next_stop),
                    left,
                    next_stop,
                )
            elif left != stop:
                kink, one, other = _kink(pieces, walls, source, low, share, stop, left), stop, left
            else:
                kink, one, other = low, left, left
            if low + 1e-7 * span < kink < high - 1e-7 * span:
                point, normal = ray(source, kink)
                middle, left = reach(pieces, walls, tree, one, point, normal)
                share, middle, right = kink, min(middle, focus), left
                if left in (one, other):
                    left, right = one, other
            top += 1
            ahead[top, 0], ahead[top, 1], stops[top, 0], stops[top, 1] = share, middle, left, right
    return strips[:count]


@kernel
def _record(
    strip: Piece, index: int, source: Piece, low: float, high: float, first: float, last: float
) -> None:
    strip.source = index
    strip.length, strip.turn = (high - low) * source.length, (high - low) * source.turn
    strip.shares[0], strip.shares[1], strip.reaches[0], strip.reaches[1] = low, high, first, last


@kernel(_nrt=False)
def count_up_to(ascending: Floats, limit: float, guess: int) -> int:
    """How many values are at most `limit`."""
    low, high = 0, len(ascending)
    if (guess == 0 or ascending[guess - 1] <= limit) and (
        guess == high or ascending[guess] > limit
    ):
        return guess
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ascending[middle] <= limit else (low, middle)
    return low


@kernel
def curves(strips: Records, depth: Floats) -> tuple[Floats, Floats]:
    """The perimeter, and the area still to burn, at each of the ascending depths."""
    perimeter, area = np.zeros(len(depth)), np.zeros(len(depth))
    whole = np.zeros((len(depth) + 1, 3))  # sums over strips, by how many depths they outlast
    first = last = np.int64(0)
    for strip in strips:
        low = min(strip.reaches[0], strip.reaches[1])
        high = max(strip.reaches[0], strip.reaches[1])
        first = count_up_to(depth, low + SLACK, last)
        last = count_up_to(depth, high, first)
        tip = strip.length + high * strip.turn
        whole[first, 0] += strip.length
        whole[first, 1] += strip.turn
        whole[first, 2] += low * (strip.length + low * strip.turn / 2)
        whole[first, 2] += (high - low) * (tip / 2 - strip.turn * (high - low) / 3)
        for i in range(first, last):
            to_go = high - depth[i]
            share = to_go / (high - low)
            perimeter[i] += share * (tip - to_go * strip.turn)
            area[i] += share * to_go * (tip / 2 - strip.turn * to_go / 3)
    length = turn = swept = 0.0
    for i in range(len(depth) - 1, -1, -1):
        length, turn, swept = (
            length + whole[i + 1, 0],
            turn + whole[i + 1, 1],
            swept + whole[i + 1, 2],
        )
        perimeter[i] = max(perimeter[i] + length + depth[i] * turn, 0.0)
        area[i] = max(area[i] + swept - depth[i] * (length + depth[i] * turn / 2), 0.0)
    return perimeter, area
