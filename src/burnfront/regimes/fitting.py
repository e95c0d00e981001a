"""Fitting a regime map to data sets."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import xarray as xr

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.fields import runs_of
from burnfront.fields.layout import path_of, require_fields
from burnfront.regimes.features import chosen_features, usual_features, varying
from burnfront.regimes.jacobian import jacobian_scaled, state_fields
from burnfront.regimes.kmeans import completed, lloyd
from burnfront.regimes.naming import name_regimes
from burnfront.regimes.regime_map import MAX_REGIMES, RegimeMap
from burnfront.regimes.scaling import Floats, Scaling, scaling_rule
from burnfront.regimes.selection import Evidence, best_start, weigh_counts
from burnfront.regimes.stream import KEPT_BYTES, Survey, survey
from burnfront.runtime.progress import task
from burnfront.units import to_si

if TYPE_CHECKING:
    from burnfront.chemistry import Mechanism


@dataclass(frozen=True)
class FitSettings:
    """How regimes are fitted.

    Parameters
    ----------
    clusters : int or "auto"
        The number of regimes.
    features : list of str, optional
        By default T, p, density and marker species, as far as they vary in the data.
    seed : int
    scaling : str
        `"minmax"`, `"standard"`, `"max"`, `"level"`, `"pareto"` or `"none"`.
    jacobian : Mechanism, optional
        If given, distances are scaled by this mechanism's Jacobian.
    max_iterations : int
        Passes over all cells, which start from the best centroids of a sample.
    tolerance : float
        Stop when the centroids' squared shifts sum to this share of the features' mean variance.
    memory : float or str
        [bytes], or text such as `"2 GiB"`. Cells that take more are read again on each pass.

    Examples
    --------
    >>> settings = FitSettings(clusters="auto", features=["T", "Y_OH"])
    """

    clusters: int | Literal["auto"] = 6
    features: Sequence[str] | None = None
    seed: int = 0
    scaling: str = "minmax"
    jacobian: "Mechanism | None" = None
    max_iterations: int = 100
    tolerance: float = 1e-6
    memory: float | str = KEPT_BYTES

    @property
    def memory_bytes(self) -> float:
        return float(to_si(self.memory, "byte", "memory"))

    def __post_init__(self) -> None:
        if self.clusters != "auto" and self.clusters not in range(1, MAX_REGIMES + 1):
            raise InputError(
                f"the number of regimes is {self.clusters}; give 1 to {MAX_REGIMES}, or auto."
            )
        if self.max_iterations < 1 or not self.tolerance >= 0:
            raise InputError("a fit needs an iteration, and a tolerance that is not negative.")
        if isinstance(self.features, str):
            raise InputError(f"features must be a list of names, such as [{self.features!r}].")
        scaling_rule(self.scaling)


@dataclass(frozen=True)
class Fit:
    regimes: RegimeMap
    seen: Survey
    """The training cells: the features, and the other fields that the fit drew on."""
    evidence: Evidence | None
    """If the number of regimes was left open."""


def fit_regimes(
    datasets: xr.Dataset | Sequence[xr.Dataset],
    clusters: int | Literal["auto"] = 6,
    features: Sequence[str] | None = None,
    seed: int = 0,
    **settings: Any,
) -> RegimeMap:
    """Cluster the cells of all snapshots; regimes are numbered from the coldest.

    Parameters
    ----------
    datasets : xarray.Dataset, or several
        From `open_fields`, or with its names and in SI.
    clusters, features, seed, **settings
        As in `FitSettings`.

    Examples
    --------
    >>> data = xr.Dataset({"T": ("cell", [300.0, 310.0, 2000.0])})
    >>> fit_regimes(data, 2).label(data).values.tolist()
    [0, 0, 1]
    """
    return fit(runs_of(datasets), FitSettings(clusters, features, seed, **settings)).regimes


def fit(runs: Sequence[xr.Dataset], settings: FitSettings) -> Fit:
    """Read the runs, settle the features and the number of regimes, and cluster."""
    if not runs:
        raise InputError("regimes are fitted to one or more data sets; none was given.")
    for data in runs:
        require_fields(data, ["T"])  # by which regimes are numbered and named
    usual = usual_features(runs)
    features = chosen_features(runs, settings.features) if settings.features else usual
    fields = [str(name) for name in runs[0].data_vars]
    state = state_fields(settings.jacobian, fields) if settings.jacobian else ()
    seen = survey(runs, list(dict.fromkeys([*features, *usual, *state])), settings.memory_bytes)
    if not settings.features:
        features = varying(usual, seen.moments.select(list(range(len(usual)))))
    evidence = None
    if settings.clusters == "auto":
        own = seen.select(features)
        evidence = weigh_counts(own.sample, scaling_rule(settings.scaling)(own.moments), 0)
    clusters = evidence.choice if evidence else int(settings.clusters)
    regimes = cluster(seen, features, clusters, settings)
    if len(regimes.names) < clusters:
        message = f"the data hold only {len(regimes.names)} of the {clusters} regimes asked for."
        warnings.warn(message, BurnfrontWarning, stacklevel=2)
    sources = {"data": [Path(path_of(data)).name for data in runs]}
    return Fit(replace(regimes, origin={**sources, **regimes.origin}), seen, evidence)


def start_from_sample(
    seen: Survey, features: Sequence[str], clusters: int, settings: FitSettings
) -> tuple[Scaling, Floats]:
    """The scaling, and the centroids that suit the sample best."""
    rows = [seen.names.index(name) for name in features]
    scaling = scaling_rule(settings.scaling)(seen.moments.select(rows))
    centroids = best_start(seen.sample.select(rows), scaling, clusters, settings.seed).centroids
    if settings.jacobian is None:
        return scaling, centroids
    columns = dict(zip(seen.names, seen.sample.values.astype(float), strict=True))
    weights = seen.sample.weights.astype(float)
    return jacobian_scaled(settings.jacobian, columns, weights, features, scaling, centroids)


def cluster(
    seen: Survey, features: Sequence[str], clusters: int, settings: FitSettings
) -> RegimeMap:
    """Converge on all cells from the sample's centroids, then order and name the regimes."""
    own = seen.select(features)
    scaling, centroids = start_from_sample(seen, features, clusters, settings)
    if scaling.metrics is None:
        centroids = completed(own.cells, scaling, centroids, clusters)
    tolerance = settings.tolerance * np.mean(own.moments.variance / scaling.scale**2)
    with task("Clustering") as advance:
        end = lloyd(own.cells, scaling, centroids, settings.max_iterations, tolerance, advance)
    if not end.converged and tolerance > 0:
        message = f"the centroids still moved after {end.iterations} passes; allow more iterations."
        warnings.warn(message, BurnfrontWarning, stacklevel=2)
    labels, squares = own.sample.nearest(scaling, end.centroids)
    weights = own.sample.weights.astype(float)
    sizes = np.bincount(labels, weights, len(end.centroids)).astype(float)
    means = {
        name: np.bincount(labels, weights * values, len(sizes)) / np.maximum(sizes, 1e-300)
        for name, values in zip(seen.names, seen.sample.values, strict=True)
    } | dict(zip(features, scaling.undo(end.centroids).T, strict=True))
    order = np.lexsort((*end.centroids.T[::-1], means["T"].round(3)))
    return RegimeMap(
        features=tuple(features),
        offset=scaling.offset,
        scale=scaling.scale,
        centroids=end.centroids[order],
        names=name_regimes({name: mean[order] for name, mean in means.items()}, sizes[order]),
        metrics=None if scaling.metrics is None else scaling.metrics[order],
        reach=float(np.quantile(squares, 0.99, weights=weights, method="inverted_cdf")) ** 0.5,
        origin={
            "cells": seen.count,
            "scaling": settings.scaling,
            "jacobian": settings.jacobian.name if settings.jacobian else None,
            "seed": settings.seed,
            "iterations": end.iterations,
        },
    )
