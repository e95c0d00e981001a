"""From a path to a data set."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path

import xarray as xr

from burnfront.errors import InputError, located, unknown
from burnfront.fields.conversion import convert
from burnfront.fields.finding import family, in_order, members
from burnfront.fields.layout import path_of, snapshot_count
from burnfront.fields.lazy import deferred
from burnfront.fields.options import ReadOptions
from burnfront.fields.readers import reader_of
from burnfront.fields.series import stack
from burnfront.fields.understanding import Understanding, understand
from burnfront.runtime.progress import track
from burnfront.store import PathLike


def open_fields(path: PathLike, options: ReadOptions | None = None) -> xr.Dataset:
    """The snapshots in a file, a case, a folder or a pattern, lazily and in SI.

    The fields are `T`, `p`, `rho` and `Y_<species>`, as far as the files give or imply them, on
    `time` if there are several snapshots, with `volume` where cells differ in size.
    """
    options = options or ReadOptions()
    return _run(_parts(members(Path(path)), options), path, options)


def open_runs(paths: Sequence[PathLike], options: ReadOptions | None = None) -> list[xr.Dataset]:
    """One data set for each path, except that numbered snapshots (`plt*`) make one run."""
    options = options or ReadOptions()
    runs = []
    for pattern, group in groupby(map(Path, paths), family):
        files = list(group)
        if len(files) > 1 and all(members(file) == [file] for file in files):
            parts = _parts(in_order(files), options)
            times = [part["time"].values.flat[0] for part in parts if "time" in part.coords]
            single = len(parts) == len(files) and all(snapshot_count(p) == 1 for p in parts)
            if single and len(set(times)) == len(times):
                runs.append(_run(parts, pattern, options))
                continue
        runs += [open_fields(file, options) for file in files]
    return runs


def _parts(files: list[Path], options: ReadOptions) -> list[xr.Dataset]:
    raws = []
    for file in track(files, "Opening"):
        read, whole = reader_of(file)
        job = partial(read, file.absolute(), options)
        with located(file):
            parts = deferred(job) if whole and len(files) > 1 else job()
        raws += [raw.assign_attrs({"path": str(file)} | raw.attrs) for raw in parts]
    # Later snapshots tell most: a first one is often uniform, which fits any reading.
    understood: dict[frozenset[tuple[str, str]], Understanding] = {}
    converted = []
    for raw in reversed(raws):
        with _located_once(path_of(raw)):
            raw = _renamed(raw, options)
            fields = frozenset(
                (str(n), str(v.attrs.get("units"))) for n, v in raw.variables.items()
            )
            if fields not in understood:
                understood[fields] = understand(raw, options)
            converted.append(convert(raw, understood[fields]))
    return converted[::-1]


@contextmanager
def _located_once(path: str) -> Iterator[None]:
    """As `located`; an error in reading cells names its file already."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(path):
            raise
        raise InputError(f"{path}: {error}") from error


def _renamed(raw: xr.Dataset, options: ReadOptions) -> xr.Dataset:
    for old in options.rename.keys() - raw.variables.keys():
        raise unknown("field in --rename", old, map(str, raw.variables))
    if len(set(options.rename.values())) < len(options.rename):
        raise InputError("--rename gives two fields the same name.")
    displaced = set(options.rename.values()) & raw.variables.keys() - options.rename.keys()
    return raw.rename_vars({name: f"file's {name}" for name in displaced}).rename_vars(
        options.rename
    )


def _run(parts: list[xr.Dataset], path: PathLike, options: ReadOptions) -> xr.Dataset:
    data = stack(parts)
    if options.snapshots is not None:
        count = snapshot_count(data)
        if not range(count)[options.snapshots]:
            raise InputError(f"{path}: --snapshots keeps none of its {count}, counted from 0.")
        data = stack([data.isel(time=options.snapshots, missing_dims="ignore")])
    if "cells" in data.coords and "time" not in data.dims:
        data = data.isel(cell=slice(data["cells"].item())).drop_vars("cells")
    data = data if "file" in data.coords else data.assign_attrs(file=path_of(data))
    return data.assign_attrs(path=str(path))
