"""Trials without burn-back: from curves that are stored, or that a model estimates."""

import math

import numpy as np

from burnfront.design.learning.model import DesignModel
from burnfront.design.optimizer.brief import Brief
from burnfront.design.optimizer.evaluator import Examiner
from burnfront.design.optimizer.quick_firing import reading
from burnfront.design.optimizer.target import Target
from burnfront.design.optimizer.trial import Trial, neutral_errors
from burnfront.design.stored.curves import Curves
from burnfront.design.stored.space import DesignSpace
from burnfront.grain.arrays import Floats

_SHOWN = ("web", "sliver_fraction", "loading", "mean_area")


class Guesses:
    """Measures curves against a brief as the search would, under the `limits` that they show."""

    def __init__(self, brief: Brief) -> None:
        self.brief, target = brief, brief.target
        self.limits = [limit for limit in brief.all_limits if limit.figure in _SHOWN]
        self._read = reading(brief.motor, target.quantity if isinstance(target, Target) else "area")

    def __call__(self, space: DesignSpace, designs: Floats, rows: Floats) -> list[Trial]:
        """For designs, and their (designs, `CURVE_COLUMNS`)."""
        curves, columns = Curves.of(rows), space.family.to_columns(designs)
        depth, rated, length = curves.depth, curves.rated, self.brief.segments * columns["length"]
        if isinstance(target := self.brief.target, Target):
            areas = zip(depth, curves.perimeter * length[:, None], strict=True)
            errors = [target.errors(*self._read(*curve)) for curve in areas]
        else:
            errors = [neutral_errors(samples) for samples in rated]
        loading = np.trapezoid(curves.perimeter, depth) / (math.pi * columns["outer_radius"] ** 2)
        figures = zip(
            curves.web, curves.sliver_fraction, loading, rated.mean(axis=1) * length, strict=True
        )
        return [
            Trial(space, design, each, math.nan, dict(zip(_SHOWN, values, strict=True)), None)
            for design, each, values in zip(designs, errors, figures, strict=True)
        ]


class ModelEvaluator(Examiner):
    """Stands in for the `Evaluator`, with a model's curves."""

    def __init__(self, guess: Guesses, model: DesignModel) -> None:
        self.brief, self.guess, self.model = guess.brief, guess, model

    def __call__(self, space: DesignSpace, designs: Floats) -> list[Trial | None]:
        """None for a design that the model does not know."""
        rows = self.model.curves(space.family.to_columns(designs)).rows
        known = ~np.isnan(rows[:, 0])
        trials = iter(self.guess(space, designs[known], rows[known]))
        return [next(trials) if is_known else None for is_known in known]
