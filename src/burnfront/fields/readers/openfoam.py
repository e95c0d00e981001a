"""OpenFOAM cases: text or binary, whole, decomposed or collated, with or without a mesh."""

from dataclasses import replace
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
from burnfront.fields.readers.foam_files import FoamFile
from burnfront.fields.readers.foam_mesh import Mesh, box_of

_GEOMETRY = {"Cx": "x", "Cy": "y", "Cz": "z", "V": "volume"}
"""As `postProcess` writes it, which serves where the mesh was not kept."""
_KINEMATIC = r"dimensions\s*\[\s*0\s+2\s+-2\b"
"""Incompressible solvers store the pressure over the density."""


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    folder = (path if path.is_dir() else path.parent).resolve()
    one_time = (
        is_time_folder(folder) and not times_in(folder) and not any(folder.glob("processor*"))
    )
    case, region = folder.parent if one_time else folder, options.group or ""
    ranks = [Rank(case, region)] if one_time else ranks_of(case, region)
    times, notes = [folder.name] if one_time else ranks[0].times, []
    if not times:
        raise InputError("it holds no times.")
    check_all_ranks(case, ranks, times[-1])
    if "T" not in (last := ranks[0].fields(times[-1])) and (regions := ranks[0].regions(times[-1])):
        raise InputError(
            f"its fields lie in regions ({', '.join(regions)}); choose one, as in "
            f"{argument('group', regions[0])}."
        )
    if not last:
        raise InputError("its last time holds no fields.")
    # From two ranks, so that a field which the first has lost is still asked for.
    listed = {time: ranks[0].fields(time) | ranks[-1].fields(time) for time in times}
    if times[1:] and float(times[0]) == 0 and ranks[0].solution(times[1]) - listed[times[0]].keys():
        times = times[1:]
        notes.append("Time 0 is left out, since it lacks fields that the solver wrote later.")
    attrs: dict[str, Any] = {
        "format": f"OpenFOAM, {len(ranks)} ranks" if len(ranks) > 1 else "OpenFOAM",
        "unit_system": "si",
        "fractions": "mass",
        "ranks": [str(rank.folder) for rank in ranks],
        "region": region,
    }
    if step := _time_step(case, ranks[0], times[-1]):
        attrs["time_step"] = step
    box = cache(partial(box_of, case / "system" / "blockMeshDict"))
    snapshots = []
    for time in times:
        data = _snapshot(ranks, time, listed[time]).assign_attrs(attrs, notes=notes)
        if "x" not in data and len(ranks) == 1 and (positions := box(data.sizes["cell"])):
            data = data.assign({name: ("cell", values) for name, values in positions.items()})
            data.attrs["notes"] = [*notes, "There is no mesh; positions follow blockMeshDict."]
        snapshots.append(data.assign_attrs(path=str(case / time)))
    return snapshots


def _time_step(case: Path, rank: Rank, time: str) -> float | None:
    """The solver's last step [s]. Steady runs and those with local steps count in iterations."""
    record = replace(rank, region="").file(time, "uniform/time")
    schemes = FoamFile(case / "system" / rank.region / "fvSchemes")
    if schemes.found() and schemes.search(r"default\s+(localEuler|steadyState)", limit=-1):
        return None
    steps = record.search(r"\bdeltaT\s+([-+.\de]+);") if record.found() else []
    return float(steps[0]) if steps and float(steps[0]) < 1 else None


def _snapshot(ranks: list[Rank], time: str, listed: dict[str, str]) -> xr.Dataset:
    sizes = [rank.count(time) for rank in ranks]

    def over_ranks(name: str, component: int | None = None) -> xr.Variable:
        return in_pieces(
            sizes, lambda rank: _values(ranks[rank].file(time, name), sizes[rank], component)
        )

    fields: dict[str, xr.Variable] = {}
    for name, kind in listed.items():
        if kind == "Vector":
            fields |= {f"{name}:{part}": over_ranks(name, part) for part in range(3)}
        elif name == "p" and ranks[0].file(time, name).search(_KINEMATIC, limit=2048):
            fields["kinematic_p"] = over_ranks(name)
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


def _values(file: FoamFile, count: int, component: int | None) -> NDArray[Any]:
    values = file.cell_values(1 if component is None else 3)[..., component or 0]
    if values.ndim and len(values) != count:
        raise InputError(f"{file} holds {len(values):,} values, for {count:,} cells.")
    return np.broadcast_to(values, count)
