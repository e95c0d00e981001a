"""Where a run's snapshots go: into memory, or one by one into a netCDF file."""

import shutil
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.detonation.plan import Plan, snapshot_bytes
from burnfront.detonation.solver import Flow
from burnfront.errors import InputError
from burnfront.fields import open_fields
from burnfront.fields.readers.netcdf import VERSION, VERSION_ATTRIBUTE
from burnfront.fields.writers.netcdf import writing
from burnfront.store import atomic_path

_UNITS = {"rho": "kg/m^3", "p": "Pa", "T": "K", "u": "m/s", "v": "m/s"}
_FORMAT: Any = "NETCDF3_64BIT_OFFSET"
"""It only appends, and counts a record once it is whole; a killed HDF5 writer can lose the file."""


def _layout(plan: Plan, chemistry: str, count: int) -> xr.Dataset:
    """`count` snapshots of zeros."""
    grid, case = plan.grid, plan.case
    axes = {"y": grid.y, "x": grid.x} if grid.rows > 1 else {"x": grid.x}
    units = {name: unit for name, unit in _UNITS.items() if name != "v" or grid.rows > 1}
    units |= {f"Y_{name}": "1" for name in plan.mechanism.species}
    shape, kind = (count, *map(len, axes.values())), "f8" if case.double_precision else "f4"
    coordinates = {name: (name, centres, {"units": "m"}) for name, centres in axes.items()}
    coordinates["time"] = ("time", np.zeros(count), {"units": "s"})
    if case.follow:
        coordinates["offset"] = ("time", np.zeros(count), {"units": "m"})
    return xr.Dataset(
        {
            name: (("time", *axes), np.zeros(shape, kind), {"units": unit})
            for name, unit in units.items()
        },
        coordinates,
        {
            "title": f"Detonation, {case.name} case",
            "source": "burnfront",
            VERSION_ATTRIBUTE: VERSION,
            "mechanism": plan.mechanism.name,
            "chemistry": chemistry,
            "case": case.model_dump_json(exclude_none=True),
        },
    )


def _fill(variables: Any, index: int, flow: Flow) -> None:
    values: dict[str, Any] = {"time": flow.clock.time, "offset": flow.offset}
    fields: dict[str, NDArray[Any]] = {name: flow[name] for name in _UNITS}
    fields |= {f"Y_{name}": flow["Y"][..., i] for i, name in enumerate(flow.mechanism.species)}
    for name, value in (values | {key: field.squeeze() for key, field in fields.items()}).items():
        if name in variables:
            variables[name][index] = value


class SnapshotsInMemory:
    def __init__(self, plan: Plan, chemistry: str) -> None:
        self._data = _layout(plan, chemistry, len(plan.stops))
        self._arrays = {name: field.values for name, field in self._data.variables.items()}
        self._arrays["time"] = np.zeros(len(plan.stops))  # an index cannot be written to

    def write(self, index: int, flow: Flow) -> None:
        _fill(self._arrays, index, flow)

    def dataset(self) -> xr.Dataset:
        return self._data.assign_coords(time=self._data["time"].copy(data=self._arrays["time"]))


class SnapshotFile:
    """The file is closed between snapshots, so it can be read while the run goes on."""

    def __init__(self, plan: Plan, chemistry: str, path: Path) -> None:
        self.plan, self.chemistry, self.path = plan, chemistry, path

    def check_room(self, first: int) -> None:
        """Refuse a run whose snapshots, from number `first` on, the disk cannot hold."""
        plan = self.plan
        needed = (len(plan.stops) - first) * snapshot_bytes(plan.case, plan.mechanism, plan.grid)
        folder = next(parent for parent in self.path.resolve().parents if parent.exists())
        if needed > (free := shutil.disk_usage(folder).free):
            raise InputError(
                f"{self.path}: the snapshots need {needed / 1e9:,.1f} GB, and the disk has "
                f"{free / 1e9:.1f} GB free; take fewer, or write them elsewhere."
            )

    def write(self, index: int, flow: Flow) -> None:
        """The first snapshot replaces any older file."""
        if index:
            self._append(self.path, index, flow)
            return
        empty = _layout(self.plan, self.chemistry, 0)
        no_fill = {name: {"_FillValue": None} for name in empty.variables}
        with atomic_path(self.path) as partial:
            empty.to_netcdf(
                partial, format=_FORMAT, engine="netcdf4", encoding=no_fill, unlimited_dims=["time"]
            )
            self._append(partial, 0, flow)

    def _append(self, path: Path, index: int, flow: Flow) -> None:
        with writing(path, "a", self.path) as file:
            _fill(file.variables, index, flow)

    def move_to(self, path: Path) -> None:
        self.path.resolve().replace(path.resolve())
        self.path = path

    def holds(self, count: int) -> bool:
        """Whether the file is still there, with the first `count` snapshots of this case."""
        try:
            with netCDF4.Dataset(self.path) as file:
                same = file.__dict__.get("case") == self.plan.case.model_dump_json(
                    exclude_none=True
                )
                return same and len(file.dimensions["time"]) >= count
        except OSError:
            return False

    def dataset(self) -> xr.Dataset:
        return open_fields(self.path)
