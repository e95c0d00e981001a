"""From a path to a data set."""

from collections.abc import Sequence

import xarray as xr

from burnfront.errors import InputError
from burnfront.fields.options import ReadOptions
from burnfront.store import PathLike


def open_fields(path: PathLike, options: ReadOptions | None = None) -> xr.Dataset:
    """The snapshots at `path`, lazily and in SI: `T`, `p`, `rho` and `Y_<species>`."""
    try:
        data = xr.open_dataset(path, engine="netcdf4", cache=False, decode_timedelta=False)
    except OSError as error:
        raise InputError(f"{path}: cannot be read as netCDF ({error.strerror}).") from error
    return data.assign_attrs(path=str(path))


def open_runs(paths: Sequence[PathLike], options: ReadOptions | None = None) -> list[xr.Dataset]:
    """One data set per run."""
    return [open_fields(path, options) for path in paths]
