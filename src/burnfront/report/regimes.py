"""The regimes report: every analysis of the paper's appendix, and what we add to them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import xarray as xr

from burnfront.fields.layout import snapshot_count
from burnfront.fields.raster import Plane
from burnfront.regimes import Analysis, RegimeMap, RegimeSizes, reduce_features
from burnfront.regimes.analysis import OTHER_SEEDS
from burnfront.regimes.transitions import transitions
from burnfront.regimes.triple_points import triple_points
from burnfront.report import regimes_charts as charts
from burnfront.report import regimes_maps as maps
from burnfront.report.page import Block, Heading, Picture, Table, Text, view_blocks
from burnfront.report.regimes_maps import View

_LINE_STYLES = " Solid: training. Dashed: test."


def regime_blocks(analysis: Analysis, drop: int = 2, plane: Plane | None = None) -> list[Block]:
    """The report of a fit, which clusters again without the `drop` least important features."""
    regimes = analysis.regimes
    views = [[View(data, plane) for data in split.runs] for split in analysis.splits]
    all_sizes = [split.statistics.sizes for split in analysis.splits]
    return [
        *_overview(analysis),
        *_in_space_and_time(regimes, views, all_sizes),
        *_separation(analysis),
        *_reduction(analysis, min(drop, len(regimes.features) - 1), views),
        *_motion(regimes, [view for own in views for view in own]),
    ]


def label_blocks(
    regimes: RegimeMap, runs: Sequence[xr.Dataset], sizes: RegimeSizes, plane: Plane | None = None
) -> list[Block]:
    """The report of labelling runs with a map that was fitted before."""
    views = [View(data, plane) for data in runs]
    return [
        *view_blocks(sizes.view()),
        *view_blocks(regimes.view()),
        *_in_space_and_time(regimes, [views], [sizes]),
        Heading("Distance from the centroids"),
        *(_distances({"all features": regimes}, view) for view in views),
        *_motion(regimes, views),
    ]


def _percent(share: float) -> str:
    return "–" if np.isnan(share) else f"{100 * share:.{1 if share >= 0.01 else 2}f} %"


def _overview(analysis: Analysis) -> Iterator[Block]:
    regimes, settings, stability = analysis.regimes, analysis.settings, analysis.stability
    sources = "; ".join(
        f"{split.role}: {', '.join(View(data).name for data in split.runs)} "
        f"({split.seen.count:,} cells)"
        for split in analysis.splits
    )
    method = (
        f"Jacobian-scaled ({settings.jacobian.name}) k-means" if settings.jacobian else "K-means"
    )
    yield Text(
        f"{method} on {', '.join(regimes.features)}, with {settings.scaling} scaling. Data for "
        f"{sources}. The method is that of Barwey et al., “Data-driven classification and "
        "modeling of combustion regimes in detonation waves”; the data are not theirs."
    )
    yield from view_blocks(replace(analysis.view(), charts=(), notes=()))
    yield from view_blocks(regimes.view())
    weakest = int(np.nanargmin(stability.by_regime))
    yield Text(
        f"Of {OTHER_SEEDS} fits from other seeds, the least alike gives the same regime to "
        f"{_percent(stability.overall)} of the volume, and to "
        f"{_percent(stability.by_regime[weakest])} of the least stable regime, "
        f"“{regimes.names[weakest]}”."
    )
    if analysis.evidence:
        yield Heading("How many regimes")
        yield from view_blocks(analysis.evidence.view())


def _in_space_and_time(
    regimes: RegimeMap, views: Sequence[Sequence[View]], all_sizes: Sequence[RegimeSizes]
) -> Iterator[Block]:
    yield Heading("Segmented fields")
    roles = (" (training)", " (test)") if len(views) > 1 else ("",)
    for own, role in zip(views, roles, strict=True):
        for view in own:
            yield Picture(maps.regimes_through_time(regimes, view), f"{view.name}{role}.")
    histories = [
        (view.data, shares, line)
        for own, sizes, line in zip(views, all_sizes, charts.LINES, strict=False)
        for view, shares in zip(own, sizes.history, strict=True)
    ]
    if any(len(shares) > 1 for _, shares, _ in histories):
        yield Heading("Regime sizes against time")
        caption = "Absolute, and normalised by each regime's size when it first occurs."
        styles = _LINE_STYLES if len(views) > 1 else ""
        yield Picture(charts.sizes_through_time(regimes.names, histories), caption + styles)


def _separation(analysis: Analysis) -> Iterator[Block]:
    if all({"p", "rho"} <= set(split.seen.names) for split in analysis.splits):
        yield Heading("Pressure against specific volume")
        caption = "A sample of each regime's cells. The large markers are the centroids."
        yield Picture(charts.pressure_against_volume(analysis), caption)
    yield Heading("Regime-conditional PDFs")
    caption = "The less the regimes overlap in a feature, the more it tells them apart."
    styles = _LINE_STYLES if len(analysis.splits) > 1 else ""
    yield Picture(charts.conditional_densities(analysis), caption + styles)
    yield Heading("Feature importance")
    error = max(split.statistics.importance_error for split in analysis.splits)
    yield Picture(
        charts.importance_bars(analysis),
        "The earth mover's distance between the PDFs of every pair of regimes, in scaled units, "
        "with each regime's share."
        + (f" From histograms, so within {error:.2g}." if error else ""),
    )


def _reduction(analysis: Analysis, drop: int, views: Sequence[Sequence[View]]) -> Iterator[Block]:
    compared = {"all features": analysis.regimes}
    if drop:
        reduction = reduce_features(analysis, drop)
        compared["fewer features"] = reduction.regimes
        yield Heading("Clustering again without the least important features")
        yield from view_blocks(reduction.view())
    yield Heading("Distance from the centroids")
    yield from (_distances(compared, own[0]) for own in views)


def _distances(compared: dict[str, RegimeMap], view: View) -> Picture:
    caption = f"{view.name}. A cell far from its centroid has an uncertain regime."
    return Picture(maps.regimes_and_distances(compared, view), caption)


def _motion(regimes: RegimeMap, views: Sequence[View]) -> Iterator[Block]:
    tables = [(view, transitions(regimes, view.data)) for view in views]
    if any(moved is not None for _, moved in tables):
        yield Heading("How cells move between regimes")
    for view, moved in tables:
        if moved is not None:
            yield Table(
                ["from", *(f"to {i}" for i in range(len(moved)))],
                [[f"{i} {regimes.names[i]}", *map(_percent, row)] for i, row in enumerate(moved)],
                f"{view.name}: the regime of each place in the mesh, one snapshot later.",
            )
    tracked = [(view, triple_points(view.data, view.plane)) for view in views]
    if any(found and found.tracks for _, found in tracked):
        yield Heading("Triple points")
    for view, found in tracked:
        if found and found.tracks:
            yield Picture(
                maps.triple_point_tracks(found, view),
                f"{view.name}: pressure peaks on the leading shock (grey) in "
                f"{snapshot_count(view.data)} snapshot(s). Lines join those taken to be the same.",
            )
