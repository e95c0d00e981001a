"""The shape that every opened data set has, and questions about it.

Fields lie on `time` (if there are several snapshots) and either the axes of a grid or one
dimension, `cell`. Where the mesh changes in time, `cell` is as long as the largest snapshot, the
coordinate `cells` counts each snapshot's own, and the rest is NaN.
"""

import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import located, unknown

Floats = NDArray[np.float64]

AXES = ("x", "y", "z")
REGIME_NAMES = "burnfront_regime_names"
"""The key under which a file of labels holds the regimes' names."""


def runs_of(data: xr.Dataset | Iterable[xr.Dataset]) -> list[xr.Dataset]:
    """One data set or several, as a list.

    Examples
    --------
    >>> (run,) = runs_of(open_fields("run.nc"))
    """
    return [data] if isinstance(data, xr.Dataset) else list(data)


def species_of(data: xr.Dataset) -> tuple[str, ...]:
    """The species whose mass fractions the data hold, in the file's order.

    Examples
    --------
    >>> species_of(open_fields("run.nc"))
    """
    return tuple(str(name)[2:] for name in data.data_vars if str(name).startswith("Y_"))


def path_of(data: xr.Dataset, snapshot: int | None = None) -> str:
    """Where the data, or one snapshot of a series of files, came from."""
    if snapshot is not None and "file" in data.coords:
        return str(data["file"].values.flat[snapshot])
    if snapshot is not None and "file" in data.attrs:
        return str(data.attrs["file"])
    return str(data.attrs.get("path", "the data"))


def snapshot_file(data: xr.Dataset, snapshot: int) -> Path:
    """The file or folder that holds a snapshot."""
    return Path(path_of(data, snapshot))


def snapshot_count(data: xr.Dataset) -> int:
    return data.sizes.get("time", 1)


def times_of(data: xr.Dataset) -> Floats | None:
    """The time of each snapshot [s], if the files give one."""
    return np.atleast_1d(data["time"].values).astype(float) if "time" in data.coords else None


def cell_shape(data: xr.Dataset, snapshot: int = 0) -> dict[str, int]:
    """The dimensions of one snapshot and their lengths; flat arrays follow this order."""
    if "cells" in data.coords:
        return {"cell": int(data["cells"].values.flat[snapshot])}
    field = data["T"] if "T" in data else max(data.data_vars.values(), key=lambda f: f.ndim)
    return {str(dim): size for dim, size in field.sizes.items() if dim != "time"}


def cell_counts(data: xr.Dataset) -> list[int]:
    """The number of cells in each snapshot."""
    if "cells" in data.coords:
        return np.atleast_1d(data["cells"].values).tolist()
    return [math.prod(cell_shape(data).values())] * snapshot_count(data)


def axes_of(data: xr.Dataset) -> tuple[str, ...]:
    """Those of x, y and z that the data give and extend along."""
    return tuple(axis for axis in AXES if axis in data.variables and data[axis].size > 1)


def mesh_changes(data: xr.Dataset) -> bool:
    """Whether a cell's index can mean another place in another snapshot."""
    return "cells" in data.coords or any("time" in data[axis].dims for axis in axes_of(data))


def cell_size(data: xr.Dataset) -> float | None:
    """The length, area or volume of each cell of an even grid [SI]; None for other data."""
    axes, long = axes_of(data), {dim for dim, size in cell_shape(data).items() if size > 1}
    if "volume" in data or not axes or set(axes) != long:
        return data.attrs.get("cell_size")
    return math.prod(np.ptp(data[axis].values) / (data[axis].size - 1) for axis in axes)


def require_fields(data: xr.Dataset, names: Iterable[str]) -> None:
    """Refuse a name that is not a field of the data."""
    if missing := [name for name in names if name not in data.variables]:
        with located(path_of(data)):
            raise unknown("field", missing[0], map(str, data.data_vars))
