"""Snapshots from several files, as one data set."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError, argument
from burnfront.fields.layout import AXES, cell_shape, cell_size, path_of
from burnfront.fields.lazy import Window, in_pieces, lazy, window_shape, within

_GEOMETRY = (*AXES, "dx", "dy", "dz", "volume")


def stack(parts: Sequence[xr.Dataset]) -> xr.Dataset:
    """Join snapshots or series along `time`: by their times if all have one, else as given.

    Parts with the same attribute `mesh` share their geometry.
    """
    if len(parts) == 1:
        (whole,) = parts
        if "time" in whole.coords and (np.diff(whole["time"].values.ravel()) < 0).any():
            whole = whole.isel(time=whole["time"].values.argsort(kind="stable"))
        return whole.isel(time=0) if whole.sizes.get("time") == 1 else whole
    shots = [shot for part in parts for shot in _snapshots(part)]
    timed = all("time" in shot.coords for shot in shots)
    shots = _comparable(sorted(shots, key=lambda shot: shot["time"].item()) if timed else shots)
    first, shapes = shots[0], [cell_shape(shot) for shot in shots]
    coords: dict[str, Any] = {"file": ("time", [path_of(shot) for shot in shots])}
    if timed:
        coords["time"] = ("time", [shot["time"].item() for shot in shots], first["time"].attrs)
    shape = max(shapes, key=lambda sizes: math.prod(sizes.values()))
    if any(own != shape for own in shapes):
        coords["cells"] = ("time", [own["cell"] for own in shapes])
    meshes = {shot.attrs.get("mesh") for shot in shots}
    fixed = [*first.indexes, *(_GEOMETRY if len(meshes) == 1 and None not in meshes else ())]
    examples = {str(name): own for shot in shots[::-1] for name, own in shot.variables.items()}
    fields = {}
    for name, example in examples.items():
        if name in fixed:
            fields[name] = example
        elif name not in ("time", "file"):
            owners = [(path_of(shot), shot.variables.get(name)) for shot in shots]
            dtype = np.result_type(np.float32, *(own.dtype for _, own in owners if own is not None))
            fields[name] = lazy({"time": len(shots), **shape}, dtype, partial(_read, name, owners))
            fields[name].attrs = example.attrs
    attrs = shots[-1].attrs | {"piece_cells": max(s.attrs.get("piece_cells", 1) for s in shots)}
    if any(shot.attrs.get("ranks") != attrs.get("ranks") for shot in shots):
        attrs.pop("ranks", None)  # not one OpenFOAM case, so labels cannot go into one
    if timed and len(set(coords["time"][1])) < len(shots):
        attrs["notes"] = [*attrs["notes"], "Some snapshots have the same time; each one counts."]
    data = xr.Dataset(fields, coords, attrs)
    return data.set_coords([axis for axis in AXES if axis in data])


def _snapshots(part: xr.Dataset) -> list[xr.Dataset]:
    if "time" not in part.dims:
        return [part]
    return [part.isel(time=index) for index in range(part.sizes["time"])]


def _comparable(shots: list[xr.Dataset]) -> list[xr.Dataset]:
    """Snapshots on one grid stay as they are; others become lists of cells, with volumes."""
    first = shots[0]
    if "cell" not in first.dims and all(
        cell_shape(shot) == cell_shape(first)
        and all(axis in shot and shot[axis].variable.equals(first[axis]) for axis in first.indexes)
        for shot in shots
    ):
        return shots
    sizes = ["varies" if "volume" in shot else cell_size(shot) for shot in shots]
    flat = [_flat(shot) for shot in shots]
    if None in sizes:
        if "varies" in sizes:
            unsized = path_of(shots[sizes.index(None)])
            raise InputError(
                f"{unsized}: nothing gives the cells' sizes, though other snapshots have them; "
                "add its volumes, or leave the file out."
            )
        return flat
    if len(set(sizes)) == 1:
        return flat
    return [
        shot if size == "varies" else shot.assign(volume=xr.Variable((), size))
        for shot, size in zip(flat, sizes, strict=True)
    ]


def _flat(shot: xr.Dataset) -> xr.Dataset:
    if "cell" in shot.dims:
        return shot
    whole = {dim: slice(0, size) for dim, size in cell_shape(shot).items()}
    count = math.prod(cell_shape(shot).values())
    fields = {}
    for name, variable in shot.variables.items():
        if name != "time":
            load = partial(lambda own, _: within(own, whole).ravel(), variable)
            fields[name] = in_pieces([count], load, variable.dtype)
            fields[name].attrs = variable.attrs
    coords = {"time": shot["time"].variable} if "time" in shot.coords else {}
    return xr.Dataset(fields, coords, shot.attrs | {"piece_cells": count})


def _read(name: str, owners: list[tuple[str, xr.Variable | None]], window: Window) -> NDArray[Any]:
    cells = {dim: part for dim, part in window.items() if dim != "time"}
    layers = []
    for path, variable in owners[window["time"]]:
        if variable is None:
            raise InputError(
                f"{path}: {name} is missing, though other snapshots have it; leave this one out "
                f"with {argument('snapshots')}."
            )
        if "cell" in variable.dims and cells["cell"].stop > variable.size:
            start = min(cells["cell"].start, variable.size)
            values = np.full(window_shape(cells)["cell"], np.nan)
            values[: variable.size - start] = variable[start:].compute().values
            layers.append(values)
        else:
            layers.append(within(variable, cells))
    return layers[0][None] if len(layers) == 1 else np.stack(layers)
