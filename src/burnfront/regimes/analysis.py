"""The paper's whole analysis: fit on training runs, then measure on them and on test runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from burnfront.errors import InputError
from burnfront.fields import runs_of
from burnfront.fields.names import STATE
from burnfront.regimes.agreement import Agreement, overlap
from burnfront.regimes.cells import Block
from burnfront.regimes.features import require_features
from burnfront.regimes.fitting import FitSettings, cluster, fit, start_from_sample
from burnfront.regimes.regime_map import RegimeMap, regime_column
from burnfront.regimes.scaling import Floats
from burnfront.regimes.selection import Evidence
from burnfront.regimes.sizes import measured_fields
from burnfront.regimes.statistics import Statistics, statistics
from burnfront.regimes.stream import Survey, survey
from burnfront.results import Chart, Entry, Result, Series, Table, View
from burnfront.runtime.progress import track

OTHER_SEEDS = 3


@dataclass(frozen=True)
class Split:
    """The training runs, or the test runs."""

    role: str
    seen: Survey
    statistics: Statistics

    @property
    def runs(self) -> Sequence[xr.Dataset]:
        return self.seen.runs

    def to_dict(self, features: Sequence[str]) -> dict[str, Any]:
        found = self.statistics
        return {
            "cells": self.seen.count,
            "sizes": found.sizes.sizes,
            "heat_shares": found.sizes.heat_shares,
            "importance": dict(zip(features, found.importance.sum(axis=1), strict=True)),
            "importance_error": found.importance_error,
            "far": found.sizes.far,
        }


@dataclass(frozen=True)
class Analysis(Result):
    """Regimes, and what was measured of them.

    Attributes
    ----------
    regimes : RegimeMap
    splits : tuple of Split
        The training runs and their `statistics`, then the test runs if there are any.
    evidence : Evidence or None
        Why the number of regimes was chosen, if it was left open.
    stability : Agreement
        With the fit from another seed that agrees least, on a sample of the training cells.
    """

    regimes: RegimeMap
    settings: FitSettings
    splits: tuple[Split, ...]
    evidence: Evidence | None
    stability: Agreement

    def view(self, units: str = "metric") -> View:
        regimes = self.regimes
        names = regime_column(regimes.names)
        sizes = self.splits[0].statistics.sizes.columns()
        for split in self.splits[1:]:
            sizes += split.statistics.sizes.columns(split.role)
        training, *test = (split.to_dict(regimes.features) for split in self.splits)
        ranked = sorted(training["importance"].items(), key=lambda item: -item[1])
        features = Entry("feature", [name for name, _ in ranked])
        importance = Entry("importance", [value for _, value in ranked], digits=3)
        notes = [
            "Importance: " + ", ".join(f"{name} {value:.3g}" for name, value in ranked) + ".",
            f"Other seeds agree on at least {self.stability.overall:.1%} of the volume.",
        ]
        for split in self.splits:
            notes += split.statistics.sizes.view().notes
        if self.evidence:
            notes.append(self.evidence.reason)
        details = {
            **regimes.view().details,
            **training,
            "iterations": regimes.origin["iterations"],
            "stability": self.stability.overall,
            "test": test[0] if test else None,
            "evidence": self.evidence,
        }
        charts = [
            Chart([Series(names, sizes[0], "bars")], "share of the volume"),
            Chart([Series(features, importance, "bars")]),
        ]
        table = Table([names, *sizes])
        return View(
            "Combustion regimes", tables=[table], charts=charts, notes=notes, details=details
        )


@dataclass(frozen=True)
class Reduction(Result):
    """Clustering again without the least important features.

    Attributes
    ----------
    dropped : tuple of str
    regimes : RegimeMap
        Numbered to match the full map, whose regimes are `names`.
    agreements : tuple of Agreement
        With the full map, on the training runs and then the test runs.
    """

    dropped: tuple[str, ...]
    regimes: RegimeMap
    agreements: tuple[Agreement, ...]
    names: tuple[str, ...]

    def view(self, units: str = "metric") -> View:
        columns = [Entry("regime", ["all", *regime_column(self.names).value])]
        for role, found in zip(("training", "test"), self.agreements, strict=False):
            columns.append(Entry(role, [found.overall, *found.by_regime], "share", digits=3))
        caption = f"Agreement: the volume that keeps its regime without {', '.join(self.dropped)}."
        details = {"dropped": self.dropped, "agreement": [own.overall for own in self.agreements]}
        return View("Fewer features", tables=[Table(columns, caption)], details=details)


def analyse_regimes(
    training: xr.Dataset | Sequence[xr.Dataset],
    test: xr.Dataset | Sequence[xr.Dataset] = (),
    settings: FitSettings | None = None,
    names: Mapping[int, str] | None = None,
) -> Analysis:
    """Fit regimes, and measure their sizes, their stability and what separates them.

    Parameters
    ----------
    training, test : xarray.Dataset, or several
        The data to fit to, and any to measure on as well.
    settings : FitSettings, optional
    names : dict, optional
        Names for some regimes, by number.

    Examples
    --------
    >>> data = xr.Dataset({"T": ("cell", [300.0, 305.0, 310.0, 2000.0])})
    >>> analyse_regimes(data, settings=FitSettings(2)).to_dict()["sizes"]
    [0.75, 0.25]
    """
    training, test = runs_of(training), runs_of(test)
    settings = settings or FitSettings()
    fitted = fit(training, settings)
    regimes, settings = fitted.regimes.renamed(names or {}), fitted.settings
    test = [regimes.with_features(data, settings.mechanism) for data in test]
    require_features(test, regimes.features)
    splits = [Split("training", fitted.seen, statistics(regimes, fitted.seen))]
    if test:
        state = [name for name in STATE if all(name in data for data in test)]
        seen = survey(
            test,
            list(dict.fromkeys([*measured_fields(regimes, test), *state])),
            settings.memory_bytes,
        )
        splits.append(Split("test", seen, statistics(regimes, seen)))
    stability = _stability(regimes, fitted.seen, settings)
    return Analysis(regimes, settings, tuple(splits), fitted.evidence, stability)


def reduce_features(analysis: Analysis, drop: int = 2) -> Reduction:
    """Fit again without the `drop` features that matter least in the training data.

    Examples
    --------
    >>> reduce_features(analyse_regimes(data), drop=2).dropped  # doctest: +SKIP
    ('Y_HO2', 'p')
    """
    full, training = analysis.regimes, analysis.splits[0]
    if not 0 < drop < len(full.features):
        raise InputError(f"of {len(full.features)} features, {drop} cannot be dropped.")
    least = training.statistics.importance.sum(axis=1).argsort(kind="stable")[:drop]
    rows = [row for row in range(len(full.features)) if row not in least]
    kept = [full.features[row] for row in rows]
    reduced = cluster(training.seen, kept, len(full.names), analysis.settings)
    compare = partial(_overlap, full, reduced, rows)
    agreements = [
        Agreement.of(np.sum(list(split.seen.select(full.features).cells.map(compare)), axis=0))
        for split in analysis.splits
    ]
    order = [partner for partner in agreements[0].partners if partner < len(reduced.names)]
    reduced = replace(
        reduced,
        centroids=reduced.centroids[order],
        metrics=None if reduced.metrics is None else reduced.metrics[order],
        names=tuple(reduced.names[regime] for regime in order),
    )
    dropped = tuple(full.features[row] for row in least)
    return Reduction(dropped, reduced, tuple(agreements), full.names)


def _overlap(full: RegimeMap, reduced: RegimeMap, rows: list[int], block: Block) -> Floats:
    labels = full.assign(block)[0], reduced.assign(block.select(rows))[0]
    return overlap(*labels, block.weights, len(full.names))


def _stability(regimes: RegimeMap, seen: Survey, settings: FitSettings) -> Agreement:
    sample = seen.sample.select([seen.names.index(name) for name in regimes.features])
    labels, count = regimes.assign(sample)[0], len(regimes.names)
    agreements = []
    for step in track(range(1, OTHER_SEEDS + 1), "Trying other seeds"):
        reseeded = replace(settings, seed=settings.seed + step)
        others = sample.nearest(*start_from_sample(seen, regimes.features, count, reseeded))[0]
        agreements.append(Agreement.of(overlap(labels, others, sample.weights, count)))
    return min(agreements, key=lambda agreement: agreement.overall)
