"""How far two ways of labelling the same cells agree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from burnfront.regimes.cells import Labels
from burnfront.regimes.scaling import Floats


def overlap(first: Labels, second: Labels, weights: NDArray[np.floating], count: int) -> Floats:
    """The weight of the cells with each pair of labels, `(count, count)`."""
    pairs = first.astype(np.intp) * count + second
    return np.bincount(pairs, weights, count * count).reshape(count, count).astype(float)


@dataclass(frozen=True)
class Agreement:
    overall: float
    """The share of the volume that keeps its regime."""
    by_regime: Floats
    """The same within each of the first labelling's regimes; NaN for an empty one."""
    partners: NDArray[np.intp]
    """The second labelling's number for each of the first's regimes."""

    @classmethod
    def of(cls, overlaps: Floats) -> "Agreement":
        """Pair the regimes of an `overlap` table so that they share the most."""
        partners = overlaps.argmax(axis=1)
        if len(set(partners)) < len(partners):  # seldom, and SciPy is slow to load
            from scipy.optimize import linear_sum_assignment

            partners = linear_sum_assignment(overlaps, maximize=True)[1]
        shared, sizes = overlaps[np.arange(len(partners)), partners], overlaps.sum(axis=1)
        by_regime = shared / np.where(sizes > 0, sizes, np.nan)
        return cls(float(shared.sum() / sizes.sum()), by_regime, partners)
