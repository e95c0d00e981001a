"""Scalings, which decide how much each feature counts in a distance."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burnfront.regimes.kernels import weighted_powers

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Scaling:
    """scaled = (value − offset) / scale, each `(features,)`."""

    offset: Floats
    scale: Floats
    metrics: Floats | None = None
    """`(clusters, features, features)`: if given, each multiplies its cluster's distances."""

    def apply(self, values: NDArray[Any]) -> Floats:
        """Scale `(…, features)`."""
        return (values - self.offset) / self.scale

    def undo(self, scaled: NDArray[Any]) -> Floats:
        return scaled * self.scale + self.offset


@dataclass(frozen=True)
class Moments:
    """Each feature's range, weighted mean and weighted variance over some cells."""

    weight: float
    least: Floats
    most: Floats
    mean: Floats
    variance: Floats

    @classmethod
    def of(cls, values: NDArray[Any], weights: NDArray[Any]) -> "Moments":
        """The moments of `(features, cells)`."""
        weight = float(weights.sum(dtype=float))
        # A row at a time, so that each is fetched from memory once.
        rows = np.array([(*weighted_powers(row, weights), row.min(), row.max()) for row in values])
        (first, second), (least, most) = rows.T[:2] / (weight or 1), rows.T[2:]
        return cls(weight, least, most, values[:, 0] + first, np.maximum(second - first**2, 0))

    def select(self, rows: list[int]) -> "Moments":
        arrays = (self.least, self.most, self.mean, self.variance)
        return Moments(self.weight, *(array[rows] for array in arrays))

    def __add__(self, other: "Moments") -> "Moments":
        weight = self.weight + other.weight
        share, step = other.weight / (weight or 1), other.mean - self.mean
        return Moments(
            weight,
            np.minimum(self.least, other.least),
            np.maximum(self.most, other.most),
            self.mean + share * step,
            (1 - share) * (self.variance + share * step**2) + share * other.variance,
        )


SCALINGS: dict[str, Callable[[Moments], tuple[Floats, Floats]]] = {
    "minmax": lambda m: (m.least, m.most - m.least),
    "standard": lambda m: (m.mean, np.sqrt(m.variance)),
    "max": lambda m: (m.mean, np.maximum(-m.least, m.most)),
    "level": lambda m: (m.mean, np.abs(m.mean)),
    "pareto": lambda m: (m.mean, m.variance**0.25),
    "none": lambda m: (m.mean, np.ones_like(m.mean)),
}


def scaling_of(name: str, moments: Moments) -> Scaling:
    """By the method `name`. A feature that never varies is only shifted."""
    offset, scale = SCALINGS[name](moments)
    varies = (moments.most > moments.least) & (scale > 1e-30)
    return Scaling(offset, np.where(varies, scale, np.maximum(np.abs(offset), 1)))
