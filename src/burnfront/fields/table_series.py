"""Many small text tables on one mesh, read into one array.

Working out each file's layout and units would take far longer than reading its numbers. So the last
file is read in full, and the others as bare numbers if they have its header. Whatever does not fit
that is left to be read file by file, which gives the same data set or the error.
"""

import io
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import xarray as xr

from burnfront.fields.layout import AXES, Floats
from burnfront.fields.names import named
from burnfront.fields.options import ReadOptions
from burnfront.runtime.progress import track

FEWEST_FILES = 16
_MOST_BYTES = 2**28
_GEOMETRY = (*AXES, "dx", "dy", "dz")


def read_alike(files: list[Path], last: xr.Dataset, options: ReadOptions) -> xr.Dataset | None:
    """The raw fields on `time` and `cell`, given those of the last file, or None."""
    if sum(file.stat().st_size for file in files) > _MOST_BYTES:
        return None
    names = [str(name) for name in last.variables]
    expected = np.column_stack(np.broadcast_arrays(*(last[name].values for name in names)))
    if not (parse := _parser(files[-1].read_bytes(), expected)):
        return None
    values = np.empty((len(names), len(files), len(expected)))
    for number, file in enumerate(track(files, "Opening")):
        rows = parse(file.read_bytes())
        if rows is None or rows.shape != expected.shape or not np.isfinite(rows).all():
            return None
        values[:, number] = rows.T
    fields = {}
    for name, own in zip(names, values, strict=True):
        if any(named(ours, [options.rename.get(name, name)]) for ours in _GEOMETRY):
            fields[name] = xr.Variable("cell", own[0])
        elif last[name].ndim == 0:  # the time
            fields[name] = xr.Variable("time", own[:, 0])
        else:
            fields[name] = xr.Variable(("time", "cell"), own)
        if (fields[name].set_dims(("time", "cell")).values != own).any():
            return None
    return xr.Dataset(fields, attrs=last.attrs | {"in_memory": True})


def _parser(content: bytes, expected: Floats) -> Callable[[bytes], Floats | None] | None:
    """A quick reading of files with this one's first line, if it gives this one's numbers."""
    header = content.partition(b"\n")[0]
    separator = next((mark for mark in ",;" if mark.encode() in header), None)

    def parse(text: bytes) -> Floats | None:
        first, _, body = text.partition(b"\n")
        try:
            with warnings.catch_warnings(action="error"):
                rows = np.loadtxt(io.BytesIO(body), delimiter=separator, comments=None, ndmin=2)
        except (ValueError, UserWarning):
            return None
        return rows if first == header else None

    rows = parse(content)
    if rows is None or rows.shape != expected.shape:
        return None
    return parse if np.allclose(rows, expected, rtol=1e-12, atol=0) else None
