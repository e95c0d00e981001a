"""What a model learns: neutrality, bands of other figures, and the whole curve."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from burnfront.design.stored.measurement import MOTOR_FIGURES, OTHER_NAMES
from burnfront.design.stored.quantities import parse_value, show_value
from burnfront.design.stored.table import DesignTable
from burnfront.errors import InputError, located, unknown
from burnfront.grain.arrays import Floats

BANDED = {
    "trend": "change",
    "mean_area": "area",
    "mean_perimeter": "length",
    "sliver_fraction": "share",
    **MOTOR_FIGURES,
}
"""The figures that can be cut into bands, and the kind of quantity that each is."""
TRENDS = ("regressive", "level", "progressive")
_LEVEL = "5%"
_MOST_EDGES = 50


@dataclass(frozen=True)
class Bands:
    """Classes by where a figure falls among ascending edges, in SI."""

    figure: str
    edges: tuple[float, ...]
    wanted: int | None = None
    """The class that meets the requirement, counted from 0; None if classes are only named."""

    def __post_init__(self) -> None:
        if self.figure not in BANDED:
            raise unknown("figure", str(self.figure), BANDED)
        object.__setattr__(self, "edges", tuple(map(float, self.edges)))
        rises = all(a < b for a, b in pairwise((-math.inf, *self.edges, math.inf)))
        if not rises or not 1 <= len(self.edges) <= _MOST_EDGES:
            raise InputError(
                f"{self.figure} needs from 1 to {_MOST_EDGES} edges, each above the last."
            )
        if self.wanted is not None and (
            type(self.wanted) is not int or not 0 <= self.wanted <= len(self.edges)
        ):
            raise InputError(f"{self.figure} has no class {self.wanted!r:.20}.")

    def __str__(self) -> str:
        return self.figure if self.wanted is None else f"{self.figure} {self._spans[self.wanted]}"

    @property
    def names(self) -> list[str]:
        """Of the classes."""
        is_trend = self.figure == "trend" and self.edges == (-self.edges[-1], self.edges[-1])
        return list(TRENDS) if is_trend else self._spans

    @property
    def _spans(self) -> list[str]:
        shown = [show_value(edge, BANDED[self.figure]) for edge in self.edges]
        between = [f"from {low} to {high}" for low, high in pairwise(shown)]
        return [f"under {shown[0]}", *between, f"over {shown[-1]}"]

    def classes(self, values: Floats) -> NDArray[np.int_]:
        return np.digitize(values, self.edges)

    @property
    def ends(self) -> tuple[float, ...]:
        """Of the wanted band; one may be infinite."""
        return (-math.inf, *self.edges, math.inf)[self.wanted :][:2]

    def room(self, values: Floats) -> Floats:
        """How far values lie inside the wanted band, in the figure's unit; negative outside."""
        low, high = self.ends
        return np.minimum(values - low, high - values)

    def values(self, table: DesignTable) -> Floats:
        """The figure for each of a table's designs; NaN where the table does not show it."""
        if self.figure == "trend":
            return table.curves.trend
        if self.figure in MOTOR_FIGURES and self.figure not in table.frame:
            raise InputError(
                f"{self.figure} needs a table of whole motors; name a motor in its plan."
            )
        if self.figure != "mean_area":
            return table.frame[self.figure].to_numpy()
        if not table.family.is_whole:
            raise InputError(
                "sections have no mean_area; use mean_perimeter, or give the designs a length and "
                "say which ends are inhibited."
            )
        return table.frame["mean_perimeter"].to_numpy() * table.family.lengths(table.designs)


@dataclass(frozen=True)
class Goals:
    """Each goal gets an estimator of its own."""

    neutral: bool = True
    bands: tuple[Bands, ...] = ()
    curve: bool = False

    def __post_init__(self) -> None:
        figures = [bands.figure for bands in self.bands]
        if not (self.neutral or figures or self.curve):
            raise InputError("a model needs something to learn.")
        if twice := [figure for figure in figures if figures.count(figure) > 1]:
            raise InputError(f"{twice[0]} is asked for twice; keep one.")

    @classmethod
    def parse(cls, texts: Iterable[str]) -> Self:
        """From words such as `neutral`, `curve`, `progressive=10%` and `mean_area=4dm^2..6dm^2`."""
        words, bands = [], []
        for text in [texts] if isinstance(texts, str) else texts:
            with located(repr(text)):
                name, _, values = (part.strip() for part in text.partition("="))
                words.append(name := name.lower().replace("-", "_"))
                if values or name not in ("neutral", "curve"):
                    bands.append(_bands(OTHER_NAMES.get(name, name), values))
        return cls("neutral" in words, tuple(bands), "curve" in words)


def _bands(name: str, values: str) -> Bands:
    if name in TRENDS or (name == "trend" and not values):
        level = parse_value(values or _LEVEL, "change")
        return Bands("trend", (-level, level), TRENDS.index(name) if name in TRENDS else None)
    if name in ("neutral", "curve"):
        raise InputError(f"{name} takes no value.")
    if name not in BANDED:
        raise unknown("goal", name, ["neutral", "curve", *TRENDS, *BANDED])
    if not values:
        raise InputError(f"give a band, as {name}=LOW..HIGH, or edges, as {name}=A,B,C.")
    ends = values.split("..")
    if len(ends) != 2:
        return Bands(name, tuple(parse_value(edge, BANDED[name]) for edge in values.split(",")))
    edges = tuple(parse_value(end, BANDED[name]) for end in ends if end.strip())
    return Bands(name, edges, wanted=int(bool(ends[0].strip())))
