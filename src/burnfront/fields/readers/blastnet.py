"""BLASTNet: `info.json`, and a file of raw little-endian float32 for each field and snapshot."""

import json
import math
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.fields.chunks import unreadable_as_error
from burnfront.fields.layout import AXES
from burnfront.fields.lazy import Window, lazy
from burnfront.fields.options import ReadOptions

_DIMS = ("i", "j", "k")


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    folder = (path if path.is_dir() else path.parent).resolve()
    with unreadable_as_error("its info.json is not BLASTNet's"):
        info = json.loads((folder / "info.json").read_bytes())
        shape = dict(zip(_DIMS, map(int, info["global"]["Nxyz"]), strict=False))
        grid = {
            axis: _axis(folder / name, shape, _DIMS[AXES.index(axis)])
            for axis, name in info["global"].get("grid", {}).items()
            if shape.get(_DIMS[AXES.index(axis)], 1) > 1
        }
        attrs = {"format": "BLASTNet", "unit_system": "si", "mesh": str(folder)}
        snapshots = [
            xr.Dataset(grid | _fields(folder, entry, shape), attrs=attrs) for entry in info["local"]
        ]
    if not snapshots:
        raise InputError("its info.json lists no snapshots.")
    return snapshots


def _fields(folder: Path, entry: dict[str, Any], shape: dict[str, int]) -> dict[str, Any]:
    fields: dict[str, Any] = {
        key.removesuffix(" filename"): _raw(folder / name, shape)
        for key, name in entry.items()
        if key.endswith(" filename")
    }
    return fields | ({"time": float(entry["time [s]"])} if "time [s]" in entry else {})


def _raw(file: Path, shape: dict[str, int]) -> xr.Variable:
    size, needed = file.stat().st_size, 4 * math.prod(shape.values())
    if size != needed:
        raise InputError(
            f"{file.name} has {size:,} bytes, where its grid needs {needed:,}; it is cut short, "
            "or still compressed."
        )
    return lazy(shape, np.float32, partial(_window, file, tuple(shape.values())))


def _window(file: Path, shape: tuple[int, ...], window: Window) -> NDArray[Any]:
    return np.array(np.memmap(file, "<f4", "r", shape=shape)[tuple(window.values())])


def _axis(file: Path, shape: dict[str, int], dim: str) -> xr.Variable:
    """A line of positions, if the file holds one or merely repeats one; else every point's."""
    if file.stat().st_size == 4 * shape[dim]:
        return _raw(file, {dim: shape[dim]}).compute()
    points = _raw(file, shape)
    first, *others = (
        points.isel(
            {other: (size - 1) * part // 3 for other, size in shape.items() if other != dim}
        )
        for part in (0, 1, 3)
    )
    return first.compute() if all(first.equals(line) for line in others) else points
