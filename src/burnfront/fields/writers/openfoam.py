"""Labels as the OpenFOAM fields `regime` and `regimeDistance`, in the case or in a new folder."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.fields.layout import REGIME_NAMES, snapshot_count, snapshot_file
from burnfront.fields.readers.foam_case import LABEL_FIELDS, Rank, rank_at
from burnfront.fields.readers.foam_files import FoamFile
from burnfront.fields.writers import Labelled, whole_snapshots
from burnfront.store import atomic_path

_CONSTRAINTS = ("empty", "wedge", "symmetry", "cyclic", "processor", "nonConformal")
"""Patches whose kind the mesh dictates, by how their kinds begin."""


def targets(data: xr.Dataset, path: Path) -> list[Path]:
    folders = [snapshot_file(data, snapshot) for snapshot in range(snapshot_count(data))]
    if path.resolve() in folders:
        raise InputError(f"{path} is one time of the case; name the case's own folder.")
    files = (
        _place(data, path, rank, folder.name).with_name(name)
        for rank in _ranks(data)
        for folder in folders
        for name in LABEL_FIELDS.values()
    )
    return list(dict.fromkeys(files))


def write(data: xr.Dataset, path: Path, names: Sequence[str], chunks: Iterable[Labelled]) -> None:
    ranks = _ranks(data)
    for snapshot, fields in whole_snapshots(chunks):
        time = snapshot_file(data, snapshot).name
        starts = np.cumsum([rank.count(time) for rank in ranks])[:-1]
        patches = [_patches(rank, time) for rank in ranks]
        for name, values in fields.items():
            blocks = defaultdict(list)
            for rank, own, kinds in zip(ranks, np.split(values, starts), patches, strict=True):
                file = _place(data, path, rank, time).with_name(LABEL_FIELDS[name])
                is_collated = _first_field(rank, time).block is not None
                blocks[file, is_collated].append(_field(file.name, own, kinds, names))
            for (file, is_collated), contents in blocks.items():
                with atomic_path(file) as partial:
                    partial.write_bytes(
                        _collated(file.name, contents) if is_collated else contents[0]
                    )


def _ranks(data: xr.Dataset) -> list[Rank]:
    return [rank_at(Path(folder), data.attrs["region"]) for folder in data.attrs["ranks"]]


def _first_field(rank: Rank, time: str) -> FoamFile:
    return rank.file(time, next(iter(rank.fields(time))))


def _place(data: xr.Dataset, path: Path, rank: Rank, time: str) -> Path:
    """Where one of a rank's fields would lie, if the case were at `path`."""
    return path / _first_field(rank, time).path.relative_to(snapshot_file(data, 0).parent)


def _patches(rank: Rank, time: str) -> str:
    """By the mesh if it is there, since a field may name its patches through macros."""
    if (mesh := rank.mesh(time)) and mesh.file("boundary").found():
        listed = dict(mesh.file("boundary").entries()[None])
    else:
        listed = _first_field(rank, time).entries().get("boundaryField", {})
    lines = []
    for name, entry in listed.items():
        if isinstance(entry, dict):
            kind = str(entry.get("patchType", entry.get("type")))
            kind = f"{kind}; value uniform 0" if kind.startswith(_CONSTRAINTS) else "zeroGradient"
            lines.append(f"    {name} {{ type {kind}; }}\n")
    return "".join(lines)


def _header(kind: str, name: str, note: str) -> str:
    return (
        f'FoamFile\n{{\n    version 2.0;\n    format binary;\n    arch "LSB;label=32;scalar=64";\n'
        f"    class {kind};\n    note {json.dumps(note)};\n    object {name};\n}}\n"
    )


def _collated(name: str, blocks: list[bytes]) -> bytes:
    header = _header("decomposedBlockData", name, REGIME_NAMES).encode()
    return header + b"".join(b"\n%d\n(%b)\n" % (len(block), block) for block in blocks)


def _field(name: str, values: NDArray[Any], patches: str, names: Sequence[str]) -> bytes:
    """Not by foamlib, which takes a list of 3, 6 or 9 cells for one vector or tensor."""
    note = f"{REGIME_NAMES}: {', '.join(names)}".replace('"', "'").replace("\\", "/")
    head = _header("volScalarField", name, note) + "dimensions [0 0 0 0 0 0 0];\n"
    head += f"internalField nonuniform List<scalar> {len(values)}"
    cells = b"(%b)" % values.astype("<f8").tobytes() if len(values) else b""
    return head.encode() + cells + f";\nboundaryField\n{{\n{patches}}}\n".encode()
