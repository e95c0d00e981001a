"""The burning front at one depth, as lines and arcs."""

from collections.abc import Iterator

import numpy as np

from burnfront.grain.arrays import Floats, Records
from burnfront.grain.plane.boundary import successors
from burnfront.grain.plane.merge import SHORTEST
from burnfront.grain.plane.outline import Loop, corners, polygon
from burnfront.grain.plane.pieces import PIECE, lay, ray
from burnfront.grain.plane.strips import SLACK, travelling
from burnfront.grain.plane.sweep import PlaneSweep
from burnfront.grain.shape import Section
from burnfront.runtime.jit import kernel

_GAP = 1e-3
"""A front whose next piece starts further away than this has ended at the case."""


@kernel
def _moved(sources: Records, strips: Records, depth: float) -> Records:
    """What is left of each source at a depth; a piece that was cut in two gives two."""
    moved, count = np.zeros(len(strips), PIECE), 0
    source, begin, end = -1, 0.0, 0.0
    for i in range(len(strips) + 1):
        index, low, high = -1, 0.0, 0.0
        if i < len(strips):
            strip = strips[i]
            first, last = strip.reaches[0] + SLACK - depth, strip.reaches[1] + SLACK - depth
            if max(first, last) < 0:
                continue
            index, low, high = strip.source, strip.shares[0], strip.shares[1]
            left = (high - low) * travelling(strip, max(first, last))
            low, high = high - left if first < 0 else low, low + left if last < 0 else high
        if index != source or low > end:
            piece = sources[source]
            if (end - begin) * (piece.length + depth * piece.turn) > SHORTEST:
                (start, out), (stop, on) = ray(piece, begin), ray(piece, end)
                lay(
                    moved[count], start + depth * out, stop + depth * on, (end - begin) * piece.turn
                )
                count += 1
            source, begin = index, low
        end = high
    return moved[:count]


def front_paths(sweep: PlaneSweep, depth: float) -> list[Floats]:
    """Each front as rows of x [m], y [m] and bulge, with the port on its left.

    A closed front ends on its first vertex again. `sweep` must not use symmetry.
    """
    sources = sweep.boundary.sources
    pieces = _moved(sources, sweep.strips, (depth + sweep.outline.fillet) / sweep.radius)
    return _chains(pieces, sweep.radius)


def port_loops(section: Section) -> list[Loop]:
    """The port at ignition, as far as it lies in the case: loops that never cross."""
    sweep = PlaneSweep(section, use_symmetry=False)
    if not sweep.outline.fillet:
        paths = _chains(sweep.boundary.pieces, sweep.radius)
        return [loop for path in paths for loop in _untangled(path, sweep.radius)]
    paths = front_paths(sweep, 0.0)
    loops = [path[:-1] for path in paths if (path[0, :2] == path[-1, :2]).all()]
    # A fillet can carry the port through the case; its fronts are then joined along the wall.
    near_wall = sweep.radius * (1 - _GAP)
    cut = [
        path
        for path in paths
        if (path[0] != path[-1])[:2].any() and abs(corners(path)[0]) > near_wall
    ]
    cut.sort(key=lambda path: np.angle(corners(path)[0]))
    for path, following in zip(cut, cut[1:] + cut[:1], strict=True):
        path[-1, 2] = np.tan(np.angle(corners(following)[0] / corners(path)[-1]) % (2 * np.pi) / 4)
    return [*loops, np.concatenate(cut)] if cut else loops


def _untangled(path: Floats, radius: float) -> Iterator[Loop]:
    """A closed path, cut into loops wherever it comes back to a vertex, as where ports touch."""
    open_rows: dict[complex, int] = {}
    for row, vertex in enumerate(np.round(corners(path) / radius, 9).tolist()):
        if vertex in open_rows:
            rows = [open_rows.popitem()[1]]
            while vertex in open_rows:
                rows.append(open_rows.popitem()[1])
            path[row, :2] = path[rows[-1], :2]  # or the loops would overlap by a rounding error
            yield path[rows[::-1]]
        open_rows[vertex] = row


def _chains(pieces: Records, radius: float) -> list[Floats]:
    following = successors(pieces)
    gap = abs(pieces["start"][following] - pieces["end"])
    # Where several ends are near one start, it goes on from the nearest.
    nearest = np.full(len(pieces), _GAP)
    np.minimum.at(nearest, following, gap)
    following[gap > nearest[following]] = -1
    heads = np.setdiff1d(np.arange(len(pieces)), following)
    paths, unused = [], np.ones(len(pieces), dtype=bool)
    for head in (*heads, *range(len(pieces))):
        chain, at = [], head
        while at >= 0 and unused[at]:
            chain.append(at)
            unused[at], at = False, following[at]
        if chain:
            run = pieces[chain]
            points = np.append(run["start"], run["start"][0] if at == head else run["end"][-1])
            paths.append(polygon(points * radius, np.append(np.tan(run["turn"] / 4), 0)))
    return paths
