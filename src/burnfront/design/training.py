"""From a table to a model, with its error on designs that it never saw."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from burnfront.design.features import Features
from burnfront.design.model import DesignModel
from burnfront.design.space import DesignSpace
from burnfront.design.svm import Settings, fit_classic, fit_graded
from burnfront.design.table import DesignTable
from burnfront.design.tuning import tune_classic, tune_graded
from burnfront.errors import InputError, unknown
from burnfront.grain.arrays import Floats
from burnfront.runtime.progress import track

METHODS = ("graded", "classic", "paper")
PAPER_SETTINGS = Settings(C=19.71, gamma=np.array([1 / 0.43**2]))
"""The paper's γ is MATLAB's kernel scale."""
MIN_DESIGNS, MIN_PER_CLASS = 20, 4
MAX_CLASSIC_DESIGNS = 100_000
"""The classic machine's time grows with the square of the number of designs, or faster."""
_VECTORS = 900
_BORDER_DESIGNS, _OTHER_DESIGNS = 12_000, 8_000
"""The most that a graded machine learns from, near the border and away from it."""
_HOLD_OUT_EVERY = 5


@dataclass(frozen=True)
class Score:
    """How a model did on designs whose class is known."""

    designs: int
    accuracy: float
    """Share classed rightly; an "unknown" is not right."""
    false_neutral: float
    """Share of its "neutral" calls that are false; NaN if it made none."""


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
        before, after = [(1 - s.accuracy) * s.designs for s in self.curve.values()][-2:]
        if before - after > math.sqrt(before):
            return "The error is still falling, so more designs would help."
        return "The last doubling of the data changed little, so more of the same would not help."


def score(model: DesignModel, table: DesignTable) -> Score:
    """The model's calls on a table's valid designs, against their burn-back."""
    table = table.valid
    called, truth = model.predict(table.frame), np.where(table.ratio < 1, 1, -1)
    false = float((truth[called == 1] < 0).mean()) if (called == 1).any() else math.nan
    return Score(len(table), float((called == truth).mean()), false)


def train(table: DesignTable, method: str = "graded", seed: int = 0) -> Training:
    """Tune and fit a model, as `fit_model` does, and measure it on held-out designs."""
    _check(table, method)
    table, space = table.valid, table.space
    order = np.random.default_rng(seed).permutation(len(table))
    # Sorted by class, every n-th design is a fair share of each.
    kinds = 2 * table.mined + (table.ratio < 1)
    order = order[np.argsort(kinds[order], kind="stable")]
    held = np.arange(len(order)) % _HOLD_OUT_EVERY == _HOLD_OUT_EVERY - 1
    unseen, seen = table.rows(order[held]), table.rows(order[~held])
    curve, settings = {}, None
    for step in track((1, 2, 4, 8), "Measuring the learning curve"):
        part = seen.rows(slice(None, None, step))
        if step == 1 or _shortage(part, method) is None:
            model = _fit(part, space, method, seed, settings)
            curve[len(part)], settings = score(model, unseen), model.machine.settings
    return Training(_fit(table, space, method, seed, settings), dict(sorted(curve.items())))


def fit_model(
    table: DesignTable, method: str = "graded", seed: int = 0, settings: Settings | None = None
) -> DesignModel:
    """Fit a model to a whole table, tuning C and γ unless `settings` gives them.

    `graded` learns from every valid design and its neutrality. `classic` is the paper's
    procedure: classes alone, of the mined designs. `paper` is that with the paper's C and γ.
    """
    _check(table, method)
    return _fit(table.valid, table.space, method, seed, settings)


def _check(table: DesignTable, method: str) -> None:
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if fault := _shortage(table.valid, method):
        raise InputError(fault)
    if not table.space.dimensions:
        raise InputError("all the designs are the same; a model needs some that differ.")
    if method != "graded" and table.mined.sum() > MAX_CLASSIC_DESIGNS:
        raise InputError(
            f"the {method} method takes at most {MAX_CLASSIC_DESIGNS:,} neutral and near "
            "designs; use the graded one."
        )


def _shortage(table: DesignTable, method: str) -> str | None:
    ratio = table.ratio if method == "graded" else table.ratio[table.mined]
    neutral, others = int((ratio < 1).sum()), int((ratio >= 1).sum())
    if len(ratio) >= MIN_DESIGNS and min(neutral, others) >= MIN_PER_CLASS:
        return None
    return (
        f"{neutral} usable designs have {table.requirement} and {others} do not; a model needs "
        f"{MIN_DESIGNS}, with {MIN_PER_CLASS} of each kind. Add designs, or change the limit."
    )


def _fit(
    table: DesignTable, space: DesignSpace, method: str, seed: int, settings: Settings | None
) -> DesignModel:
    import scipy.linalg  # noqa: F401  (the thread limit reaches only libraries already loaded)

    order = np.random.default_rng(seed).permutation(len(table))
    graded = method == "graded"
    learnt = table.rows(_telling(order, table.ratio) if graded else order[table.mined[order]])
    features = Features.fit(space, learnt.designs, proportions=graded)
    points, ratio = features(learnt.designs), learnt.ratio
    # One thread of linear algebra, since the order of its sums would change the model.
    with threadpool_limits(1):
        if graded:
            settings = settings or tune_graded(points, ratio, seed)
            machine = fit_graded(points, ratio, settings, _VECTORS)
        else:
            given = PAPER_SETTINGS if method == "paper" else settings
            machine = fit_classic(points, ratio < 1, given or tune_classic(points, ratio < 1, seed))
        least = float(machine(points[ratio < 1]).min())
    return DesignModel(table.requirement, features, machine, method, len(learnt), least)


def _telling(order: NDArray[np.int_], ratio: Floats) -> NDArray[np.int_]:
    """The telling part of a large table: many designs near the border, and some of the rest."""
    side = np.digitize(ratio[order], (0.7, 1.4))
    keep = np.zeros(len(order), dtype=bool)
    for group, most in enumerate((_OTHER_DESIGNS // 4, _BORDER_DESIGNS, _OTHER_DESIGNS)):
        keep[np.flatnonzero(side == group)[:most]] = True
    kept = order[keep]
    return kept[np.random.default_rng(0).permutation(len(kept))]
