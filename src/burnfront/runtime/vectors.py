"""A Numba type for a run of cells held in vector registers, with its arithmetic.

Numba vectorises only innermost loops, which sends every running sum through memory. With this
type the loops over clusters or weights go inside, and LLVM maps it to whatever the CPU has.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import extending, types
from numba.core.cgutils import int32_t
from numba.extending import models, overload, register_model
from numpy.typing import NDArray

from burnfront.runtime.jit import kernel

intrinsic: Any = extending.intrinsic  # its stubs keep the typing context, which callers omit

CACHE_LINE = 64
"""Bytes."""
HAS_WIDE_REGISTERS = bool(binding.get_host_cpu_features().get("avx512f"))
"""Without AVX-512, lanes that would just fill its registers spill to memory."""


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")

    @classmethod
    def of(cls, dtype: Any, lines: int) -> "Lanes":
        """As many values as fill that many cache lines."""
        return cls(dtype, lines * CACHE_LINE * 8 // dtype.bitwidth)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def picks(indices: Sequence[int]) -> Any:
    """The mask of a shuffle."""
    return ir.Constant(ir.VectorType(int32_t, len(indices)), list(indices))


def address(context: Any, builder: Any, kind: Any, arguments: Any, count: int) -> Any:
    """Of `count` values at an intrinsic's first two arguments: an array and a flat index."""
    array, index = arguments[:2]
    data = context.make_array(kind)(context, builder, array).data
    vector = ir.VectorType(context.get_data_type(kind.dtype), count)
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def loader(lines: int) -> Any:
    """`load(array, index)`: lanes of that many cache lines, from a flat index on.

    The array is C-contiguous. No bounds are checked.
    """

    @intrinsic
    def load(_: Any, array: Any, index: Any) -> Any:
        lanes = Lanes.of(array.dtype, lines)

        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.load(address(context, builder, array, arguments, lanes.count), align=4)

        return lanes(array, types.intp), build

    return load


def spreader(lines: int) -> Any:
    """`spread(value)`: one number in every lane of that many cache lines."""

    @intrinsic
    def spread(_: Any, value: Any) -> Any:
        lanes = Lanes.of(value, lines)

        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            empty = ir.Constant(context.get_value_type(signature.return_type), None)
            first = builder.insert_element(empty, arguments[0], int32_t(0))
            return builder.shuffle_vector(first, empty, picks([0] * lanes.count))

        return lanes(value), build

    return spread


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """The reverse of a load, into an array of the lanes' type or of integers."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = arguments[2]
        if array.dtype != lanes.dtype:
            values = builder.fptosi(
                values, ir.VectorType(context.get_data_type(array.dtype), lanes.count)
            )
        builder.store(values, address(context, builder, array, arguments, lanes.count), align=4)

    return types.void(array, types.intp, lanes), build


@intrinsic
def where(_: Any, holds: Any, chosen: Any, otherwise: Any) -> Any:
    return chosen(holds, chosen, otherwise), lambda _, builder, __, own: builder.select(*own)


@intrinsic
def any_lane(_: Any, holds: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = ir.IntType(holds.count)
        return builder.icmp_unsigned("!=", builder.bitcast(arguments[0], bits), bits(0))

    return types.boolean(holds), build


def _define(symbol: Any, build: Callable[..., Any], compares: bool = False) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        result = Lanes(types.boolean, left.count) if compares else left
        return result(left, right), lambda _, builder, __, own: build(builder, *own)

    @overload(symbol)
    def on_lanes(left, right):  # type: ignore[no-untyped-def]  # Numba matches the annotations too
        if isinstance(left, Lanes) and left == right:
            return lambda left, right: apply(left, right)
        return None


_define(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=("contract",)))
_define(operator.sub, lambda builder, a, b: builder.fsub(a, b))
_define(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=("contract",)))
_define(operator.lt, lambda builder, a, b: builder.fcmp_ordered("<", a, b), compares=True)
_define(operator.eq, lambda builder, a, b: builder.fcmp_ordered("==", a, b), compares=True)


@kernel
def aligned_zeros(count: int, dtype: Any) -> NDArray[Any]:
    """A buffer that starts on a cache line, so that no vector straddles two."""
    room = np.zeros(count + CACHE_LINE, dtype)
    first = (CACHE_LINE - np.intp(room.ctypes.data) % CACHE_LINE) // room.itemsize
    return room[first : first + count]
