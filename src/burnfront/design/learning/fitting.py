"""Fitting a model's estimators to a table."""

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from burnfront.design.learning.features import Features
from burnfront.design.learning.goals import Goals
from burnfront.design.learning.model import DesignModel, NeutralityModel
from burnfront.design.learning.regression import MOST_DESIGNS, BandModel, CurveModel, Estimator
from burnfront.design.learning.svm import Settings, fit_classic, fit_graded
from burnfront.design.learning.tuning import tune_classic, tune_graded
from burnfront.design.stored.space import DesignSpace
from burnfront.design.stored.table import DesignTable
from burnfront.errors import InputError, unknown
from burnfront.grain.arrays import Floats

METHODS = ("graded", "classic", "paper")
PAPER_SETTINGS = Settings(C=19.71, gamma=np.array([1 / 0.43**2]))
"""The paper's γ is MATLAB's kernel scale."""
MIN_DESIGNS, MIN_PER_CLASS = 20, 4
MAX_CLASSIC_DESIGNS = 100_000
"""The classic SVM's time grows with the square of the number of designs, or faster."""
_VECTORS = 900
_BORDER_DESIGNS, _OTHER_DESIGNS = 12_000, 8_000
"""The most that a graded SVM learns from, near the border and away from it."""
NEUTRALITY = Goals()


def fit_model(
    table: DesignTable,
    method: str = "graded",
    seed: int = 0,
    settings: Settings | None = None,
    goals: Goals = NEUTRALITY,
) -> DesignModel:
    """Fit a model to a whole table, tuning C and γ unless `settings` gives neutrality's.

    `graded` learns from every valid design and its neutrality. `classic` is the paper's
    procedure: classes alone, of the mined designs. `paper` is that with the paper's C and γ.
    """
    table = prepared(table, method, goals)
    return fit_estimators(table, table.space, method, seed, goals, settings=settings)


def shows_border(table: DesignTable) -> bool:
    """Whether it has enough designs on both sides of the limit to tell where that lies."""
    return min((table.ratio < 1).sum(), (table.ratio >= 1).sum()) >= MIN_PER_CLASS


def prepared(table: DesignTable, method: str, goals: Goals) -> DesignTable:
    """The valid designs, once each and with the figures that the goals need, if they suffice."""
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    table = table.valid.distinct  # a held-out design must not also be learnt from
    if fault := shortage(table, method, goals):
        raise InputError(fault)
    if not table.space.dimensions:
        raise InputError("all the designs are the same; a model needs some that differ.")
    if goals.neutral and method != "graded" and table.mined.sum() > MAX_CLASSIC_DESIGNS:
        raise InputError(
            f"the {method} method takes at most {MAX_CLASSIC_DESIGNS:,} neutral and near "
            "designs; use the graded one."
        )
    lacks = [np.isnan(bands.values(table)).any() for bands in goals.bands]
    return table.with_curves(MOST_DESIGNS) if goals.curve or any(lacks) else table


def shortage(table: DesignTable, method: str, goals: Goals) -> str | None:
    """Why a table of valid designs is too small, if it is."""
    if not goals.neutral or method == "graded":  # that learns σ itself, and needs no classes
        fault = f"{len(table)} designs are possible grains; a model needs {MIN_DESIGNS}."
        return fault if len(table) < MIN_DESIGNS else None
    ratio = table.ratio[table.mined]
    neutral, others = int((ratio < 1).sum()), int((ratio >= 1).sum())
    if len(ratio) >= MIN_DESIGNS and min(neutral, others) >= MIN_PER_CLASS:
        return None
    return (
        f"{neutral} usable designs have {table.requirement} and {others} do not; a model needs "
        f"{MIN_DESIGNS}, with {MIN_PER_CLASS} of each kind. Add designs, or use the graded method."
    )


def fit_estimators(
    table: DesignTable,
    space: DesignSpace,
    method: str,
    seed: int,
    goals: Goals,
    like: DesignModel | None = None,
    settings: Settings | None = None,
) -> DesignModel:
    """A model of a `prepared` table. Each estimator takes its C and γ from `like`, or is tuned."""
    import scipy.linalg  # noqa: F401  (the thread limit reaches only libraries already loaded)

    if like and like.neutrality:
        settings = like.neutrality.estimator.svm.settings
    # One thread of linear algebra, since the order of its sums would change the model.
    with threadpool_limits(1):
        return DesignModel(
            space,
            table.requirement,
            _fit_neutrality(table, space, method, seed, settings) if goals.neutral else None,
            tuple(
                BandModel.fit(bands, table, space, seed, like.bands[place] if like else None)
                for place, bands in enumerate(goals.bands)
            ),
            CurveModel.fit(table, space, seed, like.curve if like else None)
            if goals.curve
            else None,
        )


def _fit_neutrality(
    table: DesignTable, space: DesignSpace, method: str, seed: int, settings: Settings | None
) -> NeutralityModel:
    order = np.random.default_rng(seed).permutation(len(table))
    graded = method == "graded"
    learnt = table.rows(_telling(order, table.ratio) if graded else order[table.mined[order]])
    features = Features.fit(space, learnt.designs, proportions=graded)
    points, ratio = features(learnt.designs), learnt.ratio
    if graded:
        svm = fit_graded(points, ratio, settings or tune_graded(points, ratio, seed), _VECTORS)
    else:
        given = PAPER_SETTINGS if method == "paper" else settings
        svm = fit_classic(points, ratio < 1, given or tune_classic(points, ratio < 1, seed))
    least = float(min(svm(points[ratio < 1]), default=0.0))
    return NeutralityModel(Estimator(features, svm), method, least)


def _telling(order: NDArray[np.int_], ratio: Floats) -> NDArray[np.int_]:
    """The telling part of a large table: many designs near the border, and some of the rest."""
    side = np.digitize(ratio[order], (0.7, 1.4))
    keep = np.zeros(len(order), dtype=bool)
    for group, most in enumerate((_OTHER_DESIGNS // 4, _BORDER_DESIGNS, _OTHER_DESIGNS)):
        keep[np.flatnonzero(side == group)[:most]] = True
    kept = order[keep]
    return kept[np.random.default_rng(0).permutation(len(kept))]
