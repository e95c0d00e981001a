"""Kernels that feed cells to the flow's generated program. They serve every mechanism.

`Cells` are the fields (`FIELDS`, cells), with velocities along x and y, and the mass fractions
(cells, species).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry.codegen.llvm import LANES
from burnfront.chemistry.codegen.native import call, new_workspace
from burnfront.chemistry.mixture import Floats
from burnfront.detonation.solver.program import (
    ABOVE,
    ACROSS,
    ALONG,
    BELOW,
    CAUTIOUS,
    FIELDS,
    HEAT,
    INCOMING,
    MASS_FLUX,
    PRESSURE,
    RATIO,
    SOUND_SPEED,
    TEMPERATURE,
    UNSETTLED,
    VALID,
)
from burnfront.runtime.jit import kernel

Cells = tuple[Floats, Floats]
Flags = NDArray[np.bool_]

WALL, OUTFLOW, INFLOW, PERIODIC, PLENUM, OUTLET = range(6)
"""In the order of `Side`."""
_MOST_NEWTON_STEPS = 30


class Lines(NamedTuple):
    """The grid as one sweep sees it. Each line is cut into pieces, and a lane takes one piece."""

    axis: int
    number: int
    length: int
    line_stride: int
    cell_stride: int
    piece_length: int
    low_side: int
    high_side: int


@kernel(inline="always")
def _load(slots: Floats, lane: int, fields: Floats, Y: Floats, cell: int) -> None:
    at, column = np.uint64(cell), np.uint64(lane)
    for field in range(FIELDS):
        slots[field, column] = fields[field, at]
    for species in range(Y.shape[1]):
        slots[np.uint64(FIELDS + species), column] = Y[at, species]


@kernel(inline="always")
def _store(slots: Floats, lane: int, fields: Floats, Y: Floats, cell: int) -> None:
    at, column = np.uint64(cell), np.uint64(lane)
    for field in range(FIELDS):
        fields[field, at] = slots[field, column]
    for species in range(Y.shape[1]):
        Y[at, species] = slots[np.uint64(FIELDS + species), column]


@kernel(inline="always")
def _swap_velocities(slots: Floats) -> None:
    for lane in range(LANES):
        slots[ALONG, lane], slots[ACROSS, lane] = slots[ACROSS, lane], slots[ALONG, lane]


@kernel(inline="always")
def _relax(entry: int, work: Floats) -> None:
    # The limit ends a cycle across the small gap where two of a species' polynomials meet.
    for _ in range(_MOST_NEWTON_STEPS):
        call(entry, work)
        unsettled = 0.0
        for lane in range(LANES):
            unsettled += work[UNSETTLED, lane]
        if unsettled == 0:
            break


@kernel(inline="always")
def _source(lines: Lines, position: int, is_blocked: bool) -> tuple[int, int]:
    """The cell of a line that stands for a position, and the side that lies between, or -1."""
    if 0 <= position < lines.length:
        return position, -1
    side = lines.low_side if position < 0 else lines.high_side
    if side == PLENUM and is_blocked:
        side = WALL
    elif side in (PLENUM, OUTLET):
        side = INFLOW
    if side == PERIODIC:
        return position % lines.length, side
    if side == WALL:
        position = -1 - position if position < 0 else 2 * lines.length - 1 - position
    return min(max(position, 0), lines.length - 1), side


@kernel
def sweep(
    code: tuple[int, int, int],
    lines: Lines,
    ratio: float,
    cells: Cells,
    inflow: Cells,
    cautious: Flags,
    out: Cells,
    failed: Flags,
    end_fluxes: Floats,
    start: int,
    stop: int,
) -> int:
    """Fill `out` for up to `LANES` pieces of line, and count the cells that it marks `failed`.

    `code` is `march`, `relax` and the workspace's size; `ratio` is dt/dx. `inflow` holds the gas
    beyond each line's low end, and then beyond each one's high end. Above a plenum, `end_fluxes`,
    (2, lines), gets the mass flux at those ends [kg/m²/s].
    """
    (fields, Y), (held_fields, held_Y), (new_fields, new_Y) = cells, inflow, out
    work = new_workspace(code[2])
    incoming, outgoing = work[INCOMING:], work[INCOMING + FIELDS + Y.shape[1] :]
    line_of, origin_of = np.empty(LANES, np.int64), np.empty(LANES, np.int64)
    is_blocked = np.empty(LANES, np.bool_)
    for lane in range(LANES):
        piece = min(start + lane, stop - 1)
        line_of[lane] = piece % lines.number
        origin_of[lane] = piece // lines.number * lines.piece_length
        is_blocked[lane] = held_fields[ACROSS, line_of[lane]] <= 0
        work[RATIO, lane] = ratio
    failures = 0
    for offset in range(-2, lines.piece_length + 2):
        for lane in range(LANES):
            line, position = line_of[lane], origin_of[lane] + offset
            source, side = _source(lines, position, is_blocked[lane])
            cell = line * lines.line_stride + source * lines.cell_stride
            if side == INFLOW:
                _load(incoming, lane, held_fields, held_Y, line + (position > 0) * lines.number)
            else:
                _load(incoming, lane, fields, Y, cell)
            if side == WALL:
                incoming[ALONG + lines.axis, lane] *= -1
            below = cell - (line > 0) * lines.line_stride
            above = cell + (line < lines.number - 1) * lines.line_stride
            work[BELOW, lane] = fields[PRESSURE, np.uint64(below)]
            work[ABOVE, lane] = fields[PRESSURE, np.uint64(above)]
            work[CAUTIOUS, lane] = cautious[np.uint64(cell)]
        if lines.axis:
            _swap_velocities(incoming)
        call(code[0], work)
        if lines.low_side == PLENUM and offset > 0:
            for lane in range(stop - start):
                face = origin_of[lane] + offset - 1
                if face in (0, lines.length):
                    end_fluxes[min(face, 1), line_of[lane]] = work[MASS_FLUX, lane]
        if offset < 2:
            continue
        _relax(code[1], work)
        if lines.axis:
            _swap_velocities(outgoing)
        for lane in range(stop - start):
            position = origin_of[lane] + offset - 2
            if position < lines.length:
                cell = line_of[lane] * lines.line_stride + position * lines.cell_stride
                _store(outgoing, lane, new_fields, new_Y, cell)
                if not (work[VALID, lane] and work[SOUND_SPEED, lane] > 0):
                    failed[cell] = True
                    failures += 1
    return failures


@kernel
def replace(
    code: tuple[int, int, int],
    cells: Cells,
    T: Floats,
    new_Y: Floats,
    heat: Floats,
    start: int,
    stop: int,
) -> tuple[float, float, int]:
    """Give cells new fractions, by `admit` at temperature `T` or by `burn` with `T` as a guess.

    Returns the fastest signals along x and y [m/s], and the first cell that failed, or -1.
    """
    fields, Y = cells
    work = new_workspace(code[2])
    incoming, outgoing = work[INCOMING:], work[INCOMING + FIELDS + Y.shape[1] :]
    along = across = 0.0
    for first in range(start, stop, LANES):
        lanes = min(LANES, stop - first)
        for lane in range(lanes):
            _load(incoming, lane, fields, Y, first + lane)
            _load(outgoing, lane, fields, new_Y, first + lane)
            outgoing[TEMPERATURE, lane] = T[first + lane]
        call(code[0], work)
        _relax(code[1], work)
        for lane in range(lanes):
            sound_speed = work[SOUND_SPEED, lane]
            if not (work[VALID, lane] and sound_speed > 0):
                return along, across, first + lane
            _store(outgoing, lane, fields, Y, first + lane)
            heat[first + lane] = work[HEAT, lane]
            along = max(along, abs(outgoing[ALONG, lane]) + sound_speed)
            across = max(across, abs(outgoing[ACROSS, lane]) + sound_speed)
    return along, across, -1
