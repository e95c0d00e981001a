"""Cells into a workspace's lanes and back, `LANES` at a time.

Number by number, this would take a large mechanism as long as its networks do.
"""

from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from burnfront.chemistry.cell import DENSITY, FRACTIONS, TEMPERATURE
from burnfront.chemistry.codegen.llvm import LANES
from burnfront.chemistry.drivers import Cells, Floats
from burnfront.runtime.jit import kernel
from burnfront.runtime.vectors import address, intrinsic, picks
from burnfront.surrogate.inference.programs import DT

Order = NDArray[np.int64]
"""Cells' numbers. A group is `LANES` of them from some place, so the last is repeated."""


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Each round interleaves the first half of the rows with the second."""
    half = LANES // 2
    masks = [[start + lane // 2 + lane % 2 * LANES for lane in range(LANES)] for start in (0, half)]
    for _ in range(LANES.bit_length() - 1):
        pairs = zip(rows[:half], rows[half:], strict=True)
        rows = [builder.shuffle_vector(*pair, picks(mask)) for pair in pairs for mask in masks]
    return rows


def _tile_mover(into_lanes: bool) -> Any:
    """`move(work, Y, order, place, first)`: `LANES` species from the `first`, for one group."""

    @intrinsic
    def move(_: Any, work: Any, Y: Any, order: Any, place: Any, first: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            lanes, fractions, species = arguments[0], arguments[1], arguments[4]
            shape, number = context.make_array(Y)(context, builder, fractions).shape, species.type
            group = builder.load(address(context, builder, order, arguments[2:], LANES), align=8)
            rows, slots = [], []
            for lane in range(LANES):
                cell = builder.extract_element(group, number(lane))
                index = builder.add(builder.mul(cell, builder.extract_value(shape, 1)), species)
                rows.append(address(context, builder, Y, (fractions, index), LANES))
                index = builder.mul(builder.add(species, number(FRACTIONS + lane)), number(LANES))
                slots.append(address(context, builder, work, (lanes, index), LANES))
            sources, targets = (rows, slots) if into_lanes else (slots, rows)
            values = _transposed(builder, [builder.load(source, align=8) for source in sources])
            for value, target in zip(values, targets, strict=True):
                builder.store(value, target, align=8)

        return types.void(work, Y, order, types.intp, types.intp), build

    return move


_load_tile, _store_tile = _tile_mover(into_lanes=True), _tile_mover(into_lanes=False)


@kernel(_nrt=False, forceinline=True)
def load_group(work: Floats, cells: Cells, dt: Floats, order: Order, place: int) -> None:
    T, rho, Y = cells
    species = Y.shape[1]
    tiled = species - species % LANES
    for first in range(0, tiled, LANES):
        _load_tile(work, Y, order, place, first)
    for lane in range(LANES):
        cell = np.uint64(order[place + lane])
        work[TEMPERATURE, lane], work[DENSITY, lane] = T[cell], rho[cell]
        work[FRACTIONS + species + DT, lane] = dt[cell]
        for k in range(tiled, species):
            work[np.uint64(FRACTIONS + k), lane] = Y[cell, np.uint64(k)]


@kernel(_nrt=False, forceinline=True)
def store_group(work: Floats, cells: Cells, order: Order, place: int) -> None:
    T, rho, Y = cells
    species = Y.shape[1]
    tiled = species - species % LANES
    for first in range(0, tiled, LANES):
        _store_tile(work, Y, order, place, first)
    for lane in range(LANES):
        cell = np.uint64(order[place + lane])
        T[cell], rho[cell] = work[TEMPERATURE, lane], work[DENSITY, lane]
        for k in range(tiled, species):
            Y[cell, np.uint64(k)] = work[np.uint64(FRACTIONS + k), lane]
