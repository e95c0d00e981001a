"""Formats that are known but not read, and how to convert each."""

import re
from collections.abc import Iterable
from pathlib import Path

from burnfront.errors import InputError

_PARAVIEW = "open it in ParaView, and save it as .vtu, .vtm or .vtkhdf"
_XARRAY = "save its arrays as netCDF with xarray, or as a table with a header"
_TECPLOT = "in Tecplot, write it as ASCII (.dat)"
_FLUENT = "in Fluent, save it as .cas.h5 and .dat.h5, or export its cells as ASCII"

# A format's name, its files' names, the start of their content, and the way to convert them.
_FORMATS = (
    ("Fluent's older format", r"\.(cas|cas\.gz|dat\.gz)", rb'\s*\([012] ["\d]', _FLUENT),
    ("an archive", r"\.(tar|tgz|zip|gz|bz2|xz|zst|7z)", b"", "unpack it, and name what it holds"),
    ("binary Tecplot", r"\.szplt", rb"#!TDV|#!SZPLT", _TECPLOT),
    ("CGNS", r"\.cgns", rb"(?s).{0,8}ADF Database", _PARAVIEW),
    ("Exodus", r"\.(e|exo|ex2|exii)(\.\d+\.\d+)?", b"", _PARAVIEW),
    ("EnSight", r"\.(case|encas)", rb"(?i)\s*FORMAT\s+type:\s*ensight", _PARAVIEW),
    ("XDMF", r"\.(xdmf|xmf|xdmf3)", b"", f"name the HDF5 file that it points to, or {_PARAVIEW}"),
    ("ADIOS", r"\.bp\d?", b"", _PARAVIEW),
    ("Nek5000", r"\.(nek5000|f\d{5})", rb"#std ", _PARAVIEW),
    ("PLOT3D", r"\.(p3d|q)", b"", _PARAVIEW),
    ("Silo", r"\.silo", b"", "open it in VisIt, and export it as VTK"),
    ("CFX", r"\.(res|trn)", b"", "in CFD-Post, export its cells as CSV"),
    ("STAR-CCM+", r"\.(sim|simh|ccm)", b"", "in STAR-CCM+, export an XYZ internal table as CSV"),
    ("a mesh with no solution", r"\.(msh|msh\.h5|stl|su2)", b"", "name the solver's results"),
    ("FDS", r"\.(smv|sf)", b"", "convert it to CSV with fds2ascii"),
    ("MATLAB", r"\.mat", rb"MATLAB \d", _XARRAY),
    ("NumPy", r"\.np[yz]", rb"\x93NUMPY", _XARRAY),
    ("a pickle", r"\.(pkl|pickle)", b"", _XARRAY),
)  # fmt: skip
_ALSO_OF_TABLES = (".e", ".q", ".res", ".sim", ".mat")
_BY_HDF_GROUP = {
    "CGNSLibraryVersion": ("CGNS", _PARAVIEW),
    "Chombo_global": ("Chombo", "open it in VisIt, and export it as VTK"),
    "level_0": ("AMReX's HDF5", "have the solver write its native plotfiles"),
    "results/1/phase-1": ("Fluent's results", "give it its name back, ending in .dat.h5"),
}


def refuse_unread(path: Path) -> None:
    """Refuse a file or folder in one of these formats, by the format's name."""
    head = b""
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(64)
    if path.suffix.lower() in _ALSO_OF_TABLES and re.fullmatch(rb"[\s -~]+", head):
        return
    for name, ending, start, advice in _FORMATS:
        if re.search(f"(?i)({ending})$", path.name) or (start and re.match(start, head)):
            raise _unread(name, advice)
    if (path / "Header").is_file() and (path / "Header").read_bytes()[:5].lower() == b"check":
        raise _unread("an AMReX checkpoint", "restart from it, and have the solver plot")
    if group := hdf_group(path, _BY_HDF_GROUP) if not path.name.endswith(".dat.h5") else None:
        raise _unread(*_BY_HDF_GROUP[group])


def hdf_group(path: Path, groups: Iterable[str]) -> str | None:
    """The first of `groups` that a file has, if it is HDF5 and not named as netCDF."""
    if not path.is_file() or path.suffix.lower() in (".nc", ".nc4", ".csv"):
        return None
    with path.open("rb") as stream:
        if stream.read(4) != b"\x89HDF":
            return None
    import h5py

    try:
        with h5py.File(path, locking=False) as file:
            return next((group for group in groups if group in file), None)
    except (OSError, RuntimeError, KeyError):  # its reader will say what is wrong
        return None


def _unread(name: str, advice: str) -> InputError:
    return InputError(f"this is {name}, which burnfront does not read; {advice}.")
