"""A dense layer on a panel of cells, in single precision."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from burnfront.runtime.jit import kernel

Singles = NDArray[np.float32]

PANEL = 32
"""Cells that pass through a network together."""
ROWS = 4
"""Outputs summed at once. With `PANEL`, these fill the vector registers of common processors."""


def _tile_signature(
    typing_context: Any, weights: Any, inputs: Any, outputs: Any, first: Any
) -> Any:
    # Numba's vectoriser keeps such sums in memory; as explicit vectors they stay in registers.
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        matrix, given, out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:3], arguments[:3], strict=True)
        )
        vector = ir.VectorType(ir.FloatType(), PANEL)
        columns = builder.extract_value(matrix.shape, 1)
        last = builder.sub(columns, columns.type(1))
        rows = [builder.add(arguments[3], columns.type(row)) for row in range(ROWS)]

        def weight(row: Any, column: Any) -> Any:
            place = builder.add(builder.mul(row, columns), column)
            value = builder.load(builder.gep(matrix.data, [place]))
            one = builder.insert_element(vector(None), value, ir.IntType(32)(0))
            return builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), PANEL)(None))

        def line(panel: Any, row: Any) -> Any:
            start = builder.gep(panel.data, [builder.mul(row, columns.type(PANEL))])
            return builder.bitcast(start, vector.as_pointer())

        sums = [cgutils.alloca_once_value(builder, weight(row, last)) for row in rows]
        with cgutils.for_range(builder, last) as loop:
            values = builder.load(line(given, loop.index), align=4)
            for row, running in zip(rows, sums, strict=True):
                term = builder.fmul(weight(row, loop.index), values, flags=["contract"])
                builder.store(
                    builder.fadd(builder.load(running), term, flags=["contract"]), running
                )
        for row, running in zip(rows, sums, strict=True):
            builder.store(builder.load(running), line(out, row), align=4)
        return context.get_dummy_value()

    return types.void(weights, inputs, outputs, types.int64), generate


_tile = cast(Callable[[Singles, Singles, Singles, int], None], intrinsic(_tile_signature))


def padded(layer: Singles) -> Singles:
    """Layers (regimes, outputs, inputs + 1) with rows of zeros up to a multiple of `ROWS`."""
    return np.ascontiguousarray(np.pad(layer, ((0, 0), (0, -layer.shape[1] % ROWS), (0, 0))))


@kernel
def new_panel(rows: int) -> Singles:
    """Zeros of shape (rows, PANEL), starting on a cache line."""
    memory = np.zeros((rows + 1) * PANEL, np.float32)
    start = np.int64(-memory.ctypes.data % 64) // 4
    return memory[start : start + rows * PANEL].reshape(rows, PANEL)


@kernel
def dense(weights: Singles, inputs: Singles, outputs: Singles) -> None:
    """`weights` is (outputs, inputs + 1), padded, with the biases last."""
    for first in range(0, len(weights), ROWS):
        _tile(weights, inputs, outputs, first)


def activation(x: Any) -> Any:
    """Smooth, bounded below and linear above, like ELU, but with no exponential."""
    return x + x * x / (np.float32(1) + abs(x))


_activation = kernel(inline="always")(activation)


@kernel
def activate(panel: Singles, rows: int) -> None:
    values = panel.reshape(-1)
    for index in range(rows * PANEL):
        values[index] = _activation(values[index])
