"""The report of a surrogate's check."""

import math

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from burnfront.fields.layout import cell_counts
from burnfront.report.fields import draw_field
from burnfront.report.page import Block, Heading, Picture, Table, view_blocks
from burnfront.results import Chart, Entry, Series
from burnfront.results.charts import draw_charts
from burnfront.results.style import plot
from burnfront.surrogate.checking.assessment import Check

_MOST_SPECIES, _MOST_PLOTS = 12, 4
_MOST_CELLS_DRAWN = 3_000_000


def check_blocks(check: Check) -> list[Block]:
    return [
        Heading("Verdict"),
        *view_blocks(check.view(), caption="Each species' error, and the trials."),
        Heading("Errors by species and regime"),
        *error_blocks(check),
    ]


def error_blocks(check: Check) -> list[Block]:
    blocks: list[Block] = [
        _error_table(check),
        Picture(
            parity_plots(check),
            "The networks' answers against the exact ones, for cells from every regime.",
        ),
    ]
    if check.runs and max(cell_counts(check.runs[0])) <= _MOST_CELLS_DRAWN:
        caption = "The error in each hot cell of the middle snapshot, as an RMS over the species."
        blocks.append(Picture(error_fields(check), caption))
    return blocks


def _shown(check: Check) -> list[int]:
    """The species that change most, first."""
    return np.argsort(-check.accuracy.spread)[:_MOST_SPECIES].tolist()


def _error_table(check: Check) -> Table:
    shown, sizes = _shown(check), check.accuracy.sizes
    rows = []
    for regime, (name, size) in enumerate(
        [("all", sizes.sum()), *zip(check.model.networks.names, sizes, strict=True)], -1
    ):
        for kind, errors in check.accuracy.compared.items() if size else ():
            values = errors.by_species if regime < 0 else errors.by_regime[regime]
            shares = (f"{100 * x:.2f}" if math.isfinite(x) else "" for x in values[shown])
            rows.append((name, f"{size:,}", kind, *shares))
    return Table(
        ("regime", "hot cells", "network", *(check.changing[k] for k in shown)),
        rows,
        "RMS error of the networks, in % of the exact values' standard deviation. In burnt gas "
        "that deviation is itself small. A step's errors leave out the cells that the guard "
        "refuses, unless those are half of all.",
    )


def parity_plots(check: Check) -> Figure:
    answer = "rate [kg/m³/s]" if check.model.target == "rates" else "change in mass fraction"
    charts = []
    for k in _shown(check)[:_MOST_PLOTS]:
        exact = Entry(f"exact {answer}", check.accuracy.parity[:, k])
        compared = check.accuracy.compared.items()
        points = [Series(exact, Entry(kind, own.parity[:, k]), "points") for kind, own in compared]
        charts.append(Chart(points, f"learned, {check.changing[k]}"))
    return draw_charts(charts)


def error_fields(check: Check) -> Figure:
    snapshot, fields = check.error_fields()
    with plot(len(fields), height=2.7 * len(fields), squeeze=False) as (figure, grid):
        for axes, (kind, errors) in zip(grid.flat, fields.items(), strict=True):
            shown = 100 * errors.clip(1e-6)
            image = draw_field(axes, check.runs[0], shown, snapshot, norm=LogNorm(0.01, 100))
            axes.set_title(kind)
        figure.colorbar(image, ax=grid, label="error (% of the deviation)")
    return figure
