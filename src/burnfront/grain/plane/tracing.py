"""The reach sampled along a boundary, as densely as it needs to be."""

import math
from typing import NamedTuple

import numpy as np

from burnfront.grain.arrays import Records, as_variable
from burnfront.grain.plane.pieces import Piece, grown, ray
from burnfront.grain.plane.reach import build_tree, reach, reach_to
from burnfront.grain.plane.strips import STRIP
from burnfront.runtime.jit import kernel

_TOLERANCE = 4e-5
"""How far a front's end may be misplaced, as a share of its piece."""
_SPACING, _LEAST_SPACING = 0.06, 0.002
"""Samples lie at most this share of their reach apart, so that nothing hides between them."""
_DEEPEST = 120


class _Sample(NamedTuple):
    share: float
    reach: float
    before: int
    """What stops the rays just before this one; only at a kink does `after` differ."""
    after: int


@kernel(_nrt=False)
def _sample(
    pieces: Records,
    walls: Records,
    tree: Records,
    source: Piece,
    share: float,
    stop: int,
    search: bool,
) -> _Sample:
    """The ray at a share of `source`. Unless told to `search`, trust that `stop` ends it."""
    point, normal = ray(source, share)
    if search:
        distance, stop = reach(pieces, walls, tree, stop, point, normal)
    else:
        distance = reach_to(pieces, walls, stop, point, normal)
    focus = -1 / source.curvature if source.curvature < 0 else math.inf
    return _Sample(share, min(distance, focus), stop, stop)


@kernel(_nrt=False)
def _kink(pieces: Records, walls: Records, source: Piece, first: _Sample, last: _Sample) -> float:
    """The share at which two samples' stops give one reach, by the Illinois rule; else NaN."""
    low, high, below, above = first.share, last.share, 0.0, 0.0
    share, kept = low, 0
    for step in range(14):
        point, normal = ray(source, share)
        gap = reach_to(pieces, walls, first.after, point, normal)
        gap -= reach_to(pieces, walls, last.before, point, normal)
        if abs(gap) < 1e-10:
            return share
        if gap < 0:
            low, below, above, kept = share, gap, above / 2 if kept > 0 else above, 1
        else:
            high, above, below, kept = share, gap, below / 2 if kept < 0 else below, -1
        share = low + (high - low) * below / (below - above) if step > 0 else high
    return math.nan


@kernel
def _are_close(source: Piece, first: _Sample, last: _Sample) -> bool:
    furthest = max(first.reach, last.reach)
    width = (last.share - first.share) * (source.length + furthest * abs(source.turn))
    return width <= max(_SPACING * furthest, _LEAST_SPACING)


@kernel
def _are_in_line(
    source: Piece, first: _Sample, middle: _Sample, last: _Sample, least: float
) -> bool:
    """Judged by how far a front's end would be misplaced, for a piece at least `least` long."""
    low, high = (
        min(first.reach, middle.reach, last.reach),
        max(first.reach, middle.reach, last.reach),
    )
    span, bow = last.share - first.share, abs(middle.reach - (first.reach + last.reach) / 2)
    width = span * (source.length + max(low * source.turn, high * source.turn))
    # Errors at kinks can add up over all corners, so there each piece is judged by its own size.
    is_smooth = first.after == middle.before == last.before
    size = max(source.length + high * abs(source.turn), least * is_smooth)
    return bow < 1e-8 or width * bow < _TOLERANCE * size * (high - low) or span < 1e-9


@kernel
def _record(strip: Piece, index: int, source: Piece, first: _Sample, last: _Sample) -> None:
    span = last.share - first.share
    strip.source, strip.length, strip.turn = index, span * source.length, span * source.turn
    strip.shares[0], strip.shares[1] = first.share, last.share
    strip.reaches[0], strip.reaches[1] = first.reach, last.reach


@kernel
def trace(pieces: Records, fans: Records, walls: Records) -> Records:
    """The strips of every piece and fan: halved until the reach is linear, and split at kinks."""
    tree, strips, count = build_tree(pieces), np.zeros(6 * len(pieces) + 2048, STRIP), 0
    least, always = 0.0, as_variable(1) > 0
    for piece in pieces:
        least += 0.0 if piece.inert else 0.03 * piece.length
    first = _Sample(0.0, 0.0, as_variable(-1), as_variable(-1))
    ahead = [first] * (_DEEPEST + 1)
    for index in range(len(pieces) + len(fans)):
        source = pieces[index] if index < len(pieces) else fans[index - len(pieces)]
        if source.inert:
            continue
        first = _sample(pieces, walls, tree, source, 0.0, first.after, always)
        ahead[0], top = _sample(pieces, walls, tree, source, 1.0, first.after, always), 0
        while top >= 0:
            last = ahead[top]
            search = first.after != last.before or not _are_close(source, first, last)
            share = (first.share + last.share) / 2
            middle = _sample(pieces, walls, tree, source, share, first.after, search)
            is_done = _are_close(source, first, middle) and _are_close(source, middle, last)
            is_done = is_done and _are_in_line(source, first, middle, last, least)
            if is_done and first.after != last.before:
                # Between two kinks, the middle can fall on the line by chance.
                share = (first.share + middle.share) / 2
                quarter = _sample(pieces, walls, tree, source, share, first.after, always)
                is_done = _are_in_line(source, first, quarter, middle, least)
            if is_done or top == _DEEPEST:
                if count + 2 > len(strips):
                    strips = grown(strips, count)
                _record(strips[count], index, source, first, middle)
                _record(strips[count + 1], index, source, middle, last)
                first, top, count = last, top - 1, count + 2
                continue
            one, other = (first, middle) if first.after != middle.before else (middle, last)
            if one.after != other.before:
                share = _kink(pieces, walls, source, one, other)
                margin = 1e-7 * (last.share - first.share)
                if first.share + margin < share < last.share - margin:
                    middle = _sample(pieces, walls, tree, source, share, one.after, always)
                    if middle.after in (one.after, other.before):
                        middle = _Sample(share, middle.reach, one.after, other.before)
            top += 1
            ahead[top] = middle
    return strips[:count]
