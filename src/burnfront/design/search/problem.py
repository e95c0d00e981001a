"""What every search solves: the least residuals, within ranges and limits."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from burnfront.design.search.limits import MISFIT, Limit
from burnfront.design.stored import DesignSpace
from burnfront.grain.arrays import Floats

PENALTY, CLEARANCE = 10.0, 2e-3
"""The weight of a broken limit against the residuals, and how far inside it the search aims."""


class Errors(NamedTuple):
    """How far a design strays from what is wanted of its curve."""

    misfit: float
    coarse: Floats
    """Means over wide cells, which move smoothly even as a jump in the curve moves."""
    fine: Floats
    """Means over narrow ones, whose length is nearer to the misfit."""


def level_errors(samples: Floats, misfit: float | None = None) -> Errors:
    """How far even samples stray from their mean. The `misfit` is by default their RMS."""
    errors = (samples / samples.mean() - 1) / math.sqrt(len(samples))
    return Errors(math.sqrt(errors @ errors) if misfit is None else misfit, errors, errors)


@dataclass(frozen=True, eq=False)
class Trial:
    """What the search keeps of a design that it has measured."""

    space: DesignSpace
    design: Floats
    errors: Errors
    figures: dict[str, float]
    """Those that are watched, and the misfit."""
    row: Floats | None = None
    """For a table, if designs are being kept."""


@dataclass(frozen=True, eq=False)
class Problem:
    """By default, the residuals are a trial's coarse errors, and its score is its misfit."""

    spaces: Sequence[DesignSpace]
    limits: Sequence[Limit]
    residuals: Callable[[Trial], Floats] = lambda trial: trial.errors.coarse
    score: Callable[[Trial], float] = lambda trial: trial.figures[MISFIT]
    enough: float = math.inf
    """A score, within the limits, that is not worth further starts."""
    floor: float = 0.0
    """And one that is not worth further steps."""
    margins: Mapping[Limit, float] = field(default_factory=dict)
    """How far inside each limit a design must lie, relatively, to hold it once it is made."""
    high: bool = False
    """Whether the high peak pressure is measured. It costs several firings, so the nominal one
    stands in until a finalist shows that the difference matters."""

    def excess(self, trial: Trial) -> list[float]:
        return [x.excess(trial.figures[x.figure]) + self.margins.get(x, 0.0) for x in self.limits]

    def breach(self, trial: Trial) -> float:
        """How far it lies past the limits, all told; 0 if it meets them."""
        return sum(each for each in self.excess(trial) if each > 0)

    def rank(self, trial: Trial, slack: float = 0.0) -> tuple[float, float]:
        """Limits come first, but for a breach within `slack`; then the score."""
        return max(self.breach(trial), slack), self.score(trial)

    def vector(self, trial: Trial) -> Floats:
        """The residuals, then how far it lies past each limit and its clearance."""
        return np.concatenate([self.residuals(trial), np.add(self.excess(trial), CLEARANCE)])

    def split(self, vectors: Floats) -> tuple[Floats, Floats]:
        count = vectors.shape[-1] - len(self.limits)
        return vectors[..., :count], vectors[..., count:]

    def penalised(self, vectors: Floats) -> Floats:
        """The length of the residuals together with a penalty for each limit."""
        residuals, excess = self.split(vectors)
        past = PENALTY * np.maximum(excess, 0)
        return np.sqrt((residuals * residuals).sum(axis=-1) + (past * past).sum(axis=-1))

    def cost(self, trial: Trial) -> float:
        """What a descent lowers."""
        return float(self.penalised(self.vector(trial)))
