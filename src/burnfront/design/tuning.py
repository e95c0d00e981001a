"""Bayesian optimisation of a machine's C and γ on held-out folds."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from burnfront.design.space import Mask
from burnfront.design.svm import Settings, fit_classic, fit_graded, graded_margin
from burnfront.grain.arrays import Floats
from burnfront.runtime.progress import track

FOLDS = 3
_GRADED_SAMPLE, _GRADED_VECTORS, _GRADED_TRIALS = 4500, 300, 60
_CLASSIC_SAMPLE, _CLASSIC_TRIALS = 2000, 20
_NEAR_BORDER = 0.2
"""Errors count in full only between these graded margins, where they can change a class."""


def usual_settings(features: int) -> Settings:
    """Where the search for a graded machine's settings starts."""
    return Settings(C=1e5, gamma=np.full(features, 0.5 / features))


def tune_graded(points: Floats, ratio: Floats, seed: int) -> Settings:
    """C, and a γ for each feature, that best place the border among shuffled designs."""
    points, ratio = points[:_GRADED_SAMPLE], ratio[:_GRADED_SAMPLE]
    truth = graded_margin(ratio).clip(-_NEAR_BORDER, _NEAR_BORDER)

    def errors(settings: Settings, held: Mask) -> Floats:
        machine = fit_graded(points[~held], ratio[~held], settings, _GRADED_VECTORS)
        return abs(machine(points[held]).clip(-_NEAR_BORDER, _NEAR_BORDER) - truth[held])

    folds = np.arange(len(points)) % FOLDS
    return _search(errors, folds, usual_settings(points.shape[1]), (1e1, 1e7), _GRADED_TRIALS, seed)


def tune_classic(points: Floats, wanted: Mask, seed: int) -> Settings:
    """The C and the one γ with the fewest wrong classes among shuffled designs."""
    # Sorted by class, so that every fold holds both.
    sample = np.concatenate([np.flatnonzero(wanted == side) for side in (True, False)])
    ends = min(FOLDS, wanted.sum(), (~wanted).sum())
    keep = sample < _CLASSIC_SAMPLE
    keep[:ends] = keep[-ends:] = True
    points, wanted = points[sample[keep]], wanted[sample[keep]]

    def errors(settings: Settings, held: Mask) -> Floats:
        machine = fit_classic(points[~held], wanted[~held], settings)
        return ((machine(points[held]) > 0) != wanted[held]).astype(float)

    start = Settings(C=100.0, gamma=np.array([0.3]))
    return _search(errors, np.arange(len(points)) % FOLDS, start, (1, 1e3), _CLASSIC_TRIALS, seed)


def _search(
    errors: Callable[[Settings, Mask], Floats],
    folds: NDArray[np.int_],
    start: Settings,
    penalties: tuple[float, float],
    trials: int,
    seed: int,
) -> Settings:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    widths = [f"gamma {feature}" for feature in range(len(start.gamma))]
    sampler = optuna.samplers.TPESampler(seed=seed, multivariate=True)
    study = optuna.create_study(sampler=sampler)
    study.enqueue_trial({"C": start.C, **dict(zip(widths, start.gamma, strict=True))})
    tried = []
    for _ in track(range(trials), "Tuning C and γ"):
        trial = study.ask()
        gamma = [trial.suggest_float(name, 2e-3, 3, log=True) for name in widths]
        tried.append(Settings(trial.suggest_float("C", *penalties, log=True), np.array(gamma)))
        held_out = np.concatenate([errors(tried[-1], folds == fold) for fold in range(FOLDS)])
        study.tell(trial, held_out.mean())
    return tried[study.best_trial.number]
