"""One module for each format, with `read(path, options) -> list[xarray.Dataset]`.

A reader returns snapshots, or series on `time`, with the file's own names and numbers. It sets the
attribute `format` and, if cells can only be read so many at a time, `piece_cells`.
"""

import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import xarray as xr

from burnfront.errors import InputError
from burnfront.fields.options import ReadOptions
from burnfront.fields.readers.unread import hdf_group, refuse_unread

Reader = Callable[[Path, ReadOptions], list[xr.Dataset]]

_BY_ENDING = {
    "netcdf": ".nc .nc4 .cdf .netcdf .h5 .hdf .hdf5",
    "vtk": ".vtk .vtu .vti .vtr .vts .vtp .vtm .pvtu .pvti .pvtr .pvts .vtkhdf .vthb .vtpd",
    "vtk_series": ".pvd .series",
    "table": ".csv .tsv .xlsx .xls .ods",
    "parquet": ".parquet",
    "openfoam": ".foam .openfoam",
}
_BY_CONTENT = {
    "netcdf": rb"CDF[\1\2\5]|\x89HDF",
    "su2": rb"\xec\x2b\x08\0",
    "table": rb"\s*(cell|node)number",  # Fluent's exports have no ending
    "tecplot": rb"(?is)(.*[\r\n])?\s*variables\s*=",
}
_LOADED_WHOLE = ("vtk", "table", "tecplot", "su2", "fluent")
_TIME = re.compile(r"-?\d+(\.\d*)?([eE][-+]?\d+)?")


def is_time_folder(path: Path) -> bool:
    """Whether this could be one of an OpenFOAM case's times."""
    return bool(_TIME.fullmatch(path.name)) and path.is_dir()


def format_of(path: Path) -> str | None:
    """The name of the module that reads a file or folder, if any surely does."""
    if path.is_dir():
        return _folder_format(path)
    if path.name == "info.json":
        return "blastnet"
    if path.name.endswith((".cas.h5", ".dat.h5")):
        return "fluent"
    if hdf_group(path, ["VTKHDF"]):
        return "vtk"
    for name, endings in _BY_ENDING.items():
        if path.suffix.lower() in endings.split():
            return name
    if not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(4096).removeprefix(b"\xef\xbb\xbf")
    return next((name for name, start in _BY_CONTENT.items() if re.match(start, head)), None)


def _folder_format(folder: Path) -> str | None:
    if (folder / "Header").is_file():
        return None if (folder / "Header").read_bytes()[:5].lower() == b"check" else "amrex"
    if (folder / "info.json").is_file():
        return "blastnet"
    if (folder / "zarr.json").is_file() or (folder / ".zgroup").is_file():
        return "netcdf"
    if any(
        is_time_folder(child) or child.name.startswith("processor") for child in folder.iterdir()
    ):
        return "openfoam"
    return "openfoam" if is_time_folder(folder.resolve()) else None


def reader_of(path: Path) -> tuple[Reader, bool]:
    """The reader of a path, and whether it loads the whole file. Unknown text is a table."""
    refuse_unread(path)
    name = format_of(path)
    if name is None and path.is_dir():
        raise InputError("this folder is no case or plotfile; narrow the pattern.")
    name = name or "table"
    return import_module(f"{__name__}.{name}").read, name in _LOADED_WHOLE
