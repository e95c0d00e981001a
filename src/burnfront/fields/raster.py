"""A snapshot's cells as a line or a picture, whatever the mesh."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.fields.chunks import read_cells, read_snapshot
from burnfront.fields.layout import Floats, axes_of, cell_shape, mesh_changes, snapshot_count

_MOST_PIXELS = 2000
"""Along one side of a grid; a finer one is thinned."""
_MESH_PIXELS = 400_000


@dataclass(frozen=True)
class Raster:
    """Which cell shows at each point of a line or each pixel of a plane."""

    cells: NDArray[np.int64]
    """Indices into the snapshot's flat arrays: `(across,)` or `(up, across)`; −1 where none."""
    axes: dict[str, Floats]
    """The positions across and, for a plane, up: in m along x, y or z, else plain indices."""
    cut: str = ""
    """Where the plane cuts three-dimensional data."""

    def show(self, values: NDArray[Any]) -> Floats:
        """`values`, one per cell, in the raster's shape; NaN outside the mesh."""
        return np.where(self.cells >= 0, values[self.cells], np.nan)

    def read(self, data: xr.Dataset, names: Sequence[str], snapshot: int) -> dict[str, Floats]:
        """The named fields in the raster's shape, from only the chunks that show."""
        found = read_cells(data, names, snapshot, self.cells)
        return {name: np.where(self.cells >= 0, found[name], np.nan) for name in names}


@dataclass(frozen=True)
class Plane:
    """A cut through three-dimensional data."""

    axis: str
    position: float | None = None
    """[m]; by default the middle."""


def rasters(data: xr.Dataset, plane: Plane | None = None) -> Callable[[int], Raster]:
    """`raster_of` by snapshot, which lays out a fixed mesh only once."""
    plane = plane or liveliest_plane(data)
    layout = lru_cache(maxsize=8)(lambda snapshot: raster_of(data, snapshot, plane))
    return lambda snapshot: layout(snapshot if mesh_changes(data) else 0)


def liveliest_plane(data: xr.Dataset) -> Plane | None:
    """Of a volume's three middle cuts, the one in which the last temperature varies most."""
    last = snapshot_count(data) - 1
    if len(axes_of(data)) < 3 or not (cut := raster_of(data, last, Plane("z"))).cut:
        return None
    cuts = {"z": cut} | {axis: raster_of(data, last, Plane(axis)) for axis in "yx"}
    spreads = {axis: np.nanstd(own.read(data, ["T"], last)["T"]) for axis, own in cuts.items()}
    return Plane(max(spreads, key=spreads.__getitem__))


def raster_of(data: xr.Dataset, snapshot: int = 0, plane: Plane | None = None) -> Raster:
    """Lay out one snapshot. Three dimensions are cut by `plane`, or midway along the last axis."""
    shape, axes = cell_shape(data, snapshot), axes_of(data)
    if axes and any(data[axis].dims != (axis,) for axis in axes):
        return _mesh_raster(data, snapshot, plane)
    positions = {
        dim: data[dim].values.astype(float) if dim in axes else np.arange(float(size))
        for dim, size in shape.items()
    }
    picks = {dim: np.arange(0, n, math.ceil(n / _MOST_PIXELS)) for dim, n in shape.items()}
    long = [dim for dim in shape if shape[dim] > 1] or list(shape)[-1:]
    shown = sorted(long) if set(long) <= set(axes) else long[::-1]
    if len(shown) == 1:
        picks[shown[0]] = np.arange(shape[shown[0]])
    cut = ""
    while len(shown) > 2:
        axis, level, cut = _cut({dim: positions[dim] for dim in shown}, plane)
        picks[axis] = np.abs(positions[axis] - level).argmin(axis=0, keepdims=True)
        shown.remove(axis)
    cells = np.ravel_multi_index(np.ix_(*picks.values()), tuple(shape.values()))
    ordered = xr.Variable(list(shape), cells).transpose(..., *shown[::-1]).values
    return Raster(
        ordered.reshape(ordered.shape[-len(shown) :]),
        {dim: positions[dim][picks[dim]] for dim in shown},
        cut,
    )


def _cut(positions: dict[str, Floats], plane: Plane | None) -> tuple[str, float, str]:
    plane = plane if plane and plane.axis in positions else Plane(list(positions)[-1])
    low, high = positions[plane.axis].min(), positions[plane.axis].max()
    level = (low + high) / 2 if plane.position is None else plane.position
    if not low - 0.1 * (high - low) <= level <= high + 0.1 * (high - low):
        raise InputError(
            f"the slice at {plane.axis} = {level:g} m misses the data, which run from {low:g} m "
            f"to {high:g} m."
        )
    unit = " m" if plane.axis in "xyz" else ""
    return plane.axis, level, f"{plane.axis} = {level:.4g}{unit}"


def _mesh_raster(data: xr.Dataset, snapshot: int, plane: Plane | None) -> Raster:
    """Each pixel shows the cell whose centre is nearest."""
    from scipy.spatial import KDTree

    centres = read_snapshot(data, axes_of(data), snapshot)
    size = max(np.ptp(values) for values in centres.values())
    centres = {axis: values for axis, values in centres.items() if np.ptp(values) > 1e-6 * size}
    if not centres:  # all in one place
        count = math.prod(cell_shape(data, snapshot).values())
        return Raster(np.arange(count), {"cell": np.arange(float(count))})
    if len(centres) == 1:
        ((axis, values),) = centres.items()
        order = np.argsort(values)
        return Raster(order, {axis: values[order]})
    normal, level, cut = _cut(centres, plane) if len(centres) == 3 else ("", 0.0, "")
    across, up = (axis for axis in centres if axis != normal)
    pixels = min(_MESH_PIXELS, 16 * len(centres[across]))
    step = math.sqrt(np.ptp(centres[across]) * np.ptp(centres[up]) / pixels)
    axes = {
        axis: np.linspace(
            centres[axis].min(),
            centres[axis].max(),
            np.clip(round(np.ptp(centres[axis]) / step), 2, _MOST_PIXELS),
        )
        for axis in (across, up)
    }
    places: dict[str, Any] = {across: axes[across], up: axes[up][:, None], normal: level}
    points = np.stack(np.broadcast_arrays(*(places[axis] for axis in centres)), axis=-1)
    tree = KDTree(np.column_stack(list(centres.values())), balanced_tree=False)
    gaps, cells = tree.query(points)
    # A pixel much farther from a cell than that cell's neighbours are lies outside the mesh.
    seen, inverse = np.unique(cells, return_inverse=True)
    reach = tree.query(tree.data[seen], k=[min(32, tree.n)])[0][:, 0]
    reach = np.maximum(reach, 0.01 * size)  # between the layers of very flat cells
    return Raster(np.where(gaps <= reach[inverse], cells, -1), axes, cut)
