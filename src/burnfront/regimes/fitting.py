"""Fitting a regime map to data sets."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from burnfront.regimes.kmeans import inertia, lloyd, plus_plus
from burnfront.regimes.regime_map import RegimeMap
from burnfront.regimes.scaling import scaling_rule
from burnfront.regimes.stream import cells_of, survey

_HYDROGEN = ("T", "p", "rho", "Y_H2O", "Y_H", "Y_O", "Y_OH", "Y_HO2", "Y_H2O2")


def fit_regimes(
    datasets: Sequence[xr.Dataset],
    clusters: int = 6,
    features: Sequence[str] | None = None,
    seed: int = 0,
) -> RegimeMap:
    """Cluster the cells of all snapshots; regimes are numbered from the coldest."""
    features = tuple(features or (name for name in _HYDROGEN if name in datasets[0]))
    cells = cells_of(datasets, features)
    seen = survey(cells)
    scaling, random = scaling_rule("minmax")(seen.moments), np.random.default_rng(seed)
    starts = [plus_plus(seen.sample, scaling, clusters, random) for _ in range(20)]
    ends = [lloyd(seen.sample, scaling, start, 300, 1e-7).centroids for start in starts]
    best = min(ends, key=lambda centroids: inertia(seen.sample, scaling, centroids))
    centroids = lloyd(cells, scaling, best, 300, 1e-7).centroids
    centroids = centroids[np.argsort(centroids[:, features.index("T") if "T" in features else 0])]
    names = tuple(f"regime {number}" for number in range(len(centroids)))
    return RegimeMap(features, scaling.offset, scaling.scale, centroids, names)
