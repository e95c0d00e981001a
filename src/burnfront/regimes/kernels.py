"""The compiled loops of k-means and its statistics. Values are `(features, cells)`.

Cells go through a few dozen at a time, and are read from memory once. They are summed in their own
precision for a few thousand cells, and those sums in float64.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from burnfront.regimes.lanes import FOLDS, add_folded, lane_count, load, prefetch, spread
from burnfront.runtime.jit import kernel
from burnfront.runtime.vectors import aligned_zeros, any_lane, store, where

Array = NDArray[Any]
Space = tuple[Array, Array, Array]
"""Each feature's offset and gain, and the scaled centroids."""

_SUMMED_CELLS = 4096


@kernel(inline="always")
def _square(tile: Array, centroids: Array, cluster: int, zero: Any) -> Any:
    square = zero
    for feature in range(centroids.shape[1]):
        step = load(tile, feature * lane_count(tile)) - spread(centroids[cluster, feature])
        square = square + step * step
    return square


@kernel(inline="always")
def _square_by_metric(
    tile: Array, centroids: Array, metrics: Array, cluster: int, zero: Any
) -> Any:
    square = zero
    for row in range(centroids.shape[1]):
        part = zero
        for feature in range(centroids.shape[1]):
            step = load(tile, feature * lane_count(tile)) - spread(centroids[cluster, feature])
            part = part + step * spread(metrics[cluster, row, feature])
        square = square + part * part
    return square


@kernel(inline="always")
def _add_pair(
    running: Array, tile: Array, features: int, cluster: int, first: Any, second: Any
) -> None:
    """Add the cells, with these weights, to a cluster and the next; two share each load."""
    lanes, folded = lane_count(tile), lane_count(tile) // FOLDS
    own, following = cluster * (features + 1), (cluster + 1) * (features + 1)
    for feature in range(features):
        values = load(tile, feature * lanes)
        add_folded(running, (own + feature) * folded, first * values)
        add_folded(running, (following + feature) * folded, second * values)
    add_folded(running, (own + features) * folded, first)
    add_folded(running, (following + features) * folded, second)


@kernel(_nrt=False)  # counting references to the arrays would cost more than the arithmetic
def _visit(
    values: Array,
    weights: Array,
    cells: tuple[int, int],
    space: Space,
    metrics: Array | None,
    out: tuple[Array, Array],
    buffers: tuple[Array, Array],
) -> None:
    """A whole number of runs of cells. Empty arrays in `out`, or no running sums, are skipped."""
    (offset, gain, centroids), (labels, squares), (tile, running) = space, out, buffers
    (clusters, features), number = centroids.shape, values.dtype.type
    zero, lanes = spread(number(0)), lane_count(values)
    for cell in range(cells[0], cells[1], lanes):
        for feature in range(features):
            own = load(values, feature * values.shape[1] + cell)
            store(tile, feature * lanes, (own - spread(offset[feature])) * spread(gain[feature]))
        prefetch(weights, cell)
        label, least = zero, zero
        for cluster in range(clusters):
            # A few rows at a time: a burst would stall the core, and then leave memory idle.
            for row in range(cluster, features, clusters):
                prefetch(values, row * values.shape[1] + cell)
            if metrics is None:
                square = _square(tile, centroids, cluster, zero)
            else:
                square = _square_by_metric(tile, centroids, metrics, cluster, zero)
            least = least if cluster else square
            nearer = square < least  # a tie goes to the lower label
            label, least = (
                where(nearer, spread(number(cluster)), label),
                where(nearer, square, least),
            )
        if len(labels):
            store(labels, cell, label)
            store(squares, cell, least)
        for cluster in range(0, clusters if len(running) else 0, 2):
            one, other = label == spread(number(cluster)), label == spread(number(cluster + 1))
            if any_lane(one) or any_lane(other):
                weight = load(weights, cell)
                first, second = where(one, weight, zero), where(other, weight, zero)
                _add_pair(running, tile, features, cluster, first, second)


@kernel(fastmath={"reassoc"})
def _flush(running: Array, sums: Array) -> None:
    folded = lane_count(running) // FOLDS
    for place in range(len(sums)):
        total = 0.0
        for lane in range(folded):
            total += running[place * folded + lane]
        sums[place] += total
    for place in range(len(running)):
        running[place] = 0


@kernel
def nearest(
    values: Array,
    weights: Array,
    cells: tuple[int, int],
    space: Space,
    metrics: Array | None,
    out: tuple[Array, Array],
    sums: Array,
) -> None:
    """Find the nearest centroid of the cells from `cells[0]` up to `cells[1]`.

    Unless they are empty, `out` gets each cell's label and squared distance at the cell's index,
    and `sums`, a flat `(clusters, features + 1)`, gains the weighted features and the weights.
    """
    features, lanes, (start, stop) = len(values), lane_count(values), cells
    places = len(sums) + features + 1 if len(sums) else 0  # an odd cluster needs a partner
    buffers = (
        aligned_zeros(features * lanes, values.dtype),
        aligned_zeros(places * lanes // FOLDS, values.dtype),
    )
    whole = stop - (stop - start) % lanes
    for first in range(start, whole, _SUMMED_CELLS):
        run = first, min(first + _SUMMED_CELLS, whole)
        _visit(values, weights, run, space, metrics, out, buffers)
        _flush(buffers[1], sums)
    # The last few cells are padded with ones that weigh nothing.
    rest, light = np.zeros((features, lanes), values.dtype), np.zeros(lanes, values.dtype)
    for lane in range(lanes if whole < stop else 0):
        light[lane] = weights[whole + lane] if whole + lane < stop else 0
        for feature in range(features):
            rest[feature, lane] = values[feature, min(whole + lane, stop - 1)]
    ends = np.empty(lanes, np.int32), np.empty(lanes, values.dtype)
    _visit(rest, light, (0, stop - whole), space, metrics, ends, buffers)
    _flush(buffers[1], sums)
    for cell in range(whole, stop if len(out[0]) else whole):
        out[0][cell], out[1][cell] = ends[0][cell - whole], ends[1][cell - whole]


@kernel(fastmath={"reassoc", "contract", "nsz"})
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
