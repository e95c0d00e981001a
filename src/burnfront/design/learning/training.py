"""From a table to a model, with its error on designs that it never saw."""

import math
import warnings
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

import numpy as np

from burnfront.design.learning.fitting import (
    NEUTRALITY,
    fit_estimators,
    prepared,
    shortage,
    shows_border,
)
from burnfront.design.learning.goals import Goals
from burnfront.design.learning.model import DesignModel
from burnfront.design.learning.scoring import Score, score
from burnfront.design.stored.table import DesignTable
from burnfront.errors import BurnfrontWarning
from burnfront.results import Chart, Entry, Result, Table, View
from burnfront.runtime.progress import track

_HOLD_OUT_EVERY = 5
_TELLING_FALL = 0.9
"""The curves' error still falls if a doubling of the data leaves less than this share of it."""


@dataclass(frozen=True)
class Training(Result):
    """The outcome of `train`.

    Parameters
    ----------
    model
        Fitted to the whole table.
    curve
        By the number of designs learnt from, the score on a fifth of the table that was held out
        of both tuning and fitting.
    designs
        How many the model learnt from.
    left_out
        How many of the table's it did not, for each reason.
    """

    model: DesignModel
    curve: dict[int, Score]
    designs: int
    left_out: dict[str, int]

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

    def view(self, units: str = "metric") -> View:
        model, scores = self.model, self.curve.values()
        held_out = [
            replace(entry, name=f"held_out_{entry.name}", label=f"held-out {entry.title}")
            for entry in self.held_out.view().figures
        ]
        sizes = Entry("designs", list(self.curve))
        errors = {
            "wrong class": [1 - each.accuracy for each in scores],
            "false calls": [each.false_neutral for each in scores],
            "RMS error of curves": [each.curve_error for each in scores],
        }
        columns = [
            Entry(k, v, "share", digits=3) for k, v in errors.items() if np.isfinite(v).any()
        ]
        notes = [f"{count:,} left out: {reason}." for reason, count in self.left_out.items()][:8]
        if len(accuracies := self.held_out.accuracies) > 1:
            notes += [f"Right about {name} on {share:.2%}." for name, share in accuracies.items()]
        return View(
            f"Model of {model.space.family}" + (model.demands and f": {model.demands}"),
            figures=[Entry("designs", self.designs), *(e for e in held_out if e.value >= 0)],
            tables=[Table([sizes, *columns], "Learning curve, on the held-out designs")],
            charts=[Chart.of(sizes, *columns, label="held-out error", log="x", from_zero=True)],
            notes=[*notes, self.advice],
            details={
                **{f"held_out_{name}": value for name, value in asdict(self.held_out).items()},
                "learning_curve": [asdict(s) | {"designs": n} for n, s in self.curve.items()],
                "advice": self.advice,
                "left_out": self.left_out,
                **asdict(model.requirement),
            },
        )


def train(
    table: DesignTable,
    method: str = "graded",
    seed: int = 0,
    goals: Goals | Iterable[str] = NEUTRALITY,
) -> Training:
    """Tune and fit a model, and measure it on held-out designs.

    Parameters
    ----------
    table
        From `build_database` or `read_design_table`.
    method
        `"graded"` learns from every design and its σ. `"classic"` is the paper's procedure, and
        `"paper"` is that with the paper's C and γ.
    seed
        Of the split, and of the tuning.
    goals
        What to learn, such as `["neutral", "slivers=..15%", "curve"]`.

    Examples
    --------
    >>> training = train(read_design_table("examples/design/past_stars.csv", limit=2))
    >>> training.model.save("past.model")
    """
    goals = goals if isinstance(goals, Goals) else Goals.parse(goals)
    left_out, possible = table.rows(np.isnan(table.ratio)).exclusions(), len(table.valid)
    table = prepared(table, method, goals)
    if possible > len(table):
        left_out["repeated"] = possible - len(table)
    if goals.neutral and not shows_border(table):
        message = (
            f"{(table.ratio < 1).sum():,} of {len(table):,} designs have {table.requirement}: too "
            "few of one class to judge the model by. A redesign goes on by burn-back."
        )
        warnings.warn(message, BurnfrontWarning, stacklevel=2)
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
            model = fit_estimators(part, space, method, seed, goals, like=model)
            curve[len(part)] = score(model, unseen)
    whole = fit_estimators(table, space, method, seed, goals, like=model)
    return Training(whole, dict(sorted(curve.items())), len(table), left_out)
