"""The sizes of cells, where a file gives only their positions."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.fields.layout import axes_of, cell_shape
from burnfront.fields.lazy import Window, computed, in_pieces, lazy, within

Floats = NDArray[np.float64]

_EVEN = 0.01
"""Spacings that differ by less than this share differ only by rounding."""
_MOST_LISTED = 2**24
"""A longer list of points is not searched for a grid."""


def widths(positions: NDArray[Any]) -> Floats:
    """The length that each of some ordered points stands for: from midway to midway."""
    return np.abs(np.gradient(positions.astype(float)))


def spanned(edges: Floats) -> Floats:
    """The length, area or volume spanned by edge vectors, `(…, edges, axes)`."""
    return np.sqrt(np.abs(np.linalg.det(edges @ edges.mT)))


def with_volumes(data: xr.Dataset) -> xr.Dataset:
    """Add `volume` if the coordinates show that cells differ in size."""
    axes = [data.variables[axis] for axis in axes_of(data)]
    shape = {dim: size for dim, size in cell_shape(data).items() if size > 1}
    if "volume" in data or not shape:
        return data
    if list(shape) == ["cell"]:
        return _listed(data, axes)
    if not shape.keys() <= {dim for axis in axes for dim in axis.dims}:
        return _noted(data)
    if any(axis.ndim > 1 for axis in axes):
        sizes = {dim: data.sizes[dim] for dim in data["T"].dims if any(dim in a.dims for a in axes)}
        return _added(data, lazy(sizes, float, partial(_curvilinear, axes, shape)), len(shape))
    if all(_even(axis.values) for axis in axes):
        return data
    steps = [xr.Variable(axis.dims, widths(axis.values)) for axis in axes]
    return _added(data, computed(lambda *sides: np.prod(sides, axis=0), *steps), len(axes))


def _even(positions: NDArray[Any]) -> bool:
    steps = widths(positions)
    rounding = 2 * np.spacing(np.abs(positions).max().astype(positions.dtype, copy=False))
    return bool(np.ptp(steps) <= _EVEN * steps.mean() + rounding)


def _added(data: xr.Dataset, volume: xr.Variable, power: int) -> xr.Dataset:
    volume.attrs = {"units": f"m^{power}", "origin": "the spacing of the coordinates"}
    return data.assign(volume=volume)


def _noted(data: xr.Dataset) -> xr.Dataset:
    note = "Nothing gives the cells' sizes, so all count equally."
    return data.assign_attrs(notes=[*data.attrs["notes"], note])


def _listed(data: xr.Dataset, axes: Sequence[xr.Variable]) -> xr.Dataset:
    """A list of points has sizes if it is a line, or a grid in any order."""
    count = data.sizes["cell"]
    if count > _MOST_LISTED or any(axis.dims != ("cell",) for axis in axes):
        return _noted(data)
    lines = [(axis, line) for axis in axes if len(line := np.unique(axis.compute().values)) > 1]
    finite = all(np.isfinite(line).all() for _, line in lines)
    if not finite or math.prod(len(line) for _, line in lines) != count:
        return _noted(data)
    if all(_even(line) for _, line in lines):
        return data.assign_attrs(cell_size=math.prod(widths(line).mean() for _, line in lines))

    def volumes(_: int) -> Floats:
        sides = [widths(line)[line.searchsorted(axis.compute().values)] for axis, line in lines]
        return np.prod(sides, axis=0)

    return _added(data, in_pieces([count], volumes), len(lines))


def _curvilinear(axes: Sequence[xr.Variable], shape: dict[str, int], window: Window) -> Floats:
    padded = {
        dim: slice(max(part.start - 1, 0), min(part.stop + 1, shape[dim])) if dim in shape else part
        for dim, part in window.items()
    }
    points = np.stack([within(axis, padded) for axis in axes], axis=-1, dtype=float)
    edges = [np.gradient(points, axis=list(window).index(dim)) for dim in shape]
    inner = (
        slice(part.start - padded[dim].start, part.stop - padded[dim].start)
        for dim, part in window.items()
    )
    return spanned(np.stack(edges, axis=-2))[tuple(inner)]
