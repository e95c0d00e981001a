"""netCDF, HDF5 (Cantera's among them) and Zarr, through xarray."""

import math
import warnings
from pathlib import Path
from typing import Any

import xarray as xr

from burnfront.errors import InputError, argument, check_version, unknown
from burnfront.fields.names import named
from burnfront.fields.options import ReadOptions
from burnfront.fields.readers.cantera import with_species_names
from burnfront.runtime.extras import require

VERSION_ATTRIBUTE, VERSION = "burnfront_format", 1
"""Marks the netCDF files that burnfront writes: snapshots and labels."""
_MOST_PIECE_CELLS = 2**22
_OUR_ATTRIBUTES = (
    *("path", "file", "notes", "mesh", "cell_size", "ranks", "region"),
    *("unit_system", "fractions", "gauge", "ask_units", "in_memory"),
)
"""These steer the reading, so a file's own must not pass for them."""
_AS_STORED: dict[str, Any] = {"cache": False, "decode_times": False, "decode_timedelta": False}


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    groups = _open(path)
    check_version(groups["/"].attrs.get(VERSION_ATTRIBUTE, VERSION), VERSION)
    names = {
        group: [options.rename.get(str(name), str(name)) for name in data.variables]
        for group, data in groups.items()
    }
    fields = {
        group: list(data.variables.values())[names[group].index(name)]
        for group, data in groups.items()
        if (name := named("T", names[group]))
    }
    group = _group(groups, [group for group, T in fields.items() if T.size > 1], options.group)
    data, format_name = groups[group], "Zarr" if path.is_dir() else "netCDF"
    data.attrs = {key: value for key, value in data.attrs.items() if key not in _OUR_ATTRIBUTES}
    if group not in fields:
        return [data]
    if fields[group].size == 0 or fields[group].ndim == 0:
        raise InputError("it holds no cells.")
    dims = fields[group].dims
    if (phase := groups.get(f"{group}/phase")) is not None or "components" in data.attrs:
        data, format_name = with_species_names(data, phase, path.parent), "Cantera HDF"
        dims = ("cell",)
    chunking = fields[group].encoding.get("preferred_chunks", {})
    data, cells = _with_time(_by_species(data, dims), dims)
    others = [
        name
        for name, variable in data.variables.items()
        if variable.dtype.kind not in "fiu" or not set(variable.dims) <= {"time", *cells}
    ]
    if unread := [str(name) for name in others if set(cells) <= set(data[name].dims)]:
        listed = ", ".join(unread)
        data.attrs["notes"] = [f"Not read, as text or for a dimension without names: {listed}."]
    data = data.drop_vars(others)
    # Whole rows of the file's chunks, so that none is unpacked twice.
    piece = math.prod(
        [chunking.get(dim, 1) for dim in cells[:1]] + [data.sizes[d] for d in cells[1:]]
    )
    return [data.assign_attrs(format=format_name, piece_cells=min(piece, _MOST_PIECE_CELLS))]


def _open(path: Path) -> dict[str, xr.Dataset]:
    if path.is_dir():
        require("zarr", extra="zarr")
        return xr.open_groups(path.resolve(), engine="zarr", consolidated=False, **_AS_STORED)
    with path.open("rb") as file:
        classic = file.read(4) in (b"CDF\1", b"CDF\2")
    if classic:  # the netCDF library would read zeros past the end of a file that is cut short
        with warnings.catch_warnings(action="ignore"):
            xr.open_dataset(path, engine="scipy", **_AS_STORED).close()
    return xr.open_groups(path.resolve(), engine="netcdf4", **_AS_STORED)


def _group(groups: dict[str, xr.Dataset], likely: list[str], wanted: str | None) -> str:
    if wanted:
        group = "/" + wanted.strip("/")
        inside = [name for name in likely if f"{name}/".startswith(f"{group}/")]
        if group not in groups:
            raise unknown("group", group, likely or groups)
        return inside[0] if len(inside) == 1 else group
    if len(likely) > 1:
        raise InputError(
            f"it holds several solutions; choose with {argument('group')} from {', '.join(likely)}."
        )
    return likely[0] if likely else "/"


def _by_species(data: xr.Dataset, cells: tuple[Any, ...]) -> xr.Dataset:
    """Split `Y(species, …)` into `Y_H2`, `Y_O2` and so on."""
    texts = {
        variable.dims[0]: variable
        for _, variable in sorted(data.variables.items(), key=lambda own: own[0] in data.indexes)
        if variable.ndim == 1 and variable.dtype.kind in "OSU" and variable.dims[0] not in cells
    }
    for dim, text in texts.items():
        labels = text.values.astype(str)
        split = {
            f"{name}_{label.strip()}": field.variable.isel({dim: place})
            for name, field in data.data_vars.items()
            if dim in field.dims
            for place, label in enumerate(labels)
        }
        data = data.drop_dims([dim]).assign(split)
    return data


def _with_time(data: xr.Dataset, dims: tuple[Any, ...]) -> tuple[xr.Dataset, list[Any]]:
    """The data with their dimension of snapshots named `time`, and the dimensions of cells."""
    clock = named("time", map(str, data.variables))
    along = [
        dim
        for dim in dims
        if str(dim).lower() in ("time", "times", "t", "nt", "snapshot", "step", "timestep")
        or (clock and data[clock].dims == (dim,))
    ]
    if along and len(dims) == 1:  # a reactor's history: its states are the cells
        return data.drop_vars(clock or []).swap_dims({dims[0]: "cell"}), ["cell"]
    if along and along[0] != "time":
        if "time" in data.variables and data["time"].dims != (along[0],):
            data = data.drop_vars("time")
        data = data.swap_dims({along[0]: "time"})
    return data, [dim for dim in dims if dim not in along[:1]]
