"""Whether a flow holds a shock: high pressure alone may be an engine's, or a nozzle's."""

import numpy as np

from burnfront.fields.chunks import chunk_at
from burnfront.fields.layout import axes_of
from burnfront.regimes.stream import Piece, Survey

_JUMP = 1.8
"""The least ratio of pressures between cells that are two apart."""
_PIECES_SEARCHED, _MOST_CELLS = 3, 2**17


def has_shock(seen: Survey) -> bool:
    """Searches the few chunks in which the pressure varies most."""
    if "p" not in seen.names:
        return False
    row = seen.names.index("p")
    ratios = np.array([own.most[row] / own.least[row] if own else 1 for own in seen.piece_moments])
    widest = [index for index in np.argsort(-ratios)[:_PIECES_SEARCHED] if ratios[index] > _JUMP]
    return any(_jumps(seen, seen.pieces[index]) for index in widest)


def _jumps(seen: Survey, piece: Piece) -> bool:
    data, window = seen.runs[piece.run], piece.chunk.window
    chunk = chunk_at(data, ["p", *axes_of(data)], piece.chunk.snapshot, window)
    log_p = np.log(chunk.load("p"))
    if "cell" in window and axes_of(data):
        from scipy.spatial import KDTree

        cells = np.flatnonzero(np.isfinite(log_p))[:: 1 + chunk.size // _MOST_CELLS]
        centres = np.column_stack([chunk.load(axis)[cells] for axis in axes_of(data)])
        near = KDTree(centres).query(centres, range(1, min(9, len(cells)) + 1))[1]
        return bool(np.ptp(log_p[cells][near], axis=1).max() > np.log(_JUMP))
    for axis in range(len(window)):
        lines = np.moveaxis(log_p.reshape(chunk.shape), axis, 0)
        if (abs(lines[2:] - lines[:-2]) > np.log(_JUMP)).any():
            return True
    return False
