"""Weighted k-means: the seeding of Arthur and Vassilvitskii (2007), then Lloyd's iteration."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from burnfront.regimes.cells import Block, Cells
from burnfront.regimes.scaling import Floats, Scaling
from burnfront.regimes.start_kernels import draw_centroids, settle

_MOST_PASSES = 300


@dataclass(frozen=True)
class Clustering:
    centroids: Floats
    """Scaled, `(clusters, features)`."""
    iterations: int
    converged: bool
    occupied: int
    """How many of the clusters held any weight in the last iteration."""


def plus_plus(block: Block, scaling: Scaling, clusters: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++ centroids; fewer than `clusters` if the cells hold fewer distinct states."""
    draws = random.random((clusters, 2 + int(math.log(clusters))))
    space = block.space(scaling, np.zeros((clusters, len(block.values))))
    found = draw_centroids(block.values, block.weights, space, draws)
    return space[2][:found].astype(float)


def settled(block: Block, scaling: Scaling, centroids: Floats, tolerance: float) -> Floats:
    """A quick `lloyd` for a block that is small, with no help for a cluster that falls empty."""
    space = block.space(scaling, centroids)
    settle(block.values, block.weights, space, _MOST_PASSES, tolerance)
    return space[2].astype(float)


def lloyd(
    cells: Cells | Block,
    scaling: Scaling,
    centroids: Floats,
    max_iterations: int,
    tolerance: float,
    advance: Callable[[float], None] = lambda amount: None,
) -> Clustering:
    """Move the centroids until their squared shifts sum to no more than `tolerance`.

    `advance` is told of each block visited.
    """
    iteration = 0
    while True:
        iteration += 1
        sums = np.zeros((len(centroids), centroids.shape[1] + 1))
        for part in cells.map(partial(Block.sums, scaling=scaling, centroids=centroids)):
            sums += part
            advance(1)
        if not sums[:, -1].all():
            _refill(sums, cells, scaling, centroids)
        weights = sums[:, -1:]
        moved = np.divide(sums[:, :-1], weights, out=centroids.copy(), where=weights > 0)
        shift, centroids = float(np.sum((moved - centroids) ** 2)), moved
        if shift <= tolerance or iteration >= max_iterations:
            return Clustering(centroids, iteration, shift <= tolerance, int((weights > 0).sum()))


def inertia(block: Block, scaling: Scaling, centroids: Floats) -> float:
    """The weighted sum of squared distances to the nearest centroid."""
    return block.weighted_sum(block.nearest(scaling, centroids)[1])


def completed(cells: Cells | Block, scaling: Scaling, centroids: Floats, clusters: int) -> Floats:
    """Add the farthest cells as centroids, until there are `clusters` or every cell is on one."""
    while len(centroids) < clusters:
        stray = _strays(cells, scaling, centroids, 1)
        if not len(stray.weights):
            break
        centroids = np.vstack([centroids, stray.scaled(np.arange(1), scaling)])
    return centroids


def _refill(sums: Floats, cells: Cells | Block, scaling: Scaling, centroids: Floats) -> None:
    """Hand each empty cluster one of the cells that lie farthest from their own centroid."""
    empty = np.flatnonzero(sums[:, -1] == 0)
    strays = _strays(cells, scaling, centroids, len(empty))
    owners, _ = strays.nearest(scaling, centroids)
    points = strays.scaled(np.arange(len(owners)), scaling)
    for cluster, owner, point, weight in zip(empty, owners, points, strays.weights, strict=False):
        sums[cluster] = weight * np.append(point, 1)
        sums[owner] -= sums[cluster]


def _strays(cells: Cells | Block, scaling: Scaling, centroids: Floats, count: int) -> Block:
    farthest = partial(_farthest, scaling=scaling, centroids=centroids, count=count)
    return farthest(Block.joined(list(cells.map(farthest))))


def _farthest(block: Block, scaling: Scaling, centroids: Floats, count: int) -> Block:
    squares = block.nearest(scaling, centroids)[1] * (block.weights > 0)
    order = np.argsort(-squares, kind="stable")[:count]
    return block.take(order[squares[order] > 0])
