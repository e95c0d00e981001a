"""K-means and feature importance on arrays: 2 million shuffled cells of 9 features."""

from collections.abc import Iterator

import numpy as np
import sklearn.cluster

from benchmarks.harness import Row, Settings, best_time, has_two_cores
from benchmarks.pairs import scipy_importance
from burnfront.regimes import KMeans, feature_importance

CELLS, FEATURES, CLUSTERS = 2_000_000, 9, 6


def run(settings: Settings) -> Iterator[Row]:
    random = np.random.default_rng(0)
    centres = random.uniform(0, 1, (CLUSTERS, FEATURES))
    # The clouds overlap, so that neither side converges before its last iteration.
    X = centres[random.integers(CLUSTERS, size=CELLS)] + random.normal(0, 0.5, (CELLS, FEATURES))

    def per_iteration(kind: type, rows: np.ndarray, threads: int = 1) -> float:
        """A whole `fit`, with its checks and copies, over its iterations."""
        model = kind(CLUSTERS, init=rows[:CLUSTERS], n_init=1, max_iter=20, tol=0)
        return best_time(lambda: model.fit(rows), 3, threads) / model.n_iter_

    single = X.astype(np.float32)
    for rows in (single, X):
        ours, theirs = per_iteration(KMeans, rows), per_iteration(sklearn.cluster.KMeans, rows)
        yield Row(f"k-means iteration, 2 M × 9, {rows.dtype}", ours, "scikit-learn", theirs)
    if has_two_cores():
        two, one = per_iteration(KMeans, single, threads=2), per_iteration(KMeans, single)
        yield Row("k-means iteration, two threads", two, "one thread", one)
    few, labels = single[:, :2].copy(), KMeans(CLUSTERS).fit(single).labels_
    ours = best_time(lambda: feature_importance(few, labels), 3)
    theirs = best_time(lambda: scipy_importance(few, labels), 1)
    yield Row("importance, 2 M cells × 2 features", ours, "SciPy's pairs", theirs)
