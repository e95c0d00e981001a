"""Loose paths, drawn in any order and direction, joined into loops."""

import numpy as np
import shapely

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats, Ints
from burnfront.grain.plane.outline import Loop, flatten, reverse
from burnfront.grain.variables import place

_GAP = 1e-4
"""Ends this close, as a share of the drawing's size, meet."""


def join(paths: list[Floats]) -> list[Loop]:
    """The loops that open paths [m] make. A path drawn twice counts once."""
    extents = np.array([np.ptp(path[:, :2], axis=0).max() for path in paths])
    paths = [path for path, extent in zip(paths, extents, strict=True) if extent > 0]
    if not paths:
        raise InputError("it holds no outline: no lines, arcs, polylines, ellipses or splines.")
    size = np.ptp(np.concatenate(paths)[:, :2], axis=0).max()
    gap = min(_GAP * size, float(np.median(extents[extents > 0])) / 4)
    ends = np.array([path[[0, -1], :2] for path in paths])
    nodes = _clusters(ends.reshape(-1, 2), gap).reshape(-1, 2)
    distinct = {}
    for i, path in enumerate(paths):
        is_closed = nodes[i, 0] == nodes[i, 1]
        if not is_closed or np.ptp(path[:, :2], axis=0).max() > gap:
            points = flatten(path, 0.5, closed=False)
            box = np.round(np.append(points.min(axis=0), points.max(axis=0)) / gap)
            middle = np.round(points[int(is_closed) :].mean(axis=0) / gap)
            distinct[*([] if is_closed else sorted(nodes[i])), *box, *middle] = i
    loops = [paths[i][:-1] for i in distinct.values() if nodes[i, 0] == nodes[i, 1]]
    loose = [i for i in distinct.values() if nodes[i, 0] != nodes[i, 1]]
    _check_ends(ends[loose].reshape(-1, 2), nodes[loose].ravel())
    return loops + _chains([paths[i] for i in loose], nodes[loose].ravel())


def _clusters(points: Floats, gap: float) -> Ints:
    distinct, position = np.unique(np.round(points / gap * 8), axis=0, return_inverse=True)
    spots = shapely.points(distinct)
    pairs = shapely.STRtree(spots).query(spots, "dwithin", 8)
    if pairs.shape[1] == len(distinct):
        return position.ravel()
    from scipy.sparse import coo_array, csgraph  # a fifth of a second, which tidy drawings save

    graph = coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(distinct),) * 2)
    return csgraph.connected_components(graph, directed=False)[1][position.ravel()]


def _check_ends(ends: Floats, nodes: Ints) -> None:
    meeting = np.bincount(nodes)[nodes]
    if len(free := ends[meeting == 1]):
        gaps = np.hypot(*(free[1:] - free[0]).T)
        nearest = f"; the next loose end is {gaps.min() * 1e3:.3g} mm away" if len(gaps) else ""
        raise InputError(
            f"the outline is open at {place(*free[0])}{nearest}. Close it, or delete stray lines."
        )
    if len(forks := ends[meeting > 2]):
        raise InputError(
            f"the outline branches at {place(*forks[0])}; trim it to loops that do not meet."
        )


def _chains(paths: list[Floats], nodes: Ints) -> list[Loop]:
    """End 2i is the start of path i and end 2i + 1 its finish; exactly two meet at each node."""
    order, partner = np.argsort(nodes, kind="stable"), np.empty_like(nodes)
    partner[order[::2]], partner[order[1::2]] = order[1::2], order[::2]
    loops, unused = [], [True] * len(paths)
    for first in range(len(paths)):
        end, chain = 2 * first, []
        while unused[end // 2]:
            path, unused[end // 2] = paths[end // 2], False
            chain.append((reverse(path) if end % 2 else path)[:-1])
            end = partner[end ^ 1]
        if chain:
            loops.append(np.concatenate(chain))
    return loops
