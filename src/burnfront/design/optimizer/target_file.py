"""A brief's `[target]`: neutral, a list of points, or a table in another file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from burnfront.design.optimizer.target import AXES, Target
from burnfront.design.stored.quantities import parse_value
from burnfront.design.stored.requirement import Requirement
from burnfront.documents import known_entries
from burnfront.errors import InputError, located
from burnfront.grain.arrays import Floats
from burnfront.grain.entries import beside
from burnfront.motor.stand.log_columns import ROLES
from burnfront.store import PathLike
from burnfront.tables import Role, find_column, read_column, read_table
from burnfront.units import parse_quantity

_KINDS = ("neutral", *AXES)
_ROLES = ROLES | {
    "depth": Role("depth", "m", words=("depth",)),
    "area": Role("area", "m^2", aliases=("burning area", "burnt area", "target area")),
}


def target_from_table(table: object, folder: Path | None) -> Requirement | Target:
    entries = known_entries(
        table, "key", (*_KINDS, "measure", "limit", "tolerance", "open_end", "sheet")
    )
    sheet = entries.pop("sheet", None)
    kinds = [kind for kind in _KINDS if entries.get(kind, False) is not False]
    if len(kinds) != 1:
        raise InputError("give one of neutral = true, area, pressure or thrust.")
    (kind,) = kinds
    entry, own = (
        entries.pop(kind),
        ("measure", "limit") if kind == "neutral" else ("tolerance", "open_end"),
    )
    entries.pop("neutral", None)
    if stray := [key for key in entries if key not in own]:
        raise InputError(f"a target of {kind} takes {' and '.join(own)}, not {stray[0]}.")
    if kind == "neutral":
        if entry is not True:
            raise InputError("write neutral = true, and the most σ as limit = 0.5.")
        return Requirement(**entries)
    if "tolerance" in entries:
        with located("tolerance"):
            entries["tolerance"] = parse_value(entries["tolerance"], "share")
    is_file = isinstance(entry, str)
    points = read_curve(beside(folder, entry), kind, sheet) if is_file else _points(entry, kind)
    return Target(kind, points, **entries)


def read_curve(path: PathLike, quantity: str, sheet: str | None = None) -> Floats:
    """(points, 2) in SI, from a table whose headers name the two axes and their units."""
    frame, columns = read_table(path, sheet=sheet), []
    with located(path):
        for name in (AXES[quantity][0], quantity):
            role = replace(_ROLES[name], choosable=False)
            if not (header := find_column(frame, role)):
                raise InputError(f"no column for {name}; head one like '{name} [{role.unit}]'.")
            columns.append(read_column(frame, header, role))
            if (gaps := np.isnan(columns[-1])).any():
                raise InputError(f"row {frame.index[gaps][0]}: {name} is missing.")
    return np.column_stack(columns)


def _points(entry: Any, quantity: str) -> list[list[float]]:
    along, *units = AXES[quantity]
    form = f'["1 {units[0]}", "2 {units[1]}"]'
    if not isinstance(entry, list):
        raise InputError(f"{quantity} must name a file, or list points like {form}.")
    points = []
    for number, point in enumerate(entry, 1):
        with located(f"point {number}"):
            if not isinstance(point, list) or len(point) != 2:
                raise InputError(f"write its {along} and its {quantity}, like {form}.")
            points.append([parse_quantity(*pair) for pair in zip(point, units, strict=True)])
    return points
