"""The columns of a table of designs, however they are spelt and whatever their units."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from burnfront.design.stored.curves import CURVE_COLUMNS, Curves
from burnfront.design.stored.family import Family
from burnfront.design.stored.measurement import MOTOR_FIGURES
from burnfront.design.stored.space import DesignSpace
from burnfront.design.stored.stack import StackFamily, stored_family
from burnfront.errors import InputError, check_version
from burnfront.grain.arrays import Floats
from burnfront.tables import Header, Role, find_column, numbers, read_column

VERSION = 2
"""Only a table of motors needs the second; any other is written as the first."""
_ROUND_OFF, _HUGE = 1e-6, 1e9
_ALIASES = {
    "points": ("n",),
    "outer_radius": ("re",),
    "inner_radius": ("ri",),
    "web": ("w", "web_thickness"),
    "fillet": ("f", "fillet_radius"),
    "angle_fraction": ("e",),
    "neutrality": ("sigma", "σ"),
}
"""Mostly the paper's symbols."""


@dataclass(frozen=True)
class DesignFile:
    """A table as it was read; `length_unit` is for lengths that name none."""

    frame: pd.DataFrame
    length_unit: str | None

    def __post_init__(self) -> None:
        newest = VERSION if "motor" in self.frame else 1
        check_version(self.setting("format_version", None) or 1, newest)

    def header(self, name: str, unit: str = "") -> Header | None:
        """That of the column for `name`, however it is spelt."""
        if name in CURVE_COLUMNS:  # only burnfront writes these, and they are many
            return Header(name, name) if name in self.frame else None
        return find_column(self.frame, Role(name, unit, _ALIASES.get(name, ())))

    def setting(self, name: str, given: Any) -> Any:
        """The one value of a column that describes the whole table, or else `given`."""
        header = self.header(name)
        cells = self.frame[header.text].dropna().unique().tolist() if header else []
        values = sorted({c.lower() if isinstance(c, str) else c for c in cells}, key=str)
        if len(values) > 1:
            raise InputError(f"its {name} is both {values[0]} and {values[1]}; split the table.")
        if values and given is not None and values[0] != given:
            raise InputError(f"it records its {name} as {values[0]}, which cannot become {given}.")
        return values[0] if values else given

    def family(self, shape: str | None, inhibited: str | None) -> Family:
        """That of the designs. Only burnfront's own files hold whole motors."""
        motor = None
        if self.setting("format_version", None) == VERSION:
            motor, *others = self.frame["motor"].dropna().unique().tolist() or [None]
            if others:
                raise InputError("its rows are of several motors; split the table.")
        shape, ends = self.setting("shape", shape) or "star", self.setting("inhibited", inhibited)
        return stored_family(shape, ends, motor, self.setting("aft_shape", None))

    def values(self, name: str, target: str = "") -> Floats | None:
        if not (header := self.header(name, target)):
            return None
        usual = self.setting("length_unit", self.length_unit) if target else ""
        values = read_column(self.frame, header, Role(name, target), usual or "")
        return values / 100 if header.stray == "%" and name != "neutrality" else values

    def designs(self, family: Family) -> Floats:
        columns = {}
        for variable in family.variables:
            if (values := self.values(variable.name, variable.unit)) is None:
                continue
            if (gaps := ~np.isfinite(values)).any():
                row = self.frame.index[gaps][0]
                raise InputError(f"row {row}: {variable.name} is missing or not finite.")
            columns[variable.name] = values.round(15)  # whatever unit it came in
        return family.from_columns(columns)

    def stored_rows(self, family: Family, designs: Floats, neutrality: Floats) -> pd.DataFrame:
        """A `DesignTable`'s frame. Only burnfront's own files hold more than the neutrality."""
        ours, blank = self.header("format_version") is not None, np.full(len(designs), np.nan)
        columns: dict[str, Any] = family.to_columns(designs) | {"neutrality": neutrality}
        has_curves = ours and self.header(CURVE_COLUMNS[0])
        for name in ("mean_perimeter", "sliver_fraction", *(CURVE_COLUMNS if has_curves else ())):
            found = self.figure(name) if ours else None
            columns[name] = blank if found is None else found
        for name in MOTOR_FIGURES if isinstance(family, StackFamily) else ():
            columns[name] = numbers(self.frame[name]) if name in self.frame else blank
        if has_curves:
            self._check_curves(np.column_stack([columns[name] for name in CURVE_COLUMNS]))
        reason = self.header("reason") if ours else None
        columns["reason"] = (
            self.frame[reason.text].astype(str).fillna("").to_numpy() if reason else ""
        )
        return pd.DataFrame(columns)

    def figure(self, name: str) -> Floats | None:
        """A column of results, in which a cell may be empty."""
        values = self.values(name)
        if values is not None and (wrong := (values < -_ROUND_OFF) | (values > _HUGE)).any():
            raise InputError(
                f"row {self.frame.index[wrong][0]}: {name} must be from 0 to {_HUGE:g}."
            )
        return values

    def _check_curves(self, rows: Floats) -> None:
        curves = Curves.of(rows)
        is_whole = (curves.burnout > 0) & (curves.perimeter.sum(axis=1) > 0) & ~np.isnan(curves.web)
        if (wrong := ~is_whole & ~np.isnan(rows).all(axis=1)).any():
            raise InputError(
                f"row {self.frame.index[wrong][0]}: part of its curve is missing; empty its cells "
                f"from {CURVE_COLUMNS[0]} to {CURVE_COLUMNS[-1]}."
            )

    def holds_bare_metres(self, space: DesignSpace) -> bool:
        """Whether no unit is given, and the case radii make sense as metres."""
        header = self.header("outer_radius", "m")
        if not header or header.unit or self.setting("length_unit", self.length_unit):
            return False
        radii = pd.to_numeric(self.frame[header.text], errors="coerce")
        _, low, high = next(r for r in space.ranges() if r[0].name == "outer_radius")
        return bool(radii.between(low, high).any())
