"""The reach along each source, as parabolas between the points where its stop changes.

Two rays with one stop fence in the propellant between them, so the rays between have that stop
too, and need no search. Only another loop could hide there; if there is one, rays lie close.
"""

import math
from typing import NamedTuple

import numpy as np

from burnfront.grain.arrays import Records, as_variable
from burnfront.grain.plane.handover import crossing, holds, passing
from burnfront.grain.plane.pieces import Piece, grown, ray
from burnfront.grain.plane.reach import FAR, build_tree, reach, reach_to
from burnfront.grain.plane.strips import STRIP
from burnfront.runtime.jit import kernel

_TOLERANCE = 2e-5
"""How far a front's end may be misplaced, as a share of its source."""
_SPACING, _LEAST_SPACING = 0.06, 0.002
"""Among several loops, rays lie at most this share of their reach apart."""
_WIDEST = 0.8
"""Rays that part by more than this could have a whole wall between them [rad]."""
_NARROWEST, _DEEPEST = 1e-7, 80


class _Scene(NamedTuple):
    sources: Records
    walls: Records
    tree: Records


class _Sample(NamedTuple):
    share: float
    reach: float
    before: int
    """What stops the rays just before this one; only where the stop changes does `after` differ."""
    after: int


@kernel(inline="always")
def _focus(source: Piece) -> float:
    return -1 / source.curvature if source.curvature < 0 else math.inf


@kernel(_nrt=False, forceinline=True)
def _stopped(scene: _Scene, source: Piece, share: float, stop: int) -> _Sample:
    """The ray at a share of `source`, which `stop` is known to end."""
    point, normal = ray(source, share)
    distance = reach_to(scene.sources, scene.walls, stop, point, normal)
    return _Sample(share, min(max(distance, 0.0), _focus(source), FAR), stop, stop)


@kernel(_nrt=False, forceinline=True)
def _searched(scene: _Scene, source: Piece, share: float, guess: int) -> _Sample:
    point, normal = ray(source, share)
    distance, stop = reach(scene.sources, scene.walls, scene.tree, guess, point, normal)
    return _Sample(share, min(distance, _focus(source)), stop, stop)


@kernel(_nrt=False, forceinline=True)
def _end(
    scene: _Scene, source: Piece, share: float, likely: int, expected: float, guess: int
) -> _Sample:
    """The ray at an end of `source`; no search is needed if `likely` gives the `expected` reach."""
    if not math.isnan(expected):
        sample = _stopped(scene, source, share, likely)
        if abs(sample.reach - expected) < 1e-7:
            return sample
    return _searched(scene, source, share, guess)


@kernel(inline="always")
def _is_narrow(source: Piece, span: float, distance: float) -> bool:
    """Whether the rays of a share `span` of a source lie close after a `distance`."""
    width = span * (source.length + distance * abs(source.turn))
    return width <= max(_SPACING * distance, _LEAST_SPACING)


@kernel(_nrt=False, forceinline=True)
def _split(scene: _Scene, source: Piece, first: _Sample, last: _Sample, is_fenced: bool) -> _Sample:
    """A ray between two of different stops: if it can be found, one where the stop changes."""
    sources, walls, one, other = scene.sources, scene.walls, first.after, last.before
    share, heir = math.nan, other
    if one >= 0 and sources[one].smooth:
        share, heir = passing(source, sources[one]), sources[one].before
        # Along a convex run of the boundary, each source hands over to the one before it.
        is_sure = is_fenced and 0 <= other < one and sources[other].run == sources[one].run
        if is_sure and first.share - 1e-6 < share < last.share + 1e-6:
            share = min(max(share, first.share), last.share)
            return _Sample(share, _stopped(scene, source, share, one).reach, one, heir)
        # Many short steps would each need a search; after a few halvings they are sure.
        is_short = first.share < share < (3 * first.share + last.share) / 4
        if is_fenced and is_short and one - sources[one].run > 3:
            share = (first.share + last.share) / 2
    margin = 1e-9 * (last.share - first.share)
    if not first.share + margin < share < last.share - margin:
        share, heir = crossing(sources, walls, source, one, other, first.share, last.share), other
    if not first.share + margin < share < last.share - margin:
        share = (first.share + last.share) / 2
    found = _searched(scene, source, share, one)
    before = one if holds(sources, walls, source, share, found.reach, one) else found.before
    after = heir if holds(sources, walls, source, share, found.reach, heir) else found.after
    return _Sample(share, found.reach, before, after)


@kernel(inline="always")
def _record(strip: Piece, source: Piece, first: _Sample, middle: float, last: _Sample) -> None:
    span, most = last.share - first.share, abs(last.reach - first.reach) / 4
    strip.length, strip.turn = span * source.length, span * source.turn
    strip.shares[0], strip.shares[1] = first.share, last.share
    strip.reaches[0], strip.reaches[1] = first.reach, last.reach
    strip.bow = min(max(middle - (first.reach + last.reach) / 2, -most), most)


@kernel(_nrt=False, forceinline=True)
def _halfway(scene: _Scene, source: Piece, first: _Sample, last: _Sample) -> _Sample:
    return _stopped(scene, source, (first.share + last.share) / 2, first.after)


@kernel(_nrt=False, forceinline=True)
def _add(
    scene: _Scene,
    source: Piece,
    first: _Sample,
    middle: float,
    last: _Sample,
    strips: Records,
    count: int,
) -> int:
    """One parabola as a strip or, if it has a peak or a dip, as one on each side of that."""
    bow = middle - (first.reach + last.reach) / 2
    apex = 0.5 + (last.reach - first.reach) / (8 * bow)
    if abs(bow) > 1e-11 and 1e-6 < apex < 1 - 1e-6:
        top = _stopped(scene, source, first.share + apex * (last.share - first.share), first.after)
        _record(strips[count], source, first, _halfway(scene, source, first, top).reach, top)
        first, middle, count = top, _halfway(scene, source, top, last).reach, count + 1
    _record(strips[count], source, first, middle, last)
    return count + 1


@kernel(_nrt=False, forceinline=True)
def _fit(
    scene: _Scene,
    source: Piece,
    first: _Sample,
    middle: _Sample,
    last: _Sample,
    strips: Records,
    count: int,
) -> int:
    """Add strips for rays of one stop, unless they need more than two parabolas."""
    span, bow = last.share - first.share, middle.reach - (first.reach + last.reach) / 2
    rise = abs(middle.reach - first.reach) + abs(last.reach - middle.reach)
    is_exact = source.turn == 0 and (first.after >= 0 or scene.walls[first.after].curvature == 0)
    # On a short source, what a parabola misses goes as the square of what a line does.
    is_short = _is_narrow(source, 1.0, middle.reach)
    if is_exact or (is_short and span * bow**2 < _TOLERANCE * rise**2):
        return _add(scene, source, first, middle.reach, last, strips, count)
    early, late = _halfway(scene, source, first, middle), _halfway(scene, source, middle, last)
    miss = max(
        abs(early.reach - (3 * first.reach + 6 * middle.reach - last.reach) / 8),
        abs(late.reach - (3 * last.reach + 6 * middle.reach - first.reach) / 8),
    )
    if miss < 1e-10 or span * miss < _TOLERANCE * rise:
        count = _add(scene, source, first, early.reach, middle, strips, count)
        return _add(scene, source, middle, late.reach, last, strips, count)
    return count


@kernel
def trace(sources: Records, walls: Records, is_alone: bool) -> Records:
    """The strips of every source. `is_alone` says that the boundary is one loop."""
    scene = _Scene(sources, walls, build_tree(sources))
    strips, count = np.empty(4 * len(sources) + 256, STRIP), as_variable(0)
    first = _Sample(0.0, 0.0, as_variable(-1), as_variable(-1))
    ahead = [first] * (_DEEPEST + 1)
    for index in range(len(sources)):
        source, begin, top = sources[index], count, 0
        # A source goes on from the last one's ray, or from a concave corner, where nothing travels.
        if source.smooth:
            known = first.reach if source.before == index - 1 else math.nan
            first = _end(scene, source, 0.0, first.before, known, first.before)
        else:
            known = 0.0 if source.before >= 0 else math.nan
            first = _end(scene, source, 0.0, source.before, known, first.before)
        known = 0.0 if source.after >= 0 and not sources[source.after].smooth else math.nan
        ahead[0] = _end(scene, source, 1.0, source.after, known, first.after)
        while top >= 0:
            if count + 4 > len(strips):
                strips = grown(strips, count)
            last, done = ahead[top], count
            span = last.share - first.share
            if first.after != last.before:
                if holds(sources, walls, source, first.share, first.reach, last.before):
                    first = _Sample(first.share, first.reach, first.before, last.before)
                elif holds(sources, walls, source, last.share, last.reach, first.after):
                    last = ahead[top] = _Sample(last.share, last.reach, first.after, last.after)
            is_fenced = is_alone and span * abs(source.turn) <= _WIDEST
            is_fenced = is_fenced or _is_narrow(source, span, max(first.reach, last.reach))
            is_focused = min(first.reach, last.reach) > _focus(source) - 1e-10
            if is_focused or span < _NARROWEST or top == _DEEPEST:
                _record(strips[count], source, first, (first.reach + last.reach) / 2, last)
                count += 1
            elif first.after == last.before and is_fenced:
                middle = _halfway(scene, source, first, last)
                count = _fit(scene, source, first, middle, last, strips, count)
            elif first.after == last.before or (top > 24 and top % 2):
                middle = _searched(scene, source, (first.share + last.share) / 2, first.after)
            else:
                middle = _split(scene, source, first, last, is_fenced)
            if count > done:
                first, top = last, top - 1
            else:
                top += 1
                ahead[top] = middle
        for i in range(begin, count):
            strips[i].source = index
    return strips[:count]
