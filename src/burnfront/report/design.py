"""What the design commands' reports hold."""

import numpy as np

from burnfront.design import DesignModel, DesignTable, Redesign, Training
from burnfront.design.learning.regression import Learner
from burnfront.design.stored.family import design_of, values_of
from burnfront.grain import Grain, Shape
from burnfront.grain.arrays import Floats
from burnfront.report.design_figures import (
    burning_grains,
    estimated_curves,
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
    model = training.model
    settings = [[name, *settings_cells(each)] for name, each in model.learners.items()]
    return [
        *map(Text, training.findings),
        Table(["Gaussian SVM for", "C", "γ"], settings),
        Table(
            ["variable", "from", "to"],
            [[v.name, v.show(low), v.show(high)] for v, low, high in model.space.ranges()],
            "Outside these ranges the model answers “unknown”.",
        ),
        Heading("Learning curve"),
        Picture(learning_curve(training), training.advice),
        *_curves(model),
        *_typical_margin(model, table),
    ]


def settings_cells(learner: Learner) -> list[str]:
    """C and γ."""
    settings = learner.machine.settings
    return [f"{settings.C:.4g}", ", ".join(f"{gamma:.2g}" for gamma in settings.gamma)]


def _curves(model: DesignModel) -> list[Block]:
    if model.curve is None:
        return []
    caption = "Random designs that are not in the table: the model's curves against burn-back."
    return [Heading("Curves"), Picture(estimated_curves(model), caption)]


def _typical_margin(model: DesignModel, table: DesignTable) -> list[Block]:
    designs = table.valid.designs
    if not model.demands or not len(good := designs[model.margin_of(designs) > 0]):
        return []
    span = np.where(model.space.free, model.space.high - model.space.low, 1)
    central = good[(((good - good.mean(axis=0)) / span) ** 2).sum(axis=1).argmin()]
    return _margin(
        model, central, "a typical design that meets it", None if model.wanted else table
    )


def redesign_blocks(model: DesignModel, start: Shape | Grain, result: Redesign) -> list[Block]:
    before, after = values_of(start), values_of(result.grain)
    return [
        Text(
            f"Burn-back confirms {model.demands}: σ = {result.neutrality:.4f}, with "
            f"{result.sliver_fraction:.1%} slivers (limit "
            f"{result.sliver_limit:.1%}). The margin is {result.margin:.3f}."
        ),
        Table(
            ["variable", "start", "redesigned"],
            [
                [v.name, v.show(before[v.name]), v.show(after[v.name])]
                for v in model.space.family.variables
            ],
        ),
        Picture(
            burning_grains({"start": start, "redesigned": result.grain}, model.requirement.measure),
            "The fronts as each grain burns, and their burning surface.",
        ),
        *_margin(model, design_of(result.grain)[: len(model.space.low)], "the redesigned grain"),
    ]


def _margin(
    model: DesignModel, through: Floats, what: str, table: DesignTable | None = None
) -> list[Block]:
    if model.space.dimensions < 2:
        return []
    caption = f"Blue has {model.demands}. The slices run through {what}."
    caption += " Dots are the stored designs in a slice." if table else ""
    return [Heading("Margin"), Picture(margin_contours(model, through, table=table), caption)]
