"""The report of `design optimize`, and its figures."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from burnfront.design import LIMIT_KINDS, Brief, Candidate, Optimization, Target
from burnfront.design.optimizer import digest
from burnfront.design.optimizer.output import main_designs
from burnfront.grain import burn_back
from burnfront.motor import CAUTION, display_unit
from burnfront.report.design_figures import draw_grain
from burnfront.report.grain_figures import solid_fronts
from burnfront.report.page import Block, Heading, Picture, Table, Text
from burnfront.results.style import COLOURS, plot

_AXES = {
    "area": ("depth [mm]", 1e3, "burning area [cm²]", 1e4),
    "pressure": ("time [s]", 1, "pressure [MPa]", 1e-6),
    "thrust": ("time [s]", 1, "thrust [N]", 1),
}
_DRAWINGS_IN_ROW = 4


def search_blocks(found: Optimization) -> list[Block]:
    brief, designs = found.brief, main_designs(found)
    blocks: list[Block] = [
        Text(f"{found.verdict} Every design here was burnt back as it is shown, after rounding."),
        Picture(target_curves(brief, designs), "The designs against the target."),
        Picture(drawings(designs), "Each design, and its fronts as it burns."),
        _table(digest.figure_rows(brief, designs), CAUTION if brief.motor else ""),
    ]
    if found.trade_offs:
        caption = "The least misfit found for each level of an aim, within all the limits."
        blocks += [Heading("Trade-offs"), Picture(trade_offs(found), caption)]
        blocks += [_table(digest.trade_rows(brief, *pair)) for pair in found.trade_offs.items()]
    for name, design in designs.items():
        notes = [f"It misses {demand}." for demand in design.broken]
        notes += [alert.message() for alert in design.alerts]
        blocks += [Heading(name), Text(digest.dimensions(design)), *map(Text, notes)]
        if not design.grain.is_prism:
            blocks.append(Picture(solid_fronts(burn_back(design.grain)), "Its fronts as it burns."))
        if design.sensitivity:
            caption = "Figures with one dimension too small / too large by its tolerance."
            blocks.append(_table(digest.sensitivity_rows(brief, design), caption))
    return blocks


def _table(rows: digest.Rows, caption: str = "") -> Table:
    return Table(rows[0], rows[1:], caption)


def target_curves(brief: Brief, designs: Mapping[str, Candidate]) -> Figure:
    """Each design's curve, over the target's."""
    target = brief.target if isinstance(brief.target, Target) else None
    xlabel, xscale, ylabel, yscale = _AXES[target.quantity if target else "area"]
    with plot(height=3.8) as (figure, axes):
        if target:
            points = target.points
            closed = points if target.open_end else np.vstack([points, [points[-1, 0], 0]])
            axes.plot(*(closed * (xscale, yscale)).T, color="0.8", linewidth=5, label="target")
        for name, design in designs.items():
            x, y = design.curve
            label = f"{name}: {design.grain.shape.name}, {brief.show_misfit(design.misfit)}"
            axes.plot(xscale * np.append(x, x[-1]), yscale * np.append(y, 0), label=label)
        axes.set(xlabel=xlabel, ylabel=ylabel, xlim=(0, None), ylim=(0, None))
        figure.legend(loc="outside right upper")
    return figure


def drawings(designs: Mapping[str, Candidate]) -> Figure:
    columns = min(len(designs), _DRAWINGS_IN_ROW)
    rows = -(-len(designs) // columns)
    with plot(rows, columns, height=2.8 * rows, squeeze=False) as (figure, grid):
        for axes in grid.flat:
            axes.set_axis_off()
        for axes, (name, design) in zip(grid.flat, designs.items(), strict=False):
            draw_grain(axes, design.grain, burn_back(design.grain, ()).burnout)
            axes.set_title(f"{name}: {design.grain.shape.name}")
    return figure


def trade_offs(found: Optimization) -> Figure:
    """The misfit against each aim."""
    brief = found.brief
    scale, label = (100, "misfit [%]") if isinstance(brief.target, Target) else (1, "σ")
    with plot(1, len(found.trade_offs), height=3, squeeze=False) as (figure, grid):
        for axes, (aim, front) in zip(grid.flat, found.trade_offs.items(), strict=True):
            unit, size = (
                ("%", 0.01) if LIMIT_KINDS[aim] == "share" else display_unit(LIMIT_KINDS[aim])
            )
            points = np.array([(each.figures[aim] / size, scale * each.misfit) for each in front])
            axes.plot(*points.T, "o-")
            for number, point in enumerate(points, 1):
                axes.annotate(number, point, (-9, 5), textcoords="offset points")
            axes.axhline(scale * brief.most_misfit, color=COLOURS[3], linestyle="--", label="limit")
            axes.set(xlabel=f"{aim} [{unit}]" if unit else aim, ylabel=label, ylim=(0, None))
        grid[0, 0].legend()
    return figure
