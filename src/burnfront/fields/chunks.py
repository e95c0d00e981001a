"""Reading cells: a chunk or a snapshot at a time, flat, and checked."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import BurnfrontError, InputError, argument
from burnfront.fields.layout import cell_shape, path_of, require_fields, snapshot_count
from burnfront.fields.lazy import Window, window_shape

CHUNK_VALUES = 2**23
"""About how many numbers a chunk holds, unless the file can only be read in larger pieces."""
_LARGEST = 1e30  # above this lie only the fill values of cells that were never written
_POSITIVE = ("T", "p", "rho", "volume")


@contextmanager
def unreadable_as_error(what: str = "it cannot be read") -> Iterator[None]:
    """Libraries that decode files raise errors of any type, and each becomes one line."""
    try:
        yield
    except (BurnfrontError, MemoryError, FileNotFoundError, PermissionError, Warning):
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise InputError(
            f"{what} ({type(error).__name__}: {cause}); the file is damaged or cut short, or laid "
            "out in a way that burnfront does not know."
        ) from error


@dataclass(frozen=True)
class Chunk:
    """A run of one snapshot's cells, not yet read. It can be sent to another process.

    Examples
    --------
    >>> chunks(open_fields("run.nc"), ["T"])[0].read("T")
    """

    path: str
    snapshot: int
    window: Window
    """Where it lies along each dimension of the snapshot."""
    variables: Mapping[str, xr.Variable]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(window_shape(self.window).values())

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def load(self, name: str) -> NDArray[Any]:
        """The values of one variable, `(cells,)`, unchecked."""
        with unreadable_as_error(f"{self.path}: cannot read {name}"):
            loaded = self.variables[name].compute()
        values = loaded.set_dims(window_shape(self.window)).values.ravel()
        return values if values.dtype in (np.float32, np.float64) else values.astype(float)

    def read(self, name: str) -> NDArray[Any]:
        """As `load`, but a NaN or an impossible value is refused."""
        values = self.load(name)
        floor = 0 if name in _POSITIVE else -_LARGEST
        if not floor < values.min() <= values.max() < _LARGEST:
            raise self._impossible(name, values, floor)
        return values

    def _impossible(self, name: str, values: NDArray[Any], floor: float) -> InputError:
        first = int(np.argmin((values > floor) & (values < _LARGEST)))
        indices = zip(self.window.items(), np.unravel_index(first, self.shape), strict=True)
        place = "".join(f", {dim} index {part.start + index}" for (dim, part), index in indices)
        value = "NaN" if np.isnan(values[first]) else f"{values[first]:g}"
        return InputError(
            f"{self.path}: {name} is {value} in snapshot {self.snapshot}{place}; "
            f"repair the file, or leave that snapshot out with {argument('snapshots')}."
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


def chunk_at(data: xr.Dataset, names: Sequence[str], snapshot: int, window: Window) -> Chunk:
    """The named variables in one window of a snapshot."""
    require_fields(data, names)
    where = {"time": snapshot, **window}
    variables = {name: data.variables[name].isel(where, missing_dims="ignore") for name in names}
    return Chunk(path_of(data, snapshot), snapshot, window, variables)


def _chunks(data: xr.Dataset, names: Sequence[str], snapshot: int, cells: float) -> Iterator[Chunk]:
    for window in _windows(cell_shape(data, snapshot), cells):
        yield chunk_at(data, names, snapshot, window)


def chunks(data: xr.Dataset, names: Sequence[str], snapshot: int | None = None) -> list[Chunk]:
    """The named variables in chunks that cover every snapshot, or just one, in order.

    Parameters
    ----------
    data : xarray.Dataset
        From `open_fields`.
    names : list of str
        The fields that each chunk can `read`, in SI.
    snapshot : int, optional
        Counted from 0.

    Examples
    --------
    >>> max(chunk.read("T").max() for chunk in chunks(open_fields("run.nc"), ["T"]))
    """
    cells = max(CHUNK_VALUES // max(len(names), 8), data.attrs.get("piece_cells", 1))
    wanted = range(snapshot_count(data)) if snapshot is None else [snapshot]
    return [chunk for index in wanted for chunk in _chunks(data, names, index, cells)]


def chunks_across_time(data: xr.Dataset, names: Sequence[str]) -> list[Chunk]:
    """As `chunks`, but small snapshots that are in memory share one."""
    if not data.attrs.get("in_memory") or "time" not in data.dims:
        return chunks(data, names)
    cells = CHUNK_VALUES // max(len(names), 8)
    windows = _windows({"time": snapshot_count(data), **cell_shape(data)}, cells)
    return [chunk_at(data, names, window["time"].start, window) for window in windows]


def read_cells(
    data: xr.Dataset, names: Sequence[str], snapshot: int, cells: NDArray[np.integer[Any]]
) -> dict[str, NDArray[Any]]:
    """The named variables at some cells of a snapshot, which is never in memory whole."""
    found: dict[str, NDArray[Any]] = {}
    start = 0
    for chunk in chunks(data, names, snapshot):
        inside = (cells >= start) & (cells < start + chunk.size)
        for name in names if inside.any() else ():
            values = chunk.read(name)
            found.setdefault(name, np.empty(cells.shape, values.dtype))
            found[name][inside] = values[cells[inside] - start]
        start += chunk.size
    return found


def glimpse(data: xr.Dataset, names: Sequence[str], snapshot: int) -> dict[str, NDArray[Any]]:
    """A few thousand cells from across a snapshot or, if it is large, from its middle chunk.

    Cells with a NaN are passed over, to be reported where they are used.
    """
    pieces = chunks(data, names, snapshot)
    middle = pieces[len(pieces) // 2]
    cells = np.random.default_rng(0).choice(middle.size, min(middle.size, 4096), replace=False)
    columns = {name: middle.load(name)[cells].astype(float) for name in names}
    usable = np.all([np.abs(values) < _LARGEST for values in columns.values()], axis=0)
    if not usable.any():
        return {name: middle.read(name) for name in names}  # raises, and names the place
    return {name: values[usable] for name, values in columns.items()}


def read_snapshot(data: xr.Dataset, names: Sequence[str], snapshot: int) -> dict[str, NDArray[Any]]:
    """The named variables of one snapshot, each `(cells,)`."""
    (whole,) = _chunks(data, names, snapshot, math.inf)
    return {name: whole.read(name) for name in names}


def snapshots(data: xr.Dataset, names: Sequence[str]) -> Iterator[dict[str, NDArray[Any]]]:
    """For each snapshot in turn, the named variables, each `(cells,)` in the file's precision.

    A missing field or a NaN is an `InputError` that names the file, the field and the place.

    Parameters
    ----------
    data : xarray.Dataset
        From `open_fields`.
    names : list of str
        Fields such as `"T"` [K], `"p"` [Pa] and `"Y_OH"`.

    Examples
    --------
    >>> [cells["T"].max() for cells in snapshots(open_fields("run.nc"), ["T"])]
    """
    for snapshot in range(snapshot_count(data)):
        yield read_snapshot(data, names, snapshot)
