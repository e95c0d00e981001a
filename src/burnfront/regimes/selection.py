"""Choices made on a sample of cells: the best start, and the number of regimes."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from burnfront.regimes.cells import Block
from burnfront.regimes.kmeans import inertia, lloyd, plus_plus
from burnfront.regimes.scaling import Floats, Scaling
from burnfront.results import Chart, Entry, Result, Series, View
from burnfront.runtime.cluster import map_tasks
from burnfront.runtime.progress import track

STARTS = 20
MOST_TRIED = 12
LEAST_GAIN = 0.15
"""The share of the remaining variance that one more regime must explain to be worth having."""
NEGLIGIBLE = 0.005
"""A share of the whole variance that no further regime is needed for."""
_SAME_END = 1.005
"""Starts whose inertia is within this factor of the best have found the same regimes."""


@dataclass(frozen=True)
class Trial:
    """The best of several starts at one number of regimes."""

    centroids: Floats
    """Scaled; fewer than asked for if the sample holds fewer distinct states."""
    unexplained: float
    """The share of the variance that is left within the regimes."""
    repeatability: float
    """The share of the starts that ended this well."""


@dataclass(frozen=True)
class Evidence(Result):
    """Why a number of regimes was chosen. Arrays start at one regime."""

    unexplained: Floats
    repeatability: Floats

    @property
    def gains(self) -> Floats:
        """The share of the variance left by one regime fewer that each number removes."""
        before = np.append(1, self.unexplained[:-1])
        return 1 - self.unexplained / np.maximum(before, 1e-300)

    @property
    def choice(self) -> int:
        """The fewest regimes that leave next to nothing, or after which none gains enough."""
        for count, left in enumerate(self.unexplained[:-1], start=1):
            if left < NEGLIGIBLE or self.gains[count:].max() < LEAST_GAIN:
                return count
        return len(self.unexplained)

    @property
    def reason(self) -> str:
        left = self.unexplained[self.choice - 1]
        if left < NEGLIGIBLE:
            return f"Chose {self.choice}, which explain {1 - left:.2%} of the variance."
        if self.choice == len(self.unexplained):
            return f"Chose {self.choice}, the most that are tried; each still explains much."
        return (
            f"Chose {self.choice}, which leave {left:.1%} of the variance; no further regime "
            f"removes {LEAST_GAIN:.0%} of what is left."
        )

    def view(self, units: str = "metric") -> View:
        counts, *curves = columns = [
            Entry("regimes", np.arange(1, len(self.unexplained) + 1)),
            Entry("unexplained", self.unexplained, "share", "variance left", digits=3),
            Entry("gains", self.gains, "share", "removed by the last regime", digits=2),
            Entry("repeatability", self.repeatability, "share", "starts that find the best"),
        ]
        charts = [Chart([Series(counts, curve, "bars")]) for curve in curves]
        chosen = [Entry("choice", self.choice, label="regimes chosen")]
        return View("How many regimes", chosen, columns, charts=charts, notes=[self.reason])


def best_start(sample: Block, scaling: Scaling, clusters: int, seed: int) -> Trial:
    """Run k-means++ and Lloyd `STARTS` times, and keep the tightest result."""
    mean = sample.sums(scaling, np.zeros((1, len(sample.values))))
    total = inertia(sample, scaling, mean[:, :-1] / mean[:, -1:]) or 1.0
    tolerance = 1e-6 * total / mean[0, -1] / len(sample.values)
    seeds = np.random.SeedSequence(seed).spawn(STARTS)
    ends = list(map_tasks(partial(_one_start, sample, scaling, clusters, tolerance), seeds))
    inertias = np.array([left for _, left in ends])
    best = int(inertias.argmin())
    alike = float(np.mean(inertias <= _SAME_END * inertias[best]))
    return Trial(ends[best][0], inertias[best] / total, alike)


def weigh_counts(sample: Block, scaling: Scaling) -> Evidence:
    """Try every number of regimes up to `MOST_TRIED`."""
    counts = track(range(1, MOST_TRIED + 1), "Choosing the number of regimes")
    trials = [best_start(sample, scaling, count, seed=0) for count in counts]
    return Evidence(*np.array([(trial.unexplained, trial.repeatability) for trial in trials]).T)


def _one_start(
    sample: Block, scaling: Scaling, clusters: int, tolerance: float, seed: np.random.SeedSequence
) -> tuple[Floats, float]:
    centroids = plus_plus(sample, scaling, clusters, np.random.default_rng(seed))
    if len(centroids) == clusters:
        centroids = lloyd(sample, scaling, centroids, 300, tolerance).centroids
    return centroids, inertia(sample, scaling, centroids)
