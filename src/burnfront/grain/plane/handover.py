"""Where along a source one stop takes over from another."""

import math

from burnfront.grain.arrays import Records
from burnfront.grain.plane.pieces import Piece, cross, dot, faces, ray
from burnfront.grain.plane.reach import reach_to, to_source
from burnfront.grain.plane.sources import FLAT
from burnfront.runtime.jit import kernel

_SAME = 1e-10
"""Reaches this close are one."""


@kernel(_nrt=False, forceinline=True)
def holds(
    sources: Records, walls: Records, source: Piece, share: float, reach: float, stop: int
) -> bool:
    """Whether `stop` too ends the ray at a share of `source`, whose `reach` is known."""
    point, normal = ray(source, share)
    if not abs(reach_to(sources, walls, stop, point, normal) - reach) < 2 * _SAME:
        return False
    if stop < 0 or sources[stop].length == 0:
        return True
    return faces(sources[stop], point + reach * normal, 2 * FLAT * reach)


@kernel(_nrt=False)
def passing(source: Piece, stop: Piece) -> float:
    """The share of `source` whose ray meets the first ray of `stop`; NaN if the two never meet."""
    distance = to_source(source, stop.start, stop.normal)
    if distance == math.inf:
        return math.nan
    offset = stop.start + distance * stop.normal - source.start
    if source.turn == 0:
        return cross(source.normal, offset) / source.length
    out = source.normal + source.curvature * offset if source.length else offset
    angle = math.atan2(cross(source.normal, out), dot(source.normal, out))
    return (angle + math.tau * (angle < source.turn / 2 - math.pi)) / source.turn


@kernel(_nrt=False)
def crossing(
    sources: Records, walls: Records, source: Piece, one: int, other: int, low: float, high: float
) -> float:
    """The share at which `one` and `other` give one reach, by Anderson and Björck; else NaN."""
    below, above, share, kept = 0.0, 0.0, low, 0
    for step in range(14):
        point, normal = ray(source, share)
        near = reach_to(sources, walls, one, point, normal)
        far = reach_to(sources, walls, other, point, normal)
        gap = near - far
        if abs(gap) < _SAME and step > 1:
            return share
        if math.isinf(gap):
            gap = math.copysign(1.0, gap)
        if step < 2 and (gap < 0) != (step == 0):
            break
        if gap < 0:
            above *= _damping(gap, below) if kept > 0 else 1.0
            low, below, kept = share, gap, int(step > 1)
        else:
            below *= _damping(gap, above) if kept < 0 else 1.0
            high, above, kept = share, gap, -int(step > 1)
        share = low + (high - low) * below / (below - above) if step > 0 else high
    return math.nan


@kernel(inline="always")
def _damping(gap: float, last: float) -> float:
    return 1 - gap / last if gap / last < 1 else 0.5
