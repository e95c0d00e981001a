"""What makes a design neutral."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

from burnfront.errors import InputError, unknown
from burnfront.grain import MEASURES

_LEAST, _MOST = 1e-9, 1e9


@dataclass(frozen=True)
class Requirement:
    """A design is neutral if its `measure` is under `limit`, and near if under twice that."""

    measure: str = "relative"
    limit: float = 0.5

    def __post_init__(self) -> None:
        if self.measure not in MEASURES:
            raise unknown("neutrality measure", str(self.measure), MEASURES)
        limit: Any = self.limit
        if (
            isinstance(limit, bool)
            or not isinstance(limit, Real)
            or not _LEAST < self.limit < _MOST
        ):
            raise InputError(
                f"the limit ({limit!r:.40}) must be a plain number above zero, such as 0.5."
            )

    def __str__(self) -> str:
        return f"{self.measure} σ < {self.limit:g}"
