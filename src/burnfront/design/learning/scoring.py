"""How a model does on designs whose burn-back is known."""

import math
from dataclasses import dataclass

import numpy as np

from burnfront.design.learning.model import DesignModel, classes_of
from burnfront.design.stored.table import DesignTable
from burnfront.results import Entry, Result, View


@dataclass(frozen=True)
class Score(Result):
    """How a model does on designs whose burn-back is known. What does not apply to it is NaN.

    Parameters
    ----------
    designs
        How many were scored.
    accuracy
        Share that every estimator classes rightly; an "unknown" is not right.
    false_neutral
        Share of its calls of "neutral", or of "meets all", that are false.
    accuracies
        Of each estimator alone.
    curve_error
        The mean of the curves' relative RMS errors.
    """

    designs: int
    accuracy: float
    false_neutral: float
    accuracies: dict[str, float]
    curve_error: float

    def view(self, units: str = "metric") -> View:
        names = ("accuracy", "false_neutral", "curve_error")
        shares = [Entry(name, getattr(self, name), "share") for name in names]
        figures = [Entry("designs", self.designs), *shares]
        return View("Score", figures, details={"accuracies": self.accuracies})


def score(model: DesignModel, table: DesignTable) -> Score:
    """The model's answers for a table's designs, where the table holds the true ones."""
    truths = [table.ratio, *(part.bands.values(table) for part in model.bands)]
    if model.curve:
        truths.append(table.curves.web)
    table = table.rows(~np.isnan(truths).any(axis=0))
    designs, right, meets = table.designs, {}, np.ones(len(table), dtype=bool)
    called = np.full(len(table), bool(model.demands))
    if model.neutrality:
        calls = classes_of(model.neutrality.estimator(designs))
        meets &= table.ratio < 1
        called &= calls == 1
        right["neutrality"] = calls == np.where(meets, 1, -1)
    for part in model.bands:
        classes, estimates = part.bands.classes(part.bands.values(table)), part.values(designs)
        calls = np.where(np.isnan(estimates), -1, part.bands.classes(estimates))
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
