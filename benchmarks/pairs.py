"""Feature importance by SciPy, as a peer."""

from itertools import combinations

import numpy as np
from scipy.stats import wasserstein_distance


def scipy_importance(X: np.ndarray, labels: np.ndarray) -> list[float]:
    """Equation 4, with each pair taken once."""
    groups = [X[labels == cluster].T.copy() for cluster in range(labels.max() + 1)]
    return [
        2 * sum(wasserstein_distance(u[feature], v[feature]) for u, v in combinations(groups, 2))
        for feature in range(X.shape[1])
    ]
