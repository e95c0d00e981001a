"""The compiled loops of k-means.

Values are `(features, cells)`. A tile of cells is scaled into a buffer that stays in the first
cache level, where every loop runs along the cells and so vectorises. Tiles are summed in the
values' own precision, and their sums in float64.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from burnfront.runtime.jit import kernel

Array = NDArray[Any]

_TILE = 512
_FAST = {"reassoc", "contract", "nsz"}


@kernel
def _scale(values: Array, start: int, count: int, offset: Array, gain: Array, tile: Array) -> None:
    for feature in range(len(offset)):
        source, target = values[feature, start : start + count], tile[feature]
        shift, factor = offset[feature], gain[feature]
        for cell in range(count):
            target[cell] = (source[cell] - shift) * factor


@kernel(fastmath=_FAST)
def _keep_nearer(label: np.int32, squares: Array, labels: Array, least: Array) -> None:
    """Give `label` to the cells that are nearer to it than to any lower label."""
    for cell in range(len(labels)):
        square, best, current = squares[cell], least[cell], labels[cell]
        nearer = (label == 0) | (square < best)
        labels[cell] = label if nearer else current
        least[cell] = square if nearer else best


@kernel(fastmath=_FAST)
def _assign(tile: Array, centroids: Array, labels: Array, least: Array, squares: Array) -> None:
    """Fill `labels` and `least`, the squared distances; a tie goes to the lower label."""
    count, features = len(labels), centroids.shape[1]
    for cluster in range(len(centroids)):
        centroid = centroids[cluster]
        for cell in range(count):
            squares[cell] = 0
        # Three features at a time, since storing the running sum costs more than the arithmetic.
        for first in range(0, features - 2, 3):
            u, v, w = tile[first], tile[first + 1], tile[first + 2]
            a, b, c = centroid[first], centroid[first + 1], centroid[first + 2]
            for cell in range(count):
                du, dv, dw = u[cell] - a, v[cell] - b, w[cell] - c
                squares[cell] += du * du + dv * dv + dw * dw
        for feature in range(features - features % 3, features):
            u, a = tile[feature], centroid[feature]
            for cell in range(count):
                squares[cell] += (u[cell] - a) * (u[cell] - a)
        _keep_nearer(np.int32(cluster), squares, labels, least)


@kernel(fastmath=_FAST)
def _assign_by_metrics(
    tile: Array, centroids: Array, metrics: Array, labels: Array, least: Array, squares: Array
) -> None:
    """As `_assign`, with each cluster's distance vectors multiplied by its matrix."""
    count, component = len(labels), np.empty_like(squares)
    for cluster in range(len(centroids)):
        squares[:] = 0
        for row in metrics[cluster]:
            component[:] = 0
            for feature in range(len(row)):
                u, a, factor = tile[feature], centroids[cluster, feature], row[feature]
                if factor != 0:
                    for cell in range(count):
                        component[cell] += factor * (u[cell] - a)
            for cell in range(count):
                squares[cell] += component[cell] * component[cell]
        _keep_nearer(np.int32(cluster), squares, labels, least)


@kernel(fastmath=_FAST)
def _accumulate(tile: Array, weights: Array, labels: Array, masked: Array, sums: Array) -> None:
    """Add each cluster's weighted features and, in the last column, its weight, to `sums`."""
    count, zero = len(labels), tile.dtype.type(0)
    for cluster in range(len(sums)):
        label, weight = np.int32(cluster), zero
        for cell in range(count):
            own = weights[cell]
            masked[cell] = own if labels[cell] == label else zero
            weight += masked[cell]
        if weight == 0:
            continue
        sums[cluster, -1] += weight
        for feature in range(len(tile)):
            row, total = tile[feature], zero
            for cell in range(count):
                total += masked[cell] * row[cell]
            sums[cluster, feature] += total


@kernel
def nearest(
    values: Array,
    first: int,
    offset: Array,
    gain: Array,
    centroids: Array,
    metrics: Array | None,
    labels: Array,
    squares: Array,
    weights: Array,
    sums: Array,
) -> None:
    """Label the cells from `first` on, as many as `labels` holds, with their squared distances.

    Unless `sums`, `(clusters, features + 1)`, is empty, add those cells to it by their `weights`.
    """
    tile = np.empty((len(offset), _TILE), values.dtype)
    scratch = np.empty(_TILE, values.dtype)
    for start in range(0, len(labels), _TILE):
        stop = min(start + _TILE, len(labels))
        _scale(values, first + start, stop - start, offset, gain, tile)
        own, least = labels[start:stop], squares[start:stop]
        if metrics is None:
            _assign(tile, centroids, own, least, scratch)
        else:
            _assign_by_metrics(tile, centroids, metrics, own, least, scratch)
        _accumulate(tile, weights[start:stop], own, scratch, sums)


@kernel(fastmath=_FAST)
def weighted_powers(row: Array, weights: Array) -> tuple[float, float]:
    """The weighted sums of the values and of their squares, measured from the first value."""
    origin, first, second = np.float64(row[0]), 0.0, 0.0
    for cell in range(len(row)):
        step = row[cell] - origin
        first += weights[cell] * step
        second += weights[cell] * step * step
    return float(first), float(second)


@kernel
def deposit(row: Array, weights: Array, labels: Array, low: float, step: float, out: Array) -> None:
    """Share each cell's weight between the two nodes around its value, in its cluster's row.

    Node `i` of `out`, `(clusters, nodes)`, lies at `low + i * step`. Sharing keeps the mean.
    """
    last, gain = out.shape[1] - 1, 1 / step
    for cell in range(len(row)):
        place = min(max((row[cell] - low) * gain, 0.0), last)
        node = min(int(place), last - 1)
        upper = weights[cell] * (place - node)
        out[labels[cell], node] += weights[cell] - upper
        out[labels[cell], node + 1] += upper
