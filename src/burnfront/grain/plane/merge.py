"""Overlapping loops of lines and arcs, reduced to the one boundary of the port in the case.

Polygon libraries would cut the arcs into chords. Here every piece is split where another part
meets it, and a stretch is kept if it has port on just one side. Part 0 is the case.
"""

import math

import numpy as np

from burnfront.grain.arrays import Floats, Ints, Records, as_variable
from burnfront.grain.plane.pieces import PIECE, Piece, cross, dot, faces, grown, lay, level, ray
from burnfront.runtime.jit import kernel

SHORTEST = 1e-7
"""Stretches shorter than this are closed up."""
_BESIDE = 1e-9
"""Curves closer than this coincide."""
_PROBE = 0.4871
"""Where a stretch is tested: off its middle, where symmetric shapes tend to touch."""


@kernel
def _pieces_of(vertices: Floats, loop_ends: Ints, part_of_loop: Ints) -> tuple[Records, Ints]:
    """The loops' pieces, none turning much past a right angle, and where each part begins."""
    pieces = np.zeros(4 * len(vertices), PIECE)
    first_piece = np.zeros(part_of_loop[-1] + 2, np.int64)
    whole, count, first = np.zeros(1, PIECE)[0], 0, 0
    for loop in range(len(loop_ends)):
        for i in range(first, loop_ends[loop]):
            j = i + 1 if i + 1 < loop_ends[loop] else first
            start = complex(vertices[i, 0], vertices[i, 1])
            end = complex(vertices[j, 0], vertices[j, 1])
            if dot(end - start, end - start) < 1e-28:
                continue
            lay(whole, start, end, 4 * math.atan(vertices[i, 2]))
            cuts = 1 + int(abs(whole.turn) / 1.6)
            for cut in range(1, cuts + 1):
                stop = end if cut == cuts else ray(whole, cut / cuts)[0]
                lay(pieces[count], start, stop, whole.turn / cuts)
                start, count = stop, count + 1
        first, first_piece[part_of_loop[loop] + 1] = loop_ends[loop], count
    return pieces[:count], first_piece


@kernel
def _share(piece: Piece, tangent_run: float) -> float:
    """The share of a piece at which `2·tan(turn so far / 2) / curvature` is `tangent_run`."""
    if piece.turn == 0:
        return tangent_run / piece.length
    return 2 * math.atan(piece.curvature * tangent_run / 2) / piece.turn


@kernel
def _note_cut(cuts: Floats, count: int, share: float) -> int:
    """Insert into the ascending `cuts[:count]`, which begin with 0."""
    i = count
    while cuts[i - 1] > share:
        cuts[i], i = cuts[i - 1], i - 1
    cuts[i] = share
    return count + 1


@kernel
def _note_meetings(piece: Piece, other: Piece, cuts: Floats, count: int) -> int:
    """Add to `cuts` the shares of `piece` at which `other` crosses it or starts on it."""
    apart, span = piece.start - other.start, piece.length + other.length + SHORTEST
    if dot(apart, apart) > span * span:
        return count
    if abs(level(piece, other.start)[0]) < _BESIDE and faces(piece, other.start, 0.0):
        share = _share(piece, dot(apart, apart) / cross(apart, piece.normal))
        if 0 < share < 1:
            count = _note_cut(cuts, count, share)
    # Along `piece`, the level of `other` is a quadratic in the tangent run.
    height, gradient = level(other, piece.start)
    bend, slope = piece.curvature / 2, cross(piece.normal, gradient)
    square = bend * (bend * height - dot(gradient, piece.normal)) + other.curvature / 2
    discriminant = slope * slope - 4 * square * height
    if discriminant < 1e-15:
        return count
    q = -(slope + math.copysign(math.sqrt(discriminant), slope)) / 2
    for tangent_run in (height / q, q / square):
        share = _share(piece, tangent_run)
        if 0 < share < 1 and faces(other, ray(piece, share)[0], _BESIDE):
            count = _note_cut(cuts, count, share)
    return count


@kernel
def _encloses(pieces: Records, first: int, last: int, point: complex) -> bool:
    """The even-odd rule on the chords, corrected between each chord and its arc."""
    inside = False
    for i in range(first, last):
        piece = pieces[i]
        left = cross(piece.end - piece.start, point - piece.start) > 0
        rises = piece.end.imag > point.imag
        if rises != (piece.start.imag > point.imag) and rises == left:
            inside = not inside
        if piece.turn and left == (piece.turn < 0) and left == (level(piece, point)[0] > 0):
            inside = not inside
    return inside


@kernel
def _port_side(
    pieces: Records, first_piece: Ints, ports: int, own: int, point: complex, normal: complex
) -> int:
    """1 if the port lies only to the left of a point of part `own`, -1 only to its right, or 0."""
    left_open = right_open = left_shut = right_shut = False
    for part in range(len(first_piece) - 1):
        left, right = True, False
        if part != own:
            first, last = first_piece[part], first_piece[part + 1]
            left = _encloses(pieces, first, last, point - _BESIDE * normal)
            right = _encloses(pieces, first, last, point + _BESIDE * normal)
            if left != right and part < own:
                return 0  # of two stretches that coincide, the earlier part's counts
        if part == 0:
            left_shut, right_shut = not left, not right
        elif part <= ports:
            left_open, right_open = left_open or left, right_open or right
        else:
            left_shut, right_shut = left_shut or left, right_shut or right
        if left_shut and right_shut:
            return 0
    return int(left_open and not left_shut) - int(right_open and not right_shut)


@kernel
def merge(
    vertices: Floats, loop_ends: Ints, part_of_loop: Ints, ports: int, clear: float
) -> Records:
    """The boundary, with the port on its left, of parts 1 to `ports` less the later ones.

    No two parts meet within `clear` of the origin, and there every piece is known to be kept.
    """
    pieces, first_piece = _pieces_of(vertices, loop_ends, part_of_loop)
    kept, count = np.zeros(len(pieces) + 8, PIECE), 0
    cuts = np.zeros(3 * len(pieces) + 2)
    for part in range(len(first_piece) - 1):
        first, last = first_piece[part], first_piece[part + 1]
        for i in range(first, last):
            piece, cuts[1], found = pieces[i], 1.0, as_variable(2)
            if count == len(kept):
                kept = grown(kept, count)
            if SHORTEST <= piece.length < clear - math.sqrt(dot(piece.start, piece.start)):
                kept[count], count = piece, count + 1
                continue
            for j in range(len(pieces) - (last - first)):
                other = pieces[j if j < first else j + last - first]
                found = _note_meetings(piece, other, cuts, found)
            if count + found > len(kept):
                kept = grown(kept, count + found)
            for cut in range(found - 1):
                low, span = cuts[cut], cuts[cut + 1] - cuts[cut]
                if span * piece.length < SHORTEST:
                    continue
                point, normal = ray(piece, low + _PROBE * span)
                side = _port_side(pieces, first_piece, ports, part, point, normal)
                if side:
                    start = ray(piece, cuts[cut if side > 0 else cut + 1])[0]
                    end = ray(piece, cuts[cut + 1 if side > 0 else cut])[0]
                    lay(kept[count], start, end, side * span * piece.turn)
                    kept[count].inert, count = part == 0, count + 1
    return kept[:count]
