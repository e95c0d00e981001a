"""Inference for a block of cells: `route`, then for each regime `prepare`, its layers, `conclude`.

`templates/surrogate.c.j2` is the same driver in C.
"""

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry.cell import FRACTIONS, VALID
from burnfront.chemistry.codegen.llvm import LANES
from burnfront.chemistry.codegen.native import call, new_workspace
from burnfront.chemistry.drivers import Cells, Floats, store_cell
from burnfront.runtime.jit import kernel
from burnfront.surrogate.inference.dense import (
    PANEL,
    Singles,
    activate,
    copy_lanes,
    dense,
    new_panel,
    within_one,
)
from burnfront.surrogate.inference.groups import Order, load_group, store_group
from burnfront.surrogate.inference.programs import NETWORK, REFUSED, REGIME, STATUS, TRUSTED

Bytes = NDArray[np.int8]
Sizes = NDArray[np.int64]


@kernel
def _in_groups(start: int, stop: int) -> Order:
    """The cells' numbers, with the last repeated to fill its group."""
    return np.minimum(np.arange(start, stop + LANES), stop - 1)


@kernel
def describe_cells(
    entries: tuple[int, ...],
    slots: int,
    cells: Cells,
    dt: Floats,
    found: Singles,
    start: int,
    stop: int,
) -> int:
    """Fill `found` (cells, slots) with the own slots after `route`, and `prepare` if given.

    Like `infer`, it returns the first cell that is not valid, or -1.
    """
    work, members = new_workspace(slots), _in_groups(start, stop)
    own = work[FRACTIONS + cells[2].shape[1] :]
    for first in range(0, stop - start, LANES):
        load_group(work, cells, dt, members, first)
        for entry in entries:
            call(entry, work)
        for lane in range(LANES):
            cell = members[first + lane]
            if not work[VALID, lane]:
                return int(cell)
            for slot in range(found.shape[1]):
                found[cell, slot] = own[slot, lane]
    return -1


@kernel
def _evaluate(
    guards: Singles,
    layers: tuple[Singles, ...],
    sizes: Sizes,
    regime: int,
    panels: Singles,
    inside: Singles,
) -> None:
    """From inputs to outputs in `panels[0]`, and whether each cell is inside the guard."""
    dense(guards[regime], guards.shape[2] - 1, guards.shape[1], panels[0], panels[1])
    within_one(panels[1], guards.shape[1], inside)
    for depth in range(len(layers)):
        columns, rows = sizes[regime, depth], sizes[regime, depth + 1]
        if depth:
            activate(panels[depth % 2], columns)
        dense(layers[depth][regime], columns, rows, panels[depth % 2], panels[1 - depth % 2])


@kernel
def infer(
    entries: tuple[int, int, int],
    slots: int,
    guards: Singles,
    layers: tuple[Singles, ...],
    sizes: Sizes,
    least: Bytes,
    cells: Cells,
    dt: Floats,
    out: Cells,
    regimes: Bytes,
    status: Bytes,
    start: int,
    stop: int,
) -> int:
    """Fill `out` with the networks' results, and give each cell its regime and status.

    No network is run for a cell whose status is already below its regime's `least`.
    """
    inputs, outputs = layers[0].shape[2] - 1, layers[-1].shape[1]
    own = FRACTIONS + cells[2].shape[1]
    groups = new_workspace(PANEL // LANES * slots).reshape(PANEL // LANES, slots, LANES)
    work, members = groups[0], _in_groups(start, stop)
    for first in range(0, stop - start, LANES):
        load_group(work, cells, dt, members, first)
        call(entries[0], work)
        for lane in range(LANES):
            cell = members[first + lane]
            if not work[VALID, lane]:
                return int(cell)
            regimes[cell], status[cell] = work[own + REGIME, lane], work[own + STATUS, lane]
            if regimes[cell] < 0:
                store_cell(work, lane, out, cell)

    rows = max(inputs, guards.shape[1], max([layer.shape[1] for layer in layers]))
    panels, inside = new_panel(2 * rows).reshape(2, rows, PANEL), np.empty(PANEL, np.float32)
    for regime in range(len(guards)):
        count = 0
        for cell in range(start, stop):
            members[count] = cell
            count += (regimes[cell] == regime) & (status[cell] >= least[regime])
        members[count : count + LANES] = members[count - 1]
        for first in range(0, count, PANEL):
            size = min(PANEL, count - first)
            for place in range(0, size, LANES):
                work = groups[place // LANES]
                load_group(work, cells, dt, members, first + place)
                call(entries[1], work)
                for row in range(inputs):
                    copy_lanes(panels, row * PANEL + place, work, (own + NETWORK + row) * LANES)
            _evaluate(guards, layers, sizes, regime, panels, inside)
            for place in range(0, size, LANES):
                work = groups[place // LANES]
                for row in range(outputs):
                    copy_lanes(work, (own + NETWORK + row) * LANES, panels, row * PANEL + place)
                call(entries[2], work)
                store_group(work, out, members, first + place)
                for lane in range(LANES):
                    cell = members[first + place + lane]
                    most = TRUSTED if inside[place + lane] else REFUSED
                    status[cell] = min(status[cell], most, int(work[own + STATUS, lane]))
    return -1
