"""SU2's binary restart files: five counts, the fields' names, then a row for each point."""

from pathlib import Path

import numpy as np
import xarray as xr

from burnfront.fields.options import ReadOptions

_COUNTS, _NAME_BYTES = 5, 33


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    content = path.read_bytes()
    _, fields, points, *_ = np.frombuffer(content, "<u4", _COUNTS).tolist()
    names = np.frombuffer(content, f"S{_NAME_BYTES}", fields, offset=4 * _COUNTS)
    rows = np.frombuffer(content, "<f8", fields * points, offset=4 * _COUNTS + names.nbytes)
    columns = {
        name.partition(b"\0")[0].decode(errors="replace"): ("cell", values)
        for name, values in zip(names, rows.reshape(points, fields).T, strict=True)
    }
    return [xr.Dataset(columns, attrs={"format": "SU2 restart"})]
