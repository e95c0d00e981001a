"""Gaussian support vector machines: the classic one, and one that learns how near a miss is."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from burnfront.design.stored.space import Mask
from burnfront.grain.arrays import Floats
from burnfront.runtime.threads import map_blocks

_KERNEL_ENTRIES = 2**17
"""How much of a kernel matrix is held at once, so that it stays in the processor's cache."""
_BORDER = 0.05
"""A design whose neutrality is this far from the limit, relatively, has half the weight."""
_CANDIDATES_PER_VECTOR = 3
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class Settings:
    """The kernel is exp(−Σ γ·Δ²), and `C` weighs errors against smoothness."""

    C: float
    gamma: Floats
    """One for each feature, or one for all."""


@dataclass(frozen=True, eq=False)
class GaussianSVM:
    """A margin: `bias + Σ coefficient · kernel(point, vector)`, positive for the wanted class."""

    settings: Settings
    vectors: Floats
    """(vectors, features), multiplied by √γ."""
    coefficients: Floats
    """(vectors,) or, for an estimator with several outputs, (vectors, outputs)."""
    bias: Floats | float

    def __call__(self, points: Floats) -> Floats:
        """The margin at (points, features)."""
        scaled = points * np.sqrt(self.settings.gamma)
        margin = np.empty((len(points), *self.coefficients.shape[1:]))
        right = _right_factor(self.vectors)

        def fill(start: int, stop: int) -> None:
            margin[start:stop] = _kernel(scaled[start:stop], right) @ self.coefficients

        with _linear_algebra().limit(limits=1):  # its threads would only compete with ours
            map_blocks(fill, len(points), max(8, _KERNEL_ENTRIES // len(self.vectors)))
        return margin + self.bias


def fit_classic(points: Floats, wanted: Mask, settings: Settings) -> GaussianSVM:
    """The soft-margin SVM with hinge loss, which sees classes alone."""
    from sklearn.svm import SVC  # a second, which predictions need not pay

    scaled = points * np.sqrt(settings.gamma)
    fitted = SVC(C=settings.C, gamma=1.0, cache_size=1000).fit(scaled, wanted)
    bias = float(fitted.intercept_[0])
    return GaussianSVM(settings, fitted.support_vectors_, fitted.dual_coef_[0], bias)


def graded_margin(ratio: Floats) -> Floats:
    """What `fit_graded` learns. The square of a deviation, unlike the deviation, is smooth."""
    return 1 - ratio**2


def fit_graded(points: Floats, ratio: Floats, settings: Settings, most_vectors: int) -> GaussianSVM:
    """A least-squares SVM whose margin follows `graded_margin`, best near the border.

    `ratio` is neutrality over its limit. The vectors are chosen among the first points, so
    shuffle them. Time grows in proportion to the number of points.
    """
    distance = abs(np.log(np.maximum(ratio, 0.1)))
    weight = 1 / (np.maximum(ratio, 1) ** 2 * (1 + distance / _BORDER))
    bias = -1.0  # far from every stored design, the answer is "not neutral"
    return _least_squares(points, graded_margin(ratio), weight, bias, settings, most_vectors)


def fit_values(
    points: Floats, values: Floats, settings: Settings, most_vectors: int
) -> GaussianSVM:
    """A least-squares SVM for (points,) or (points, outputs) values. Shuffle the points."""
    weight = np.ones(len(points))
    return _least_squares(points, values, weight, values.mean(axis=0), settings, most_vectors)


def _least_squares(
    points: Floats,
    values: Floats,
    weight: Floats,
    bias: Floats | float,
    settings: Settings,
    most_vectors: int,
) -> GaussianSVM:
    from scipy import linalg

    scaled = points * np.sqrt(settings.gamma)
    # Pivoted Cholesky takes, each time, the point that those before it explain least.
    candidates = scaled[: _CANDIDATES_PER_VECTOR * most_vectors]
    favour = np.sqrt(weight[: len(candidates)] / weight.max())
    gram = _kernel(candidates, _right_factor(candidates))
    gram *= favour
    gram *= favour[:, None]
    factor, pivots, rank, _ = linalg.lapack.dpstrf(gram.T, lower=1, tol=1e-11, overwrite_a=1)
    count = min(rank, most_vectors)
    chosen = pivots[:count] - 1
    vectors, lower = candidates[chosen], np.tril(factor[:count, :count]) / favour[chosen, None]

    target, right = ((values - bias).T * weight).T, _right_factor(vectors)
    normal, moment = np.eye(count) / settings.C, np.zeros((count, *values.shape[1:]))
    inverse, _ = linalg.lapack.dtrtri(lower, lower=1)  # a product is twice as quick as a solve
    for start in range(0, len(scaled), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        kernel = _kernel(scaled[rows], right)
        kernel *= weight[rows, None]
        basis = linalg.blas.dtrmm(1, inverse, kernel.T, lower=1, overwrite_b=1)
        normal += basis @ basis.T
        moment += basis @ target[rows]
    solution = linalg.cho_solve(linalg.cho_factor(normal), moment)
    return GaussianSVM(settings, vectors, linalg.solve_triangular(lower.T, solution), bias)


@cache
def _linear_algebra() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _right_factor(vectors: Floats) -> Floats:
    """With `_kernel`'s left factor, one matrix product gives every −|point − vector|²."""
    return np.vstack([2 * vectors.T, -(vectors**2).sum(axis=1), -np.ones(len(vectors))])


def _kernel(points: Floats, right: Floats) -> Floats:
    exponent = np.column_stack([points, np.ones(len(points)), (points**2).sum(axis=1)]) @ right
    return np.exp(exponent, out=exponent)
