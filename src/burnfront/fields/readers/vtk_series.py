"""ParaView's lists of VTK files and their times: `.pvd` and `.series`."""

import json
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import xarray as xr

from burnfront.errors import InputError, located
from burnfront.fields.lazy import deferred
from burnfront.fields.options import ReadOptions
from burnfront.fields.readers import format_of, vtk
from burnfront.runtime.progress import track


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    listed = _listed(path)
    if not listed or len({time for time, _ in listed}) < len(listed):
        raise InputError("it must list one file for each time; save the parts as one .vtm each.")
    snapshots = []
    for time, file in track(listed, "Opening"):
        with located(file.name):
            if not file.is_file() or format_of(file) != "vtk":
                raise InputError("it is listed, but is missing or is no VTK file.")
            (data,) = deferred(partial(vtk.snapshot, file.resolve(), None))
        snapshots.append(data.assign_coords(time=time).assign_attrs(path=str(file)))
    return snapshots


def _listed(path: Path) -> list[tuple[float, Path]]:
    if path.suffix.lower() == ".pvd":
        items = [item.attrib for item in ElementTree.parse(path).iter("DataSet")]
        return [(float(item.get("timestep", 0)), path.parent / item["file"]) for item in items]
    items = json.loads(path.read_bytes())["files"]
    return [(float(item["time"]), path.parent / item["name"]) for item in items]
