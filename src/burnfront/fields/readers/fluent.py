"""Fluent's `.dat.h5` on the mesh of its `.cas.h5`, through VTK's reader."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import h5py
import xarray as xr

from burnfront.errors import InputError, argument
from burnfront.fields.options import ReadOptions
from burnfront.fields.readers import vtk

_EXPORT = "export its cells with File > Export > Solution Data, as ASCII"
_NAMES = {
    "T": "temperature",
    "P": "pressure",
    "DENSITY": "density",
    "U": "x-velocity",
    "V": "y-velocity",
    "W": "z-velocity",
}


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    case, results = _pair(path)
    with h5py.File(case, locking=False) as file:
        if "meshes/1/cells/tree" in file:  # VTK would count a refined cell beside its children
            raise InputError(f"this Fluent mesh has been adapted, which cannot be read; {_EXPORT}.")
        is_plane = file["meshes/1"].attrs["dimension"] == 2
    with TemporaryDirectory() as folder:  # VTK looks for results only under the case's own name
        for source, name in ((case, "run.cas.h5"), (results, "run.dat.h5")):
            try:
                Path(folder, name).symlink_to(source)
            except OSError:  # Windows may not allow links
                shutil.copyfile(source, Path(folder, name))
        (data,) = vtk.snapshot(Path(folder, "run.cas.h5"), None)
    names = {name: str(name).removeprefix("SV_") for name in data.data_vars}
    data = data.rename_vars(
        {
            name: _NAMES.get(own, f"SV_{own}")
            for name, own in names.items()
            if own.isupper() or ":" in own
        }
    )
    notes = (
        ["The mesh is a plane; if it is axisymmetric, its areas are not rings."] if is_plane else []
    )
    if "SV_Y:0" in data:
        notes.append(
            "The species have no names here; name them in the order of Fluent's mixture, as in "
            f"{argument('rename', {'SV_Y:0': 'Y_CH4'})}."
        )
    return [data.assign_attrs(format="Fluent CFF", unit_system="si", gauge=1, notes=notes)]


def _pair(path: Path) -> tuple[Path, Path]:
    """The case and the results. Autosaved results share a case, whose name theirs start with."""
    stem = path.name[: -len(".dat.h5")]
    results = path.with_name(f"{stem}.dat.h5")
    if not results.is_file():
        raise InputError(f"this Fluent case holds only the mesh; name its results, {results.name}.")
    cases = {file.name[: -len(".cas.h5")]: file for file in path.parent.glob("*.cas.h5")}
    fitting = [name for name in cases if f"{stem}-".startswith(f"{name}-")]
    if not fitting:
        raise InputError(
            f"these are Fluent's results, whose mesh lies in its case file; put {stem}.cas.h5 "
            f"beside them, or {_EXPORT}."
        )
    return cases[max(fitting, key=len)], results
