"""How places in the flow pass from one regime to another between snapshots."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import numpy as np
import xarray as xr
from scipy.spatial import KDTree

from burnfront.fields.chunks import read_cells, read_snapshot
from burnfront.fields.layout import axes_of, cell_counts, mesh_changes, snapshot_count
from burnfront.regimes.agreement import overlap
from burnfront.regimes.regime_map import RegimeMap
from burnfront.regimes.scaling import Floats
from burnfront.regimes.sizes import normalised
from burnfront.regimes.stream import SAMPLE_CELLS, Piece, pieces_of
from burnfront.runtime.cluster import map_tasks


def transitions(regimes: RegimeMap, data: xr.Dataset) -> Floats | None:
    """The share of each regime's volume (rows) that is in each regime one snapshot later.

    Places are fixed; they do not follow the gas. A regime that never occurs has a row of NaN.
    None if there is one snapshot, or if a changing mesh has no coordinates to match places by.
    """
    steps = range(snapshot_count(data) - 1)
    if not steps or (mesh_changes(data) and not axes_of(data)):
        return None
    if mesh_changes(data):
        parts = map_tasks(partial(_between_meshes, regimes, data), steps)
    else:
        pieces = sorted(pieces_of([data], regimes.features), key=_corner)
        parts = map_tasks(partial(_in_place, regimes), [[*g] for _, g in groupby(pieces, _corner)])
    return normalised(np.sum(list(parts), axis=0))


def _corner(piece: Piece) -> list[int]:
    return [part.start for part in piece.chunk.window.values()]


def _in_place(regimes: RegimeMap, through_time: Sequence[Piece]) -> Floats:
    count = len(regimes.names)
    moved, before = np.zeros((count, count)), None
    for piece in through_time:
        block = piece.read(regimes.features)
        labels = regimes.assign(block)[0]
        if before is not None:
            moved += overlap(before, labels, block.weights, count)
        before = labels
    return moved


def _between_meshes(regimes: RegimeMap, data: xr.Dataset, snapshot: int) -> Floats:
    """A sample of cells, each against the cell that is nearest to it in the next snapshot."""
    axes, size = axes_of(data), cell_counts(data)[snapshot]
    drawn = np.random.default_rng(snapshot).choice(size, min(size, SAMPLE_CELLS), replace=False)
    names = [*regimes.features, *axes, *(["volume"] if "volume" in data else [])]
    before = read_cells(data, names, snapshot, drawn)
    centres = np.column_stack(list(read_snapshot(data, axes, snapshot + 1).values()))
    places = np.column_stack([before[axis] for axis in axes])
    nearest = KDTree(centres, balanced_tree=False).query(places)[1]
    after = read_cells(data, regimes.features, snapshot + 1, nearest)
    weights = before.get("volume", np.ones(len(drawn))) * size / len(drawn)
    return overlap(regimes.label(before), regimes.label(after), weights, len(regimes.names))
