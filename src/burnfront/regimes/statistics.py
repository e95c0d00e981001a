"""One pass over labelled cells: regime sizes, conditional distributions and importance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from burnfront.regimes.cells import Block, Labels
from burnfront.regimes.importance import cumulative, feature_importance, summed_distances
from burnfront.regimes.kernels import deposit
from burnfront.regimes.regime_map import RegimeMap
from burnfront.regimes.scaling import Floats
from burnfront.regimes.sizes import RegimeSizes, Totals, measured_fields, normalised
from burnfront.regimes.stream import Survey
from burnfront.runtime.progress import track

EXACT_VALUES = 2**24
"""Up to this many cells times features, importance comes from the cells, not from histograms."""
_MOST_INTERVALS = 4096
_HISTOGRAM_VALUES = 2**21


@dataclass(frozen=True)
class Statistics:
    sizes: RegimeSizes
    nodes: Floats
    """Evenly spaced over each feature's range, SI, `(features, nodes)`."""
    histograms: Floats
    """The share of the volume at each node, `(features, regimes, nodes)`."""
    importance: Floats
    """Each regime's share of each scaled feature's importance, `(features, regimes)`."""
    importance_error: float
    """The most by which histograms can have moved a feature's importance; 0 if it is exact."""

    def densities(self, bins: int = 64) -> tuple[Floats, Floats]:
        """Bin edges `(features, bins + 1)`, and each regime's PDFs `(features, regimes, bins)`."""
        stride = (self.nodes.shape[1] - 1) // bins
        edges = self.nodes[:, ::stride]
        masses = np.add.reduceat(self.histograms, np.arange(bins) * stride, axis=2)
        return edges, normalised(masses) / np.diff(edges)[:, None]


def statistics(regimes: RegimeMap, seen: Survey) -> Statistics:
    """Label every cell of a survey that holds the map's features."""
    seen = seen.select(measured_fields(regimes, seen.runs))
    features, count = regimes.centroids.shape[::-1]
    affordable = 2 ** int(np.log2(_HISTOGRAM_VALUES / (features * count)))
    intervals = np.clip(affordable, 256, _MOST_INTERVALS)
    moments = seen.moments.select(list(range(features)))
    spans = moments.most - moments.least
    steps = np.where(spans > 0, spans, regimes.scale) / intervals
    nodes = moments.least[:, None] + steps[:, None] * np.arange(intervals + 1)
    exact = seen.count * features <= EXACT_VALUES
    histograms, totals, labelled = np.zeros((features, count, intervals + 1)), [], []
    parts = seen.cells.map(partial(_measure, regimes, seen.names, nodes, exact))
    for counts, histogram, cells in track(parts, "Measuring the regimes", len(seen.pieces)):
        histograms += histogram
        totals.append(counts)
        labelled += cells
    if exact:
        distances, error = _exact_distances(labelled, count), 0.0
    else:
        distances = _binned_distances(nodes, histograms)
        # Binning moves a distribution by at most half a step, so a pair's distance by one step.
        error = count * (count - 1) * float((steps / regimes.scale).max())
    return Statistics(
        RegimeSizes.of(regimes.names, seen.runs, seen.pieces, totals),
        nodes,
        histograms / seen.moments.weight,
        distances / regimes.scale[:, None],
        error,
    )


def _measure(
    regimes: RegimeMap, names: Sequence[str], nodes: Floats, keep: bool, block: Block
) -> tuple[Totals, Floats, list[tuple[Block, Labels]]]:
    counts, labels, _ = Totals.of(regimes, names, block)
    block = block.select(list(range(len(nodes))))
    histograms = np.zeros((len(nodes), len(regimes.names), nodes.shape[1]))
    for row, at, out in zip(block.values, nodes, histograms, strict=True):
        deposit(row, block.weights, labels, at[0], (at[-1] - at[0]) / (len(at) - 1), out)
    return counts, histograms, [(block, labels)] if keep else []


def _exact_distances(labelled: list[tuple[Block, Labels]], count: int) -> Floats:
    blocks, labels = zip(*labelled, strict=True)
    whole = Block.joined(blocks)
    distances = feature_importance(whole.values.T, np.concatenate(labels), whole.weights)
    return np.pad(distances, ((0, 0), (0, count - distances.shape[1])))


def _binned_distances(nodes: Floats, histograms: Floats) -> Floats:
    def summed(at: Floats, masses: Floats) -> Floats:
        present = {own: (at, cumulative(mass)) for own, mass in enumerate(masses) if mass.any()}
        return summed_distances(present, len(masses))

    return np.array([summed(*feature) for feature in zip(nodes, histograms, strict=True)])
