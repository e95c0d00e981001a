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
    MAX_ATTEMPTS,
    ORIGINAL,
    REMAINING,
    RTOL,
    STEP,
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


@kernel
def _integrate(
    attempt: int, work: Floats, out: Cells, dt: Floats, active: NDArray[np.int64]
) -> int:
    """Step the `active` cells in place. A lane takes the next cell as soon as its own is done."""
    controls = work[FRACTIONS + out[2].shape[1] :]
    occupant = np.full(LANES, -1)
    attempts = np.full(LANES, 0)
    taken = done = 0
    while done < len(active):
        for lane in range(LANES):
            if occupant[lane] < 0 and taken < len(active):
                occupant[lane], attempts[lane] = active[taken], 0
                taken += 1
                load_cell(work, lane, out, occupant[lane], 0)
                controls[REMAINING, lane] = controls[STEP, lane] = dt[occupant[lane]]
                controls[ENERGY, lane] = np.inf
        call(attempt, work)
        for lane in range(LANES):
            if occupant[lane] < 0:
                continue
            attempts[lane] += 1
            if controls[REMAINING, lane] == 0:
                store_cell(work, lane, out, occupant[lane])
                occupant[lane] = -1
                done += 1
            elif attempts[lane] == MAX_ATTEMPTS or not controls[STEP, lane] > 0:
                return occupant[lane]
    return -1


@kernel
def advance(
    entries: tuple[int, int, int],
    slots: int,
    cells: Cells,
    dt: Floats,
    tolerances: tuple[float, float],
    out: Cells,
    start: int,
    stop: int,
) -> int:
    """Fill `out` from a `step_program`, whose entries are `start`, `attempt` and `finish`."""
    work = new_workspace(slots)
    first_control = FRACTIONS + cells[2].shape[1]
    controls = work[first_control:]
    for lane in range(LANES):
        controls[RTOL, lane], controls[ATOL, lane] = tolerances
    active = np.empty(stop - start, np.int64)
    count = 0
    for first in range(start, stop, LANES):
        lanes = min(LANES, stop - first)
        for lane in range(lanes):
            load_cell(work, lane, cells, first + lane, 0)
            controls[REMAINING, lane] = dt[first + lane]
        call(entries[0], work)
        for lane in range(lanes):
            if not work[VALID, lane]:
                return first + lane
            store_cell(work, lane, out, first + lane)
            active[count] = first + lane
            count += controls[REMAINING, lane] > 0
    failed = _integrate(entries[1], work, out, dt, active[:count])
    if failed >= 0:
        return failed
    for first in range(0, count, LANES):
        lanes = min(LANES, count - first)
        for lane in range(lanes):
            load_cell(work, lane, out, active[first + lane], 0)
            load_cell(
                work, lane, cells, active[first + lane], first_control + ORIGINAL - TEMPERATURE
            )
        call(entries[2], work)
        for lane in range(lanes):
            if not 0 < work[TEMPERATURE, lane] < np.inf:
                return active[first + lane]
            store_cell(work, lane, out, active[first + lane])
    return -1
