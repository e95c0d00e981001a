"""The grain paper's demonstration that a margin hides a function's local minima."""

from dataclasses import dataclass

import numpy as np

from burnfront.design.learning.svm import GaussianSVM, Settings, fit_classic
from burnfront.grain.arrays import Floats
from burnfront.studies import grain_paper as paper
from burnfront.studies.grain_simplex import simplex

CRITERION = -65.0
AXIS = np.linspace(-5, 5, 101)
"""Table 4's values of each coordinate."""
_SETTINGS = Settings(C=1e3, gamma=np.array([0.05]))
"""The paper gives none. A kernel as wide as the square leaves a slope to follow everywhere."""
_STARTS = 100


@dataclass(frozen=True)
class Demonstration:
    svm: GaussianSVM
    least_margin: float
    """The smallest among the samples of class 1."""
    wrong: int
    """Samples on the wrong side of the border."""
    reached_on_function: float
    """Share of random starts from which a simplex on the function reaches class 1."""
    reached_on_margin: float


def styblinski_tang(points: Floats) -> Floats:
    """Equation 4, at (…, 2) points."""
    return (points**4 - 16 * points**2 + 5 * points).sum(axis=-1) / 2


def demonstrate(seed: int = 0) -> Demonstration:
    samples = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2)
    wanted = styblinski_tang(samples) < CRITERION
    svm = fit_classic(samples, wanted, _SETTINGS)
    margin = svm(samples)
    least = float(margin[wanted].min())

    def place(point: Floats) -> Floats:
        return AXIS[0] + point * np.ptp(AXIS)

    starts = np.random.default_rng(seed).random((_STARTS, 2))
    ends = [
        (
            simplex(lambda p: float(styblinski_tang(place(p))), start, enough=CRITERION),
            simplex(
                lambda p: -svm(place(p)[None])[0],
                start,
                enough=-max(least, paper.LEAST_STYBLINSKI_MARGIN),
            ),
        )
        for start in starts
    ]
    reached = (styblinski_tang(place(np.array(ends))) < CRITERION).mean(axis=0)
    return Demonstration(svm, least, int(((margin > 0) != wanted).sum()), *reached.tolist())
