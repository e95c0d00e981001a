"""The stack of grains as one row of stations, forward first."""

import atexit
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from burnfront.errors import InputError, located
from burnfront.grain import Grain, GrainBurnBack, burn_back
from burnfront.grain.arrays import Floats, Ints
from burnfront.motor.parts.motor import MAX_GRAINS
from burnfront.runtime.jit import kernel

DEPTH, AREA, VOLUME, PORT, PERIMETER = range(5)
_STATIONS = 32
"""Along a port that changes. A prism needs one, unless flow erodes it."""
_MISS, _MOST_ROUGH = 2e-7, 24
_TIP = 0.02
"""A pointed port may have this share of the burning area where it is too narrow to measure."""
_CUTS = np.array([1 / 64, 1 / 16, 1 / 6, 1 / 3, 1 / 2, 2 / 3, 5 / 6])


class Charge(NamedTuple):
    """Equal grains share their rows of `table`."""

    table: Floats
    """(rows, 5): each station's `DEPTH`, `AREA`, … from ignition to burn-out, one after another."""
    first: Ints
    """Each station's first row."""
    last: Ints
    grain: Ints
    """The grain that each station is part of."""
    side: Ints
    """−1 for a forward face, 0 for a part of the port, 1 for an aft face."""


@dataclass(frozen=True, eq=False)
class Solved:
    """One grain's geometry."""

    burn: GrainBurnBack
    table: Floats
    """(stations, depths, 5)."""
    is_open: bool
    """Whether the port runs from end to end."""


def _refined(burn: GrainBurnBack) -> GrainBurnBack:
    """More depths where a straight line misses the area: at corners, and just after the web."""
    depth, area, volume = burn.depth, burn.area, burn.volume
    step = depth[1:] - depth[:-1]
    miss = abs(step * (area[1:] + area[:-1]) / 2 + volume[1:] - volume[:-1])
    rough = np.flatnonzero((miss > _MISS * volume[0]) & (step > 1e-5 * burn.burnout))
    if not len(rough):
        return burn
    rough = rough[np.argsort(-miss[rough])[:_MOST_ROUGH], None]
    return burn.at(np.sort(np.append(depth, depth[rough] + step[rough] * _CUTS)))


@lru_cache(maxsize=MAX_GRAINS)
def solved(grain: Grain, count: int, edited: tuple[int, ...]) -> Solved:
    """Kept, so that a change of nozzle or propellant costs no burn-back.

    `edited` holds the times of the grain's own files, so that an edit to one is seen.
    """
    return divided(_refined(burn_back(grain)), count)


def divided(burn: GrainBurnBack, count: int) -> Solved:
    """A grain as `count` stations along its port, and its two faces."""
    stations = burn.sweep.stations(count, burn.depth)
    table = np.empty((*stations.area.shape, 5))
    columns = stations.depth, stations.area, stations.volume, stations.port_area, stations.perimeter
    for place, column in enumerate(columns):
        table[..., place] = column
    # Where a blind port ends, a station's gas comes off aft of its section, not through it.
    is_shut = table[:, 0, PORT] <= 1e-12
    table[is_shut, :, PORT] = 0
    return Solved(burn, table, not is_shut.any())


# The mesh library reports whatever outlives the interpreter as a leak.
atexit.register(solved.cache_clear)


def solve_grains(grains: Sequence[Grain], erosive: bool) -> list[Solved]:
    """Each grain's geometry; equal grains get the same object."""
    total, found = sum(grain.length for grain in grains), dict[Grain, Solved]()
    for number, grain in enumerate(grains, 1):
        if grain not in found:
            along = max(round(2 * _STATIONS * grain.length / total), 4) if erosive else 1
            count = along if grain.is_prism else max(along, _STATIONS)
            edited = tuple(file.stat().st_mtime_ns for file in grain.shape.sources)
            with located(f"grain {number}"):
                found[grain] = solved(grain, count, edited)
    stack = [found[grain] for grain in grains]
    if not all(each.is_open for each in found.values()):
        _check_way_out(stack)
    return stack


def _check_way_out(grains: Sequence[Solved]) -> None:
    """Refuse a surface that burns behind solid propellant."""
    behind, total = 0.0, sum(each.burn.area[0] for each in grains)
    for number, each in enumerate(grains, 1):
        for area, port in each.table[:, 0, [AREA, PORT]]:
            if not port and behind > _TIP * total:
                raise InputError(
                    f"grain {number} shuts in the gas of what burns forward of it; open its port "
                    "from there to its aft end or, if only a forward face is shut in, inhibit that."
                )
            behind += area


def charge_of(grains: Sequence[Solved]) -> Charge:
    starts, rows = {}, 0
    for each in dict.fromkeys(grains):
        starts[each], rows = rows, rows + each.table.size // 5
    stations = []
    for number, each in enumerate(grains):
        count, depths, _ = each.table.shape
        for i in range(count):
            first = starts[each] + i * depths
            stations.append((first, first + depths - 1, number, (i == count - 1) - (i == 0)))
    table = np.concatenate([each.table.reshape(-1, 5) for each in starts])
    return Charge(table, *np.array(stations, dtype=np.int64).T.copy())


@kernel(inline="always")
def read_station(
    table: Floats, first: int, last: int, row: int, depth: float
) -> tuple[int, float, float, float, float]:
    """A station at a depth: the row to search from next time, then `AREA` to `PERIMETER`."""
    while row < last - 1 and table[row + 1, DEPTH] < depth:
        row += 1
    while row > first and table[row, DEPTH] > depth:
        row -= 1
    share = (depth - table[row, DEPTH]) / (table[row + 1, DEPTH] - table[row, DEPTH])
    if share > 1:
        return row, 0.0, 0.0, table[last, PORT], 0.0
    rest = 1 - share
    return (
        row,
        rest * table[row, AREA] + share * table[row + 1, AREA],
        rest * table[row, VOLUME] + share * table[row + 1, VOLUME],
        rest * table[row, PORT] + share * table[row + 1, PORT],
        rest * table[row, PERIMETER] + share * table[row + 1, PERIMETER],
    )


@kernel(inline="always")
def port_flux(flow: float, own: float, port: float, side: int) -> float:
    """Mass flux through a station's section [kg/m²/s], given the flow behind it and its own part.

    That section is behind a forward face, amid a part of the port, and before an aft face.
    """
    return (flow - own * (side + 1) / 2) / port if port > 1e-12 else 0.0
