"""Labels as the OpenFOAM fields `regime` and `regimeDistance`, in the case or in a new folder."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.fields.layout import REGIME_NAMES, snapshot_count, snapshot_file
from burnfront.fields.readers.foam_case import LABEL_FIELDS, Rank, rank_at
from burnfront.fields.writers import Labelled, whole_snapshots
from burnfront.runtime.extras import require
from burnfront.store import atomic_path

_CONSTRAINTS = ("empty", "wedge", "symmetry", "cyclic", "processor", "nonConformal")
"""Patches whose kind the mesh dictates, by how their kinds begin."""


def targets(data: xr.Dataset, path: Path) -> list[Path]:
    folders = [snapshot_file(data, snapshot) for snapshot in range(snapshot_count(data))]
    if path.resolve() in folders:
        raise InputError(f"{path} is one time of the case; name the case's own folder.")
    times = [folder.name for folder in folders]
    return [
        copy / time / rank.region / name
        for rank, copy in _ranks(data, path)
        for time in times
        for name in LABEL_FIELDS.values()
    ]


def write(data: xr.Dataset, path: Path, names: Sequence[str], chunks: Iterable[Labelled]) -> None:
    ranks = _ranks(data, path)
    for snapshot, fields in whole_snapshots(chunks):
        time, start = snapshot_file(data, snapshot).name, 0
        for rank, copy in ranks:
            cells = slice(start, start := start + rank.count(time))
            patches = _patches(rank, time)
            for name, values in fields.items():
                file = copy / time / rank.region / LABEL_FIELDS[name]
                _write_field(file, values[cells], patches, names)


def _ranks(data: xr.Dataset, path: Path) -> list[tuple[Rank, Path]]:
    """Each rank of the case, and its place under `path`."""
    case, region = snapshot_file(data, 0).parent, data.attrs["region"]
    folders = [Path(folder) for folder in data.attrs["ranks"]]
    return [(rank_at(own, region), path / own.relative_to(case)) for own in folders]


def _patches(rank: Rank, time: str) -> dict[str, dict[str, Any]]:
    """By the mesh if it is there, since a field may name its patches through macros."""
    if (mesh := rank.mesh(time)) and mesh.file("boundary").found():
        listed = dict(mesh.file("boundary").entries()[None])
    else:
        listed = rank.file(time, next(iter(rank.fields(time)))).entries().get("boundaryField", {})
    patches: dict[str, dict[str, Any]] = {}
    for name, entry in listed.items():
        if isinstance(entry, dict):
            kind = str(entry.get("patchType", entry.get("type")))
            fixed = kind.startswith(_CONSTRAINTS)
            patches[name] = {"type": kind, "value": 0.0} if fixed else {"type": "zeroGradient"}
    return patches


def _write_field(
    path: Path, values: NDArray[Any], patches: dict[str, dict[str, Any]], names: Sequence[str]
) -> None:
    foamlib = require("foamlib", extra="openfoam")
    header = {
        "version": 2.0,
        "format": "binary",
        "class": "volScalarField",
        "arch": '"LSB;label=32;scalar=64"',
        "note": json.dumps(
            f"{REGIME_NAMES}: {', '.join(names)}".replace('"', "'").replace("\\", "/")
        ),
        "object": path.name,
    }
    field = {"dimensions": [0] * 7, "internalField": values.astype("<f8"), "boundaryField": patches}
    with atomic_path(path) as partial:
        partial.write_bytes(foamlib.FoamFile.dumps({"FoamFile": header, **field}))
