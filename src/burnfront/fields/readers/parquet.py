"""Parquet tables, read a row group at a time so that they may be of any size."""

from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import xarray as xr
from numpy.typing import NDArray
from pyarrow.parquet import ParquetFile

from burnfront.fields.lazy import in_pieces
from burnfront.fields.options import ReadOptions
from burnfront.fields.readers.table import snapshots_of


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    with ParquetFile(path) as file:
        sizes = [file.metadata.row_group(i).num_rows for i in range(file.num_row_groups)]
        schema = file.schema_arrow
    fields = {
        column.name: in_pieces(
            sizes,
            partial(_column, path.resolve(), column.name),
            "f4" if pa.types.is_float32(column.type) else "f8",
        )
        for column in schema
        if pa.types.is_floating(column.type) or pa.types.is_integer(column.type)
    }
    attrs = {"format": "Parquet", "piece_cells": max(sizes, default=1)}
    return snapshots_of(xr.Dataset(fields, attrs=attrs), options)


def _column(path: Path, name: str, group: int) -> NDArray[Any]:
    with ParquetFile(path) as file:
        return file.read_row_group(group, [name], use_threads=False).column(0).to_numpy()
