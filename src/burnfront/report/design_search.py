"""The report of `design optimize`."""

from dataclasses import replace

from matplotlib.figure import Figure

from burnfront.design import Optimization
from burnfront.grain import Grain, Section, burn_back
from burnfront.report.grain_figures import section_fronts, solid_fronts
from burnfront.report.page import Block, Heading, Picture, Text, view_blocks


def search_blocks(found: Optimization) -> list[Block]:
    caption = "The designs' curves, and the least misfit found for each level of an aim."
    blocks: list[Block] = [
        Text(f"{found.verdict} Every design here was burnt back as it is shown, after rounding."),
        *view_blocks(found.view(), caption=caption),
    ]
    for name, design in found.named.items():
        blocks += [Heading(name), Text(design.dimensions)]
        blocks += view_blocks(replace(design.view(), curves=()))
        blocks.append(Picture(_fronts(design.grain), "Its fronts as it burns."))
        if design.grains[-1] != design.grain:
            blocks.append(Picture(_fronts(design.grains[-1]), "Those of its last grain."))
    return blocks


def _fronts(grain: Grain) -> Figure:
    if grain.is_prism and isinstance(grain.shape, Section):
        return section_fronts(grain.shape, burn_back(grain))
    return solid_fronts(burn_back(grain))
