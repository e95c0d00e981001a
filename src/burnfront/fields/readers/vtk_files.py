"""VTK's readers, quietly: any of their outputs as one mesh."""

import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from burnfront.errors import InputError
from burnfront.runtime.extras import require

GHOSTS = "vtkGhostType"
_one_at_a_time = threading.Lock()  # VTK reports errors through one window for the whole process


@contextmanager
def quietly() -> Iterator[Any]:
    """Gather what VTK would print in the `events` of what this yields."""
    pyvista = require("pyvista", extra="vtk")
    with (
        _one_at_a_time,
        warnings.catch_warnings(action="ignore"),
        pyvista.vtk_verbosity("off"),
        pyvista.VtkErrorCatcher(send_to_logging=False) as log,
    ):
        level = logging.root.manager.disable
        logging.disable()  # PyVista's readers repeat VTK's errors on the root logger
        try:
            yield log
        finally:
            logging.disable(level)


def _vtk(module: str) -> Any:
    return require(f"vtkmodules.vtk{module}", extra="vtk")


@contextmanager
def _reading(path: Path) -> Iterator[Any]:
    """VTK's reader of a file, which has read its outline. Anything that it reports is an error."""
    with path.open("rb") as file:
        head = file.read(8)
    with quietly() as log:
        if path.name.endswith(".cas.h5"):
            reader = _vtk("IOFLUENTCFF").vtkFLUENTCFFReader()
        elif head.startswith(b"\x89HDF"):
            reader = _vtk("IOHDF").vtkHDFReader()
        elif path.suffix.lower() == ".vthb":
            reader = _vtk("IOXML").vtkXMLUniformGridAMRReader()
            reader.SetMaximumLevelsToReadByDefault(0)  # all of them
        else:
            reader = require("pyvista", extra="vtk").get_reader(path).reader
        reader.SetFileName(str(path))
        reader.UpdateInformation()
        _check(log)
        yield reader
        _check(log)


def _check(log: Any) -> None:
    if log.events:
        raise InputError(f"damaged, cut short or missing a piece ({log.events[0].alert[:160]}).")


def times_in(path: Path) -> list[float]:
    """The times of the file's steps, if it has any."""
    with _reading(path) as reader:
        key = _vtk("CommonExecutionModel").vtkStreamingDemandDrivenPipeline.TIME_STEPS()
        return list(reader.GetOutputInformation(0).Get(key) or ())


def load(path: Path, step: int | None = None) -> tuple[Any, list[float]]:
    """The file, or one step of it, as one mesh without boundary patches; and any time it states."""
    pyvista = require("pyvista", extra="vtk")
    times = [] if step is None else times_in(path)[step:][:1]
    with _reading(path) as reader:
        if step is not None and hasattr(reader, "SetStep"):  # by number, as times may repeat
            reader.SetStep(step)
            reader.Update()
        elif times:
            reader.UpdateTimeStep(times[0])
        else:
            reader.Update()
        blocks = [pyvista.wrap(block) for block in _blocks(reader.GetOutputDataObject(0))]
    if not (blocks := [block for block in blocks if block.n_points]):
        raise InputError("it holds no cells, or one of its pieces is missing.")
    top = max(block.max_cell_dimensionality for block in blocks)
    blocks = [block for block in blocks if block.max_cell_dimensionality == top]
    stamps = {name.lower(): value for name, value in blocks[0].field_data.items()}
    times += [float(stamps[name][0]) for name in ("timevalue", "time") if name in stamps]
    mesh = blocks[0] if len(blocks) == 1 else _joined(pyvista, blocks)
    if isinstance(mesh, pyvista.ImageData) and (mesh.direction_matrix == np.eye(3)).all():
        mesh = mesh.cast_to_rectilinear_grid()
    return mesh, times


def _blocks(output: Any) -> Iterator[Any]:
    """The meshes in any nest of blocks, partitions and levels. Refined cells are marked as such."""
    if output.IsA("vtkOverlappingAMR"):
        _vtk("CommonDataModel").vtkAMRUtilities.BlankCells(output)
    if output.IsA("vtkCompositeDataSet"):
        walk = output.NewIterator()
        walk.InitTraversal()
        while not walk.IsDoneWithTraversal():
            yield from _blocks(walk.GetCurrentDataObject())
            walk.GoToNextItem()
    elif output.IsA("vtkHyperTreeGrid"):
        leaves = _vtk("FiltersHyperTree").vtkHyperTreeGridToUnstructuredGrid()
        leaves.SetInputData(output)
        leaves.Update()
        yield leaves.GetOutput()
    elif output.IsA("vtkUniformGrid"):  # a box of a level, which PyVista does not wrap
        image = _vtk("CommonDataModel").vtkImageData()
        image.ShallowCopy(output)
        yield image
    elif output.IsA("vtkDataSet"):
        yield output


def _joined(pyvista: Any, blocks: list[Any]) -> Any:
    """VTK keeps only the arrays that all blocks have, so all get marks for ghosts."""
    for side, count in (("cell_data", "n_cells"), ("point_data", "n_points")):
        for block in blocks:
            if GHOSTS not in getattr(block, side):
                getattr(block, side)[GHOSTS] = np.zeros(getattr(block, count), np.uint8)
    return pyvista.MultiBlock(blocks).combine()
