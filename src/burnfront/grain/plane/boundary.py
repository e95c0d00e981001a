"""An outline as the engine takes it: joined pieces in the case, with a fan at each corner."""

import cmath
import math
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from burnfront.grain.arrays import Floats, Ints, Records
from burnfront.grain.plane.merge import SHORTEST, merge
from burnfront.grain.plane.outline import Loop, Outline, circle, polygon
from burnfront.grain.plane.pieces import PIECE, corner_turn, cross, dot, faces, lay
from burnfront.grain.plane.sources import sources_of
from burnfront.runtime.jit import kernel

_SORTING_AXIS = np.exp(-1j)
"""Turns the plane so that no drawing's straight edge has all its points sort alike."""


class Boundary(NamedTuple):
    """The port's boundary in one half sector, or in the whole case if there is no symmetry."""

    pieces: Records
    sources: Records
    """The pieces that burn and, as pieces of no length, the fans at convex corners."""
    loops: int
    walls: Records
    """Circles and lines that stop a front, with their normals pointing out of the propellant."""
    area: float
    """Of the port."""
    radius: float
    """Of the port's furthest point from the axis."""


def boundary_of(outline: Outline, outer_radius: float, folds: int) -> Boundary:
    """An outline's boundary, in units of `outer_radius`; with `folds`, x is its mirror line."""
    case, walls = _case(folds, outline.support_radius / outer_radius)
    loops = [case, *outline.port, *outline.solid]
    vertices = np.concatenate(loops)
    turn = cmath.exp(-1j * outline.mirror_angle) if folds else 1
    vertices[len(case) :, :2].view(complex)[...] *= turn / outer_radius
    parts, ports = list(range(len(loops))), len(outline.port)
    if outline.nested:
        parts, ports = [0, *[1] * ports, *range(2, 2 + len(outline.solid))], 1
    ends, clear = np.array([*accumulate(map(len, loops))]), parts[-1] == ports == 1 and not folds
    pieces = merge(vertices, ends, np.array(parts), ports, 0.999 * clear)
    sources, count = _join(pieces, successors(pieces))
    return Boundary(pieces, sources, count, walls, *_extent(pieces))


def successors(pieces: Records) -> Ints:
    """For each piece, the index of the one that goes on from its end."""
    keys = (pieces["start"] * _SORTING_AXIS).real
    order = keys.argsort()
    keys = keys[order]
    return _successors(pieces, keys, order, keys.searchsorted((pieces["end"] * _SORTING_AXIS).real))


@cache
def _case(folds: int, support_radius: float) -> tuple[Loop, Records]:
    """The case, or its first half sector. No front crosses a mirror line, so each is a wall."""
    loop = circle(1.0)
    walls: list[tuple[complex, complex, float]] = [(1, 1, 1.0)]
    if folds:
        edge = np.exp(1j * math.pi / folds)
        loop = polygon([0, 1, edge], [0, math.tan(math.pi / folds / 4), 0])
        walls += [(0, -1j, 0.0), (0, 1j * edge, 0.0)]
    if support_radius:
        walls.append((support_radius, -1, -1 / support_radius))
    records = np.zeros(len(walls), PIECE)
    records["start"], records["normal"], records["curvature"] = zip(*walls, strict=True)
    return loop, records


@kernel
def _successors(pieces: Records, keys: Floats, order: Ints, near: Ints) -> Ints:
    """The nearest start; where ports touch at a point, the one that turns furthest right."""
    following = np.zeros(len(pieces), np.int64)
    for i in range(len(pieces)):
        piece, best = pieces[i], math.inf
        key = (piece.end * _SORTING_AXIS).real
        for step in (1, -1):
            rank = near[i] if step > 0 else near[i] - 1
            while 0 <= rank < len(keys) and abs(keys[rank] - key) <= best:
                other = pieces[order[rank]]
                gap = math.sqrt(dot(other.start - piece.end, other.start - piece.end))
                score = gap + SHORTEST / 20 * (corner_turn(piece, other) + 4)
                if score < best and order[rank] != i:
                    best, following[i] = score, order[rank]
                rank += step
    return following


@kernel
def _join(pieces: Records, following: Ints) -> tuple[Records, int]:
    """Close the gaps between pieces, and return `sources_of` them."""
    for i in range(len(pieces)):
        if pieces[i].end != pieces[following[i]].start:
            lay(pieces[i], pieces[i].start, pieces[following[i]].start, pieces[i].turn)
    return sources_of(pieces, following)


@kernel
def _extent(pieces: Records) -> tuple[float, float]:
    area = radius = 0.0
    for piece in pieces:
        area += cross(piece.start, piece.end) / 2
        radius = max(radius, math.sqrt(dot(piece.start, piece.start)))
        if abs(piece.turn) > 1e-7:
            area += (piece.turn - math.sin(piece.turn)) / (2 * piece.curvature**2)
        if piece.turn > 1e-7:
            centre = piece.start - piece.normal * (1 / piece.curvature)
            if faces(piece, 2 * centre, 0.0):
                radius = max(radius, math.sqrt(dot(centre, centre)) + 1 / piece.curvature)
    return area, radius
