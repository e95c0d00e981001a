"""The paper's whole analysis: fit on training runs, then measure on them and on test runs."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from burnfront.errors import InputError
from burnfront.fields.names import STATE
from burnfront.regimes.agreement import Agreement, overlap
from burnfront.regimes.cells import Block
from burnfront.regimes.features import require_features
from burnfront.regimes.fitting import FitSettings, cluster, fit, start_from_sample
from burnfront.regimes.regime_map import RegimeMap
from burnfront.regimes.scaling import Floats
from burnfront.regimes.selection import Evidence
from burnfront.regimes.statistics import Statistics, statistics
from burnfront.regimes.stream import Survey, survey
from burnfront.runtime.progress import track

OTHER_SEEDS = 3


@dataclass(frozen=True)
class Split:
    """The training runs, or the test runs."""

    role: str
    runs: Sequence[xr.Dataset]
    seen: Survey
    statistics: Statistics


@dataclass(frozen=True)
class Analysis:
    regimes: RegimeMap
    settings: FitSettings
    splits: tuple[Split, ...]
    """Training, then test if there is any."""
    evidence: Evidence | None
    """If the number of regimes was left open."""
    stability: Agreement
    """With the fit from the other seed that agrees least, on a sample of the training cells."""

    def summary(self) -> dict[str, Any]:
        """The numbers, by name; those of the test runs are under `test`."""
        regimes = self.regimes
        training, *test = (
            {
                "cells": split.seen.count,
                "sizes": split.statistics.census.sizes,
                "importance": dict(
                    zip(regimes.features, split.statistics.importance.sum(axis=1), strict=True)
                ),
                "importance_error": split.statistics.importance_error,
                "far": split.statistics.census.far,
            }
            for split in self.splits
        )
        return {
            "features": regimes.features,
            "names": regimes.names,
            "centroids": regimes.states,
            "iterations": regimes.origin["iterations"],
            "stability": self.stability.overall,
            **training,
            "test": test[0] if test else None,
            "evidence": self.evidence and asdict(self.evidence) | {"gains": self.evidence.gains},
        }


@dataclass(frozen=True)
class Reduction:
    """Clustering again without the least important features."""

    dropped: tuple[str, ...]
    regimes: RegimeMap
    """Numbered to match the full map."""
    agreements: tuple[Agreement, ...]
    """With the full map, for each split."""


def analyse_regimes(
    training: Sequence[xr.Dataset],
    test: Sequence[xr.Dataset] = (),
    settings: FitSettings | None = None,
    names: Mapping[int, str] | None = None,
) -> Analysis:
    """Fit regimes, with `names` in place of some of ours, and measure them on both splits."""
    settings = settings or FitSettings()
    fitted = fit(training, settings)
    regimes = fitted.regimes.renamed(names or {})
    require_features(test, regimes.features)
    splits = [Split("training", training, fitted.seen, statistics(regimes, fitted.seen))]
    if test:
        state = [name for name in STATE if all(name in data for data in test)]
        seen = survey(test, list(dict.fromkeys([*regimes.features, *state])), settings.memory)
        splits.append(Split("test", test, seen, statistics(regimes, seen)))
    stability = _stability(regimes, fitted.seen, settings)
    return Analysis(regimes, settings, tuple(splits), fitted.evidence, stability)


def reduce_features(analysis: Analysis, drop: int = 2) -> Reduction:
    """Fit again without the `drop` features that matter least in the training data."""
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
    return Reduction(tuple(full.features[row] for row in least), reduced, tuple(agreements))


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
