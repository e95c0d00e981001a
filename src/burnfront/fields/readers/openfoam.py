"""OpenFOAM cases: ASCII, binary or gzipped, whole or decomposed, with or without a mesh."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError, argument
from burnfront.fields.lazy import in_pieces
from burnfront.fields.options import ReadOptions
from burnfront.fields.readers import is_time_folder
from burnfront.fields.readers.foam_case import Rank, check_all_ranks, ranks_of, times_in
from burnfront.fields.readers.foam_files import entries
from burnfront.fields.readers.foam_mesh import Mesh, box_of

_GEOMETRY = {"Cx": "x", "Cy": "y", "Cz": "z", "V": "volume"}
"""As `postProcess` writes it, which serves where the mesh was not kept."""


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    folder = (path if path.is_dir() else path.parent).resolve()
    one_time = (
        is_time_folder(folder) and not times_in(folder) and not any(folder.glob("processor*"))
    )
    case, region = folder.parent if one_time else folder, options.group or ""
    ranks = [Rank(case, region)] if one_time else ranks_of(case, region)
    times, notes = [folder.name] if one_time else ranks[0].times, []
    if not times or not ranks[0].fields(times[-1]):
        raise InputError(
            f"its last time holds no fields; if they are in a region, give {argument('group')}."
        )
    check_all_ranks(case, ranks, times[-1])
    # From two ranks, so that a field which the first has lost is still asked for.
    listed = {time: ranks[0].fields(time) | ranks[-1].fields(time) for time in times}
    if times[1:] and float(times[0]) == 0 and ranks[0].solution(times[1]) - listed[times[0]].keys():
        times = times[1:]
        notes.append("Time 0 is left out, since it lacks fields that the solver wrote later.")
    attrs = {
        "format": f"OpenFOAM, {len(ranks)} ranks" if len(ranks) > 1 else "OpenFOAM",
        "unit_system": "si",
        "fractions": "mass",
        "ranks": [str(rank.folder) for rank in ranks],
        "region": region,
    }
    box = cache(partial(box_of, case / "system" / "blockMeshDict"))
    snapshots = []
    for time in times:
        data = _snapshot(ranks, time, listed[time]).assign_attrs(attrs, notes=notes)
        if "x" not in data and len(ranks) == 1 and (positions := box(data.sizes["cell"])):
            data = data.assign({name: ("cell", values) for name, values in positions.items()})
            data.attrs["notes"] = [*notes, "There is no mesh; positions follow blockMeshDict."]
        snapshots.append(data.assign_attrs(path=str(case / time)))
    return snapshots


def _snapshot(ranks: list[Rank], time: str, listed: dict[str, str]) -> xr.Dataset:
    folders, sizes = [rank.at(time) for rank in ranks], [rank.count(time) for rank in ranks]

    def over_ranks(name: str, component: int | None = None) -> xr.Variable:
        return in_pieces(sizes, lambda rank: _values(folders[rank] / name, sizes[rank], component))

    fields: dict[str, xr.Variable] = {}
    for name, kind in listed.items():
        if kind == "Vector":
            fields |= {f"{name}:{part}": over_ranks(name, part) for part in range(3)}
        else:
            fields[_GEOMETRY.get(name, name)] = over_ranks(name)
    meshes = [rank.mesh(time) for rank in ranks]
    if present := [mesh for mesh in meshes if mesh]:
        if len(present) < len(meshes):
            raise InputError(f"processor{meshes.index(None)} lacks its mesh; others have theirs.")
        for row, name in enumerate(_GEOMETRY.values()):
            fields[name] = in_pieces(sizes, partial(_geometry_row, present, row))
    attrs = {"piece_cells": max(sizes), "mesh": str(hash((ranks[0].folder, *meshes)))}
    return xr.Dataset(fields, {"time": float(time)}, attrs)


def _geometry_row(meshes: list[Mesh], row: int, rank: int) -> NDArray[Any]:
    return meshes[rank].geometry()[row]


def _values(path: Path, count: int, component: int | None) -> NDArray[Any]:
    stored = entries(path).get("internalField")
    values = np.asarray(stored if isinstance(stored, np.ndarray | float | int | list) else "")
    if values.dtype.kind not in "fi":
        raise InputError(
            f"{path} has no internalField of plain numbers. If it is not cut short, expand its "
            f"macros with `foamDictionary -expand`, or leave that time out with "
            f"{argument('snapshots')}."
        )
    values = values if component is None else values[..., component]
    if values.ndim and len(values) != count:
        raise InputError(f"{path} holds {len(values):,} values, for {count:,} cells.")
    return np.broadcast_to(values, count)
