"""What the design commands' reports hold."""

import numpy as np

from burnfront.design import DesignModel, DesignTable, Redesign, Training
from burnfront.design.space import design_of
from burnfront.grain import Shape
from burnfront.grain.arrays import Floats
from burnfront.report.design_figures import (
    burning_grains,
    learning_curve,
    margin_contours,
    table_overview,
)
from burnfront.report.page import Block, Heading, Picture, Table, Text


def database_blocks(table: DesignTable) -> list[Block]:
    counts = table.counts()
    blocks: list[Block] = [
        Table(
            list(counts),
            [[f"{count:,}" for count in counts.values()]],
            f"Neutral: {table.requirement}. Near: under twice that limit.",
        ),
        Table(["excluded", "designs"], [[why, f"{n:,}"] for why, n in table.exclusions().items()]),
    ]
    if len(table.valid):
        caption = (
            "Neutrality (solid line: the limit; dotted: twice that) is taken over the web alone, "
            "so a neutral grain may still leave much of its propellant as slivers."
        )
        blocks.append(Picture(table_overview(table), caption))
    return blocks


def training_blocks(training: Training, table: DesignTable) -> list[Block]:
    model, held_out = training.model, training.held_out
    gamma = ", ".join(f"{value:.3g}" for value in model.machine.settings.gamma)
    neutral = table.designs[table.ratio < 1]
    span = np.where(model.space.free, model.space.high - model.space.low, 1)
    central = neutral[(((neutral - neutral.mean(axis=0)) / span) ** 2).sum(axis=1).argmin()]
    return [
        Text(
            f"A {model.method} Gaussian SVM for {model.requirement}, with C = "
            f"{model.machine.settings.C:.4g} and γ = {gamma}. It is right on "
            f"{held_out.accuracy:.2%} of {held_out.designs:,} held-out designs."
        ),
        Table(
            ["variable", "from", "to"],
            [[v.name, v.show(low), v.show(high)] for v, low, high in model.space.ranges()],
            "Outside these ranges the model answers “unknown”.",
        ),
        Heading("Learning curve"),
        Picture(learning_curve(training), training.advice),
        *_margin(model, central, "a typical neutral design", table),
    ]


def redesign_blocks(model: DesignModel, start: Shape, result: Redesign) -> list[Block]:
    before, after = start.values(), result.grain.values()
    return [
        Text(
            f"Burn-back confirms {model.requirement.measure} σ = {result.neutrality:.4f} (limit "
            f"{model.requirement.limit:g}), with {result.sliver_fraction:.1%} slivers (limit "
            f"{result.sliver_limit:.1%}). The margin is {result.margin:.3f}."
        ),
        Table(
            ["variable", "start", "redesigned"],
            [[v.name, v.show(before[v.name]), v.show(after[v.name])] for v in start.variables()],
        ),
        Picture(
            burning_grains({"start": start, "redesigned": result.grain}, model.requirement.measure),
            "The fronts as each grain burns, and their perimeter.",
        ),
        *_margin(model, design_of(result.grain), "the redesigned grain"),
    ]


def _margin(
    model: DesignModel, through: Floats, what: str, table: DesignTable | None = None
) -> list[Block]:
    if model.space.dimensions < 2:
        return []
    caption = f"Slices through {what}; blue is neutral."
    caption += " Dots are the stored designs in a slice." if table else ""
    return [Heading("Margin"), Picture(margin_contours(model, through, table=table), caption)]
