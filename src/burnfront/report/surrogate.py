"""The report of a surrogate's check."""

import math

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from burnfront.fields.layout import cell_counts
from burnfront.report.fields import draw_field
from burnfront.report.page import Block, Heading, Picture, Table, view_blocks
from burnfront.results.style import plot
from burnfront.surrogate.checking.assessment import Check

_MOST_SPECIES = 12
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
    """The species that change most, in the mechanism's order."""
    return sorted(np.argsort(-check.accuracy.spread)[:_MOST_SPECIES].tolist())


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
        "RMS error of the bare networks, in % of the exact values' standard deviation over the "
        "same cells. In burnt gas that deviation is itself small.",
    )


def parity_plots(check: Check) -> Figure:
    shown = _shown(check)
    rows = math.ceil(len(shown) / 4)
    unit = "rate (kg/m³/s)" if check.model.target == "rates" else "change in mass fraction"
    with plot(rows, 4, height=2.3 * rows + 0.4, squeeze=False) as (figure, grid):
        for axes, k in zip(grid.flat, shown, strict=False):
            axes.axline((0, 0), slope=1, color="0.7", linewidth=0.8, zorder=0)
            for order, (kind, errors) in enumerate(check.accuracy.compared.items()):
                exact, own = check.accuracy.parity[:, k], errors.parity[:, k]
                axes.scatter(exact, own, s=5, linewidths=0, label=kind, zorder=3 - order)
            axes.set_title(check.changing[k])
            axes.ticklabel_format(scilimits=(-2, 3))
        for axes in grid.flat[len(shown) :]:
            axes.remove()
        grid[0, 0].legend(markerscale=2)
        figure.supxlabel(f"exact {unit}", fontsize="medium")
        figure.supylabel(f"learned {unit}", fontsize="medium")
    return figure


def error_fields(check: Check) -> Figure:
    snapshot, fields = check.error_fields()
    with plot(len(fields), height=2.7 * len(fields), squeeze=False) as (figure, grid):
        for axes, (kind, errors) in zip(grid.flat, fields.items(), strict=True):
            shown = 100 * errors.clip(1e-6)
            image = draw_field(axes, check.runs[0], shown, snapshot, norm=LogNorm(0.01, 100))
            axes.set_title(kind)
        figure.colorbar(image, ax=grid, label="error (% of the deviation)")
    return figure
