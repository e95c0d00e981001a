"""The compiled loops of one start of k-means. Values are `(features, cells)`.

On a few thousand cells, a pass takes less time than the Python that would call it.
"""

import numpy as np

from burnfront.regimes.kernels import Array, Space, nearest
from burnfront.runtime.jit import kernel


@kernel(fastmath={"reassoc"})
def _lowered(costs: Array, weights: Array, squares: Array) -> float:
    """Turn `squares` into what each cell costs with one more centroid, and sum that."""
    total = 0.0
    for cell in range(len(costs)):
        squares[cell] = min(costs[cell], weights[cell] * squares[cell])
        total += squares[cell]
    return total


@kernel
def _drawn(cumulative: Array, share: float) -> int:
    """The first cell at which the running sum passes this share of its end."""
    low, high = 0, len(cumulative) - 1
    while low < high:
        middle = (low + high) // 2
        if cumulative[middle] > share * cumulative[-1]:
            high = middle
        else:
            low = middle + 1
    return low


@kernel
def draw_centroids(values: Array, weights: Array, space: Space, draws: Array) -> int:
    """Fill the centroids of `space` by greedy k-means++, and tell how many were found.

    `draws` is `(clusters, candidates)`, uniform from 0 to 1.
    """
    (offset, gain, centroids), (features, size) = space, values.shape
    labels, cumulative, no_sums = np.empty(size, np.int32), np.empty(size), np.empty(0)
    costs, best, squares = np.empty_like(weights), np.empty_like(weights), np.empty_like(weights)
    candidate = np.empty((1, features), values.dtype)
    costs.fill(np.inf)
    for cluster in range(len(centroids)):
        chances, total, least = costs if cluster else weights, 0.0, np.inf
        for cell in range(size):
            total += chances[cell]
            cumulative[cell] = total
        if total == 0:
            return cluster
        for trial in range(draws.shape[1] if cluster else 1):
            cell = _drawn(cumulative, draws[cluster, trial])
            for row in range(features):
                candidate[0, row] = (values[row, cell] - offset[row]) * gain[row]
            around = offset, gain, candidate
            nearest(values, weights, (0, size), around, None, (labels, squares), no_sums)
            left = _lowered(costs, weights, squares)
            if left < least or trial == 0:
                least, best, squares = left, squares, best
                for row in range(features):
                    centroids[cluster, row] = candidate[0, row]
        costs, best = best, costs
    return len(centroids)


@kernel
def settle(values: Array, weights: Array, space: Space, passes: int, tolerance: float) -> None:
    """Lloyd's iteration on the centroids of `space`. One that loses all its cells stays put."""
    centroids, (features, size) = space[2], values.shape
    no_labels = np.empty(0, np.int32), np.empty(0, values.dtype)
    for _ in range(passes):
        sums, shift = np.zeros(len(centroids) * (features + 1)), 0.0
        nearest(values, weights, (0, size), space, None, no_labels, sums)
        for cluster in range(len(centroids)):
            own = sums[cluster * (features + 1) :]
            for row in range(features if own[features] > 0 else 0):
                mean = own[row] / own[features]
                shift += (mean - centroids[cluster, row]) ** 2
                centroids[cluster, row] = mean
        if shift <= tolerance:
            return
