"""VTK files of every kind of mesh, through PyVista."""

import hashlib
from functools import partial, reduce
from operator import mul
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.fields.geometry import with_floor
from burnfront.fields.layout import AXES
from burnfront.fields.lazy import deferred
from burnfront.fields.names import named
from burnfront.fields.options import ReadOptions
from burnfront.fields.readers.vtk_files import GHOSTS, load, times_in
from burnfront.runtime.extras import require
from burnfront.runtime.progress import track

_SIZES = {1: "Length", 2: "Area", 3: "Volume"}


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    if len(steps := range(len(times_in(path)))) < 2:
        return snapshot(path, 0 if steps else None)
    return [
        deferred(partial(snapshot, path, step), slot="step")[0] for step in track(steps, "Opening")
    ]


def snapshot(path: Path, step: int | None) -> list[xr.Dataset]:
    mesh, times = load(path, step)
    on_cells = fields_are_on_cells(mesh)
    fields: dict[str, Any] = {}
    for name, array in (mesh.cell_data if on_cells else mesh.point_data).items():
        values = np.asarray(array)
        if name == GHOSTS:
            continue
        if values.dtype.kind in "fiu" and values.ndim == 1:
            fields[name] = values
        elif values.dtype.kind in "fiu":
            fields |= {f"{name}:{part}": column for part, column in enumerate(values.T)}
    counts, pyvista = counted(mesh), require("pyvista", extra="vtk")
    if counts.all() and isinstance(mesh, pyvista.RectilinearGrid):
        data = _on_grid(mesh, fields, on_cells)
    else:
        data = _on_mesh(mesh, fields, on_cells).isel(cell=counts)
    geometry = b"".join(data[axis].values.tobytes() for axis in AXES)
    attrs = {"format": "VTK", "mesh": hashlib.sha1(geometry).hexdigest()}
    data = data.assign_attrs(attrs, piece_cells=len(counts))
    return [data.assign_coords(time=times[0]) if times else data]


def fields_are_on_cells(mesh: Any) -> bool:
    """The side with the temperature; else the fuller, or the cells, whose values are the raw."""
    on_cells, on_points = (
        (bool(named("T", arrays.keys())), sum(array.dtype.kind == "f" for array in arrays.values()))
        for arrays in (mesh.cell_data, mesh.point_data)
    )
    return on_cells >= on_points


def counted(mesh: Any) -> NDArray[np.bool_]:
    """Which cells or points are neither ghosts of a neighbouring piece nor blanked out."""
    on_cells = fields_are_on_cells(mesh)
    arrays = mesh.cell_data if on_cells else mesh.point_data
    counts = np.ones(mesh.n_cells if on_cells else mesh.n_points, bool)
    return counts & (arrays.get(GHOSTS, 0) == 0) & (arrays.get("vtkValidPointMask", 1) != 0)


def _on_grid(mesh: Any, fields: dict[str, Any], on_cells: bool) -> xr.Dataset:
    lines = {axis: np.asarray(getattr(mesh, axis), float) for axis in AXES[::-1]}
    steps = [xr.Variable(axis, np.abs(np.diff(at))) for axis, at in lines.items() if len(at) > 1]
    if on_cells:
        lines = {axis: (at[1:] + at[:-1]) / 2 if len(at) > 1 else at for axis, at in lines.items()}
    shape = [len(at) for at in lines.values()]
    data = xr.Dataset(
        {n: (list(lines), v.reshape(shape)) for n, v in fields.items() if n not in AXES}, lines
    )
    if on_cells and any(np.ptp(step.values) > 1e-4 * step.values.mean() for step in steps):
        data["volume"] = xr.DataArray(reduce(mul, steps)).assign_attrs(dimensions=len(steps))
    return data.squeeze()


def _centres(mesh: Any) -> NDArray[Any]:
    """VTK gives none for cells that are blanked out, such as those under a finer level."""
    numbered = mesh.copy(deep=False)
    numbered.cell_data["number"] = np.arange(mesh.n_cells)
    found = numbered.cell_centers()
    centres = np.zeros((mesh.n_cells, 3), found.points.dtype)
    centres[found.point_data["number"]] = found.points
    return centres


def _on_mesh(mesh: Any, fields: dict[str, Any], on_cells: bool) -> xr.Dataset:
    places = _centres(mesh) if on_cells else np.asarray(mesh.points)
    fields = fields | dict(zip(AXES, places.T, strict=True))
    data = xr.Dataset({name: ("cell", values) for name, values in fields.items()})
    if dimensions := mesh.max_cell_dimensionality if mesh.n_cells else 0:
        sizes = np.abs(np.asarray(mesh.compute_cell_sizes().cell_data[_SIZES[dimensions]]))
        if not on_cells:
            cells = mesh.cast_to_unstructured_grid()
            counts = np.diff(cells.cell_offsets)
            shares = np.repeat(sizes / np.maximum(counts, 1), counts)  # of each cell's corners
            sizes = np.bincount(cells.cell_connectivity, shares, mesh.n_points).astype(float)
        data["volume"] = "cell", with_floor(sizes), {"dimensions": dimensions}
    return data
