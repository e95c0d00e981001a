"""Takeno's flame index, which needs a whole snapshot's gradients."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError, argument
from burnfront.fields.chunks import chunk_at
from burnfront.fields.layout import Floats, axes_of, species_of
from burnfront.fields.lazy import Window, lazy, remembered, window_shape

_FLAT = 1e-3
"""A gradient below this share of the steepest has no direction worth knowing."""
_TRACE = 1e-6


def flame_index(data: xr.Dataset, fuels: Sequence[str]) -> xr.Variable:
    """The cosine between the gradients of fuel and oxygen: 1 if premixed, −1 if not."""
    if not axes_of(data):
        raise InputError(f"it needs the cells' positions; give their {argument('coordinates')}.")
    fields = {name.upper(): f"Y_{name}" for name in species_of(data)}
    burning = [fields[name.upper()] for name in fuels if name.upper() in fields]
    if not burning or "O2" not in fields:
        raise InputError("it needs the mass fractions of the fuel and of O2.")
    names, like = [fields["O2"], *burning], data[fields["O2"]]
    return lazy(like.sizes, like.dtype, partial(_read, data, names, uuid.uuid4()))


def _read(data: xr.Dataset, names: list[str], token: uuid.UUID, window: Window) -> NDArray[Any]:
    times, parts = window.get("time", slice(0, 1)), []
    cells = {dim: part for dim, part in window.items() if dim != "time"}
    for snapshot in range(times.start, times.stop):
        whole = remembered("gradients", (token, snapshot), partial(_cosines, data, names, snapshot))
        parts.append(whole.isel(cells))
    joined = xr.Variable.concat(parts, "time") if "time" in window else parts[0]
    return joined.set_dims(window_shape(window)).values


def _cosines(data: xr.Dataset, names: list[str], snapshot: int) -> xr.Variable:
    shape, axes = {d: n for d, n in data[names[0]].sizes.items() if d != "time"}, axes_of(data)
    whole = chunk_at(
        data, [*names, *axes], snapshot, {str(d): slice(0, n) for d, n in shape.items()}
    )
    oxygen, fuel = whole.load(names[0]), sum(whole.load(name) for name in names[1:])
    fields = np.array([fuel, oxygen], float)
    if all(data[axis].dims == (axis,) for axis in axes):
        boxes, order = fields.reshape(2, *whole.shape), list(shape)
        slopes = [np.gradient(boxes, data[a].values, axis=1 + order.index(a)) for a in axes]
        gradients = np.reshape(slopes, (len(axes), 2, -1))
    else:
        gradients = _fitted_gradients(np.column_stack([whole.load(a) for a in axes]), fields)
    gradients = np.nan_to_num(gradients)  # beside masked cells
    sizes = np.linalg.norm(gradients, axis=0)
    is_steep = ((sizes > _FLAT * sizes.max(axis=1, keepdims=True)) & (fields > _TRACE)).all(axis=0)
    cosines = np.where(np.isnan(oxygen), np.nan, 0.0)
    np.divide(gradients.prod(axis=1).sum(axis=0), sizes.prod(axis=0), cosines, where=is_steep)
    return xr.Variable(list(shape), cosines.reshape(whole.shape))


def _fitted_gradients(centres: Floats, fields: Floats) -> Floats:
    """By least squares over the nearest cells, (axes, fields, cells)."""
    from scipy.spatial import KDTree

    gradients = np.zeros((centres.shape[1], *fields.shape))
    known = np.flatnonzero(np.isfinite(centres).all(axis=1) & np.isfinite(fields).all(axis=0))
    tree = KDTree(centres[known], balanced_tree=False)
    ranks = range(1, min(3 ** centres.shape[1], len(known)) + 1)
    for start in range(0, len(known), 2**16):
        cells = known[start : start + 2**16]
        near = known[tree.query(centres[cells], ranks)[1]]
        steps = centres[near] - centres[cells, None]
        changes = fields.T[near] - fields.T[cells, None]
        inverse = np.linalg.pinv(steps.mT @ steps, rtol=1e-10, hermitian=True)
        gradients[..., cells] = np.moveaxis(inverse @ steps.mT @ changes, 0, -1)
    return gradients
