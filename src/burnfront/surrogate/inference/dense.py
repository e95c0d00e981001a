"""A dense layer on a panel of cells, in single precision."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from burnfront.chemistry.codegen.llvm import LANES
from burnfront.runtime.jit import kernel
from burnfront.runtime.vectors import (
    CACHE_LINE,
    HAS_WIDE_REGISTERS,
    address,
    aligned_zeros,
    intrinsic,
    loader,
    spreader,
    store,
    where,
)

Singles = NDArray[np.float32]

_LINES = 2 if HAS_WIDE_REGISTERS else 1
PANEL = _LINES * CACHE_LINE // 4
"""Cells that pass through a network together."""
ROWS = 4
"""Outputs summed at once. With `PANEL`, these fill the vector registers of common processors."""

_load, _spread = loader(_LINES), spreader(_LINES)


def padded(layer: Singles) -> Singles:
    """Layers (regimes, outputs, inputs + 1) with rows of zeros up to a multiple of `ROWS`."""
    return np.ascontiguousarray(np.pad(layer, ((0, 0), (0, -layer.shape[1] % ROWS), (0, 0))))


@kernel
def new_panel(rows: int) -> Singles:
    """Zeros of shape (rows, PANEL), starting on a cache line."""
    return aligned_zeros(rows * PANEL, np.float32).reshape(rows, PANEL)


@intrinsic
def copy_lanes(_: Any, target: Any, place: Any, source: Any, index: Any) -> Any:
    """`LANES` values from one flat index to another, between single and double precision."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = builder.load(address(context, builder, source, arguments[2:], LANES), align=4)
        convert = builder.fptrunc if target.dtype == types.float32 else builder.fpext
        values = convert(values, ir.VectorType(context.get_data_type(target.dtype), LANES))
        builder.store(values, address(context, builder, target, arguments, LANES), align=4)

    return types.void(target, types.intp, source, types.intp), build


@kernel
def dense(weights: Singles, columns: int, rows: int, inputs: Singles, outputs: Singles) -> None:
    """`weights` is padded, with the biases last. So many of its columns and rows are used."""
    last = weights.shape[1] - 1
    for first in range(0, rows, ROWS):
        a, b, c, d = weights[first], weights[first + 1], weights[first + 2], weights[first + 3]
        sums = _spread(a[last]), _spread(b[last]), _spread(c[last]), _spread(d[last])
        for column in range(columns):
            values = _load(inputs, column * PANEL)
            sums = (
                sums[0] + _spread(a[column]) * values,
                sums[1] + _spread(b[column]) * values,
                sums[2] + _spread(c[column]) * values,
                sums[3] + _spread(d[column]) * values,
            )
        for row in range(ROWS):
            store(outputs, (first + row) * PANEL, sums[row])


@kernel
def within_one(panel: Singles, rows: int, flags: Singles) -> None:
    """For each cell, 1 if all of its rows lie from -1 to 1, and otherwise 0."""
    inside, one, zero = _spread(np.float32(1)), _spread(np.float32(1)), _spread(np.float32(0))
    for row in range(rows):
        values = _load(panel, row * PANEL)
        inside = where(one < values * values, zero, inside)
    store(flags, 0, inside)


def activation(x: Any) -> Any:
    """Smooth, bounded below and linear above, like ELU, but with no exponential."""
    return x + x * x / (np.float32(1) + abs(x))


_activation = kernel(inline="always")(activation)


@kernel
def activate(panel: Singles, rows: int) -> None:
    values = panel.reshape(-1)
    for index in range(rows * PANEL):
        values[index] = _activation(values[index])
