"""A snapshot's mesh for VTK: the cells' true shapes where they are known, else their centres."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.fields.chunks import read_snapshot
from burnfront.fields.layout import AXES, axes_of, cell_counts, cell_shape, snapshot_file, times_of
from burnfront.fields.readers import vtk
from burnfront.fields.readers.vtk_files import load, quietly, times_in
from burnfront.runtime.extras import require


@dataclass(frozen=True)
class Canvas:
    mesh: Any
    on_cells: bool
    """Whether values go on the mesh's cells or on its points."""
    cells: NDArray[np.intp]
    """For each of those, the index into the snapshot's flat arrays; −1 for a ghost."""


def is_grid(data: xr.Dataset) -> bool:
    return all(dim in axes_of(data) for dim, size in cell_shape(data).items() if size > 1)


def canvas_of(data: xr.Dataset, snapshot: int) -> Canvas:
    pyvista, count = require("pyvista", extra="vtk"), cell_counts(data)[snapshot]
    if data.attrs.get("format") == "VTK":
        file, times = snapshot_file(data, snapshot), times_of(data)
        steps = times_in(file)
        time = np.nan if times is None else times[snapshot]
        mesh, _ = load(file, steps.index(time) if time in steps else None)
        on_cells, counted = vtk.fields_are_on_cells(mesh), vtk.counted(mesh)
        mesh.clear_data()
        if counted.sum() == count:  # else the caller has cut the data set down
            return Canvas(mesh, on_cells, np.where(counted, counted.cumsum() - 1, -1))
    if is_grid(data):
        return _grid(pyvista, data)
    axes = axes_of(data)
    places = read_snapshot(data, axes, snapshot) or {"x": np.arange(float(count))}
    centres = np.column_stack([places.get(axis, np.zeros(count)) for axis in AXES])
    if axes and all(f"d{axis}" in data for axis in axes) and axes == AXES[: len(axes)]:
        sides = read_snapshot(data, [f"d{axis}" for axis in axes], snapshot)
        return Canvas(_boxes(pyvista, centres, list(sides.values())), True, np.arange(count))
    if "ranks" in data.attrs and (mesh := _foam_mesh(pyvista, data, snapshot, centres)):
        return Canvas(mesh, True, np.arange(count))
    return Canvas(pyvista.PolyData(centres), False, np.arange(count))


def _grid(pyvista: Any, data: xr.Dataset) -> Canvas:
    """Faces lie midway between centres."""
    shape, axes = cell_shape(data), axes_of(data)
    numbers = xr.DataArray(
        np.arange(np.prod([*shape.values()])).reshape(*shape.values()), dims=[*shape]
    )
    numbers = numbers.assign_coords({axis: data[axis].values for axis in axes}).sortby(list(axes))
    faces = dict.fromkeys(AXES, np.zeros(1))
    for axis in axes:
        at = np.pad(numbers[axis].values, 1, "reflect", reflect_type="odd")
        faces[axis] = (at[1:] + at[:-1]) / 2
    order = numbers.transpose(..., *axes[::-1]).values.ravel()
    return Canvas(pyvista.RectilinearGrid(*faces.values()), True, order)


def _boxes(pyvista: Any, centres: NDArray[Any], sides: list[NDArray[Any]]) -> Any:
    dimensions = len(sides)
    signs = np.array(list(product((-0.5, 0.5), repeat=dimensions)))[:, ::-1]
    corners = np.repeat(centres[:, None], len(signs), axis=1)
    corners[..., :dimensions] += signs * np.column_stack(sides)[:, None]
    kind = pyvista.CellType[("LINE", "PIXEL", "VOXEL")[dimensions - 1]]
    links = np.arange(len(centres) * len(signs)).reshape(len(centres), -1)
    return pyvista.UnstructuredGrid({kind: links}, corners.reshape(-1, 3)).clean()


def _foam_mesh(pyvista: Any, data: xr.Dataset, snapshot: int, centres: NDArray[Any]) -> Any:
    """VTK's own reading of the case's mesh, if it has one with these cells."""
    time = snapshot_file(data, snapshot)
    control = time.parent / "system" / "controlDict"
    if "volume" not in data or data.attrs["region"] or not control.is_file():
        return None
    with quietly():
        reader = pyvista.POpenFOAMReader(control)
        reader.case_type = "decomposed" if len(data.attrs["ranks"]) > 1 else "reconstructed"
        reader.disable_all_cell_arrays()
        reader.reader.UpdateTimeStep(float(time.name))
        mesh = pyvista.wrap(reader.reader.GetOutput()).get("internalMesh")
    return mesh if mesh is not None and mesh.n_cells == len(centres) else None
