"""A flame's cells against mixture fraction or progress, and their conditional means."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.fields.derived import HEAT, derive
from burnfront.fields.layout import snapshot_count
from burnfront.regimes.analysis import Analysis
from burnfront.regimes.cells import Labels
from burnfront.regimes.scaling import Floats
from burnfront.regimes.stream import survey

_BINS, _SNAPSHOTS = 40, 4


@dataclass(frozen=True)
class FlameCells:
    """A sample of the training cells."""

    axis: str
    """The field to condition on."""
    shown: list[str]
    columns: dict[str, NDArray[Any]]
    weights: NDArray[Any]
    labels: Labels

    def mean(self, name: str) -> tuple[Floats, Floats]:
        """The mean of the axis and of a field, in each bin that holds cells."""
        x = self.columns[self.axis]
        # Even bins alone would blur a flame that takes a small part of the range.
        edges = np.union1d(
            np.linspace(x.min(), x.max(), _BINS), np.quantile(x, np.linspace(0, 1, _BINS))
        )
        bins = np.unique(np.digitize(x, edges), return_inverse=True)[1]
        sums = [np.bincount(bins, self.weights * values) for values in (1, x, self.columns[name])]
        return sums[1] / sums[0], sums[2] / sums[0]


def flame_cells(analysis: Analysis) -> FlameCells | None:
    """Against mixture fraction or, in even gas, progress. None if the data give neither."""
    regimes, data = analysis.regimes, analysis.splits[0].runs[0]
    if (count := snapshot_count(data)) > _SNAPSHOTS:
        data = data.isel(time=slice((count - 1) % (count // _SNAPSHOTS), None, count // _SNAPSHOTS))
    axes = []
    for name in ("mixture_fraction", "progress_variable"):
        with suppress(InputError):
            data = derive(data, name, analysis.settings.mechanism, **regimes.origin["streams"])
            axes.append(name)
    if not axes:
        return None
    shown = [name for name in ("T", HEAT, "Y_OH", "Y_CO", "Y_H2O") if name in data][:3]
    names = list(dict.fromkeys([*regimes.features, *axes, *shown]))
    seen = survey([data], names, memory=0)
    first = seen.columns[axes[0]]
    axis = axes[0] if np.ptp(first) > 0.5 * first.max() else axes[-1]
    return FlameCells(axis, shown, seen.columns, seen.sample.weights, regimes.label(seen.columns))
