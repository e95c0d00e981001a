"""Inference for a block of cells: `prepare`, each regime's guard and network, `conclude`."""

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry.cell import FRACTIONS, VALID
from burnfront.chemistry.codegen.llvm import LANES
from burnfront.chemistry.codegen.native import call, new_workspace
from burnfront.chemistry.drivers import Cells, Floats, load_cell, store_cell
from burnfront.runtime.jit import kernel
from burnfront.surrogate.inference.dense import PANEL, Singles, activate, dense, new_panel
from burnfront.surrogate.inference.programs import DT, GATE, NETWORK, REGIME, TRUSTED


@kernel
def prepare_cells(
    entry: int, slots: int, cells: Cells, dt: Floats, out: Cells, found: Singles, start: int
) -> int:
    """Run `prepare` from cell `start` on, copying its own slots to `found` (cells, slots).

    Returns the first cell that is not valid, or -1.
    """
    work = new_workspace(slots)
    own = work[FRACTIONS + cells[2].shape[1] :]
    for first in range(0, len(found), LANES):
        lanes = min(LANES, len(found) - first)
        for lane in range(lanes):
            load_cell(work, lane, cells, start + first + lane, 0)
            own[DT, lane] = dt[start + first + lane]
        call(entry, work)
        for lane in range(lanes):
            if not work[VALID, lane]:
                return start + first + lane
            store_cell(work, lane, out, start + first + lane)
            for slot in range(found.shape[1] if own[REGIME, lane] >= 0 else NETWORK):
                found[np.uint64(first + lane), slot] = own[slot, lane]
    return -1


@kernel
def infer(
    entries: tuple[int, int],
    slots: int,
    guards: Singles,
    layers: tuple[Singles, ...],
    cells: Cells,
    dt: Floats,
    out: Cells,
    trusted: NDArray[np.bool_],
    start: int,
    stop: int,
) -> int:
    """Fill `out` with the networks' results, and `trusted` with the guard's verdicts."""
    inputs, outputs = layers[0].shape[2] - 1, layers[-1].shape[1]
    found = np.empty((stop - start, NETWORK + inputs), np.float32)
    failed = prepare_cells(entries[0], slots, cells, dt, out, found, start)
    if failed >= 0:
        return failed
    trusted[start:stop] = found[:, TRUSTED] > 0
    work = new_workspace(slots + outputs)
    own = work[FRACTIONS + cells[2].shape[1] :]
    rows = max(inputs, guards.shape[1], max([layer.shape[1] for layer in layers]))
    values, spare, reach = new_panel(rows), new_panel(rows), np.empty(PANEL, np.float32)
    for regime in range(len(guards)):
        members = np.flatnonzero(found[:, REGIME] == regime)
        for first in range(0, len(members), PANEL):
            panel = members[first : first + PANEL]
            for place, member in enumerate(panel):
                for feature in range(inputs):
                    values[feature, place] = found[np.uint64(member), NETWORK + feature]
            dense(guards[regime], values, spare)
            reach[:] = 0
            for row in range(guards.shape[1]):
                for place in range(PANEL):
                    reach[place] = max(abs(spare[row, place]), reach[place])
            for depth in range(len(layers)):
                if depth:
                    activate(values, layers[depth].shape[2] - 1)
                dense(layers[depth][regime], values, spare)
                values, spare = spare, values
            for group in range(0, len(panel), LANES):
                lanes = min(LANES, len(panel) - group)
                for lane in range(lanes):
                    member = panel[group + lane]
                    load_cell(work, lane, cells, start + member, 0)
                    own[DT, lane], own[GATE, lane] = dt[start + member], found[member, GATE]
                for output in range(outputs):
                    for lane in range(LANES):
                        own[NETWORK + output, lane] = values[output, np.uint64(group + lane)]
                call(entries[1], work)
                for lane in range(lanes):
                    cell = start + panel[group + lane]
                    store_cell(work, lane, out, cell)
                    trusted[cell] &= reach[group + lane] <= 1 and own[TRUSTED, lane] > 0
    return -1
