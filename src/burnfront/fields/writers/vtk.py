"""Labels for ParaView, on the data's own mesh. A series gets a file a snapshot, and a `.pvd`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import xarray as xr

from burnfront.errors import InputError
from burnfront.fields.layout import REGIME_NAMES, mesh_changes, snapshot_count, times_of
from burnfront.fields.writers import Labelled, whole_snapshots
from burnfront.fields.writers.vtk_mesh import Canvas, canvas_of, is_grid
from burnfront.runtime.extras import require
from burnfront.store import atomic_path


def targets(data: xr.Dataset, path: Path) -> list[Path]:
    """A file for each snapshot, then their list if there is one."""
    require("pyvista", extra="vtk")
    ending, count = path.suffix.lower(), snapshot_count(data)
    if (ending == ".vtr" and not is_grid(data)) or (
        ending == ".vti" and ("volume" in data or not is_grid(data))
    ):
        raise InputError(f"{path}: these cells are not such a grid; use .vtu or .pvd.")
    if ending != ".pvd" and count == 1:
        return [path]
    if ending in (".pvd", ".vtk"):  # ParaView lists only XML files in a .pvd
        ending = ".vtr" if is_grid(data) else ".vtu"
    files = [path.with_name(f"{path.stem}_{index:04d}{ending}") for index in range(count)]
    return [*files, path.with_suffix(".pvd")]


def write(data: xr.Dataset, path: Path, names: Sequence[str], chunks: Iterable[Labelled]) -> None:
    files, canvas = targets(data, path), None
    for snapshot, fields in whole_snapshots(chunks):
        if canvas is None or mesh_changes(data):
            canvas = canvas_of(data, snapshot)
        _save(canvas, fields, names, files[snapshot])
    if len(files) > 1:
        _write_list(files[-1], files[:-1], times_of(data))


def _save(canvas: Canvas, fields: dict[str, Any], names: Sequence[str], path: Path) -> None:
    pyvista, mesh = require("pyvista", extra="vtk"), canvas.mesh.copy(deep=False)
    arrays = mesh.cell_data if canvas.on_cells else mesh.point_data
    arrays["regime"] = np.where(canvas.cells >= 0, fields["regime"][canvas.cells], -1).astype("i4")
    arrays["distance"] = np.where(canvas.cells >= 0, fields["distance"][canvas.cells], np.nan)
    if path.suffix.lower() == ".vtu":
        mesh = mesh.cast_to_unstructured_grid()
    elif path.suffix.lower() == ".vti":
        steps = [np.ptp(at) / max(len(at) - 1, 1) or 1 for at in (mesh.x, mesh.y, mesh.z)]
        image = pyvista.ImageData(
            dimensions=mesh.dimensions, spacing=steps, origin=mesh.bounds[::2]
        )
        image.copy_attributes(mesh)
        mesh = image
    mesh.field_data[REGIME_NAMES] = [
        name.encode("ascii", "backslashreplace").decode() for name in names
    ]
    # Through memory, since on a full disk VTK leaves a file cut short without an error, or crashes.
    if path.suffix.lower() == ".vtk":
        writer = require("vtkmodules.vtkIOLegacy", extra="vtk").vtkDataSetWriter()
        writer.SetFileTypeToBinary()
        written = writer.GetOutputStdString
    else:
        kind = mesh.GetClassName().removeprefix("vtk")
        writer = getattr(require("vtkmodules.vtkIOXML", extra="vtk"), f"vtkXML{kind}Writer")()
        writer.SetDataModeToBinary()
        written = writer.GetOutputString
    writer.SetInputData(mesh)
    writer.WriteToOutputStringOn()
    writer.Write()
    content = written()
    with atomic_path(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


def _write_list(path: Path, files: Sequence[Path], times: Any) -> None:
    root = ElementTree.Element("VTKFile", type="Collection", version="0.1")
    root.append(ElementTree.Comment(REGIME_NAMES))
    collection = ElementTree.SubElement(root, "Collection")
    if times is None or (np.diff(times) <= 0).any():
        times = range(len(files))
    for time, file in zip(times, files, strict=True):
        ElementTree.SubElement(collection, "DataSet", timestep=repr(float(time)), file=file.name)
    ElementTree.indent(root)
    with atomic_path(path) as partial:
        ElementTree.ElementTree(root).write(partial, encoding="utf-8", xml_declaration=True)
