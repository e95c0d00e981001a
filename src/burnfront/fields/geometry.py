"""The sizes of cells, where a file gives only their positions or their sides."""

import math
from collections.abc import Sequence
from functools import partial, reduce
from itertools import product
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.fields.layout import Floats, axes_of, cell_shape
from burnfront.fields.lazy import Window, computed, in_pieces, lazy, within

_SIDES = ("dx", "dy", "dz")
_EVEN = 0.01
"""Spacings that differ by less than this share differ only by rounding."""
_MOST_LISTED = 2**24
"""A longer list of points is not searched for a grid, or for equal sides."""


def widths(positions: NDArray[Any]) -> Floats:
    """The length that each point of a line stands for, from midway to midway; twins share it."""
    line, places, twins = np.unique(positions, return_inverse=True, return_counts=True)
    lengths = np.gradient(line.astype(float)) if len(line) > 1 else 1.0
    return (lengths / twins)[places]


def with_floor(sizes: Floats) -> Floats:
    """Stray points and faces have no volume, and so get next to no weight."""
    return np.maximum(sizes, 1e-12 * sizes.max())


def spanned(edges: Floats) -> Floats:
    """The length, area or volume spanned by edge vectors, `(…, edges, axes)`."""
    return np.sqrt(np.abs(np.linalg.det(edges @ edges.mT)))


def corner_shares(corners: Floats) -> Floats:
    """Each corner's share of the size of its line, quadrilateral or brick, `(elements, corners)`.

    `corners` is `(elements, corners, axes)`, in the order of a binary count. Two Gauss points a
    side are exact for bricks and plane elements, also where corners coincide.
    """
    dimensions = corners.shape[1].bit_length() - 1
    bits, shares = np.array(list(product((0, 1), repeat=dimensions))), np.zeros(corners.shape[:2])
    corners = corners - corners[:, :1]
    for point in 0.5 + (bits - 0.5) / math.sqrt(3):
        factors = np.where(bits, point, 1 - point)
        weights = factors.prod(axis=1)
        slopes = weights[:, None] / factors * (2 * bits - 1)
        shares += spanned(slopes.T @ corners)[:, None] * weights / len(bits)
    return shares


def with_volumes(data: xr.Dataset) -> xr.Dataset:
    """Add `volume` if the sides or the coordinates show that cells differ in size."""
    axes = [data.variables[axis] for axis in axes_of(data)]
    shape = {dim: size for dim, size in cell_shape(data).items() if size > 1}
    if "volume" in data or not shape:
        return data
    sides = [data.variables[side] for side in _SIDES if side in data.variables]
    if sides and len(sides) >= len(axes):
        return _by_sides(data, sides)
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
    return _added(data, computed(_product, *steps), len(axes))


def _product(*sides: Floats) -> Floats:
    return np.prod(sides, axis=0)


def _even(positions: NDArray[Any]) -> bool:
    steps = widths(positions)
    rounding = 2 * np.spacing(np.abs(positions).max().astype(positions.dtype, copy=False))
    return bool(np.ptp(steps) <= _EVEN * steps.mean() + rounding)


def _added(
    data: xr.Dataset,
    volume: xr.Variable,
    power: int,
    origin: str = "the spacing of the coordinates",
) -> xr.Dataset:
    volume.attrs = {"units": f"m^{power}", "origin": origin}
    return data.assign(volume=volume)


def _noted(data: xr.Dataset) -> xr.Dataset:
    note = "Nothing gives the cells' sizes, so all count equally."
    return data.assign_attrs(notes=[*data.attrs["notes"], note])


def _by_sides(data: xr.Dataset, sides: Sequence[xr.Variable]) -> xr.Dataset:
    volume = computed(_product, *sides)
    if volume.size <= _MOST_LISTED:
        sizes = volume.compute().values
        if np.ptp(sizes) < _EVEN * sizes.mean():
            return data.assign_attrs(cell_size=float(sizes.mean()))
    return _added(data, volume, len(sides), "the cells' sides")


def _listed(data: xr.Dataset, axes: Sequence[xr.Variable]) -> xr.Dataset:
    """A list of points has sizes if it is a line or a grid, in any order; twins share theirs."""
    count = data.sizes["cell"]
    if count > _MOST_LISTED or any(axis.dims != ("cell",) for axis in axes):
        return _noted(data)
    lines = [(axis, line) for axis in axes if len(line := np.unique(axis.compute().values)) > 1]
    shape = [len(line) for _, line in lines]
    if not lines or math.prod(shape) > count or not all(np.isfinite(at).all() for _, at in lines):
        return _noted(data)

    def places() -> NDArray[np.intp]:
        indices = [line.searchsorted(axis.compute().values) for axis, line in lines]
        return np.asarray(np.ravel_multi_index(indices, shape))

    twins = np.bincount(places(), minlength=math.prod(shape))
    if not twins.all():
        return _noted(data)
    steps = [widths(line) for _, line in lines]
    if twins.min() == twins.max() and all(_even(line) for _, line in lines):
        return data.assign_attrs(cell_size=math.prod(step.mean() for step in steps) / twins[0])

    def volumes(_: int) -> Floats:
        own = places()
        return (reduce(np.multiply.outer, steps).ravel() / np.bincount(own))[own]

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
