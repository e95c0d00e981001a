"""How a model does on designs whose burn-back is known."""

import math
from dataclasses import dataclass

import numpy as np

from burnfront.design.learning.model import DesignModel, classes_of
from burnfront.design.stored.table import DesignTable


@dataclass(frozen=True)
class Score:
    """A figure that does not apply to a model is NaN."""

    designs: int
    accuracy: float
    """Share that every machine classes rightly; an "unknown" is not right."""
    false_neutral: float
    """Share of its calls of "neutral", or of "meets all", that are false."""
    accuracies: dict[str, float]
    """Of each machine alone."""
    curve_error: float
    """The mean of the curves' relative RMS errors."""


def score(model: DesignModel, table: DesignTable) -> Score:
    """The model's answers for a table's designs, where the table holds the true ones."""
    truths = [table.ratio, *(part.bands.values(table) for part in model.bands)]
    table = table.rows(~np.isnan([*truths, *[table.curves.web] * bool(model.curve)]).any(axis=0))
    designs, right, meets = table.designs, {}, np.ones(len(table), dtype=bool)
    called = np.full(len(table), bool(model.demands))
    if model.neutrality:
        calls = classes_of(model.neutrality.learner(designs))
        meets &= table.ratio < 1
        called &= calls == 1
        right["neutrality"] = calls == np.where(meets, 1, -1)
    for part in model.bands:
        classes, calls = part.bands.classes(part.bands.values(table)), part.classes(designs)
        right[part.bands.figure] = calls == classes
        if part.bands.wanted is not None:
            meets &= classes == part.bands.wanted
            called &= calls == part.bands.wanted
    return Score(
        len(table),
        float(np.all([*right.values()], axis=0).mean()) if right else math.nan,
        float(1 - meets[called].mean()) if called.any() else math.nan,
        {name: float(calls.mean()) for name, calls in right.items()},
        float(model.curve(designs).errors(table.curves).mean()) if model.curve else math.nan,
    )
