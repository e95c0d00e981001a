"""Where a run's snapshots go: into memory, or one by one into a netCDF file."""

import shutil
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
import xarray as xr

from burnfront.detonation.plan import Plan, snapshot_bytes
from burnfront.detonation.solver import Flow
from burnfront.errors import InputError, located
from burnfront.fields import open_fields
from burnfront.fields.readers.netcdf import VERSION, VERSION_ATTRIBUTE
from burnfront.fields.writers.netcdf import writing
from burnfront.store import atomic_path
from burnfront.store.outputs import check_claim, claim_on
from burnfront.store.receipts import keep_receipt

_UNITS = {"rho": "kg/m^3", "p": "Pa", "T": "K", "u": "m/s", "v": "m/s"}
_FORMAT: Any = "NETCDF3_64BIT_OFFSET"
"""It only appends, and counts a record once it is whole; a killed HDF5 writer can lose the file."""


def _variables(plan: Plan, count: int) -> dict[str, xr.Variable]:
    """Room for `count` snapshots: the fields, and then their coordinates."""
    grid, kind = plan.grid, "f8" if plan.case.double_precision else "f4"
    axes = {"y": grid.y, "x": grid.x} if grid.rows > 1 else {"x": grid.x}
    units = {name: unit for name, unit in _UNITS.items() if name != "v" or "y" in axes}
    units |= {"Qdot": "W/m^3"} | {f"Y_{name}": "1" for name in plan.mechanism.species}
    dims, shape = ("time", *axes), (count, *map(len, axes.values()))
    variables = {n: xr.Variable(dims, np.zeros(shape, kind), {"units": units[n]}) for n in units}
    variables |= {
        name: xr.Variable(name, centres, {"units": "m"}) for name, centres in axes.items()
    }
    variables["time"] = xr.Variable("time", np.zeros(count), {"units": "s"})
    if plan.case.follow:
        variables["offset"] = xr.Variable("time", np.zeros(count), {"units": "m"})
    return variables


def _attributes(plan: Plan, chemistry: str, flow: Flow) -> dict[str, Any]:
    return {
        "title": f"Detonation, {plan.case.name} case",
        "source": "burnfront",
        VERSION_ATTRIBUTE: VERSION,
        "mechanism": plan.mechanism.name,
        "chemistry": chemistry,
        "case": plan.case.model_dump_json(exclude_none=True),
        "time_step": plan.case.cfl * flow.clock.longest_step,
    }


def _header(plan: Plan, attributes: dict[str, Any]) -> bytes:
    """A file with no snapshots, made in memory so that a full disk is an ordinary error."""
    file, variables = netCDF4.Dataset("header", "w", format=_FORMAT, memory=1), _variables(plan, 0)
    file.setncatts(attributes)
    for name, size in variables["T"].sizes.items():
        file.createDimension(str(name), size)  # time, of size 0, is unlimited
    for name, own in variables.items():
        if "/" in name or not name.isprintable() or name.endswith(" "):
            raise InputError(f"netCDF cannot hold a field named {name!r}; rename that species.")
        file.createVariable(name, own.dtype, tuple(map(str, own.dims))).setncatts(own.attrs)
        if plan.case.follow and own.ndim > 1:
            file[name].coordinates = "offset"
    for name in variables.keys() & {"x", "y"}:
        file[name][:] = variables[name].values
    return bytes(file.close())


def _fill(variables: Any, index: int, flow: Flow) -> None:
    fields = {name: flow[name] for name in _UNITS} | {"Qdot": flow.heat_release}
    fields |= {f"Y_{name}": flow["Y"][..., i] for i, name in enumerate(flow.mechanism.species)}
    for name, value in (fields | {"time": flow.clock.time, "offset": flow.offset}).items():
        if name in variables:
            variables[name][index] = np.squeeze(value)


class SnapshotsInMemory:
    def __init__(self, plan: Plan, chemistry: str, flow: Flow) -> None:
        self._variables = _variables(plan, len(plan.stops))
        self._attributes = _attributes(plan, chemistry, flow)

    def write(self, index: int, flow: Flow) -> None:
        _fill(self._variables, index, flow)

    def dataset(self) -> xr.Dataset:
        data = xr.Dataset(self._variables, attrs=self._attributes)
        return data.set_coords("offset") if "offset" in data else data


class SnapshotFile:
    """The file is closed between snapshots, so it can be read while the run goes on."""

    def __init__(self, plan: Plan, chemistry: str, path: Path) -> None:
        self.plan, self.chemistry, self.path = plan, chemistry, path
        self._finished: tuple[int, int] | None = None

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
        with atomic_path(self.path) as partial:
            partial.write_bytes(_header(self.plan, _attributes(self.plan, self.chemistry, flow)))
            self._append(partial, 0, flow)

    def _append(self, path: Path, index: int, flow: Flow) -> None:
        with writing(path, "a", self.path) as file:
            _fill(file.variables, index, flow)

    def close(self) -> None:
        """Nothing more will be appended, so a command can know the file as its own."""
        if held := claim_on(self.path.resolve()):
            keep_receipt(self.path, held.kind)

    def move_to(self, path: Path) -> None:
        if path != self.path and (held := claim_on(path.resolve())):
            with located(f"this run is kept as {self.path}"):
                check_claim(path, held)
        self.path.resolve().replace(path.resolve())
        self.path, self._finished = path.absolute(), _identity(path)

    def holds(self, count: int) -> bool:
        """Whether the file is still there, with the first `count` snapshots of this case."""
        case, written = stored_case(self.path) or ("", 0)
        return case == self.plan.case.model_dump_json(exclude_none=True) and written >= count

    def dataset(self) -> xr.Dataset:
        if _identity(self.path) != self._finished:
            raise InputError(f"{self.path} has changed since this run; give each run its own file.")
        return open_fields(self.path)


def stored_case(path: Path) -> tuple[str, int] | None:
    """The case of a run's file, and its count of snapshots; None for any other file."""
    try:
        with netCDF4.Dataset(path) as file:
            return file.getncattr("case"), len(file.dimensions["time"])
    except (OSError, AttributeError, KeyError):
        return None


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns
