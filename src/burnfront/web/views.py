"""The library's results and sentences as the page shows them, in the user's units."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from burnfront.results import Chart, Result, Series
from burnfront.results.style import COLOURS
from burnfront.units import KINDS, conversion, display_unit, shown
from burnfront.web.thinning import extremes

Shown = TypeVar("Shown")

MOST_POINTS = 2000
"""Of one curve."""
_METRIC = {display_unit(kind).name: kind for kind in KINDS if KINDS[kind].imperial}
_METRIC |= {"m": "length", "Pa": "pressure", "kPa": "pressure"}
_UNITS = "|".join(map(re.escape, sorted(_METRIC, key=len, reverse=True)))
_QUANTITY = re.compile(rf"(?<![\w.'\"])(-?\d[\d,]*\.?\d*(?:e[-+]?\d+)?) ({_UNITS})(?![\w/^·*'\"])")


def in_units(text: str, system: str) -> str:
    """A sentence with its metric quantities in `system`. Those in quotes are examples, and stay."""

    def converted(match: re.Match[str]) -> str:
        kind = _METRIC[match[2]]
        factor, _ = conversion(match[2], KINDS[kind].si)
        return shown(float(match[1].replace(",", "")) * factor, kind, system)

    return text if system == "metric" else _QUANTITY.sub(converted, text)


def in_both(show: Callable[[str], Shown]) -> dict[str, Shown]:
    """For a result that outlasts a change of units."""
    return {system: show(system) for system in ("metric", "imperial")}


def page_view(result: Result, system: str = "metric", *, charts: bool = True) -> dict[str, Any]:
    """What `resultView` in `static/shared/results.js` shows."""
    view = result.view(system)
    return {
        "figures": view.figure_rows(system),
        "notes": [in_units(note, system) for note in view.notes],
        "tables": [{"caption": each.caption, "rows": each.rows(system)} for each in view.tables],
        "charts": [page_chart(chart, system) for chart in view.charts if charts and _fits(chart)],
    }


def _fits(chart: Chart) -> bool:
    """Bars, bands and histograms are for the report; the page has the same numbers as tables."""
    return all(series.style in ("line", "dashes", "points") for series in chart.series)


def page_chart(chart: Chart, system: str) -> dict[str, Any]:
    first = chart.series[0]
    return {
        "x": {"label": first.x.heading(system), "log": "x" in chart.log},
        "y": {"label": chart.heading(system), "log": "y" in chart.log},
        "from_zero": chart.from_zero,
        "series": [
            _page_series(series, system) | {"colour": COLOURS[number % len(COLOURS)]}
            for number, series in enumerate(chart.series)
        ],
    }


def _page_series(series: Series, system: str) -> dict[str, Any]:
    x, y = (np.asarray(entry.in_units(system), float) for entry in (series.x, series.y))
    kept = extremes([y], MOST_POINTS)
    return {
        "name": series.label or series.y.title,
        "x": x[kept],
        "y": y[kept],
        "dash": "7 4" if series.style == "dashes" else None,
        "dots": series.style == "points",
        "width": 5 if series.style == "points" else 1.5,
    }
