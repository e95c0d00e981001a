"""Stored designs of one family, with what their burn-back showed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from burnfront.design.stored.curves import CURVE_COLUMNS, Curves
from burnfront.design.stored.family import Family
from burnfront.design.stored.measurement import MOTOR_FIGURES, Measurement
from burnfront.design.stored.requirement import Requirement
from burnfront.design.stored.space import DesignSpace, Mask
from burnfront.design.stored.spec import Condition
from burnfront.design.stored.stack import StackFamily
from burnfront.errors import BurnfrontError, InputError
from burnfront.grain import Star
from burnfront.grain.arrays import Floats
from burnfront.results import Chart, Entry, Result, Series, Table, View
from burnfront.runtime.cluster import map_tasks
from burnfront.runtime.progress import task

FIGURES = {"neutrality": "fraction", "mean_perimeter": "length", "sliver_fraction": "share"}
_MOST_DOTS = 20_000
_ROW = (*FIGURES, *CURVE_COLUMNS)
_FORMULAS_PER_TASK, _PRISMS_PER_TASK, _MOTORS_PER_TASK, _SOLIDS_PER_TASK = 4096, 256, 32, 4


@dataclass(frozen=True, eq=False)
class DesignTable(Result):
    """Designs of one family, one a row, with what their burn-back showed.

    Parameters
    ----------
    family
        Their shape and, for whole grains, their inhibited ends.
    requirement
        What counts as neutral.
    frame
        The family's variables and `FIGURES`, in SI, and `reason`: why the design has no burn-back
        (its figures are then NaN) or which condition it breaks; otherwise empty. Designs with a
        stored curve also fill `CURVE_COLUMNS`.

    Examples
    --------
    >>> build_database(PAPER).counts()["neutral"]
    4865
    """

    family: Family
    requirement: Requirement
    frame: pd.DataFrame

    @classmethod
    def evaluate(
        cls, family: Family, designs: Floats, requirement: Requirement, curves: bool = False
    ) -> Self:
        """Burn back a batch of designs, on threads or the Dask cluster in use."""
        parts = []
        with task("Burning back", len(designs)) as advance:
            for part in cls.evaluate_in_parts(family, designs, requirement, curves):
                parts.append(part)
                advance(len(part))
        return parts[0].joined(*parts[1:])

    @classmethod
    def evaluate_in_parts(
        cls, family: Family, designs: Floats, requirement: Requirement, curves: bool
    ) -> Iterator[Self]:
        """The same table, a fraction of a second's work at a time."""
        if not family.are_prisms(designs):
            size = _SOLIDS_PER_TASK
        elif isinstance(family, StackFamily):
            size = _MOTORS_PER_TASK
        else:
            size = _FORMULAS_PER_TASK if family == Family(Star) and not curves else _PRISMS_PER_TASK
        blocks = np.array_split(designs, max(1, len(designs) // size))
        work = partial(_summarize, family, requirement.measure)
        if curves or isinstance(family, StackFamily):
            work = partial(_trace, family, requirement.measure, curves)
        for block, found in zip(blocks, map_tasks(work, blocks), strict=True):
            yield cls(family, requirement, pd.DataFrame(family.to_columns(block) | found))

    @classmethod
    def of_rows(
        cls, family: Family, designs: Floats, requirement: Requirement, rows: Floats
    ) -> Self:
        """Designs that have been burnt back already, each with its `burn_row`."""
        found = dict(zip(_ROW, rows.T, strict=True)) | {"reason": ""}
        return cls(family, requirement, pd.DataFrame(family.to_columns(designs) | found))

    def __len__(self) -> int:
        return len(self.frame)

    def rows(self, chosen: Any) -> Self:
        """The rows at some positions, or where a mask is true."""
        return replace(self, frame=self.frame.iloc[chosen])

    def joined(self, *others: Self) -> Self:
        for other in others:
            if (other.family, other.requirement.measure) != (self.family, self.requirement.measure):
                raise InputError(
                    f"it holds {self.family} by the {self.requirement.measure} measure, so "
                    f"{other.family} by the {other.requirement.measure} measure cannot join it."
                )
        frames = [table.frame for table in (self, *others) if len(table)] or [self.frame]
        return replace(self, frame=pd.concat(frames, ignore_index=True))

    def merged(self, other: Self, is_ours: Mask) -> Self:
        """Both tables' rows in their own order: ours where the mask is true, and theirs between."""
        places = np.argsort(np.argsort(~is_ours, kind="stable"))
        return replace(self, frame=self.joined(other).frame.iloc[places].reset_index(drop=True))

    def lacks(self, designs: Floats) -> Mask:
        """Which of these designs the table does not hold."""
        return ~np.isin(design_keys(designs), design_keys(self.designs))

    @property
    def distinct(self) -> Self:
        """The first row of each design."""
        return self.rows(~pd.Index(design_keys(self.designs)).duplicated())

    def under(self, conditions: Sequence[Condition]) -> Self:
        """The table with the designs that break a condition marked as excluded."""
        reason, columns = self.frame["reason"], self.family.to_columns(self.designs)
        for condition in conditions:
            breaks = ~np.isnan(self.ratio) & ~condition.holds(columns)
            reason = reason.mask(breaks, f"breaks the condition {condition}")
        return replace(self, frame=self.frame.assign(reason=reason))

    @property
    def curves(self) -> Curves:
        """NaN for a design whose curve is not stored."""
        return Curves.of(self.frame.reindex(columns=list(CURVE_COLUMNS)).to_numpy(dtype=float))

    def with_curves(self, most: int) -> Self:
        """Burn back random designs until `most` have a curve. Stored neutralities stay."""
        has_curve = ~np.isnan(self.curves.web)
        lacking = np.flatnonzero(~has_curve & ~np.isnan(self.ratio))
        chosen = np.random.default_rng(0).permutation(lacking)[: max(most - has_curve.sum(), 0)]
        if not len(chosen):
            return self
        burnt = self.evaluate(self.family, self.designs[chosen], self.requirement, curves=True)
        names = list(_ROW[1:])
        rows = self.frame.reindex(columns=names).to_numpy(dtype=float, copy=True)
        rows[chosen] = burnt.frame[names]
        return replace(self, frame=self.frame.assign(**dict(zip(names, rows.T, strict=True))))

    @property
    def designs(self) -> Floats:
        return self.family.from_columns(self.frame)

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
        return DesignSpace(self.family, designs.min(axis=0), designs.max(axis=0))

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

    def view(self, units: str = "metric") -> View:
        kinds = {variable.name: variable.kind for variable in self.family.variables}
        kinds |= figures_of(self.family)
        columns = [Entry(name, self.frame[name].to_numpy(), kind) for name, kind in kinds.items()]
        exclusions = self.exclusions()
        reasons = [Entry("excluded", list(exclusions)), Entry("designs", list(exclusions.values()))]
        dots = self.frame.sample(min(len(self), _MOST_DOTS), random_state=0)
        is_neutral = dots["neutrality"] < self.requirement.limit
        series = [
            Series(
                Entry(f"{self.requirement.measure} σ", part["neutrality"].to_numpy()),
                Entry("slivers", part["sliver_fraction"].to_numpy(), "share"),
                "points",
                label,
            )
            for label, part in (("neutral", dots[is_neutral]), ("not neutral", dots[~is_neutral]))
        ]
        return View(
            f"Table of {self.family}",
            figures=[Entry(name, count) for name, count in self.counts().items()],
            curves=[*columns, Entry("class", self.classes)],
            tables=[Table(reasons)] if exclusions else [],
            charts=[Chart(series, log="x")],
            notes=[f"Neutral means {self.requirement}, and near means under twice that."],
            details={"exclusions": exclusions, **asdict(self.requirement)},
        )

    def to_dict(self) -> dict[str, Any]:
        """The counts and the requirement, without the rows."""
        return replace(self.view(), curves=()).to_dict()


def design_keys(designs: Floats) -> np.ndarray:
    """One hash for each design, the same after a trip through any table file."""
    return pd.util.hash_pandas_object(pd.DataFrame(designs.round(11) + 0.0), index=False).to_numpy()


def figures_of(family: Family) -> dict[str, str]:
    """Those that a table stores for each design, with their kinds."""
    return FIGURES | MOTOR_FIGURES if getattr(family, "motor", None) else FIGURES


def burn_row(found: Measurement) -> Floats:
    """`FIGURES` and `CURVE_COLUMNS` of a burn."""
    return np.concatenate([list(map(found.figure, FIGURES)), found.curve_row()])


def _summarize(family: Family, measure: str, designs: Floats) -> dict[str, Any]:
    summary = family.summarize(designs, measure)
    return {name: getattr(summary, name) for name in (*FIGURES, "reason")}


def _trace(family: Family, measure: str, curves: bool, designs: Floats) -> dict[str, Any]:
    figures = list(figures_of(family))
    names = [*figures, *CURVE_COLUMNS] if curves else figures
    rows, reason = np.full((len(designs), len(names)), np.nan), np.full(len(designs), "", object)
    for place, design in enumerate(designs):
        try:
            found = Measurement.of(family.make(design), measure)
            rows[place] = [*map(found.figure, figures), *(found.curve_row() if curves else ())]
        except BurnfrontError as error:  # without its numbers, a reason is shared by many designs
            reason[place] = re.sub(r" \([^()]*\)", "", str(error)).removesuffix(".")
    return dict(zip(names, rows.T, strict=True)) | {"reason": reason}
