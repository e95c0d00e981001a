"""Kernels that feed cells to generated programs, `LANES` at a time. They serve every mechanism.

`cells` is a tuple of T (cells,), density (cells,) and Y (cells, species). A kernel returns the
first cell that it could not handle, or -1.
"""

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry.cell import DENSITY, FRACTIONS, TEMPERATURE, VALID
from burnfront.chemistry.codegen.llvm import LANES
from burnfront.chemistry.codegen.native import call, new_workspace
from burnfront.chemistry.stiff_step import (
    ATOL,
    ENERGY,
    INTEGRATED,
    MAX_ATTEMPTS,
    MILD,
    ORIGINAL,
    PACE,
    REMAINING,
    RTOL,
    STEP,
    STIFF,
)
from burnfront.runtime.jit import kernel

Floats = NDArray[np.float64]
Cells = tuple[Floats, Floats, Floats]


@kernel(inline="always")
def load_cell(work: Floats, lane: int, cells: Cells, cell: int, shift: int) -> None:
    """Copy a cell into a lane, `shift` slots past the usual ones."""
    T, rho, Y = cells
    row = np.uint64(cell)
    work[TEMPERATURE + shift, lane] = T[row]
    work[DENSITY + shift, lane] = rho[row]
    for species in range(Y.shape[1]):
        work[np.uint64(FRACTIONS + shift + species), lane] = Y[row, species]


@kernel(inline="always")
def store_cell(work: Floats, lane: int, cells: Cells, cell: int) -> None:
    T, rho, Y = cells
    row = np.uint64(cell)
    T[row] = work[TEMPERATURE, lane]
    rho[row] = work[DENSITY, lane]
    for species in range(Y.shape[1]):
        Y[row, species] = work[FRACTIONS + species, lane]


@kernel
def evaluate(entry: int, slots: int, cells: Cells, out: Floats, start: int, stop: int) -> int:
    """Fill `out` (cells, values) from a `cell_program`."""
    work = new_workspace(slots)
    results = work[FRACTIONS + cells[2].shape[1] :]
    for first in range(start, stop, LANES):
        lanes = min(LANES, stop - first)
        for lane in range(lanes):
            load_cell(work, lane, cells, first + lane, 0)
        call(entry, work)
        for lane in range(lanes):
            if not work[VALID, lane]:
                return first + lane
            for value in range(out.shape[1]):
                out[np.uint64(first + lane), value] = results[value, lane]
    return -1


@kernel(inline="always")
def _load_controls(
    controls: Floats, lane: int, times: tuple[float, float], tolerances: Floats, retry: int
) -> None:
    controls[REMAINING, lane], controls[STEP, lane] = times
    controls[ENERGY, lane] = np.inf
    controls[RTOL, lane], controls[ATOL, lane] = tolerances[retry, 0], tolerances[retry, 1]


@kernel
def _integrate(
    entry: int,
    work: Floats,
    out: Cells,
    dt: Floats,
    substeps: Floats,
    tolerances: Floats,
    paces: NDArray[np.int8],
    pace: int,
) -> int:
    """Step the cells of one pace in place. A lane takes the next as soon as its own is done."""
    controls = work[FRACTIONS + out[2].shape[1] :]
    occupant = np.full(LANES, -1)
    attempts = np.full(LANES, 0)
    retries = np.full(LANES, 0)
    waiting = 0
    while True:
        busy = 0
        for lane in range(LANES):
            while occupant[lane] < 0 and waiting < len(paces):
                if paces[waiting] == pace:
                    occupant[lane], attempts[lane], retries[lane] = waiting, 0, 0
                    load_cell(work, lane, out, waiting, 0)
                    _load_controls(controls, lane, (dt[waiting], substeps[waiting]), tolerances, 0)
                waiting += 1
            busy += occupant[lane] >= 0
        if not busy:
            return -1
        call(entry, work)
        for lane in range(LANES):
            cell = occupant[lane]
            if cell < 0:
                continue
            attempts[lane] += 1
            if controls[REMAINING, lane] == 0:
                store_cell(work, lane, out, cell)
                paces[cell], occupant[lane] = INTEGRATED, -1
            elif pace == MILD:
                paces[cell], occupant[lane] = STIFF, -1
            elif attempts[lane] == MAX_ATTEMPTS or not controls[STEP, lane] > 0:
                attempts[lane] = 0
                retries[lane] += 1
                if retries[lane] == len(tolerances):
                    return int(cell)
                load_cell(work, lane, out, cell, 0)
                _load_controls(
                    controls, lane, (dt[cell], substeps[cell]), tolerances, retries[lane]
                )


@kernel
def _finish(entry: int, work: Floats, cells: Cells, out: Cells, paces: NDArray[np.int8]) -> int:
    original = FRACTIONS + out[2].shape[1] + ORIGINAL - TEMPERATURE
    occupant = np.full(LANES, -1)
    lanes = 0
    for cell in range(len(paces)):
        if paces[cell] == INTEGRATED:
            load_cell(work, lanes, out, cell, 0)
            load_cell(work, lanes, cells, cell, original)
            occupant[lanes] = cell
            lanes += 1
        if lanes == LANES or (lanes and cell == len(paces) - 1):
            call(entry, work)
            for lane in range(lanes):
                if not 0 < work[TEMPERATURE, lane] < np.inf:
                    return int(occupant[lane])
                store_cell(work, lane, out, occupant[lane])
            lanes = 0
    return -1


@kernel
def advance(
    entries: tuple[int, ...],
    slots: int,
    cells: Cells,
    dt: Floats,
    tolerances: Floats,
    out: Cells,
    start: int,
    stop: int,
) -> int:
    """Fill `out` from a `step_program`, with entries `start`, `linear`, `attempt` and `finish`.

    `tolerances` has a row of rtol and atol for a cell's first try, and for each retry.
    """
    cells = (cells[0][start:stop], cells[1][start:stop], cells[2][start:stop])
    out = (out[0][start:stop], out[1][start:stop], out[2][start:stop])
    dt = dt[start:stop]
    work = new_workspace(slots)
    controls = work[FRACTIONS + cells[2].shape[1] :]
    paces, substeps = np.empty(len(dt), np.int8), np.empty(len(dt))
    for first in range(0, len(dt), LANES):
        lanes = min(LANES, len(dt) - first)
        for lane in range(lanes):
            load_cell(work, lane, cells, first + lane, 0)
            _load_controls(controls, lane, (dt[first + lane], 0.0), tolerances, 0)
        call(entries[0], work)
        for lane in range(lanes):
            if not work[VALID, lane]:
                return start + first + lane
            store_cell(work, lane, out, first + lane)
            paces[first + lane] = controls[PACE, lane]
            substeps[first + lane] = controls[STEP, lane]
    for pace in range(MILD, STIFF + 1):
        failed = _integrate(entries[pace], work, out, dt, substeps, tolerances, paces, pace)
    if failed < 0:
        failed = _finish(entries[3], work, cells, out, paces)
    return failed if failed < 0 else start + failed
