"""A brief's `[target]`: neutral, a list of points, or a table in another file."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from burnfront.design.optimizer.target import AXES, Target
from burnfront.design.stored.quantities import parse_value
from burnfront.design.stored.requirement import Requirement
from burnfront.documents import known_entries
from burnfront.errors import InputError, located
from burnfront.grain.arrays import Floats
from burnfront.grain.entries import beside
from burnfront.store import PathLike
from burnfront.tables import numbers, read_table, split_unit
from burnfront.units import parse_quantity

_KINDS = ("neutral", *AXES)
_WITH_CAPITALS = ("N", "kN", "MN", "Pa", "kPa", "MPa")


def target_from_table(table: object, folder: Path | None) -> Requirement | Target:
    entries = known_entries(table, "key", (*_KINDS, "measure", "limit", "tolerance", "open_end"))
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
    points = read_curve(beside(folder, entry), kind) if is_file else _points(entry, kind)
    return Target(kind, points, **entries)


def read_curve(path: PathLike, quantity: str) -> Floats:
    """(points, 2) in SI, from a table whose headers name the two axes and their units."""
    along, *units = AXES[quantity]
    frame = read_table(path)
    with located(path):
        columns = [
            _column(frame, name, unit) for name, unit in zip((along, quantity), units, strict=True)
        ]
        points = np.column_stack(columns)
        if (gaps := np.isnan(points).any(axis=1)).any():
            raise InputError(f"row {frame.index[gaps][0]}: {along} or {quantity} is missing.")
    return points


def _column(frame: pd.DataFrame, name: str, target: str) -> Floats:
    label = re.compile(rf"(?:(?:burning|burnt|chamber|target)[ _])?{name}", re.IGNORECASE)
    found = [str(header) for header in frame if label.fullmatch(split_unit(str(header))[0])]
    if not found:
        raise InputError(f"no column for {name}; head one like '{name} [{target}]'.")
    if len(found) > 1:
        raise InputError(f"columns {found[0]!r} and {found[1]!r} each give {name}; keep one.")
    return numbers(frame[found[0]], target, _spelt(split_unit(found[0])[1]))


def _spelt(unit: str) -> str:
    """A header's unit, also if it is all in capitals."""
    if unit.isupper():
        unit = next((each for each in _WITH_CAPITALS if each.upper() == unit), unit.lower())
    return unit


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
