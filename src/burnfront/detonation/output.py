"""Where a run's snapshots go: into memory, or one by one into a netCDF file."""

import shutil
from pathlib import Path
from typing import Any, NamedTuple

import netCDF4
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.chemistry.mixture import Floats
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


class _Variable(NamedTuple):
    dims: tuple[str, ...]
    kind: str
    units: str


def _axes(plan: Plan) -> dict[str, Floats]:
    grid = plan.grid
    return {"y": grid.y, "x": grid.x} if grid.rows > 1 else {"x": grid.x}


def _variables(plan: Plan) -> dict[str, _Variable]:
    """The fields, and then their coordinates."""
    axes, kind = _axes(plan), "f8" if plan.case.double_precision else "f4"
    units = {name: unit for name, unit in _UNITS.items() if name != "v" or "y" in axes}
    units["Qdot"] = "W/m^3"
    units |= {f"Y_{name}": "1" for name in plan.mechanism.species}
    variables = {name: _Variable(("time", *axes), kind, unit) for name, unit in units.items()}
    variables |= {name: _Variable((name,), "f8", "m") for name in axes}
    variables["time"] = _Variable(("time",), "f8", "s")
    if plan.case.follow:
        variables["offset"] = _Variable(("time",), "f8", "m")
    return variables


def _attributes(plan: Plan, chemistry: str) -> dict[str, Any]:
    return {
        "title": f"Detonation, {plan.case.name} case",
        "source": "burnfront",
        VERSION_ATTRIBUTE: VERSION,
        "mechanism": plan.mechanism.name,
        "chemistry": chemistry,
        "case": plan.case.model_dump_json(exclude_none=True),
    }


def _time_step(plan: Plan, flow: Flow) -> dict[str, float]:
    """The first step [s], from which a surrogate's training takes the steps to learn."""
    return {"time_step": plan.case.cfl * flow.clock.longest_step}


def _header(plan: Plan, chemistry: str, flow: Flow) -> bytes:
    """A file with no snapshots. xarray would write one too, but loads all of Dask to do so."""
    for name in _variables(plan):
        if "/" in name or not name.isprintable() or name.endswith(" "):
            raise InputError(f"netCDF cannot hold a field named {name!r}; rename that species.")
    file = netCDF4.Dataset("header", "w", format=_FORMAT, memory=1)
    file.setncatts(_attributes(plan, chemistry) | _time_step(plan, flow))
    file.createDimension("time", None)
    for name, centres in _axes(plan).items():
        file.createDimension(name, len(centres))
    for name, (dims, kind, units) in _variables(plan).items():
        variable = file.createVariable(name, kind, dims)
        variable.units = units
        if plan.case.follow and len(dims) > 1:
            variable.coordinates = "offset"
    for name, centres in _axes(plan).items():
        file[name][:] = centres
    return bytes(file.close())


def _fill(variables: Any, index: int, flow: Flow) -> None:
    values: dict[str, Any] = {"time": flow.clock.time, "offset": flow.offset}
    fields: dict[str, NDArray[Any]] = {name: flow[name] for name in _UNITS}
    fields["Qdot"] = flow.heat_release
    fields |= {f"Y_{name}": flow["Y"][..., i] for i, name in enumerate(flow.mechanism.species)}
    for name, value in (values | {key: field.squeeze() for key, field in fields.items()}).items():
        if name in variables:
            variables[name][index] = value


class SnapshotsInMemory:
    def __init__(self, plan: Plan, chemistry: str) -> None:
        self.plan, self.chemistry = plan, chemistry
        sizes = {"time": len(plan.stops), "y": plan.grid.rows, "x": plan.grid.columns}
        self._arrays = {
            name: np.zeros([sizes[dim] for dim in dims], kind)
            for name, (dims, kind, _) in _variables(plan).items()
        } | _axes(plan)

    def write(self, index: int, flow: Flow) -> None:
        if not index:
            self._attributes = _attributes(self.plan, self.chemistry) | _time_step(self.plan, flow)
        _fill(self._arrays, index, flow)

    def dataset(self) -> xr.Dataset:
        variables = {
            name: (dims, self._arrays[name], {"units": units})
            for name, (dims, _, units) in _variables(self.plan).items()
        }
        data = xr.Dataset(variables, attrs=self._attributes)
        return data.set_coords("offset") if self.plan.case.follow else data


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
            partial.write_bytes(_header(self.plan, self.chemistry, flow))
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
        return case == _attributes(self.plan, self.chemistry)["case"] and written >= count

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
