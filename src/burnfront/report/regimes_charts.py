"""Charts of regimes: their sizes, states, distributions and what separates them."""

import math
from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from burnfront.fields.layout import times_of
from burnfront.regimes import Analysis, RegimeSizes
from burnfront.regimes.conditional import FlameCells
from burnfront.report.regimes_maps import add_legend, time_unit
from burnfront.results.style import plot, regime_colours

LINES = ("-", "--")
"""Training, then test."""
_MOST_POINTS = 20_000


def shares_through_time(
    runs: Sequence[Sequence[xr.Dataset]], sizes: Sequence[RegimeSizes]
) -> Figure:
    """Of the training runs, and then of any test runs."""
    names, clocks = sizes[0].names, [times_of(data) for own in runs for data in own]
    known = [times for times in clocks if times is not None]
    factor, unit = time_unit(max((np.abs(times).max() for times in known), default=0))
    is_timed = len(known) == len(clocks)
    labels = ["share of the volume (%)", "size / first size"]
    if sizes[0].heat_shares is not None:
        labels.append("share of the heat release (%)")
    with plot(1, len(labels), height=3.4) as (figure, panels):
        for found, line in zip(sizes, LINES, strict=False):
            for run, shares in enumerate(found.history):
                when = factor * known.pop(0) if is_timed else np.arange(len(shares))
                present = np.where(shares > 0, shares, np.nan)
                first = present[(shares > 0).argmax(axis=0), range(len(names))]
                curves = [100 * present, present / first]
                if found.heat_history:
                    curves.append(100 * found.heat_history[run])
                for axes, values in zip(panels, curves, strict=False):
                    axes.set_prop_cycle(color=regime_colours(len(names)))
                    axes.plot(when, values, line, marker=".")
        for axes, label in zip(panels, labels, strict=True):
            scale = "linear" if "heat" in label else "log"
            axes.set(
                xlabel=f"time ({unit})" if is_timed else "snapshot", ylabel=label, yscale=scale
            )
        add_legend(figure, names)
    return figure


def conditional_means(flame: FlameCells, names: Sequence[str]) -> Figure:
    some = slice(None, None, math.ceil(len(flame.labels) / _MOST_POINTS))
    colours = np.array(regime_colours(len(names)))[flame.labels[some]]
    titles = {"T": "T (K)", "Qdot": "heat release (W/m³)"}
    with plot(1, len(flame.shown), height=3.6, squeeze=False) as (figure, panels):
        for axes, name in zip(panels[0], flame.shown, strict=True):
            cells = flame.columns[flame.axis][some], flame.columns[name][some]
            axes.scatter(*cells, s=5, c=colours, linewidths=0, rasterized=True)
            axes.plot(*flame.mean(name), color="black", linewidth=1.2)
            axes.set(xlabel=flame.axis.replace("_", " "), ylabel=titles.get(name, name))
        add_legend(figure, names)
    return figure


def pressure_against_volume(analysis: Analysis) -> Figure:
    """From each split's sample. A centroid off the features is its cells' mean."""
    regimes = analysis.regimes
    colours = np.array(regime_colours(len(regimes.names)))
    shape = {"squeeze": False, "sharex": True, "sharey": True}
    with plot(1, len(analysis.splits), height=4.2, **shape) as (figure, panels):
        for axes, split in zip(panels[0], analysis.splits, strict=True):
            sample = split.seen.columns
            labels, weights = regimes.label(sample), split.seen.sample.weights
            counts = np.bincount(labels, minlength=len(colours))
            for regime in np.argsort(-counts)[: np.count_nonzero(counts)]:
                own = np.flatnonzero(labels == regime)
                centre = {n: np.average(sample[n][own], weights=weights[own]) for n in ("p", "rho")}
                centre |= dict(zip(regimes.features, regimes.states[regime], strict=True))
                own = own[:: math.ceil(len(own) * len(colours) / _MOST_POINTS)]
                cells = 1 / sample["rho"][own], sample["p"][own] / 1e6
                axes.scatter(*cells, s=4, color=colours[regime], linewidths=0, alpha=0.6)
                marker = {"s": 110, "edgecolors": "w", "linewidths": 1.5, "zorder": 3}
                axes.scatter(1 / centre["rho"], centre["p"] / 1e6, color=colours[regime], **marker)
            axes.set(title=split.role, xlabel="specific volume (m³/kg)", ylabel="p (MPa)")
            axes.label_outer()
        add_legend(figure, regimes.names)
    return figure


def conditional_densities(analysis: Analysis) -> Figure:
    regimes, data = analysis.regimes, analysis.splits[0].runs[0]
    columns = min(len(regimes.features), 5 if len(regimes.features) > 6 else 3)
    rows = math.ceil(len(regimes.features) / columns)
    with plot(rows, columns, height=2.1 * rows + 0.6, squeeze=False) as (figure, panels):
        for split, line in zip(analysis.splits, LINES, strict=False):
            for axes, edges, densities in zip(
                panels.flat, *split.statistics.densities(), strict=False
            ):
                middles, span = (edges[1:] + edges[:-1]) / 2, np.ptp(edges)
                for density, colour in zip(densities, regime_colours(len(densities)), strict=True):
                    axes.plot(middles, span * density, line, color=colour, linewidth=1.1)
        for axes, name in zip(panels.flat, regimes.features, strict=False):
            unit = data[name].attrs.get("units", "1")
            axes.set(
                xlabel=name if unit == "1" else f"{name} ({unit})", yscale="log", ylim=(1e-2, 1e2)
            )
            axes.xaxis.set_major_locator(MaxNLocator(2))
        for axes in panels[:, 0]:
            axes.set_ylabel("PDF × range")
        for axes in panels.flat[len(regimes.features) :]:
            axes.remove()
        add_legend(figure, regimes.names)
    return figure


def importance_bars(analysis: Analysis) -> Figure:
    regimes = analysis.regimes
    colours = regime_colours(len(regimes.names))
    order = analysis.splits[0].statistics.importance.sum(axis=1).argsort()
    names = [regimes.features[row] for row in order]
    shape = {"squeeze": False, "sharex": True, "sharey": True}
    with plot(1, len(analysis.splits), height=0.27 * len(names) + 1.4, **shape) as (figure, panels):
        for axes, split in zip(panels[0], analysis.splits, strict=True):
            shares = split.statistics.importance[order].T
            for share, end, colour in zip(shares, shares.cumsum(axis=0), colours, strict=True):
                axes.barh(names, share, left=end - share, color=colour)
            axes.set(title=split.role, xlabel="summed earth mover's distance")
        add_legend(figure, regimes.names)
    return figure
