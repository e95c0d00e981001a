"""A Numba type for a run of cells held in vector registers, with its arithmetic.

Numba vectorises only innermost loops, which sends every running sum through memory. With this
type the loops over clusters and features go inside, and LLVM maps it to whatever the CPU has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function, int32_t, voidptr_t
from numba.extending import models, overload, register_model
from numpy.typing import NDArray

from burnfront.runtime.jit import kernel

intrinsic: Any = extending.intrinsic  # its stubs keep the typing context, which callers omit

_CACHE_LINE = 64
FOLDS = 4
"""Lanes fill this many cache lines, which is enough to keep a core's vector units busy."""
_FETCHED_AHEAD = 3 * FOLDS * _CACHE_LINE


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")

    @classmethod
    def of(cls, dtype: Any) -> "Lanes":
        return cls(dtype, FOLDS * _CACHE_LINE * 8 // dtype.bitwidth)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _picks(indices: Any) -> Any:
    return ir.Constant(ir.VectorType(int32_t, len(indices)), list(indices))


def _address(context: Any, builder: Any, kind: Any, arguments: Any, count: int) -> Any:
    """Of `count` values at an intrinsic's first two arguments: an array and a flat index."""
    array, index = arguments[:2]
    data = context.make_array(kind)(context, builder, array).data
    vector = ir.VectorType(context.get_data_type(kind.dtype), count)
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


@intrinsic
def lane_count(_: Any, array: Any) -> Any:
    """How many of an array's values fill the lanes, as a constant."""
    count = Lanes.of(array.dtype).count
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, count)


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for what a `load` a few runs on will need; a core follows only so many rows itself."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = builder.bitcast(_address(context, builder, array, arguments, 1), voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [voidptr_t, int32_t, int32_t, int32_t])
        fetch = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for line in range(FOLDS):
            address = builder.gep(start, [int32_t(_FETCHED_AHEAD + line * _CACHE_LINE)])
            builder.call(fetch, [address, int32_t(0), int32_t(3), int32_t(1)])

    return types.void(array, types.intp), build


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The values of a C-contiguous array from a flat index on. No bounds are checked."""
    lanes = Lanes.of(array.dtype)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments, lanes.count), align=4)

    return lanes(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """The reverse of `load`, into an array of the lanes' type or of integers."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = arguments[2]
        if array.dtype != lanes.dtype:
            values = builder.fptosi(
                values, ir.VectorType(context.get_data_type(array.dtype), lanes.count)
            )
        builder.store(values, _address(context, builder, array, arguments, lanes.count), align=4)

    return types.void(array, types.intp, lanes), build


@intrinsic
def add_folded(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Add all the lanes to one cache line of running sums, from a flat index on."""
    folded = lanes.count // FOLDS

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, array, arguments, folded)
        total, values = builder.load(address, align=4), arguments[2]
        for first in range(0, lanes.count, folded):
            part = builder.shuffle_vector(values, values, _picks(range(first, first + folded)))
            total = builder.fadd(total, part, flags=("contract",))
        builder.store(total, address, align=4)

    return types.void(array, types.intp, lanes), build


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """One number in every lane."""
    lanes = Lanes.of(value)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        empty = ir.Constant(context.get_value_type(signature.return_type), None)
        first = builder.insert_element(empty, arguments[0], int32_t(0))
        return builder.shuffle_vector(first, empty, _picks([0] * lanes.count))

    return lanes(value), build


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
def aligned_zeros(count: int, like: NDArray[Any]) -> NDArray[Any]:
    """A buffer that starts on a cache line, so that no vector straddles two."""
    room = np.zeros(count + _CACHE_LINE, like.dtype)
    first = (_CACHE_LINE - np.intp(room.ctypes.data) % _CACHE_LINE) // like.itemsize
    return room[first : first + count]
