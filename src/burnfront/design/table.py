"""Stored designs of one shape, with what their burn-back showed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from burnfront.design.requirement import Requirement
from burnfront.design.space import DesignSpace, Mask, from_columns, to_columns
from burnfront.design.spec import Condition
from burnfront.errors import InputError
from burnfront.grain import Shape, summarize
from burnfront.grain.arrays import Floats
from burnfront.runtime.cluster import map_tasks
from burnfront.runtime.progress import task

FIGURES = ("neutrality", "mean_perimeter", "sliver_fraction")
_DESIGNS_PER_TASK = 4096


@dataclass(frozen=True, eq=False)
class DesignTable:
    """One row for each design."""

    shape: type[Shape]
    requirement: Requirement
    frame: pd.DataFrame
    """The shape's variables and `FIGURES`, in SI, and `reason`: why the design has no burn-back
    (its figures are then NaN) or which condition it breaks; otherwise empty."""

    @classmethod
    def evaluate(
        cls,
        shape: type[Shape],
        designs: Floats,
        requirement: Requirement,
        conditions: Sequence[Condition] = (),
    ) -> Self:
        """Burn back a batch of designs, on threads or the Dask cluster in use."""
        blocks = np.array_split(designs, max(1, len(designs) // _DESIGNS_PER_TASK))
        parts = []
        with task("Burning back", len(designs)) as advance:
            for part in map_tasks(partial(_burn, shape, requirement.measure, conditions), blocks):
                parts.append(part)
                advance(len(part["reason"]))
        found = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return cls(shape, requirement, pd.DataFrame(to_columns(shape, designs) | found))

    def __len__(self) -> int:
        return len(self.frame)

    def rows(self, chosen: Any) -> Self:
        """The rows at some positions, or where a mask is true."""
        return replace(self, frame=self.frame.iloc[chosen])

    def joined(self, other: Self) -> Self:
        return replace(self, frame=pd.concat([self.frame, other.frame], ignore_index=True))

    @property
    def designs(self) -> Floats:
        return from_columns(self.shape, self.frame)

    @property
    def ratio(self) -> Floats:
        """Neutrality over its limit: under 1 is neutral; NaN has no burn-back."""
        return self.frame["neutrality"].to_numpy() / self.requirement.limit

    @property
    def valid(self) -> Self:
        """The designs that have a burn-back."""
        return self.rows(~np.isnan(self.ratio))

    @property
    def mined(self) -> Mask:
        """The designs that the paper's data mining keeps: the neutral and the near."""
        return (self.ratio < 2) & (self.frame["reason"] == "").to_numpy()

    @property
    def classes(self) -> np.ndarray:
        """`neutral`, `near` or `excluded` for each design."""
        return np.where(self.mined, np.where(self.ratio < 1, "neutral", "near"), "excluded")

    @property
    def space(self) -> DesignSpace:
        """The ranges that the valid designs span."""
        designs = self.valid.designs
        if not len(designs):
            raise InputError("none of the designs is a possible grain.")
        return DesignSpace(self.shape, designs.min(axis=0), designs.max(axis=0))

    def counts(self) -> dict[str, int]:
        mined = self.ratio[self.mined]
        neutral = int((mined < 1).sum())
        return {
            "designs": len(self),
            "neutral": neutral,
            "near": len(mined) - neutral,
            "excluded": len(self) - len(mined),
        }

    def exclusions(self) -> dict[str, int]:
        """How many designs are excluded for each reason."""
        reasons = self.frame["reason"][~self.mined].replace("", "far from neutral")
        return {str(reason): int(count) for reason, count in reasons.value_counts().items()}


def _burn(
    shape: type[Shape], measure: str, conditions: Sequence[Condition], designs: Floats
) -> dict[str, Any]:
    columns = to_columns(shape, designs)
    summary = summarize(shape, columns, measure)
    reason = summary.reason.copy()
    for condition in conditions:
        reason[summary.valid & ~condition.holds(columns)] = f"breaks the condition {condition}"
    return {name: getattr(summary, name) for name in FIGURES} | {"reason": reason}
