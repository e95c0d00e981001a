"""Design tables in files: burnfront's own, and users' lists of past designs."""

import re
import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from burnfront.design.curves import CURVE_COLUMNS
from burnfront.design.family import Family
from burnfront.design.requirement import Requirement
from burnfront.design.space import DesignSpace
from burnfront.design.table import FIGURES, DesignTable
from burnfront.errors import BurnfrontWarning, InputError, check_version, located
from burnfront.grain.arrays import Floats
from burnfront.store import PathLike
from burnfront.tables import numbers, read_table, split_unit, write_table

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
_OWN_COLUMNS = (
    "reason",
    "class",
    "shape",
    "inhibited",
    "measure",
    "limit",
    "length_unit",
    "format_version",
)
_SPOT_CHECKS = 32


def write_design_table(path: PathLike, table: DesignTable) -> None:
    """Write a table that says, in columns of its own, what its numbers mean."""
    about = {
        "class": table.classes,
        "shape": table.family.name,
        **({"inhibited": table.family.inhibited} if table.family.is_whole else {}),
        "measure": table.requirement.measure,
        "limit": table.requirement.limit,
        "length_unit": "m",
        "format_version": VERSION,
    }
    write_table(path, table.frame.assign(**about))


def read_design_table(
    path: PathLike,
    *,
    shape: str | None = None,
    inhibited: str | None = None,
    measure: str | None = None,
    limit: float | None = None,
    length_unit: str | None = None,
) -> DesignTable:
    """Stored designs; those without a `neutrality` are burnt back.

    The options say what the file does not, and may not contradict it.
    """
    frame = read_table(path)
    with located(path):
        file = _DesignFile(frame, length_unit)
        kind = Family.named(
            file.setting("shape", shape) or "star", file.setting("inhibited", inhibited)
        )
        measure, limit = file.setting("measure", measure), file.setting("limit", limit)
        requirement = Requirement(
            measure or Requirement.measure, Requirement.limit if limit is None else limit
        )
        designs = file.designs(kind)
        stored = file.values("neutrality")
        if stored is None:
            return DesignTable.evaluate(kind, designs, requirement)
        if (wrong := (stored < 0) | np.isinf(stored)).any():
            raise InputError(f"row {frame.index[wrong][0]}: neutrality must be zero or more.")
        known = ~np.isnan(stored)
        result = DesignTable.evaluate(kind, designs[~known], requirement)
        kept = file.stored_rows(kind, designs, stored)[known]
        table = replace(result, frame=kept)
        if measure is None:
            _check_measure(table)
        result.frame.index = pd.Index(np.flatnonzero(~known))
        return replace(table, frame=pd.concat([kept, result.frame]).sort_index())


def is_own_table(path: PathLike) -> bool:
    """Whether `write_design_table` would write every column of this file again."""
    frame = read_table(path)
    if "format_version" not in frame or "shape" not in frame:
        return False
    with located(path):
        file = _DesignFile(frame, None)
        family = Family.named(file.setting("shape", None), file.setting("inhibited", None))
    return set(frame) <= {*family.names, *FIGURES, *CURVE_COLUMNS, *_OWN_COLUMNS}


def read_queries(
    path: PathLike, space: DesignSpace, length_unit: str | None = None
) -> tuple[pd.DataFrame, Floats]:
    """A table as it stands, and the designs in it, to be put to a model of `space`."""
    frame = read_table(path)
    with located(path):
        file = _DesignFile(frame, length_unit)
        file.setting("shape", space.family.name)
        if space.family.is_whole:
            file.setting("inhibited", space.family.inhibited)
        if file.holds_bare_metres(space):
            warnings.warn(
                f"{path} names no unit of length; taken as metres, which fit the model's ranges.",
                BurnfrontWarning,
                stacklevel=2,
            )
            file = _DesignFile(frame, "m")
        return frame, file.designs(space.family)


def _check_measure(table: DesignTable) -> None:
    """Refuse neutralities of an unnamed measure that are plainly not of the default one."""
    sample = table.rows(slice(None, None, 1 + len(table) // _SPOT_CHECKS))
    truth = DesignTable.evaluate(table.family, sample.designs, table.requirement).ratio
    if 2 * (abs(sample.ratio - truth) > truth / 4).sum() > len(sample):
        raise InputError(
            f"its neutralities differ from the {table.requirement.measure} measure of its "
            "designs; name their measure with --metric, which takes them as they are."
        )


@dataclass(frozen=True)
class _DesignFile:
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
                found.append((column, unit))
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
