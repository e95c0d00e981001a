"""The vector lanes of k-means: their width, fetching ahead, and running sums."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, int32_t, voidptr_t

from burnfront.runtime.vectors import (
    CACHE_LINE,
    HAS_WIDE_REGISTERS,
    Lanes,
    address,
    intrinsic,
    loader,
    picks,
    spreader,
)

FOLDS = 4 if HAS_WIDE_REGISTERS else 2
"""Lanes fill this many cache lines, which is enough to keep a core's vector units busy."""
_FETCHED_AHEAD = 3 * FOLDS * CACHE_LINE

load, spread = loader(FOLDS), spreader(FOLDS)


@intrinsic
def lane_count(_: Any, array: Any) -> Any:
    """How many of an array's values fill the lanes, as a constant."""
    count = Lanes.of(array.dtype, FOLDS).count
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, count)


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for what a `load` a few runs on will need; a core follows only so many rows itself."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = builder.bitcast(address(context, builder, array, arguments, 1), voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [voidptr_t, int32_t, int32_t, int32_t])
        fetch = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for line in range(FOLDS):
            place = builder.gep(start, [int32_t(_FETCHED_AHEAD + line * CACHE_LINE)])
            builder.call(fetch, [place, int32_t(0), int32_t(3), int32_t(1)])

    return types.void(array, types.intp), build


@intrinsic
def add_folded(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Add all the lanes to one cache line of running sums, from a flat index on."""
    folded = lanes.count // FOLDS

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        place = address(context, builder, array, arguments, folded)
        total, values = builder.load(place, align=4), arguments[2]
        for first in range(0, lanes.count, folded):
            part = builder.shuffle_vector(values, values, picks(range(first, first + folded)))
            total = builder.fadd(total, part, flags=("contract",))
        builder.store(total, place, align=4)

    return types.void(array, types.intp, lanes), build
