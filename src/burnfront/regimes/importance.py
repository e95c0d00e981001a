"""Feature importance: how far apart the regimes' distributions of each feature lie."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from burnfront.errors import InputError
from burnfront.regimes.scaling import Floats
from burnfront.runtime.jit import kernel
from burnfront.runtime.threads import map_threads

Distribution = tuple[Floats, Floats]
"""Values in ascending order, and the share of the weight before each, with 1 at the end."""

_STRIDE = 512


@kernel(fastmath={"reassoc", "contract"})
def _area_under(values: Floats, below: Floats, start: float, end: float) -> float:
    """Under a cumulative distribution from `start` to `end`, given its steps between them."""
    area = below[len(values)] * (end - start)
    for index in range(len(values)):
        area -= (below[index + 1] - below[index]) * (values[index] - start)
    return area


@kernel
def _area_by_steps(u: Floats, below_u: Floats, v: Floats, below_v: Floats, start: float) -> float:
    i = j = 0
    area, position = 0.0, start
    while i < len(u) or j < len(v):
        from_u = j == len(v) or (i < len(u) and u[i] <= v[j])
        step = u[i] if from_u else v[j]
        area += abs(below_u[i] - below_v[j]) * (step - position)
        position, i, j = step, i + from_u, j + 1 - from_u
    return area


@kernel
def _area_between(u: Floats, below_u: Floats, v: Floats, below_v: Floats) -> float:
    """The area between two cumulative distributions, which is their earth mover's distance.

    Along a stretch where they cannot cross, it is the difference of two sums that vectorise.
    """
    area, start = 0.0, min(u[0], v[0])
    while len(u) or len(v):
        own, other = u[:_STRIDE], v[:_STRIDE]
        end = min(own[-1] if len(own) else np.inf, other[-1] if len(other) else np.inf)
        i, j = _count_up_to(own, end), _count_up_to(other, end)
        if below_u[0] >= below_v[j] or below_v[0] >= below_u[i]:
            under_u = _area_under(u[:i], below_u, start, end)
            area += abs(under_u - _area_under(v[:j], below_v, start, end))
        else:
            area += _area_by_steps(u[:i], below_u, v[:j], below_v, start)
        u, below_u, v, below_v, start = u[i:], below_u[i:], v[j:], below_v[j:], end
    return area


@kernel
def _count_up_to(values: Floats, limit: float) -> int:
    count = 0
    for index in range(len(values)):
        count += values[index] <= limit
    return count


def cumulative(weights: Floats) -> Floats:
    """The second half of a `Distribution`, from the weights of its values."""
    below = np.zeros(len(weights) + 1)
    np.cumsum(weights, out=below[1:])
    return below / below[-1]


def summed_distances(distributions: dict[int, Distribution], clusters: int) -> Floats:
    """Each cluster's summed distance to the others; one with no distribution adds nothing."""
    sums = np.zeros(clusters)
    for one, other in combinations(distributions, 2):
        sums[[one, other]] += _area_between(*distributions[one], *distributions[other])
    return sums


def feature_importance(
    X: ArrayLike, labels: ArrayLike, sample_weight: ArrayLike | None = None
) -> Floats:
    """Each cluster's share of each feature's importance, `(features, clusters)`.

    A share is the sum of the earth mover's distances from that cluster's distribution of the
    feature to every other's, so a row sums to Equation 4 of Barwey et al. `X` is
    `(cells, features)`, scaled so that features compare; `labels` count from 0.

    Examples
    --------
    >>> feature_importance([[0.0], [1.0]], [0, 1])
    array([[1., 1.]])
    """
    values, labels = np.asarray(X), np.asarray(labels)
    weights = np.ones(labels.shape) if sample_weight is None else np.asarray(sample_weight, float)
    _check(values, labels, weights)
    clusters = int(labels.max()) + 1
    present = np.flatnonzero(np.bincount(labels, weights)).tolist()
    members = {cluster: np.flatnonzero(labels == cluster) for cluster in present}
    even = weights.min() == weights.max()
    ranks = {own: np.linspace(0, 1, len(cells) + 1) for own, cells in members.items() if even}

    def distribution(column: NDArray[Any], cluster: int) -> Distribution:
        own = column[members[cluster]]
        if even:  # sorting values alone is several times faster than finding their order
            own.sort()
            return own.astype(float, copy=False), ranks[cluster]
        order = own.argsort()
        return own[order].astype(float), cumulative(weights[members[cluster][order]])

    def shares(feature: int) -> Floats:
        column = np.ascontiguousarray(values[:, feature])
        if not np.isfinite(column).all():
            raise InputError(f"feature {feature} of X holds a NaN or an infinity.")
        return summed_distances({own: distribution(column, own) for own in members}, clusters)

    return np.array(map_threads(shares, range(values.shape[1])))


def _check(values: NDArray[Any], labels: NDArray[Any], weights: Floats) -> None:
    if values.ndim != 2 or not values.size or not labels.shape == weights.shape == values.shape[:1]:
        raise InputError(
            f"X must be (cells, features), with one label and weight per cell; got shapes "
            f"{values.shape}, {labels.shape} and {weights.shape}."
        )
    if labels.dtype.kind not in "iu" or labels.min() < 0:
        raise InputError("labels must be whole numbers from 0.")
    if not (np.isfinite(weights).all() and weights.min() >= 0):
        raise InputError("sample_weight must be finite and not negative.")
