"""The regimes report: its findings, then those of the paper's analyses that suit the flow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import xarray as xr

from burnfront.fields.layout import axes_of, snapshot_count
from burnfront.fields.raster import Plane
from burnfront.regimes import Analysis, RegimeMap, RegimeSizes, reduce_features
from burnfront.regimes.analysis import OTHER_SEEDS
from burnfront.regimes.conditional import flame_cells
from burnfront.regimes.shocks import has_shock
from burnfront.regimes.transitions import transitions
from burnfront.regimes.triple_points import triple_points
from burnfront.report import regimes_charts as charts
from burnfront.report import regimes_maps as maps
from burnfront.report.page import Block, Heading, Picture, Table, Text, view_blocks
from burnfront.report.regimes_maps import View

_LINE_STYLES = " Solid: training. Dashed: test."


def regime_blocks(analysis: Analysis, drop: int = 2, plane: Plane | None = None) -> list[Block]:
    """The report of a fit, which clusters again without the `drop` least important features."""
    regimes, summary = analysis.regimes, analysis.view()
    views = [[View(data, plane) for data in split.runs] for split in analysis.splits]
    sizes = [split.statistics.sizes for split in analysis.splits]
    states = list(_states(analysis))
    if states and not axes_of(views[0][0].data):  # cells with no places make a poor map
        first, states = states[-1], []
    else:
        first = _main_picture(regimes, views[0][0])
    return [
        Text(" ".join([_findings(sizes[0]), *summary.notes])),
        first,
        *view_blocks(replace(summary, charts=(), notes=())),
        *_through_time(regimes, views, sizes),
        *states,
        *view_blocks(regimes.view()),
        *_separation(analysis),
        *_certainty(analysis, min(drop, len(regimes.features) - 1), views[-1][0]),
        *_motion(regimes, [view for own in views for view in own], sizes),
        *_method(analysis),
    ]


def label_blocks(
    regimes: RegimeMap, runs: Sequence[xr.Dataset], sizes: RegimeSizes, plane: Plane | None = None
) -> list[Block]:
    """The report of labelling runs with a map that was fitted before."""
    views = [View(data, plane) for data in runs]
    return [
        Text(_findings(sizes)),
        _main_picture(regimes, views[0]),
        *view_blocks(replace(sizes.view(), charts=())),
        *_through_time(regimes, [views], [sizes]),
        Heading("Distance from the centroids"),
        *view_blocks(regimes.view()),
        *(_distances({"all features": regimes}, view) for view in views),
        *_motion(regimes, views, [sizes]),
    ]


def _percent(share: float) -> str:
    return "–" if np.isnan(share) else f"{100 * share:.{1 if share >= 0.01 else 2}f} %"


def _findings(found: RegimeSizes) -> str:
    largest = found.sizes.argmax()
    name, size = found.names[largest], _percent(found.sizes[largest])
    text = f"The largest regime, “{name}”, fills {size} of the volume."
    if found.heat_shares is None:
        return text
    hottest = found.heat_shares.argmax()
    return (
        f"{text} “{found.names[hottest]}” fills {_percent(found.sizes[hottest])} and releases the "
        f"most heat, {_percent(found.heat_shares[hottest])} of it."
    )


def _main_picture(regimes: RegimeMap, view: View) -> Picture:
    return Picture(maps.regimes_at(regimes, view, [view.late]), f"{view.name}.")


def _through_time(
    regimes: RegimeMap, views: Sequence[Sequence[View]], sizes: Sequence[RegimeSizes]
) -> Iterator[Block]:
    every = [view for own in views for view in own]
    if shown := [view for view in every if view is not every[0] or snapshot_count(view.data) > 1]:
        yield Heading("Segmented fields")
    for view in shown:
        role = " (test)" if any(view is own for test in views[1:] for own in test) else ""
        yield Picture(maps.regimes_at(regimes, view, view.some_snapshots), f"{view.name}{role}.")
    if any(snapshot_count(view.data) > 1 for view in every):
        yield Heading("Regime sizes against time")
        caption = "Shares of the volume, each over its first, and any shares of the heat release."
        figure = charts.shares_through_time([[view.data for view in own] for own in views], sizes)
        yield Picture(figure, caption + (_LINE_STYLES if len(views) > 1 else ""))


def _states(analysis: Analysis) -> Iterator[Block]:
    training = analysis.splits[0].seen
    if "rho" in training.names and has_shock(training):
        if all({"p", "rho"} <= set(split.seen.names) for split in analysis.splits):
            yield Heading("Pressure against specific volume")
            caption = "A sample of each regime's cells. The large markers are the centroids."
            yield Picture(charts.pressure_against_volume(analysis), caption)
    elif flame := flame_cells(analysis):
        yield Heading("Conditional means")
        axis = flame.axis.replace("_", " ")
        caption = f"A sample of each regime's cells. The line is the mean, conditioned on {axis}."
        yield Picture(charts.conditional_means(flame, analysis.regimes.names), caption)


def _separation(analysis: Analysis) -> Iterator[Block]:
    yield Heading("Regime-conditional PDFs")
    caption = "The less the regimes overlap in a feature, the more it tells them apart."
    styles = _LINE_STYLES if len(analysis.splits) > 1 else ""
    yield Picture(charts.conditional_densities(analysis), caption + styles)
    yield Heading("Feature importance")
    caption = (
        "The earth mover's distance between the PDFs of every pair of regimes, in scaled units, "
        "with each regime's share."
    )
    if error := max(split.statistics.importance_error for split in analysis.splits):
        caption += f" From histograms, so within {error:.2g}."
    yield Picture(charts.importance_bars(analysis), caption)


def _certainty(analysis: Analysis, drop: int, view: View) -> Iterator[Block]:
    yield Heading("How certain the regimes are")
    stability = analysis.stability
    weakest = int(np.nanargmin(stability.by_regime))
    yield Text(
        f"Of {OTHER_SEEDS} fits from other seeds, the least alike gives the same regime to "
        f"{_percent(stability.overall)} of the volume, and to "
        f"{_percent(stability.by_regime[weakest])} of the least stable regime, "
        f"“{analysis.regimes.names[weakest]}”."
    )
    if analysis.evidence:
        yield from view_blocks(analysis.evidence.view())
    compared = {"all features": analysis.regimes}
    if drop:
        reduction = reduce_features(analysis, drop)
        compared["fewer features"] = reduction.regimes
        yield from view_blocks(reduction.view())
    yield _distances(compared, view)


def _distances(compared: dict[str, RegimeMap], view: View) -> Picture:
    caption = f"Distance from the centroids in {view.name}. A far cell's regime is uncertain."
    return Picture(maps.regimes_and_distances(compared, view), caption)


def _motion(
    regimes: RegimeMap, views: Sequence[View], sizes: Sequence[RegimeSizes]
) -> Iterator[Block]:
    if any(own.masked for own in sizes):  # a mask hides where the gas goes
        return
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
    tracked = [(view, found) for view in views if (found := triple_points(view.data, view.plane))]
    if tracked:
        yield Heading("Triple points")
    for view, found in tracked:
        yield Picture(
            maps.triple_point_tracks(found, view),
            f"{view.name}: pressure peaks on the leading shock (grey) in "
            f"{snapshot_count(view.data)} snapshot(s). Lines join those taken to be the same.",
        )


def _method(analysis: Analysis) -> Iterator[Block]:
    settings = analysis.settings
    sources = "; ".join(
        f"{split.role}: {', '.join(View(data).name for data in split.runs)} "
        f"({split.seen.count:,} cells)"
        for split in analysis.splits
    )
    method = (
        f"Jacobian-scaled ({settings.jacobian.name}) k-means" if settings.jacobian else "K-means"
    )
    yield Heading("Method")
    yield Text(
        f"{method} on {', '.join(analysis.regimes.features)}, with {settings.scaling} scaling. "
        f"Data for {sources}. The method is that of Barwey et al., “Data-driven classification and "
        "modeling of combustion regimes in detonation waves”; the data are not theirs."
    )
