"""A grain file's entries that hold drawn geometry: units, lists of points, and other files."""

import reprlib
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from burnfront.errors import InputError, argument, located
from burnfront.grain.arrays import Floats
from burnfront.units import conversion

MAX_FILE_BYTES = 2**27
"""Of a drawing or a mesh."""


def how_to_give(key: str, value: str) -> str:
    """An entry comes from a grain's table, or from an argument beside a bare drawing or mesh."""
    return f'give {argument(key, value)} (in a TOML file, {key} = "{value}")'


def metres_in(unit: object) -> float:
    """The length of a unit such as `"mm"` [m]."""
    if unit is None:
        raise InputError(f"no unit is given for the coordinates; {how_to_give('unit', 'mm')}.")
    with located("unit"):
        return conversion(str(unit).strip().lower(), "m")[0]


def _is_coordinate(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e12


def rows(entry: Any, widths: Collection[int], form: str) -> Floats:
    """A list of short lists of numbers as one array, with zeros after the shorter ones."""
    entry = entry.tolist() if isinstance(entry, np.ndarray) else entry
    if not isinstance(entry, list | tuple) or not entry:
        raise InputError(f"must be a list of points, each {form}.")
    table = np.zeros((len(entry), max(widths)))
    for i, row in enumerate(entry):
        fits = isinstance(row, list | tuple) and len(row) in widths
        if not fits or not all(map(_is_coordinate, row)):
            # YAML's aliases can make a short text stand for a list too large to spell out.
            raise InputError(f"point {i + 1} ({reprlib.repr(row):.40}) must be {form}.")
        table[i, : len(row)] = row
    return table


def beside(folder: Path | None, name: object) -> Path:
    """The file that a grain file in `folder` names."""
    if folder is None:
        raise InputError(f"{name!r} cannot be opened: only a grain file may name another file.")
    return folder / str(name)


def check_size(path: Path) -> None:
    """Refuse a drawing or a mesh that is too large to read."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"larger than {MAX_FILE_BYTES >> 20} MiB, the limit.")
