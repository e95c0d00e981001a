"""How much of each snapshot each regime fills, and how much lies far from all of them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burnfront.errors import BurnfrontWarning
from burnfront.regimes.cells import Labels
from burnfront.regimes.regime_map import RegimeMap, regime_column
from burnfront.regimes.scaling import Floats
from burnfront.regimes.stream import Piece
from burnfront.results import Entry, Result, Table, View

FAR = 2.0
"""A cell is far from the training data beyond this many times the map's reach."""
_TOLERATED = 0.02
"""The share of far cells above which a notice is given; training data have under 1 %."""


def regime_volumes(
    regimes: RegimeMap, labels: Labels, distances: NDArray[Any], weights: NDArray[Any]
) -> Floats:
    """The weight of some cells in each regime and, last, of those that are far."""
    limit = np.inf if regimes.reach is None else max(FAR * regimes.reach, 1e-4)
    far = weights[distances > limit].sum(dtype=float)
    return np.append(np.bincount(labels, weights, len(regimes.names)), far)


@dataclass(frozen=True)
class RegimeSizes(Result):
    """How much of some runs each regime fills.

    Attributes
    ----------
    sizes : array (regimes,)
        Each regime's share of the volume of all snapshots.
    history : list of arrays (snapshots, regimes)
        For each run, each regime's share of each snapshot.
    far : float
        The share of the volume that is far from the training data.
    """

    names: tuple[str, ...]
    sizes: Floats
    history: list[Floats]
    far: float

    def view(self, units: str = "metric") -> View:
        far = Entry("far", self.far, "share", "far from every centroid", digits=2)
        table = Table([regime_column(self.names), Entry("size", self.sizes, "share", digits=3)])
        details = {"names": self.names, "sizes": self.sizes}
        return View("Regime sizes", [far], tables=[table], details=details)

    @classmethod
    def of(
        cls, names: tuple[str, ...], pieces: Sequence[Piece], volumes: Sequence[Floats]
    ) -> "RegimeSizes":
        """Add up each piece's `regime_volumes`, with a notice if the map does not suit the data."""
        snapshots = {piece.run: piece.chunk.snapshot + 1 for piece in pieces}
        runs = [np.zeros((count, len(volumes[0]) - 1)) for count in snapshots.values()]
        for piece, counts in zip(pieces, volumes, strict=True):
            runs[piece.run][piece.chunk.snapshot] += counts[:-1]
        total = np.sum(volumes, axis=0)
        shares = total / total[:-1].sum()
        if shares[-1] > _TOLERATED:
            warnings.warn(
                f"{shares[-1]:.0%} of the volume lies far from the training data, so its regimes "
                "mean little; look at the distance field, or fit to these data too.",
                BurnfrontWarning,
                stacklevel=2,
            )
        history = [run / run.sum(axis=1, keepdims=True) for run in runs]
        return cls(names, shares[:-1], history, shares[-1])
