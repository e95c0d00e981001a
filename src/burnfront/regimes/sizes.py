"""How much of each snapshot each regime fills, and how much lies far from all of them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.fields.derived import HEAT
from burnfront.fields.layout import times_of
from burnfront.regimes.cells import Block, Labels
from burnfront.regimes.features import heat_field
from burnfront.regimes.regime_map import RegimeMap, regime_column
from burnfront.regimes.scaling import Floats
from burnfront.regimes.stream import Piece
from burnfront.results import Chart, Entry, Result, Table, View
from burnfront.units import Kind

FAR = 2.0
"""A cell is far from the training data beyond this many times the map's reach."""
_TOLERATED = 0.02
"""The share of far cells above which a notice is given; training data have under 1 %."""


@dataclass(frozen=True)
class Totals:
    """Of some cells, by weight."""

    volumes: Floats
    heat: Floats | None
    """Released in each regime, if the cells have a heat release."""
    far: float
    masked: int

    @classmethod
    def of(
        cls, regimes: RegimeMap, names: Sequence[str], block: Block
    ) -> "tuple[Totals, Labels, NDArray[Any]]":
        """With the cells' labels and distances. `names` start with the map's features."""
        count, weights = len(regimes.names), block.weights
        labels, distances = regimes.assign(block.select(list(range(len(regimes.features)))))
        limit = np.inf if regimes.reach is None else max(FAR * regimes.reach, 1e-4)
        heat = None
        if HEAT in names:
            heat = np.bincount(labels, weights * block.values[names.index(HEAT)], count).astype(
                float
            )
        far = weights[distances > limit].sum(dtype=float)
        masked = len(weights) - int(np.count_nonzero(weights))
        return (
            cls(np.bincount(labels, weights, count).astype(float), heat, far, masked),
            labels,
            distances,
        )


def measured_fields(regimes: RegimeMap, runs: Sequence[xr.Dataset]) -> list[str]:
    """The map's features, and then any heat release."""
    return list(dict.fromkeys([*regimes.features, *heat_field(runs)]))


@dataclass(frozen=True)
class RegimeSizes(Result):
    """How much of some runs each regime fills, and how much of their heat it releases.

    Attributes
    ----------
    sizes : array (regimes,)
        Each regime's share of the volume of all snapshots.
    history : list of arrays (snapshots, regimes)
        For each run, each regime's share of each snapshot.
    far : float
        The share of the volume that is far from the training data.
    heat_shares : array (regimes,) or None
        Each regime's share of the net heat release of all snapshots; None if that is not known.
    heat_history : list of arrays (snapshots, regimes)
        As `history`, for the heat release; NaN in a snapshot that releases none.
    masked : int
        The cells that were left out, since all their fields are NaN.
    times : array (snapshots,) or None
        Of the first run [s], if its files give them.
    """

    names: tuple[str, ...]
    sizes: Floats
    history: list[Floats]
    far: float
    heat_shares: Floats | None
    heat_history: list[Floats]
    masked: int
    times: Floats | None

    def view(self, units: str = "metric") -> View:
        far = Entry("far", self.far, "share", "far from every centroid", digits=2)
        table = Table([regime_column(self.names), *self.columns()])
        details = {"names": self.names, "sizes": self.sizes, "heat_shares": self.heat_shares}
        notes = (
            [f"{self.masked:,} cells are masked (all NaN), and left out."] if self.masked else []
        )
        return View(
            "Regime sizes",
            [far],
            tables=[table],
            charts=self._charts(),
            notes=notes,
            details=details,
        )

    def _charts(self) -> list[Chart]:
        """Of the first run through time. One snapshot gets the table's bars."""
        if len(self.history[0]) < 2:
            return []
        when = Entry("snapshot", np.arange(len(self.history[0])))
        if self.times is not None:
            when = Entry(
                "time", self.times, Kind("s", "µs" if abs(self.times).max() < 1e-3 else "ms")
            )
        charts = []
        for label, runs in (("volume", self.history), ("heat release", self.heat_history)):
            if runs:
                shares = zip(self.names, runs[0].T, strict=True)
                lines = [Entry(name, own, "share", name) for name, own in shares]
                charts.append(Chart.of(when, *lines, label=f"share of the {label}"))
        return charts

    def columns(self, role: str = "") -> list[Entry]:
        columns = [Entry(f"{role} volume".strip(), self.sizes, "share", digits=3)]
        if self.heat_shares is not None:
            columns.append(
                Entry(f"{role} heat".strip(), self.heat_shares.round(4), "share", digits=3)
            )
        return columns

    @classmethod
    def of(
        cls,
        names: tuple[str, ...],
        runs: Sequence[xr.Dataset],
        pieces: Sequence[Piece],
        totals: Sequence[Totals],
    ) -> "RegimeSizes":
        """Add up each piece's totals, with a notice if the map does not suit the data."""
        sizes, history = _shares(pieces, [own.volumes for own in totals])
        if np.isnan(sizes).any():
            raise InputError("every cell is masked, or NaN; keep some.")
        heat_shares = None
        heat_history: list[Floats] = []
        if heats := [own.heat for own in totals if own.heat is not None]:
            shares, heat_history = _shares(pieces, heats)
            heat_shares = None if np.isnan(shares).any() else shares
        far = sum(own.far for own in totals) / sum(own.volumes.sum() for own in totals)
        if far > _TOLERATED:
            warnings.warn(
                f"{far:.0%} of the volume lies far from the training data, so its regimes "
                "mean little; look at the distance field, or fit to these data too.",
                BurnfrontWarning,
                stacklevel=2,
            )
        masked = sum(own.masked for own in totals)
        return cls(names, sizes, history, far, heat_shares, heat_history, masked, times_of(runs[0]))


def _shares(pieces: Sequence[Piece], amounts: Sequence[Floats]) -> tuple[Floats, list[Floats]]:
    """Each regime's share of the whole, and of each snapshot of each run."""
    snapshots = {piece.run: piece.chunk.snapshot + 1 for piece in pieces}
    runs = [np.zeros((count, len(amounts[0]))) for count in snapshots.values()]
    for piece, amount in zip(pieces, amounts, strict=True):
        runs[piece.run][piece.chunk.snapshot] += amount
    return normalised(np.sum(amounts, axis=0)), list(map(normalised, runs))


def normalised(amounts: Floats) -> Floats:
    """As shares of their sum along the last axis; NaN where that is not positive."""
    total = amounts.sum(axis=-1, keepdims=True)
    return amounts / np.where(total > 0, total, np.nan)
