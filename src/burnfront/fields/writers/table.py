"""Labels as CSV or Parquet: a row for each cell, in the data's order, written a chunk at a time."""

import json
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa
import xarray as xr
from pyarrow.csv import CSVWriter
from pyarrow.parquet import ParquetWriter

from burnfront.fields.chunks import chunk_at
from burnfront.fields.layout import REGIME_NAMES, axes_of, snapshot_count, times_of
from burnfront.fields.writers import Labelled
from burnfront.store import atomic_path


def write(data: xr.Dataset, path: Path, names: Sequence[str], chunks: Iterable[Labelled]) -> None:
    kind = CSVWriter if path.suffix.lower() == ".csv" else ParquetWriter
    axes, times, writer = axes_of(data), times_of(data), None
    with atomic_path(path) as partial, ExitStack() as open_files:
        for chunk, fields in chunks:
            columns = {}
            if snapshot_count(data) > 1:
                columns["snapshot"] = np.full(chunk.size, chunk.snapshot)
                if times is not None:
                    columns["time [s]"] = np.full(chunk.size, times[chunk.snapshot])
            places = chunk_at(data, axes, chunk.snapshot, chunk.window)
            columns |= {f"{axis} [m]": places.read(axis) for axis in axes}
            table = pa.table(
                {**columns, **fields}, metadata={REGIME_NAMES: json.dumps(list(names))}
            )
            writer = writer or open_files.enter_context(kind(str(partial), table.schema))
            writer.write_table(table)
