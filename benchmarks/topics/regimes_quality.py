"""How tight are the regimes? Against scikit-learn with one start, its default, and with ten.

Each figure is the variance left within six regimes, at the worst of three seeds.
"""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.cluster import KMeans

from benchmarks.harness import best_time, duration
from benchmarks.wave import write_wave
from burnfront.fields import open_fields
from burnfront.regimes import fit_regimes

SEEDS, CLUSTERS = range(3), 6


@dataclass(frozen=True)
class Tightness:
    COLUMNS = ("data", "burnfront", "scikit-learn, one start", "scikit-learn, ten starts")

    data: str
    fits: list[tuple[float, float]]
    """Each one's share of the variance, and its seconds."""

    def cells(self) -> list[str]:
        return [self.data, *(f"{100 * left:.3g} % in {duration(time)}" for left, time in self.fits)]


def _compare(name, path):
    data = open_fields(path).load()
    first = fit_regimes(data, CLUSTERS, front_share=0)
    X = np.column_stack([data[feature].values.ravel() for feature in first.features])
    X = ((X - first.offset) / first.scale).astype(X.dtype)

    def ours(seed):
        return fit_regimes(data, CLUSTERS, seed=seed, front_share=0).centroids

    def theirs(starts, seed):
        return KMeans(CLUSTERS, n_init=starts, random_state=seed).fit(X).cluster_centers_

    def left(centroids):
        squares = np.min([((X - centroid) ** 2).sum(axis=1) for centroid in centroids], axis=0)
        return squares.mean(dtype=float) / X.var(axis=0, dtype=float).sum()

    fits = []
    for fit in (ours, partial(theirs, 1), partial(theirs, 10)):
        seconds = max(best_time(partial(fit, seed), 1) for seed in SEEDS)
        fits.append((max(left(fit(seed)) for seed in SEEDS), seconds))
    return Tightness(f"{name}, {len(X):,} cells", fits)


def run(settings):
    with TemporaryDirectory() as folder:
        write_wave(path := Path(folder, "wave.nc"), 1, 200)
        yield _compare("a made-up wave", path)
    if settings.data:
        yield _compare("PeleC's injector", settings.data / "detonation" / "injector.nc")
