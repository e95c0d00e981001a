"""A brief's `[target]`: neutral, a list of points, or a curve in another file."""

import json
import warnings
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from pathlib import Path

import numpy as np
import pandas as pd

import burnfront.motor
from burnfront.design.search.target import AXES, Target
from burnfront.design.stored import Requirement
from burnfront.documents import known_entries
from burnfront.errors import BurnfrontWarning, InputError, located, naming_arguments, unknown
from burnfront.grain.arrays import Floats
from burnfront.grain.entries import beside
from burnfront.motor.stand.log_columns import ROLES
from burnfront.store import PathLike
from burnfront.tables import Role, find_column, read_column, read_table

_KINDS = ("neutral", *AXES)
_NEUTRAL_KEYS, _CURVE_KEYS = ("measure", "limit"), ("tolerance", "open_end")
_FILE_KEYS = ("sheet", "log", "columns")
_MOST_DRAWN = 50
"""A table with no more rows than this is a list of points."""
_EARLY, _RISEN = 0.1, 0.85
"""The rise ends at the second share of the peak within the first share of the burn."""
_ROLES = ROLES | {
    "depth": Role("depth", "m", words=("depth",)),
    "area": Role("area", "m^2", aliases=("burning area", "burnt area", "target area")),
}


def target_from_table(table: object, folder: Path | None) -> Requirement | Target:
    entries = known_entries(table, "key", (*_KINDS, *_NEUTRAL_KEYS, *_CURVE_KEYS, *_FILE_KEYS))
    kinds = [kind for kind in _KINDS if entries.get(kind, False) is not False]
    if len(kinds) != 1:
        raise InputError("give one of neutral = true, area, pressure or thrust, or no [target].")
    (kind,) = kinds
    entry, own = entries.pop(kind), _NEUTRAL_KEYS if kind == "neutral" else _CURVE_KEYS
    entries.pop("neutral", None)
    reading = {key: entries.pop(key) for key in _FILE_KEYS if key in entries and type(entry) is str}
    if stray := [key for key in entries if key not in own]:
        raise InputError(f"a target of {kind} takes {' and '.join(own)}, not {stray[0]}.")
    if kind == "neutral":
        if entry is not True:
            raise InputError("write neutral = true, and the most σ as limit = 0.5.")
        return Requirement(**entries)
    if "tolerance" in entries:
        entries["tolerance"] = str(entries["tolerance"])
    if not isinstance(entry, str):  # as text, so that a number without a unit is refused
        rows = entry if isinstance(entry, list) else []
        points = [list(map(str, row)) if isinstance(row, list) else [] for row in rows]
        return Target(kind, points, **entries)
    with naming_arguments(_as_key):
        target = read_target(beside(folder, entry), kind, reading.pop("columns", None), **reading)
    return Target(kind, target.points, **entries)


def read_target(
    path: PathLike,
    quantity: str,
    choices: Mapping[str, str] | None = None,
    sheet: str | None = None,
    log: bool | None = None,
) -> Target:
    """A target from a table of points, a test stand's log, or an `.eng` or `.rse` file.

    Parameters
    ----------
    path, quantity
        The file, and `"area"`, `"pressure"` or `"thrust"`.
    choices, sheet
        Columns and units, such as `{"time": "ms", "thrust": "ch2 [lbf]"}`, and a workbook's sheet.
    log
        Whether a table is a log. By default it is, if it is long and does not start burning.

    Examples
    --------
    >>> target = read_target("examples/static_fire.csv", "thrust")
    """
    if quantity not in AXES:
        raise unknown("target", str(quantity), AXES)
    given = {key: str(value) for key, value in known_entries(choices or {}, "key", _ROLES).items()}
    points = _file_points(path, quantity, given, sheet, log)
    with located(path):
        return Target(quantity, points)


def _file_points(
    path: PathLike, quantity: str, choices: dict[str, str], sheet: str | None, log: bool | None
) -> Floats:
    if quantity != "area" and (log or Path(path).suffix.lower() in (".eng", ".rse")):
        return _measured(path, quantity, sheet, choices)
    frame, names = read_table(path, sheet=sheet), (AXES[quantity][0], quantity)
    may_be_log = quantity != "area" and log is None and len(frame) > _MOST_DRAWN
    with located(path), suppress(InputError) if may_be_log else nullcontext():
        x, y = (_column(frame, name, choices.get(name, "")) for name in names)
        if not may_be_log or (y.min() >= 0 and y[0] >= y.max() / 4):
            return np.column_stack([x, y])
    return _measured(path, quantity, sheet, choices)


def _as_key(name: str, value: object, flag: str) -> str:
    key = f"columns.{name}" if name in _ROLES else name
    return key if value is None else f"{key} = {json.dumps(value)}"


def _column(frame: pd.DataFrame, name: str, choice: str) -> Floats:
    role = _ROLES[name]
    if not (header := find_column(frame, role, choice)):
        raise InputError(f"no column for {name}; head one like '{name} [{role.unit}]'.")
    if (gaps := np.isnan(values := read_column(frame, header, role))).any():
        raise InputError(f"row {frame.index[gaps][0]}: {name} is missing.")
    return values


def _measured(path: PathLike, quantity: str, sheet: str | None, choices: dict[str, str]) -> Floats:
    """A firing's curve from the end of its rise, on the clock of a motor that lights at once.

    That motor has given the same impulse by then.
    """
    found = burnfront.motor.reduce_log(path, choices=choices, sheet=sheet)
    if (values := getattr(found, quantity)) is None:
        raise InputError(f"{path} holds no {quantity}.")
    time, values = found.time, np.maximum(values, 0)
    early = values[time <= _EARLY * found.action_time]
    risen = int(np.argmax(values >= _RISEN * early.max()))
    lit = time[risen] - np.trapezoid(values[: risen + 1], time[: risen + 1]) / values[risen]
    delay = f"its ignition delay of {found.ignition + lit:.3g} s is taken off."
    for note in (*found.notes, delay):
        warnings.warn(f"{path}: {note}", BurnfrontWarning, stacklevel=2)
    return np.column_stack([time - lit, values])[risen:]
