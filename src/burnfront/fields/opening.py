"""From a path to a data set."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np
import xarray as xr

from burnfront.errors import InputError, argument, located, unknown
from burnfront.fields.chunks import unreadable_as_error
from burnfront.fields.conversion import convert
from burnfront.fields.finding import family, in_order, members
from burnfront.fields.layout import path_of, snapshot_count
from burnfront.fields.lazy import deferred
from burnfront.fields.options import ReadOptions
from burnfront.fields.readers import format_of, reader_of
from burnfront.fields.series import stack
from burnfront.fields.table_series import FEWEST_FILES, read_alike
from burnfront.fields.understanding import Understanding, check_alike, least_alike, understand
from burnfront.runtime.progress import track
from burnfront.store import PathLike


def open_fields(path: PathLike, options: ReadOptions | None = None) -> xr.Dataset:
    """The snapshots in a file, a case, a folder or a pattern, lazily and in SI.

    The fields are `T`, `p`, `rho` and `Y_<species>`, as far as the files give or imply them, on
    `time` if there are several snapshots, with `volume` where cells differ in size.

    Parameters
    ----------
    path : path
        A file, a case's folder, a folder of snapshots, or a pattern such as `"plt*"`.
    options : ReadOptions, optional
        For files that do not explain themselves.

    Examples
    --------
    >>> open_fields("run.nc")["T"].max()
    """
    options = options or ReadOptions()
    files = members(Path(path))
    if (series := _table_series(files, options)) is not None:
        return _run([series], {}, path, options)
    return _run(*_parts(files, options), path, options)


def open_runs(
    paths: PathLike | Sequence[PathLike], options: ReadOptions | None = None
) -> list[xr.Dataset]:
    """One data set for each path, except that numbered snapshots (`plt*`) make one run.

    Parameters
    ----------
    paths : path, or list of paths
        Each as for `open_fields`.
    options : ReadOptions, optional
        For all of them.

    Examples
    --------
    >>> (run,) = open_runs("run.nc")
    """
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    options = options or ReadOptions()
    runs = []
    for pattern, group in groupby(map(Path, paths), family):
        files = list(group)
        if len(files) > 1 and all(members(file) == [file] for file in files):
            if (series := _table_series(in_order(files), options)) is not None:
                runs.append(_run([series], {}, pattern, options))
                continue
            parts, faults = _parts(in_order(files), options)
            times = [part["time"].values.flat[0] for part in parts if "time" in part.coords]
            single = len(parts) == len(files) and all(snapshot_count(p) == 1 for p in parts)
            if single and len(set(times)) == len(times):
                runs.append(_run(parts, faults, pattern, options))
                continue
        runs += [open_fields(file, options) for file in files]
    return runs


def _table_series(files: list[Path], options: ReadOptions) -> xr.Dataset | None:
    """Many small tables at once, if they are all alike and sound."""
    if len(files) < FEWEST_FILES or format_of(files[-1]) not in ("table", None):
        return None
    last, *later = _raw_parts(files[-1], options, alone=True)
    if later or (raw := read_alike(files, last, options)) is None:
        return None
    try:
        raw = _renamed(raw, options)
        known = understand(raw.isel(time=-1), options)
        with np.errstate(all="ignore"):
            suspects = least_alike(raw, known)
        for snapshot in suspects:
            check_alike(raw.isel(time=snapshot), known, options)
    except InputError:
        return None
    data = convert(raw, known).assign_coords(file=("time", [str(file) for file in files]))
    return None if "time" in data.coords and len(set(data["time"].values)) < len(files) else data


def _parts(files: list[Path], options: ReadOptions) -> tuple[list[xr.Dataset], dict[str, str]]:
    """The files' snapshots and series, and what is wrong with any that is unlike the others."""
    understood: dict[frozenset[tuple[str, str]], Understanding] = {}
    converted, faults = [], {}
    # Later snapshots tell most: a first one is often uniform, which fits any reading.
    for file in track(files[::-1], "Opening"):
        checked = set()
        for raw in reversed(_raw_parts(file, options, alone=len(files) == 1)):
            with _located_once(path_of(raw)), unreadable_as_error():
                raw = _renamed(raw, options)
                fields = frozenset(
                    (str(n), str(v.attrs.get("units"))) for n, v in raw.variables.items()
                )
                if fields not in understood:
                    understood[fields] = understand(raw, options)
                elif fields not in checked:
                    try:
                        check_alike(raw, understood[fields], options)
                    except InputError as error:  # the choice of snapshots may yet leave it out
                        faults[path_of(raw)] = str(error)
                checked.add(fields)
                converted.append(convert(raw, understood[fields]))
    return converted[::-1], faults


def _raw_parts(file: Path, options: ReadOptions, alone: bool) -> list[xr.Dataset]:
    with located(file), unreadable_as_error():
        read, whole = reader_of(file)
        job = partial(read, file.absolute(), options)
        parts = deferred(job) if whole and not alone else job()
    return [raw.assign_attrs({"path": str(file)} | raw.attrs) for raw in parts]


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
    if strays := options.rename.keys() - raw.variables.keys():
        raise unknown(f"field in {argument('rename')}", min(strays), map(str, raw.variables))
    if len(set(options.rename.values())) < len(options.rename):
        raise InputError(f"{argument('rename')} gives two fields the same name.")
    displaced = set(options.rename.values()) & raw.variables.keys() - options.rename.keys()
    return raw.rename_vars({name: f"file's {name}" for name in displaced}).rename_vars(
        options.rename
    )


def _run(
    parts: list[xr.Dataset], faults: dict[str, str], path: PathLike, options: ReadOptions
) -> xr.Dataset:
    data = stack(parts)
    if options.snapshots is not None:
        count = snapshot_count(data)
        if not range(count)[options.snapshots]:
            raise InputError(
                f"{path}: {argument('snapshots')} keeps none of its {count}, counted from 0."
            )
        data = stack([data.isel(time=options.snapshots, missing_dims="ignore")])
    for snapshot in range(snapshot_count(data)):
        if (file := path_of(data, snapshot)) in faults:
            with _located_once(file):
                raise InputError(faults[file])
    if "cells" in data.coords and "time" not in data.dims:
        data = data.isel(cell=slice(data["cells"].item())).drop_vars("cells")
    data = data if "file" in data.coords else data.assign_attrs(file=path_of(data))
    return data.assign_attrs(path=str(path))
