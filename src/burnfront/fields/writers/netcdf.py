"""Labels as netCDF, on the data's own dimensions."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import netCDF4
import numpy as np
import xarray as xr

from burnfront.errors import InputError
from burnfront.fields.chunks import chunk_at
from burnfront.fields.layout import AXES, REGIME_NAMES
from burnfront.fields.readers.netcdf import VERSION, VERSION_ATTRIBUTE
from burnfront.fields.writers import Labelled
from burnfront.store import atomic_path


@contextmanager
def writing(path: Path, mode: Literal["w", "a"], name: Path) -> Iterator[netCDF4.Dataset]:
    """An open netCDF file. A failure to write it is an error that calls it `name`."""
    try:
        file = netCDF4.Dataset(path, mode)
        try:
            yield file
            file.sync()
        finally:
            # If the public `close` fails, netCDF4 closes the file again when it is collected, and
            # crashes. This private method is why pyproject.toml caps its version.
            file._close(False)
    except RuntimeError as error:
        raise InputError(f"{name}: cannot be written ({error}); is the disk full?") from error


def write(data: xr.Dataset, path: Path, names: Sequence[str], chunks: Iterable[Labelled]) -> None:
    dims = sorted(map(str, data["T"].dims), key=lambda dim: dim != "time")
    placing = [name for name in ("time", "cells", *AXES, "volume") if name in data.variables]
    small = [
        name for name in placing if name in ("time", "cells") or data[name].dims in ((), (name,))
    ]
    streamed = [name for name in placing if name not in small]
    with atomic_path(path) as partial, writing(partial, "w", path) as file:
        file.setncatts({REGIME_NAMES: json.dumps(list(names)), VERSION_ATTRIBUTE: VERSION})
        for dim in dims:
            file.createDimension(dim, data.sizes[dim])
        for name in placing:
            own = [
                dim
                for dim in dims
                if dim in data[name].dims or (name in streamed and dim != "time")
            ]
            variable = file.createVariable(name, data[name].dtype, own)
            variable.setncatts({k: v for k, v in data[name].attrs.items() if k == "units"})
            if name in small:
                variable[...] = data[name].values
        padded = "cells" in data.coords
        regime = file.createVariable("regime", "i1", dims, fill_value=-1 if padded else False)
        regime.flag_values = np.arange(len(names), dtype=np.int8)
        regime.flag_meanings = " ".join("_".join(name.split()) for name in names)
        distance = file.createVariable(
            "distance", "f4", dims, fill_value=np.nan if padded else False
        )
        distance.long_name = "scaled distance from the regime's centroid"
        if coordinates := [axis for axis in AXES if axis in streamed]:
            regime.coordinates = distance.coordinates = " ".join(coordinates)
        for chunk, fields in chunks:
            due = [name for name in streamed if chunk.snapshot == 0 or "time" in data[name].dims]
            places = chunk_at(data, due, chunk.snapshot, chunk.window)
            where = {"time": chunk.snapshot, **chunk.window}
            for name, values in {**fields, **{name: places.read(name) for name in due}}.items():
                box = tuple(where[dim] for dim in file[name].dimensions)
                file[name][box] = values.reshape(chunk.shape)
