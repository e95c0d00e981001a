"""From a path to a data set."""

import xarray as xr

from burnfront.errors import InputError
from burnfront.store import PathLike


def open_fields(path: PathLike) -> xr.Dataset:
    """The snapshots at `path`, lazily and in SI: `T`, `p`, `rho` and `Y_<species>`."""
    try:
        data = xr.open_dataset(path, engine="netcdf4", cache=False, decode_timedelta=False)
    except OSError as error:
        raise InputError(f"{path}: cannot be read as netCDF ({error.strerror}).") from error
    return data.assign_attrs(path=str(path))
