"""Inference for a block of cells: `route`, then for each regime `prepare`, its layers, `conclude`.

`templates/surrogate.c.j2` is the same driver in C.
"""

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry.cell import FRACTIONS, VALID
from burnfront.chemistry.codegen.llvm import LANES
from burnfront.chemistry.codegen.native import call, new_workspace
from burnfront.chemistry.drivers import Cells, Floats, load_cell, store_cell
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
from burnfront.surrogate.inference.programs import DT, NETWORK, REFUSED, REGIME, STATUS, TRUSTED

Bytes = NDArray[np.int8]


@kernel
def describe_cells(
    entries: tuple[int, int],
    slots: int,
    cells: Cells,
    dt: Floats,
    found: Singles,
    start: int,
    stop: int,
) -> int:
    """Fill `found` (cells, slots) with the own slots of `route` and `prepare`.

    Like `infer`, it returns the first cell that is not valid, or -1.
    """
    work = new_workspace(slots)
    own = work[FRACTIONS + cells[2].shape[1] :]
    for first in range(start, stop, LANES):
        lanes = min(LANES, stop - first)
        for lane in range(lanes):
            load_cell(work, lane, cells, first + lane, 0)
            own[DT, lane] = dt[first + lane]
        call(entries[0], work)
        call(entries[1], work)
        for lane in range(lanes):
            if not work[VALID, lane]:
                return first + lane
            for slot in range(found.shape[1]):
                found[np.uint64(first + lane), slot] = own[slot, lane]
    return -1


@kernel
def _evaluate(
    guard: Singles, layers: tuple[Singles, ...], regime: int, panels: Singles, inside: Singles
) -> None:
    """From inputs to outputs in `panels[0]`, and whether each cell is inside the guard."""
    dense(guard, panels[0], panels[1])
    within_one(panels[1], len(guard), inside)
    for depth in range(len(layers)):
        if depth:
            activate(panels[depth % 2], layers[depth].shape[2] - 1)
        dense(layers[depth][regime], panels[depth % 2], panels[1 - depth % 2])


@kernel
def infer(
    entries: tuple[int, int, int],
    slots: int,
    guards: Singles,
    layers: tuple[Singles, ...],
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
    own, slots = FRACTIONS + cells[2].shape[1], slots + outputs
    groups = new_workspace(PANEL // LANES * slots).reshape(PANEL // LANES, slots, LANES)
    work = groups[0]
    for first in range(start, stop, LANES):
        lanes = min(LANES, stop - first)
        for lane in range(lanes):
            load_cell(work, lane, cells, first + lane, 0)
            work[own + DT, lane] = dt[first + lane]
        call(entries[0], work)
        for lane in range(lanes):
            if not work[VALID, lane]:
                return first + lane
            regimes[first + lane] = work[own + REGIME, lane]
            status[first + lane] = work[own + STATUS, lane]
            if regimes[first + lane] < 0:
                store_cell(work, lane, out, first + lane)

    rows = max(inputs, guards.shape[1], max([layer.shape[1] for layer in layers]))
    panels, inside = new_panel(2 * rows).reshape(2, rows, PANEL), np.empty(PANEL, np.float32)
    members = np.empty(stop - start, np.int64)
    for regime in range(len(guards)):
        count = 0
        for cell in range(start, stop):
            members[count] = cell
            count += (regimes[cell] == regime) & (status[cell] >= least[regime])
        for first in range(0, count, PANEL):
            panel = members[first : min(first + PANEL, count)]
            for place in range(0, len(panel), LANES):
                work = groups[place // LANES]
                for lane in range(min(LANES, len(panel) - place)):
                    load_cell(work, lane, cells, panel[place + lane], 0)
                    work[own + DT, lane] = dt[panel[place + lane]]
                call(entries[1], work)
                for row in range(inputs):
                    copy_lanes(panels, row * PANEL + place, work, (own + NETWORK + row) * LANES)
            _evaluate(guards[regime], layers, regime, panels, inside)
            for place in range(0, len(panel), LANES):
                work = groups[place // LANES]
                for row in range(outputs):
                    copy_lanes(work, (own + NETWORK + row) * LANES, panels, row * PANEL + place)
                call(entries[2], work)
                for lane in range(min(LANES, len(panel) - place)):
                    cell = panel[place + lane]
                    store_cell(work, lane, out, cell)
                    most = TRUSTED if inside[place + lane] else REFUSED
                    status[cell] = min(status[cell], most, int(work[own + STATUS, lane]))
    return -1
