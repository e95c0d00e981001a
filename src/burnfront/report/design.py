"""What the design commands' reports hold."""

from dataclasses import replace

import numpy as np

from burnfront.design import DesignModel, DesignTable, Redesign, Training
from burnfront.grain.arrays import Floats
from burnfront.report.design_figures import (
    burning_grains,
    estimated_curves,
    margin_contours,
)
from burnfront.report.page import Block, Heading, Picture, Text, view_blocks

SLIVER_CAPTION = (
    "Neutrality is taken over the web alone, so a neutral grain may still leave much of its "
    "propellant as slivers."
)


def training_blocks(training: Training, table: DesignTable) -> list[Block]:
    model = training.model
    return [
        *view_blocks(training.view(), caption="The learning curve."),
        *view_blocks(replace(model.view(), figures=(), charts=())),
        *_curves(model),
        *_typical_margin(model, table),
    ]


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


def redesign_blocks(result: Redesign) -> list[Block]:
    model, view = result.model, result.view()
    blocks = [Text(f"{view.title}."), *view_blocks(replace(view, charts=()))]
    made = {"start": result.start, "redesigned": result.grain}
    grains = {name: getattr(each, "grains", [each])[0] for name, each in made.items()}
    blocks.append(
        Picture(burning_grains(grains, model.requirement.measure), "As each grain burns.")
    )
    if isinstance(model, DesignModel):
        through = model.space.family.from_columns(result.family.to_columns(result.designs[1]))[0]
        blocks += _margin(model, through, "the redesigned grain")
    return blocks


def _margin(
    model: DesignModel, through: Floats, what: str, table: DesignTable | None = None
) -> list[Block]:
    if model.space.dimensions < 2:
        return []
    caption = f"Blue has {model.demands}. The slices run through {what}."
    caption += " Dots are the stored designs in a slice." if table else ""
    return [Heading("Margin"), Picture(margin_contours(model, through, table=table), caption)]
