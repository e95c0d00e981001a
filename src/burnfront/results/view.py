"""What a result shows: its figures, curves, tables and charts, each with its unit."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from burnfront.units import Kind, display_unit, shown


@dataclass(frozen=True)
class Entry:
    """A named figure, or a column of them, in SI."""

    name: str
    """Its key in JSON, and its column in a frame."""
    value: Any
    """A number, text or None; or a sequence of them."""
    kind: str | Kind = ""
    """A key of `units.KINDS`, or a `Kind`."""
    label: str = ""
    """For people; by default the name, with spaces."""
    note: str = ""
    """A few words that follow a figure."""
    digits: int = 4

    @property
    def title(self) -> str:
        return self.label or self.name.replace("_", " ")

    def heading(self, system: str = "metric") -> str:
        """The title and the unit, for an axis or a column."""
        unit = display_unit(self.kind, system).name
        return _with_powers(f"{self.title} [{unit}]") if unit else self.title

    def in_units(self, system: str = "metric") -> Any:
        """The value in the unit that `heading` names."""
        size = display_unit(self.kind, system).size
        return self.value if size == 1 else np.asarray(self.value, float) / size

    def text(self, system: str = "metric") -> str:
        """A figure with its unit and note."""
        return f"{self._spelt(self.value, self.kind, system)} {self.note}".rstrip()

    def cells(self, system: str = "metric") -> list[str]:
        """A column's values, without their unit."""
        return [self._spelt(value, "", system) for value in self.in_units(system)]

    def _spelt(self, value: Any, kind: str | Kind, system: str) -> str:
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        if isinstance(value, Integral) and not display_unit(kind, system).name:
            return f"{value:,}"
        if isinstance(value, Real) and math.isfinite(value):
            return _with_powers(shown(float(value), kind, system, self.digits))
        if isinstance(value, list | tuple | np.ndarray):
            return ", ".join(self._spelt(each, kind, system) for each in value) or "none"
        return "–" if value is None or isinstance(value, Real) else str(value)


def _with_powers(text: str) -> str:
    return text.replace("^2", "²").replace("^3", "³")


@dataclass(frozen=True)
class Table:
    """Columns of equal length that are few and short enough to read."""

    columns: Sequence[Entry]
    caption: str = ""

    def rows(self, system: str = "metric") -> list[list[str]]:
        """The header, then the rows."""
        columns = [[column.heading(system), *column.cells(system)] for column in self.columns]
        return [list(row) for row in zip(*columns, strict=True)]


@dataclass(frozen=True)
class Series:
    """One curve of a chart. A band lies between `y` and `upper`; a histogram counts `x`."""

    x: Entry
    y: Entry
    style: Literal["line", "dashes", "points", "bars", "band", "histogram"] = "line"
    label: str = ""
    """For the legend; by default the title of `y`."""
    upper: Entry | None = None


@dataclass(frozen=True)
class Chart:
    """Series on one pair of axes, which take their titles and units from the first."""

    series: Sequence[Series]
    label: str = ""
    """In place of the first series' title on the vertical axis."""
    log: Literal["", "x", "y", "xy"] = ""
    limit: float | None = None
    """A level to mark, in SI, if the curves come near it."""
    from_zero: bool = False

    def heading(self, system: str = "metric") -> str:
        """Of the vertical axis."""
        y = self.series[0].y
        return replace(y, label=self.label or y.title).heading(system)

    @classmethod
    def of(cls, x: Entry, *ys: Entry, **settings: Any) -> Chart:
        """Lines over one `x`."""
        return cls([Series(x, y) for y in ys], **settings)


@dataclass(frozen=True)
class View:
    """All that a result shows."""

    title: str
    figures: Sequence[Entry] = ()
    """Single values: in text, HTML and JSON."""
    curves: Sequence[Entry] = ()
    """Columns of equal length, the first the one that the others run over: in frames and JSON."""
    tables: Sequence[Table] = ()
    """In text and HTML."""
    charts: Sequence[Chart] = ()
    """By default, each curve against the first."""
    notes: Sequence[str] = ()
    """Sentences: in text and HTML, and in JSON as `notes`."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """More for JSON alone."""

    def figure_rows(self, system: str = "metric") -> list[list[str]]:
        return [[figure.title, figure.text(system)] for figure in self.figures]

    def columns(self) -> Sequence[Entry]:
        """For a frame: the curves, or else the first table, or else the figures as one row."""
        if self.curves or self.tables:
            return self.curves or self.tables[0].columns
        return [Entry(each.name, [each.value], each.kind, each.label) for each in self.figures]

    def all_charts(self) -> Sequence[Chart]:
        if self.charts:
            return self.charts
        x, *others = self.columns()
        style: Any = "line" if self.curves else "bars"
        numeric = [y for y in others if np.asarray(y.value).dtype.kind in "fiu"]
        return [Chart([Series(x, y, style)]) for y in numeric[:6]]

    def to_dict(self) -> dict[str, Any]:
        entries = {entry.name: entry.value for entry in (*self.figures, *self.curves)}
        return json_ready(entries | {"notes": self.notes} | dict(self.details))


def json_ready(value: Any) -> Any:
    """`value` in JSON's types; a number that is not finite becomes null."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiub" and np.isfinite(value).all():
        return value.tolist()
    if hasattr(value, "tolist"):
        return json_ready(value.tolist())
    if hasattr(value, "view"):
        return value.view().to_dict()
    if isinstance(value, Mapping):
        return {str(key): json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_ready(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
