"""From a table to a model, with its error on designs that it never saw."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from burnfront.design.learning.fitting import NEUTRALITY, fit_machines, prepared, shortage
from burnfront.design.learning.goals import Goals
from burnfront.design.learning.model import DesignModel
from burnfront.design.learning.scoring import Score, score
from burnfront.design.stored.table import DesignTable
from burnfront.runtime.progress import track

_HOLD_OUT_EVERY = 5
_TELLING_FALL = 0.9
"""The curves' error still falls if a doubling of the data leaves less than this share of it."""


@dataclass(frozen=True)
class Training:
    model: DesignModel
    """Fitted to the whole table."""
    curve: dict[int, Score]
    """By the number of designs learnt from, the score on a fifth of the table that was held out
    of both tuning and fitting."""

    @property
    def held_out(self) -> Score:
        return self.curve[max(self.curve)]

    @property
    def advice(self) -> str:
        """Whether more data would help, by the last doubling of the learning curve."""
        if len(self.curve) < 2 or self.held_out.designs < 100:
            return "There are too few designs to judge the model well; add more."
        half, whole = list(self.curve.values())[-2:]
        before, after = ((1 - each.accuracy) * each.designs for each in (half, whole))
        curves_gain = whole.curve_error < _TELLING_FALL * half.curve_error
        if curves_gain or before - after > math.sqrt(before):
            return "The error is still falling, so more designs would help."
        return "The last doubling of the data changed little, so more of the same would not help."

    @property
    def findings(self) -> list[str]:
        """The held-out errors and the learning curve, in words."""
        model, held_out, lines = self.model, self.held_out, []
        names = {"neutrality": model.requirement} | {p.bands.figure: p.bands for p in model.bands}
        sample = f"{held_out.designs:,} held-out designs"
        for name, accuracy in held_out.accuracies.items():
            lines.append(f"Right about {names[name]} on {accuracy:.2%} of {sample}.")
        if held_out.accuracies:
            steps = [f"{each.accuracy:.1%} with {size:,}" for size, each in self.curve.items()]
            lines.append(f"Learning curve, all classes right: {', '.join(steps)}.")
        if model.curve:
            steps = [f"{each.curve_error:.1%} with {size:,}" for size, each in self.curve.items()]
            lines.append(f"Mean RMS error of the curves of {sample}: {', '.join(steps)}.")
        return lines

    def summary(self) -> dict[str, Any]:
        """In JSON's types."""
        model = self.model
        return {
            **{f"held_out_{name}": value for name, value in asdict(self.held_out).items()},
            "learning_curve": [
                {"designs": size, "accuracy": each.accuracy, "curve_error": each.curve_error}
                for size, each in self.curve.items()
            ],
            "advice": self.advice,
            "machines": {
                name: {"c": each.machine.settings.C, "gamma": each.machine.settings.gamma.tolist()}
                for name, each in model.learners.items()
            },
            "least_neutral_margin": model.neutrality and model.neutrality.least_neutral_margin,
            **asdict(model.requirement),
        }


def train(
    table: DesignTable, method: str = "graded", seed: int = 0, goals: Goals = NEUTRALITY
) -> Training:
    """Tune and fit a model, as `fit_model` does, and measure it on held-out designs."""
    table = prepared(table, method, goals)
    space = table.space
    order = np.random.default_rng(seed).permutation(len(table))
    # Sorted by class, every n-th design is a fair share of each.
    kinds = 2 * table.mined + (table.ratio < 1)
    order = order[np.argsort(kinds[order], kind="stable")]
    held = np.arange(len(order)) % _HOLD_OUT_EVERY == _HOLD_OUT_EVERY - 1
    unseen, seen = table.rows(order[held]), table.rows(order[~held])
    curve, model = {}, None
    for step in track((1, 2, 4, 8), "Measuring the learning curve"):
        part = seen.rows(slice(None, None, step))
        if step == 1 or shortage(part, method, goals) is None:
            model = fit_machines(part, space, method, seed, goals, like=model)
            curve[len(part)] = score(model, unseen)
    whole = fit_machines(table, space, method, seed, goals, like=model)
    return Training(whole, dict(sorted(curve.items())))
