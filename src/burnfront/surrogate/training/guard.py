"""The region that a network knows: a box around its examples, cut by a second, rotated box."""

import numpy as np

from burnfront.surrogate.inference.dense import Singles

_OUTLIERS = 2e-4
"""The share of the examples that may lie beyond each face."""
_MARGIN = 0.02


def fit_guard(features: Singles) -> Singles:
    """A layer whose outputs all lie from −1 to 1 for cells like these (cells, features).

    The second box follows the principal axes, so it catches a cell whose features are each
    usual but never occur together.
    """
    values = features.astype(float)
    spread = values.std(axis=0).clip(1e-3)
    _, principal = np.linalg.eigh(np.cov(values / spread, rowvar=False, bias=True))
    axes = np.vstack([np.eye(len(spread)), principal.T]) / spread
    low, high = np.quantile(axes @ values.T, [_OUTLIERS, 1 - _OUTLIERS], axis=1)
    half_width = (high - low) * (0.5 + _MARGIN) + _MARGIN
    layer = np.column_stack([axes, -(low + high) / 2]) / half_width[:, None]
    return layer.astype(np.float32)


def closed_guard(features: int) -> Singles:
    """The guard of a regime with nothing to learn from, which no cell is inside."""
    layer = np.zeros((2 * features, features + 1), np.float32)
    layer[:, -1] = 2
    return layer
