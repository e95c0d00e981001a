"""Charts, drawn with Matplotlib for reports and notebooks."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from burnfront.results.style import COLOURS, plot
from burnfront.results.view import Chart, Series
from burnfront.units import display_unit

_LIMIT_COLOUR = COLOURS[3]
_NEAR = 1.6
"""A limit that is more than this many times the peak would only flatten the curve."""


def draw_charts(charts: Sequence[Chart], system: str = "metric") -> Figure:
    """The charts in a grid."""
    columns = 3 if len(charts) == 3 else max(min(len(charts), 2), 1)
    rows = max(math.ceil(len(charts) / columns), 1)
    with plot(rows, columns, height=1 + 2.5 * rows, squeeze=False) as (figure, grid):
        for axes, chart in zip(grid.flat, charts, strict=False):
            draw_chart(axes, chart, system)
        for axes in grid.flat[len(charts) :]:
            axes.remove()
    return figure


def draw_chart(axes: Any, chart: Chart, system: str = "metric") -> None:
    """One chart, on axes from `style.plot`."""
    for number, series in enumerate(chart.series):
        _draw_series(axes, series, system, COLOURS[number % len(COLOURS)])
    x, y = chart.series[0].x, chart.series[0].y
    axes.set_xlabel(x.heading(system))
    axes.set_ylabel(chart.heading(system))
    if "x" in chart.log:
        axes.set_xscale("log")
    if "y" in chart.log:
        axes.set_yscale("log")
    if chart.limit is not None:
        _mark_limit(axes, chart.limit / display_unit(y.kind, system).size)
    if chart.from_zero:
        axes.set_ylim(bottom=0)
    if len(chart.series) > 1:
        axes.legend()
    axes.grid(color="0.93")
    axes.set_axisbelow(True)


def _draw_series(axes: Any, series: Series, system: str, colour: str) -> None:
    x, y = series.x.in_units(system), series.y.in_units(system)
    look = {"label": series.label or series.y.title, "color": colour}
    match series.style:
        case "band":
            upper = (series.upper or series.y).in_units(system)
            axes.fill_between(x, y, upper, alpha=0.25, linewidth=0, **look)
        case "bars":
            names = series.x.cells(system)
            axes.bar(range(len(names)), np.asarray(y, float), **look)
            slant = {"rotation": 30, "ha": "right"} if len("".join(names)) > 40 else {}
            axes.set_xticks(range(len(names)), names, **slant)
        case "histogram":
            values = np.asarray(x, np.float32).astype(float)  # round-off alone makes no bins
            axes.hist(values[np.isfinite(values)], bins=30, **look)
        case "points":
            axes.plot(x, y, ".", rasterized=len(x) > 5000, **look)
        case _:
            axes.plot(x, y, "--" if series.style == "dashes" else "-", **look)


def _mark_limit(axes: Any, limit: float) -> None:
    if limit < _NEAR * axes.dataLim.ymax:
        axes.axhline(limit, color=_LIMIT_COLOUR, linestyle="--", linewidth=1)
        place = axes.get_yaxis_transform()
        axes.text(
            0.99, limit, "limit", color=_LIMIT_COLOUR, ha="right", va="bottom", transform=place
        )
