"""Fitting a regime map to data sets."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import xarray as xr

from burnfront.errors import BurnfrontWarning, InputError, argument, located, unknown
from burnfront.fields import runs_of
from burnfront.fields.derived import HEAT, derive
from burnfront.fields.derived_streams import mole_ratios_of, usual_streams
from burnfront.fields.layout import path_of, require_fields, species_of
from burnfront.regimes.burning import FrontBoost
from burnfront.regimes.features import chosen_features, naming_fields, usual_features, varying
from burnfront.regimes.jacobian import jacobian_scaled, state_fields
from burnfront.regimes.kmeans import completed, lloyd
from burnfront.regimes.naming import name_regimes, numbered
from burnfront.regimes.regime_map import MAX_REGIMES, RegimeMap
from burnfront.regimes.scaling import SCALINGS, Floats, Scaling, scaling_of
from burnfront.regimes.selection import Evidence, best_start, weigh_counts
from burnfront.regimes.shocks import has_shock
from burnfront.regimes.stream import KEPT_BYTES, Survey, survey
from burnfront.runtime.progress import task
from burnfront.units import to_si

if TYPE_CHECKING:
    from burnfront.chemistry import Mechanism
    from burnfront.chemistry.mixture import Composition


@dataclass(frozen=True)
class FitSettings:
    """How regimes are fitted.

    Parameters
    ----------
    clusters : int or "auto"
        The number of regimes.
    features : list of str, optional
        By default T, p, density and marker species, as far as they vary in the data. Any field,
        or any name that `burnfront.fields.derive` takes, may be one.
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
    mechanism : Mechanism, optional
        Gives the heat release of data that hold none.
    fuel, oxidiser : str or dict, optional
        The streams' mole ratios, for the mixture fraction and the flame index.
    front_share : float
        A thin front that would get no regime weighs this share of the volume. 0 is plain k-means.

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
    mechanism: "Mechanism | None" = None
    fuel: "Composition | None" = None
    oxidiser: "Composition | None" = None
    front_share: float = 0.05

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
        if not 0 <= self.front_share <= 0.5:
            raise InputError(f"{argument('front_share')} must lie from 0 to 0.5.")
        if isinstance(self.features, str):
            raise InputError(f"features must be a list of names, such as [{self.features!r}].")
        if self.scaling not in SCALINGS:
            raise unknown("scaling", self.scaling, SCALINGS)


@dataclass(frozen=True)
class Fit:
    regimes: RegimeMap
    seen: Survey
    """The training cells: the features, and the other fields that the fit drew on."""
    evidence: Evidence | None
    """If the number of regimes was left open."""
    settings: FitSettings
    """With no `front_share`, if the front needed none."""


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
    features = chosen_features(runs[0], settings.features) if settings.features else usual
    streams = _streams(runs[0], features, settings)
    wanted = [*features, HEAT] if settings.mechanism else features
    runs = [derive(data, wanted, settings.mechanism, **streams) for data in runs]
    fields = [str(name) for name in runs[0].data_vars]
    state = state_fields(settings.jacobian, fields) if settings.jacobian else ()
    names = list(dict.fromkeys([*features, *usual, *naming_fields(runs), *state]))
    seen = survey(runs, names, settings.memory_bytes)
    if not settings.features:
        features = varying(usual, seen.moments.select(list(range(len(usual)))))
    evidence = None
    if settings.clusters == "auto":
        own = seen.select(features)
        evidence = weigh_counts(own.sample, scaling_of(settings.scaling, own.moments))
    clusters = evidence.choice if evidence else int(settings.clusters)
    plain = replace(settings, front_share=0)
    regimes = cluster(seen, features, clusters, plain)
    boost = FrontBoost.of(seen.names, seen.sample, settings.front_share)
    if boost and boost.is_needed(seen.sample, regimes.label(seen.columns)):
        regimes = cluster(seen, features, clusters, settings)
    else:
        settings = plain
    if len(regimes.names) < clusters:
        message = f"the data hold only {len(regimes.names)} of the {clusters} regimes asked for."
        warnings.warn(message, BurnfrontWarning, stacklevel=2)
    sources = {"data": [Path(path_of(data)).name for data in runs], "streams": streams}
    return Fit(replace(regimes, origin={**sources, **regimes.origin}), seen, evidence, settings)


def _streams(data: xr.Dataset, features: Sequence[str], settings: FitSettings) -> dict[str, Any]:
    """Settled once and stored, so that a derived feature means the same in every run."""
    streams: dict[str, Any] = {}
    for role, given in (("fuel", settings.fuel), ("oxidiser", settings.oxidiser)):
        if given:
            with located(argument(role)):
                streams[role] = mole_ratios_of(given)
    derived = " ".join(name for name in features if name not in data)
    if len(streams) < 2 and species_of(data) and re.search("mixture_fraction|flame_index", derived):
        return usual_streams(data, settings.mechanism) | streams
    return streams


def _weighed(seen: Survey, features: Sequence[str], settings: FitSettings) -> Survey:
    """The cells as k-means sees them."""
    boost = FrontBoost.of(seen.names, seen.sample, settings.front_share)
    return seen.reweighed(boost, features) if boost else seen.select(features)


def start_from_sample(
    seen: Survey, features: Sequence[str], clusters: int, settings: FitSettings
) -> tuple[Scaling, Floats]:
    """The scaling, and the centroids that suit the sample best."""
    rows = [seen.names.index(name) for name in features]
    scaling = scaling_of(settings.scaling, seen.moments.select(rows))
    boost = FrontBoost.of(seen.names, seen.sample, settings.front_share)
    sample = boost(seen.sample) if boost else seen.sample
    centroids = best_start(sample.select(rows), scaling, clusters, settings.seed).centroids
    if settings.jacobian is None:
        return scaling, centroids
    columns = dict(zip(seen.names, seen.sample.values.astype(float), strict=True))
    weights = sample.weights.astype(float)
    return jacobian_scaled(settings.jacobian, columns, weights, features, scaling, centroids)


def cluster(
    seen: Survey, features: Sequence[str], clusters: int, settings: FitSettings
) -> RegimeMap:
    """Converge on all cells from the sample's centroids, then order and name the regimes."""
    own = _weighed(seen, features, settings)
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
    weights, cells = seen.sample.weights.astype(float), seen.columns
    states = dict(zip(features, scaling.undo(end.centroids).T, strict=True))
    sizes = np.bincount(labels, weights, len(end.centroids))
    T = states.get("T", np.bincount(labels, weights * cells["T"], len(sizes)) / (sizes + 1e-300))
    order = np.lexsort((*end.centroids.T[::-1], T.round(3)))
    names = name_regimes(cells, weights, labels, states, has_shock(seen))
    return RegimeMap(
        features=tuple(features),
        offset=scaling.offset,
        scale=scaling.scale,
        centroids=end.centroids[order],
        names=numbered([names[regime] for regime in order]),
        metrics=None if scaling.metrics is None else scaling.metrics[order],
        reach=float(np.quantile(squares, 0.99, weights=weights, method="inverted_cdf")) ** 0.5,
        origin={
            "cells": seen.count,
            "scaling": settings.scaling,
            "jacobian": settings.jacobian.name if settings.jacobian else None,
            "seed": settings.seed,
            "front_share": settings.front_share,
            "iterations": end.iterations,
        },
    )
