"""Choices made on a sample of cells: the best start, and the number of regimes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from burnfront.regimes.cells import Block
from burnfront.regimes.coresets import coresets
from burnfront.regimes.kmeans import completed, inertia, plus_plus, settled
from burnfront.regimes.scaling import Floats, Scaling
from burnfront.results import Chart, Entry, Result, Series, View
from burnfront.runtime.progress import track

ROUNDS, STARTS = 3, 10
"""Coresets, and starts on each. One coreset alone may favour the second best regimes."""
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
    """Start k-means many times on each of a few coresets; their winners compete on the sample."""
    sums = sample.sums(scaling, np.zeros((1, len(sample.values))))
    total = inertia(sample, scaling, sums[:, :-1] / sums[:, -1:]) or 1.0
    tolerance = 1e-6 * total / sums[0, -1] / len(sample.values)
    random = np.random.default_rng(seed)

    def end_of(block: Block, start: Floats) -> Floats:
        """With too few distinct states, each has its centroid already."""
        return settled(block, scaling, start, tolerance) if len(start) == clusters else start

    winners, shares = [], []
    for few in coresets(sample, scaling, clusters, ROUNDS, random):
        ends = [end_of(few, plus_plus(few, scaling, clusters, random)) for _ in range(STARTS)]
        rough = np.array([inertia(few, scaling, end) for end in ends])
        winners.append(end_of(sample, completed(sample, scaling, ends[rough.argmin()], clusters)))
        shares.append(_are_best(rough).mean())
    inertias = np.array([inertia(sample, scaling, winner) for winner in winners])
    alike = float(np.mean(_are_best(inertias) * shares))
    return Trial(winners[inertias.argmin()], inertias.min() / total, alike)


def weigh_counts(sample: Block, scaling: Scaling) -> Evidence:
    """Try every number of regimes up to `MOST_TRIED`."""
    counts = track(range(1, MOST_TRIED + 1), "Choosing the number of regimes")
    trials = [best_start(sample, scaling, count, seed=0) for count in counts]
    return Evidence(*np.array([(trial.unexplained, trial.repeatability) for trial in trials]).T)


def _are_best(inertias: Floats) -> NDArray[np.bool_]:
    return inertias <= _SAME_END * inertias.min()
