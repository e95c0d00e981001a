"""Our k-means as a scikit-learn estimator."""

import math
import warnings
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (
    BaseEstimator,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, assert_all_finite, check_array, check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from burnfront.errors import InputError, unknown
from burnfront.regimes.cells import Block, Labels
from burnfront.regimes.kmeans import inertia, lloyd, plus_plus
from burnfront.regimes.scaling import Floats, Scaling


class KMeans(TransformerMixin, ClusterMixin, BaseEstimator):
    """Compiled, threaded k-means for dense data, with the interface of scikit-learn's.

    `init` is `"k-means++"`, `"random"` or the starting centroids. `n_init="auto"` is one start
    (ten for `"random"`). `tol` is relative to the features' mean variance. After `fit` it has
    `cluster_centers_`, `labels_`, `inertia_` and `n_iter_`, whatever the number of threads.

    Examples
    --------
    >>> KMeans(2).fit([[0.0], [1.0], [10.0]]).inertia_
    0.5
    """

    def __init__(
        self,
        n_clusters: int = 6,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of `X`, `(cells, features)`."""
        check_scalar(self.n_clusters, "n_clusters", Integral, min_val=1)
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        check_scalar(self.tol, "tol", Real, min_val=0)
        if self.n_init != "auto":
            check_scalar(self.n_init, "n_init", Integral, min_val=1)
        block = self._block(X, sample_weight, reset=True)
        if len(block.weights) < self.n_clusters:
            raise InputError(
                f"n_samples={len(block.weights)} should be >= n_clusters={self.n_clusters}."
            )
        with np.errstate(invalid="ignore", over="ignore"):
            moments = block.moments()
        assert_all_finite([moments.least, moments.most], input_name="X")
        if math.dist(moments.least, moments.most) > math.sqrt(np.finfo(block.values.dtype).max):
            raise InputError(
                f"X is so wide that its squares overflow {block.values.dtype}; scale it."
            )
        # Centred, so that float32 keeps its digits far from the origin.
        scaling = Scaling(moments.mean, np.ones_like(moments.mean))
        tolerance = self.tol * moments.variance.mean()
        ends = [
            lloyd(block, scaling, start, self.max_iter, tolerance)
            for start in self._starts(block, scaling)
        ]
        if len(ends) > 1:
            ends.sort(key=lambda end: inertia(block, scaling, end.centroids))
        self.cluster_centers_ = scaling.undo(ends[0].centroids).astype(block.values.dtype)
        self.n_iter_ = ends[0].iterations
        self.labels_, self.inertia_ = self._assign(block)
        if (found := ends[0].occupied) < self.n_clusters:
            message = f"X holds {found} distinct clusters, not n_clusters={self.n_clusters}."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """The nearest centroid of each row."""
        return self._assign(self._block(X))[0]

    def score(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the weighted sum of squared distances to the nearest centroid."""
        return -self._assign(self._block(X, sample_weight))[1]

    def transform(self, X: ArrayLike) -> NDArray[Any]:
        """The distance from each row to each centroid, `(cells, clusters)`."""
        block = self._block(X)
        squares = [block.nearest(self._unscaled, one[None])[1] for one in self.cluster_centers_]
        return np.sqrt(np.column_stack(squares))

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[Any]:
        """The names of the columns that `transform` gives."""
        check_is_fitted(self)
        return np.array([f"kmeans{i}" for i in range(len(self.cluster_centers_))], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    @property
    def _unscaled(self) -> Scaling:
        return Scaling(np.zeros(self.n_features_in_), np.ones(self.n_features_in_))

    def _assign(self, block: Block) -> tuple[Labels, float]:
        labels, squares = block.nearest(self._unscaled, self.cluster_centers_)
        return labels, block.weighted_sum(squares)

    def _block(self, X: ArrayLike, weights: ArrayLike | None = None, reset: bool = False) -> Block:
        if not reset:
            check_is_fitted(self)
        # A fit finds NaN in its moments, which saves a pass that has only one thread.
        kinds = [np.float64, np.float32]
        rows = validate_data(self, X, dtype=kinds, reset=reset, ensure_all_finite=not reset)
        if weights is None:
            return Block.of(rows.T)
        weights = (
            np.full(len(rows), weights) if isinstance(weights, Real) else np.asarray(weights, float)
        )
        if weights.shape != (len(rows),) or not 0 <= weights.min() <= weights.max() < np.inf:
            raise InputError("sample_weight must be one number for each row, none negative.")
        if not weights.any():
            raise InputError("sample_weight is zero for every row; give some weight.")
        return Block.of(rows.T, weights)

    def _starts(self, block: Block, scaling: Scaling) -> Iterator[Floats]:
        shape = (self.n_clusters, len(block.values))
        if not isinstance(self.init, str):
            if (given := check_array(self.init)).shape != shape:
                raise InputError(f"init has the shape {given.shape}; it must be {shape}.")
            yield scaling.apply(given)
            return
        if self.init not in ("k-means++", "random"):
            raise unknown("init", self.init, ("k-means++", "random"))
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        usual = 10 if self.init == "random" else 1
        for _ in range(usual if self.n_init == "auto" else int(self.n_init)):
            if self.init == "random":
                chance = block.weights / block.weights.sum(dtype=float)
                repeats = np.count_nonzero(chance) < self.n_clusters
                drawn = random.choice(len(chance), self.n_clusters, replace=bool(repeats), p=chance)
                yield block.scaled(drawn, scaling)
            else:  # with too few distinct states, centroids repeat
                yield np.resize(plus_plus(block, scaling, self.n_clusters, random), shape)
