"""The columns of a table of designs, however they are spelt and whatever their units."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from burnfront.design.curves import CURVE_COLUMNS
from burnfront.design.family import Family
from burnfront.design.space import DesignSpace
from burnfront.design.table import FIGURES
from burnfront.errors import InputError, check_version
from burnfront.grain.arrays import Floats
from burnfront.tables import numbers, split_unit

VERSION = 1
_SYNONYMS = {
    "n": "points",
    "re": "outer_radius",
    "ri": "inner_radius",
    "w": "web",
    "f": "fillet",
    "e": "angle_fraction",
    "web_thickness": "web",
    "fillet_radius": "fillet",
    "sigma": "neutrality",
    "σ": "neutrality",
}


@dataclass(frozen=True)
class DesignFile:
    """A table as it was read; `length_unit` is for lengths that name none."""

    frame: pd.DataFrame
    length_unit: str | None

    def __post_init__(self) -> None:
        check_version(self.setting("format_version", None) or VERSION, VERSION)

    def column(self, name: str) -> tuple[pd.Series, str] | None:
        """The column for `name`, however it is spelt, and the unit in its header."""
        found = []
        for header, column in self.frame.items():
            label, unit = split_unit(str(header))
            key = re.sub(r"[\s_-]+", "_", label.lower())
            if not unit and (suffixed := re.fullmatch(r"(.+)_(mm|cm|m|in)", key)):
                key, unit = suffixed.groups()
            if name in (key, _SYNONYMS.get(key)):
                found.append((column, unit.lower()))
        if len(found) > 1:
            both = " and ".join(repr(column.name) for column, _ in found)
            raise InputError(f"columns {both} each give {name}; keep one.")
        return found[0] if found else None

    def setting(self, name: str, given: Any) -> Any:
        """The one value of a column that describes the whole table, or else `given`."""
        found = self.column(name)
        cells = found[0].dropna().unique().tolist() if found else []
        values = sorted({c.lower() if isinstance(c, str) else c for c in cells}, key=str)
        if len(values) > 1:
            raise InputError(f"its {name} is both {values[0]} and {values[1]}; split the table.")
        if values and given is not None and values[0] != given:
            raise InputError(f"it records its {name} as {values[0]}, which cannot become {given}.")
        return values[0] if values else given

    def values(self, name: str, target: str = "") -> Floats | None:
        if not (found := self.column(name)):
            return None
        column, unit = found
        if target:
            return numbers(column, target, unit or self.setting("length_unit", self.length_unit))
        is_per_cent = unit == "%" and name != "neutrality"
        return numbers(column) / (100 if is_per_cent else 1)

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
        rows = pd.DataFrame(family.to_columns(designs))
        ours = self.column("format_version") is not None
        rows["neutrality"] = neutrality
        for name in FIGURES[1:]:
            rows[name] = self.values(name) if ours else np.nan
        if ours and CURVE_COLUMNS[0] in self.frame:
            rows = rows.assign(**{name: self.values(name) for name in CURVE_COLUMNS})
        reason = self.column("reason") if ours else None
        rows["reason"] = reason[0].astype(str).fillna("").to_numpy() if reason else ""
        return rows.astype(dict.fromkeys(FIGURES, float))

    def holds_bare_metres(self, space: DesignSpace) -> bool:
        """Whether no unit is given, and the case radii make sense as metres."""
        found = self.column("outer_radius")
        if not found or found[1] or self.setting("length_unit", self.length_unit):
            return False
        radii = pd.to_numeric(found[0], errors="coerce")
        _, low, high = next(r for r in space.ranges() if r[0].name == "outer_radius")
        return bool(radii.between(low, high).any())
