"""What makes a design neutral."""

import math
from dataclasses import dataclass
from numbers import Real

from burnfront.errors import InputError, unknown
from burnfront.grain import MEASURES


@dataclass(frozen=True)
class Requirement:
    """A design is neutral if its `measure` is under `limit`, and near if under twice that."""

    measure: str = "relative"
    limit: float = 0.5

    def __post_init__(self) -> None:
        if self.measure not in MEASURES:
            raise unknown("neutrality measure", str(self.measure), MEASURES)
        if not isinstance(self.limit, Real) or not 0 < float(self.limit) < math.inf:
            raise InputError(f"the limit ({self.limit!r}) must be a number above zero.")

    def __str__(self) -> str:
        return f"{self.measure} σ < {self.limit:g}"
