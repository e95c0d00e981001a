"""Variables that are read or computed only for the cells asked for."""

import threading
import uuid
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
import xarray as xr
from numpy.typing import DTypeLike, NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

Result = TypeVar("Result")
Window = Mapping[str, slice]
"""A box of cells: a start and a stop along each dimension."""

_recent = threading.local()


class _Array(BackendArray):
    def __init__(
        self, sizes: Mapping[str, int], dtype: DTypeLike, read: Callable[[Window], NDArray[Any]]
    ) -> None:
        self.dims, self.shape = tuple(sizes), tuple(sizes.values())
        self.dtype, self.read = np.dtype(dtype), read

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        basic = indexing.IndexingSupport.BASIC
        return indexing.explicit_indexing_adapter(key, self.shape, basic, self._basic)

    def _basic(self, key: tuple[int | slice, ...]) -> NDArray[Any]:
        spans = [
            range(size)[part if isinstance(part, slice) else slice(part, part + 1 or None)]
            for part, size in zip(key, self.shape, strict=True)
        ]
        if all(spans):
            window = {dim: slice(s[0], s[-1] + 1) for dim, s in zip(self.dims, spans, strict=True)}
            box = self.read(window)
        else:
            box = np.empty([span[-1] + 1 - span[0] if span else 0 for span in spans])
        picks = tuple(slice(0, None, part.step) if isinstance(part, slice) else 0 for part in key)
        return np.asarray(box[picks], self.dtype)


def lazy(
    sizes: Mapping[Any, int], dtype: DTypeLike, read: Callable[[Window], NDArray[Any]]
) -> xr.Variable:
    """A variable whose values in any window are `read(window)`."""
    return xr.Variable(list(sizes), indexing.LazilyIndexedArray(_Array(sizes, dtype, read)))


def window_shape(window: Window) -> dict[str, int]:
    return {dim: part.stop - part.start for dim, part in window.items()}


def within(variable: xr.Variable, window: Window) -> NDArray[Any]:
    """A variable's values in a window, repeated along the dimensions that it lacks."""
    loaded = variable.isel(window, missing_dims="ignore").compute()
    return loaded.set_dims(window_shape(window)).values


def computed(function: Callable[..., NDArray[Any]], *variables: xr.Variable) -> xr.Variable:
    """`function` of the variables' values, cell by cell."""
    widest_first = sorted(variables, key=lambda variable: -variable.ndim)
    sizes = {dim: size for variable in widest_first for dim, size in variable.sizes.items()}
    dtype = np.result_type(np.float32, *(variable.dtype for variable in variables))
    return lazy(sizes, dtype, lambda window: function(*(within(v, window) for v in variables)))


def in_pieces(
    sizes: Sequence[int], load: Callable[[int], NDArray[Any]], dtype: DTypeLike = float
) -> xr.Variable:
    """A variable along `cell` that joins `load(0)`, `load(1)` and so on."""
    starts = np.cumsum([0, *sizes])

    def read(window: Window) -> NDArray[Any]:
        cells = window["cell"]
        first = int(starts.searchsorted(cells.start, side="right")) - 1
        joined = np.concatenate([load(i) for i in range(first, starts.searchsorted(cells.stop))])
        return joined[cells.start - starts[first] : cells.stop - starts[first]]

    return lazy({"cell": int(starts[-1])}, dtype, read)


def remembered(slot: str, key: Hashable, compute: Callable[[], Result]) -> Result:
    """`compute()`, unless this thread's last call for `slot` had the same key.

    A chunk's fields are read one after another on one thread, so they can share costly work.
    """
    if getattr(_recent, slot, (None, None))[0] != key:
        setattr(_recent, slot, (None, None))  # so that two results are never held at once
        setattr(_recent, slot, (key, compute()))
    return getattr(_recent, slot)[1]


def shared(variable: xr.Variable) -> xr.Variable:
    """`variable`, computed once for all the fields of a chunk that depend on it."""
    token = uuid.uuid4()

    def read(window: Window) -> NDArray[Any]:
        return remembered("window", (token, repr(window)), partial(within, variable, window))

    return lazy(variable.sizes, variable.dtype, read)


def deferred(read: Callable[[], list[xr.Dataset]], slot: str = "file") -> list[xr.Dataset]:
    """The result of a reader that loads a whole file, with its fields let go until needed."""
    token = uuid.uuid4()

    def values(part: int, name: Hashable, window: Window) -> NDArray[Any]:
        return within(remembered(slot, token, read)[part].variables[name], window)

    def let_go(part: int, name: Hashable, field: xr.DataArray) -> xr.DataArray:
        variable = lazy(field.sizes, field.dtype, partial(values, part, name))
        return xr.DataArray(variable).assign_attrs(field.attrs)

    return [
        data.assign({name: let_go(part, name, field) for name, field in data.data_vars.items()})
        for part, data in enumerate(remembered(slot, token, read))
    ]
