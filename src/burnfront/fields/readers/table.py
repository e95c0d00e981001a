"""Tables with a row for each cell: CSV and spreadsheets, from Fluent, ParaView, Cantera or SU2."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd
import xarray as xr

from burnfront.errors import InputError, argument
from burnfront.fields.formulas import surely_species
from burnfront.fields.layout import AXES
from burnfront.fields.names import QUANTITIES, STATE, named
from burnfront.fields.options import ReadOptions
from burnfront.fields.species import parse_species
from burnfront.store import PathLike
from burnfront.tables import numbers, read_header, read_table, split_unit

_FLUENT = {"cellnumber", "nodenumber", "x-coordinate"}


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    try:
        frame = read_table(path, options.columns or None, options.sheet)
    except InputError as error:
        cause = str(error).removeprefix(f"{path}: ")
        if cause.startswith("no header"):
            cause = f"no header row; name the columns, as in {argument('columns', ['x', 'T'])}."
        raise InputError(cause) from error
    gaps = frame.iloc[:, -1].isna().to_numpy()
    if gaps[-1] and not gaps[:-1].any():
        raise InputError(f"its last row, {frame.index[-1]}, is incomplete; was it cut short?")
    frame = frame.dropna(axis=1, how="all").rename(columns=partial(normalize, "NFKC"))
    data = xr.Dataset(dict(filter(None, (_field(column) for _, column in frame.items()))))
    return snapshots_of(data.assign_attrs(format="table"), options)


def _field(column: pd.Series) -> tuple[str, xr.Variable] | None:
    """A column by name, unless it is text that nothing needs."""
    name = str(column.name)
    quantity = next((ours for ours in (*STATE, *AXES, "volume") if named(ours, [name])), None)
    needed = quantity or surely_species(
        parse_species(split_unit(name)[0] if " " in name else name)[1]
    )
    if 2 * pd.to_numeric(column, errors="coerce").count() > column.count():
        values = numbers(column)
    elif quantity:  # each cell carries its unit
        unit = QUANTITIES[quantity].unit
        header = read_header(name, unit)
        name, values = f"{header.name} [{unit}]", numbers(column, unit, header.unit)
    elif needed:
        values = numbers(column)
    else:
        return None
    if needed and not np.isfinite(values).all():
        row = column.index[np.isfinite(values).argmin()]
        raise InputError(f"column {column.name!r}, row {row}: empty, NaN or infinite; fill it in.")
    return name, xr.Variable("cell", values)


def snapshots_of(data: xr.Dataset, options: ReadOptions) -> list[xr.Dataset]:
    """Add what the table's source implies, and split it where a column of times changes."""
    if not data.sizes.get("cell"):
        raise InputError("the table has no columns of numbers.")
    names = [str(name) for name in data.data_vars]
    if _FLUENT & {name.lower() for name in names}:
        data = data.assign_attrs(format="Fluent table", unit_system="si", fractions="mass", gauge=1)
    if options.coordinates:
        data = data.assign(_coordinates(options.coordinates, data.sizes["cell"]))
    if not (clock := named("time", names)):
        return [data]
    times = data[clock].compute().values
    if not np.isfinite(times).all():
        raise InputError(f"the column {clock!r} has an empty cell or a NaN.")
    if (np.diff(times) < 0).any():
        data = data.isel(cell=(order := times.argsort(kind="stable")))
        times = times[order]
    edges = [0, *(np.flatnonzero(np.diff(times)) + 1).tolist(), len(times)]
    if 2 * (len(edges) - 1) > len(times):  # a reactor's history: its states are the cells
        return [data.drop_vars(clock)]
    return [
        data.isel(cell=slice(start, stop)).assign({clock: times[start]})
        for start, stop in pairwise(edges)
    ]


def _coordinates(path: PathLike, rows: int) -> dict[str, xr.Variable]:
    layouts: list[Sequence[str] | None] = [None, AXES, AXES[:2], AXES[:1]]
    for names in layouts:
        with suppress(InputError):
            frame = read_table(path, names)
            break
    else:
        raise InputError(f"{argument('coordinates', str(path))} is not a table of x, y and z.")
    if len(frame) != rows:
        raise InputError(f"it has {rows:,} rows, but {path} has {len(frame):,}.")
    return {str(name): xr.Variable("cell", numbers(column)) for name, column in frame.items()}
