"""Bayesian optimisation of an estimator's C and γ on held-out folds."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from burnfront.design.learning.svm import (
    Settings,
    fit_classic,
    fit_graded,
    fit_values,
    graded_margin,
)
from burnfront.design.stored.space import Mask
from burnfront.grain.arrays import Floats
from burnfront.runtime.progress import track

_FOLDS = 3
_GAMMAS = (0.01, 1.5)
_GRADED_SAMPLE, _GRADED_VECTORS, _GRADED_TRIALS = 4500, 300, 40
_GRADED_SPAN = 5
"""Further from the usual γ lie settings that suit the folds' few vectors, but not the whole fit."""
_CLASSIC_SAMPLE, _CLASSIC_TRIALS = 2000, 20
_VALUES_SAMPLE, _VALUES_VECTORS, _VALUES_TRIALS = 1500, 300, 25
_NEAR_BORDER = 0.2
"""Errors count only between these graded margins, where they can change a class."""
_DISAGREEMENT_WEIGHT = 6
_BEST_SHARE = 0.2
"""The centre of this share of the trials is taken, since their losses differ mostly by chance."""


def usual_settings(features: int) -> Settings:
    """Where the search for a graded SVM's settings starts."""
    return Settings(C=1e6, gamma=np.full(features, 0.4 / features))


def tune_graded(points: Floats, ratio: Floats, seed: int) -> Settings:
    """C, and a γ for each feature, that best place the border among shuffled designs.

    Held-out designs of a grid say nothing of the gaps between its values. So the folds'
    SVMs must also agree with one another at points between the designs.
    """
    growth = max(1.0, len(points) / (_GRADED_SAMPLE * (1 - 1 / _FOLDS)))
    points, ratio = points[:_GRADED_SAMPLE], ratio[:_GRADED_SAMPLE]
    truth = graded_margin(ratio).clip(-_NEAR_BORDER, _NEAR_BORDER)
    between = (points + (np.roll(points, 1, axis=0) - points) / 4)[: _GRADED_SAMPLE // 2]

    def loss(settings: Settings) -> float:
        errors, opinions = [], []
        for held in _folds(len(points)):
            svm = fit_graded(points[~held], ratio[~held], settings, _GRADED_VECTORS)
            errors.append(svm(points[held]).clip(-_NEAR_BORDER, _NEAR_BORDER) - truth[held])
            opinions.append(svm(between).clip(-_NEAR_BORDER, _NEAR_BORDER))
        disagreement = np.std(opinions, axis=0).mean()
        return abs(np.concatenate(errors)).mean() + _DISAGREEMENT_WEIGHT * disagreement

    usual = usual_settings(points.shape[1])
    widths = usual.gamma[0] / _GRADED_SPAN, usual.gamma[0] * _GRADED_SPAN
    best = _minimise(loss, usual, (1e3, 1e7), widths, _GRADED_TRIALS, seed)
    # A table larger than the folds shares the same penalty, and bears a narrower kernel.
    return Settings(best.C / growth, best.gamma * growth ** (1 / 3))


def tune_classic(points: Floats, wanted: Mask, seed: int) -> Settings:
    """The C and the one γ with the fewest wrong classes among shuffled designs."""
    # Each class in turn, so that every fold holds both.
    sides = [np.flatnonzero(wanted == side) for side in (True, False)]
    share = _CLASSIC_SAMPLE / len(points)
    sample = np.concatenate([side[: max(_FOLDS, round(share * len(side)))] for side in sides])
    points, wanted = points[sample], wanted[sample]

    def loss(settings: Settings) -> float:
        wrong = 0
        for held in _folds(len(points)):
            svm = fit_classic(points[~held], wanted[~held], settings)
            wrong += ((svm(points[held]) > 0) != wanted[held]).sum()
        return wrong / len(points)

    return _minimise(
        loss, Settings(100.0, np.array([0.3])), (1, 1e3), _GAMMAS, _CLASSIC_TRIALS, seed
    )


def tune_values(points: Floats, values: Floats, seed: int) -> Settings:
    """C, and a γ for each feature, with the least mean error among shuffled designs."""
    points, values = points[:_VALUES_SAMPLE], values[:_VALUES_SAMPLE]

    def loss(settings: Settings) -> float:
        error = 0.0
        for held in _folds(len(points)):
            svm = fit_values(points[~held], values[~held], settings, _VALUES_VECTORS)
            error += abs(svm(points[held]) - values[held]).sum()
        return error / values.size

    start = replace(usual_settings(points.shape[1]), C=1e3)
    return _minimise(loss, start, (1e0, 1e7), _GAMMAS, _VALUES_TRIALS, seed)


def _folds(count: int) -> list[Mask]:
    return [np.arange(count) % _FOLDS == fold for fold in range(_FOLDS)]


def _minimise(
    loss: Callable[[Settings], float],
    start: Settings,
    penalties: tuple[float, float],
    widths: tuple[float, float],
    trials: int,
    seed: int,
) -> Settings:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    names = [f"gamma {feature}" for feature in range(len(start.gamma))]
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed, multivariate=True))
    study.enqueue_trial({"C": start.C, **dict(zip(names, start.gamma, strict=True))})
    tried = []
    for _ in track(range(trials), "Tuning C and γ"):
        trial = study.ask()
        gamma = [trial.suggest_float(name, *widths, log=True) for name in names]
        tried.append(Settings(trial.suggest_float("C", *penalties, log=True), np.array(gamma)))
        study.tell(trial, loss(tried[-1]))
    # Losses this close are mostly chance, so the centre of the best few is steadier than the best.
    order = np.argsort([trial.value or 0.0 for trial in study.trials])[
        : round(_BEST_SHARE * trials)
    ]
    logs = np.log([[tried[place].C, *tried[place].gamma] for place in order]).mean(axis=0)
    return Settings(float(np.exp(logs[0])), np.exp(logs[1:]))
