"""The report of `design optimize`, and its figures."""

from collections.abc import Mapping
from dataclasses import replace

from matplotlib.figure import Figure

from burnfront.design import Candidate, Optimization
from burnfront.grain import burn_back
from burnfront.report.design_figures import draw_grain
from burnfront.report.grain_figures import solid_fronts
from burnfront.report.page import Block, Heading, Picture, Text, view_blocks
from burnfront.results.style import plot

_DRAWINGS_IN_ROW = 4


def search_blocks(found: Optimization) -> list[Block]:
    caption = "The designs' curves, and the least misfit found for each level of an aim."
    blocks: list[Block] = [
        Text(f"{found.verdict} Every design here was burnt back as it is shown, after rounding."),
        Picture(drawings(found.named), "Each design, and its fronts as it burns."),
        *view_blocks(found.view(), caption=caption),
    ]
    for name, design in found.named.items():
        blocks += [Heading(name), Text(design.dimensions)]
        blocks += view_blocks(replace(design.view(), curves=()))
        if not design.grain.is_prism:
            blocks.append(Picture(solid_fronts(burn_back(design.grain)), "Its fronts as it burns."))
    return blocks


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
