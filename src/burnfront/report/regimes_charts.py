"""Charts of regimes: their sizes, states, distributions and what separates them."""

import math
from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from burnfront.fields.layout import times_of
from burnfront.regimes import Analysis
from burnfront.regimes.scaling import Floats
from burnfront.report.regimes_maps import add_legend, time_unit
from burnfront.results.style import plot, regime_colours

LINES = ("-", "--")
"""Training, then test."""
_MOST_POINTS = 20_000


def sizes_through_time(
    names: Sequence[str], histories: Sequence[tuple[xr.Dataset, Floats, str]]
) -> Figure:
    """Each history is a run, its regimes' shares by snapshot, and a line style."""
    clocks = [times for data, _, _ in histories if (times := times_of(data)) is not None]
    timed = len(clocks) == len(histories)
    factor, unit = time_unit(max((np.abs(times).max() for times in clocks), default=0))
    with plot(1, 2, height=3.8) as (figure, (absolute, relative)):
        for run, (_, shares, line) in enumerate(histories):
            when = factor * clocks[run] if timed else np.arange(len(shares))
            for own, colour in zip(shares.T, regime_colours(len(names)), strict=True):
                if own.any():
                    present = np.where(own > 0, own, np.nan)
                    absolute.plot(when, present, line, color=colour, marker=".")
                    relative.plot(when, present / own[own > 0][0], line, color=colour, marker=".")
        for axes, label in ((absolute, "share of the volume"), (relative, "size / first size")):
            axes.set(xlabel=f"time ({unit})" if timed else "snapshot", ylabel=label, yscale="log")
        absolute.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g} %")
        add_legend(figure, names)
    return figure


def pressure_against_volume(analysis: Analysis) -> Figure:
    """From each split's sample. A centroid off the features is its cells' mean."""
    regimes = analysis.regimes
    colours = np.array(regime_colours(len(regimes.names)))
    shape = {"squeeze": False, "sharex": True, "sharey": True}
    with plot(1, len(analysis.splits), height=4.2, **shape) as (figure, panels):
        for axes, split in zip(panels[0], analysis.splits, strict=True):
            sample = dict(zip(split.seen.names, split.seen.sample.values, strict=True))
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
    columns = min(len(regimes.features), 3)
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
            axes.xaxis.set_major_locator(MaxNLocator(4))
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
