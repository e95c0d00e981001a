"""Coresets: few cells, so weighted that any centroids cost about as much on them as on all."""

from collections.abc import Iterator

import numpy as np

from burnfront.regimes.cells import Block
from burnfront.regimes.kmeans import plus_plus
from burnfront.regimes.scaling import Scaling

_CELLS_PER_CLUSTER = 256


def coresets(
    block: Block, scaling: Scaling, clusters: int, count: int, random: np.random.Generator
) -> Iterator[Block]:
    """`count` independent draws; the block itself if it is hardly larger than one.

    So that small and remote groups are not missed, half the cells are drawn by their cost in a
    rough clustering, and half by their share of their rough cluster's weight.
    """
    size = _CELLS_PER_CLUSTER * clusters
    if len(block.weights) <= 2 * size:
        yield from [block] * count
        return
    labels, squares = block.nearest(scaling, plus_plus(block, scaling, clusters, random))
    weights = block.weights.astype(float)
    sizes, costs = np.bincount(labels, weights), weights * squares
    chances = costs / (costs.sum() or 1) + weights / (len(sizes) * sizes)[labels]
    cumulative = np.cumsum(chances)
    stratum = cumulative[-1] / size
    for _ in range(count):
        places = (np.arange(size) + random.random(size)) * stratum
        drawn = cumulative[:-1].searchsorted(places, side="right")
        few = block.take(drawn)
        yield Block(few.values, (few.weights * stratum / chances[drawn]).astype(few.values.dtype))
