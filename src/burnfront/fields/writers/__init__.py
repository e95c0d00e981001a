"""One module for each format that labels are written in.

Each has `write(data, path, names, chunks)` and, if it writes several files, `targets(data, path)`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.fields.chunks import Chunk
from burnfront.store import PathLike

Labelled = tuple[Chunk, Mapping[str, NDArray[Any]]]
"""Where some cells lie, and their `regime` and `distance`."""
LabelWriter = Callable[[Sequence[str], Iterable[Labelled]], None]
"""Takes the regimes' names, and every chunk in order."""

_BY_ENDING = {
    ".nc": "netcdf",
    **dict.fromkeys((".csv", ".parquet"), "table"),
    **dict.fromkeys((".pvd", ".vtu", ".vtr", ".vti", ".vtk"), "vtk"),
}


def whole_snapshots(chunks: Iterable[Labelled]) -> Iterator[tuple[int, dict[str, NDArray[Any]]]]:
    """Each snapshot's number and fields, for formats that cannot be written in parts."""
    for snapshot, own in groupby(chunks, lambda labelled: labelled[0].snapshot):
        parts = [fields for _, fields in own]
        yield snapshot, {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def label_writer(data: xr.Dataset, path: PathLike) -> tuple[LabelWriter, list[Path]]:
    """The writer that a name's ending asks for, and the files that it will write.

    A folder gets OpenFOAM fields.
    """
    path = Path(path)
    name = "openfoam" if path.is_dir() or not path.suffix else _BY_ENDING.get(path.suffix.lower())
    if name is None or (name == "openfoam" and "ranks" not in data.attrs):
        raise InputError(
            f"{path}: the name must end in one of {', '.join(_BY_ENDING)}; or, if the data are an "
            "OpenFOAM case, be a folder."
        )
    module = import_module(f"{__name__}.{name}")
    targets = module.targets(data, path) if name in ("openfoam", "vtk") else [path]
    return partial(module.write, data, path), targets
