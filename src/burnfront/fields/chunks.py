"""Reading cells: a chunk or a snapshot at a time, flat, and checked."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.fields.layout import cell_shape, path_of, require_fields, snapshot_count

CHUNK_VALUES = 2**23
"""About how many numbers a chunk holds, unless the file can only be read in larger pieces."""
_LARGEST = 1e30  # above this lie only the fill values of cells that were never written


@dataclass(frozen=True)
class Chunk:
    """A run of one snapshot's cells, not yet read. It can be sent to another process."""

    path: str
    snapshot: int
    window: Mapping[str, slice]
    """Where it lies along each dimension of the snapshot."""
    variables: Mapping[str, xr.Variable]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(part.stop - part.start for part in self.window.values())

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def read(self, name: str) -> NDArray[Any]:
        """The values of one variable, `(cells,)`; any that is not a number is refused."""
        try:
            loaded = self.variables[name].compute()
        except (OSError, RuntimeError) as error:
            raise InputError(
                f"{self.path}: cannot read {name} ({error}); the file is damaged or cut short."
            ) from error
        values = loaded.set_dims(dict(zip(self.window, self.shape, strict=True))).values.ravel()
        if values.dtype.kind != "f":
            values = values.astype(float)
        if not -_LARGEST < values.min() <= values.max() < _LARGEST:
            raise self._not_a_number(name, values)
        return values

    def _not_a_number(self, name: str, values: NDArray[Any]) -> InputError:
        first = int(np.argmin(np.abs(values) < _LARGEST))
        indices = zip(self.window.items(), np.unravel_index(first, self.shape), strict=True)
        place = "".join(f", {dim} index {part.start + index}" for (dim, part), index in indices)
        value = "NaN" if np.isnan(values[first]) else f"{values[first]:g}"
        return InputError(
            f"{self.path}: {name} is {value} in snapshot {self.snapshot}{place}; "
            "repair the file, or leave that snapshot out."
        )


def _windows(shape: Mapping[str, int], cells: float) -> Iterator[dict[str, slice]]:
    """Boxes of at most `cells` cells that cover `shape` in the order of its flat array."""
    if math.prod(shape.values()) <= cells:
        yield {dim: slice(0, size) for dim, size in shape.items()}
        return
    (dim, size), *others = shape.items()
    inner = dict(others)
    most = max(1, int(cells // math.prod(inner.values())))
    step = math.ceil(size / math.ceil(size / most))
    for start in range(0, size, step):
        for window in _windows(inner, cells):
            yield {dim: slice(start, min(start + step, size)), **window}


def _chunks(data: xr.Dataset, names: Sequence[str], snapshot: int, cells: float) -> Iterator[Chunk]:
    require_fields(data, names)
    for window in _windows(cell_shape(data, snapshot), cells):
        where = {"time": snapshot, **window}
        variables = {
            name: data.variables[name].isel(where, missing_dims="ignore") for name in names
        }
        yield Chunk(path_of(data, snapshot), snapshot, window, variables)


def chunks(data: xr.Dataset, names: Sequence[str]) -> list[Chunk]:
    """The named variables in chunks that together cover every snapshot, in order."""
    cells = max(CHUNK_VALUES // max(len(names), 8), data.attrs.get("piece_cells", 1))
    return [
        chunk
        for snapshot in range(snapshot_count(data))
        for chunk in _chunks(data, names, snapshot, cells)
    ]


def read_snapshot(data: xr.Dataset, names: Sequence[str], snapshot: int) -> dict[str, NDArray[Any]]:
    """The named variables of one snapshot, each `(cells,)`."""
    (whole,) = _chunks(data, names, snapshot, math.inf)
    return {name: whole.read(name) for name in names}


def snapshots(data: xr.Dataset, names: Sequence[str]) -> Iterator[dict[str, NDArray[Any]]]:
    """For each snapshot in turn, the named variables, each `(cells,)` in the file's precision.

    A missing field or a NaN is an `InputError` that names the file, the field and the place.
    """
    for snapshot in range(snapshot_count(data)):
        yield read_snapshot(data, names, snapshot)
