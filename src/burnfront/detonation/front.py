"""What is recorded of the leading shock at every step."""

from array import array

import numpy as np

from burnfront.chemistry.mixture import Floats
from burnfront.detonation.solver import Flow
from burnfront.detonation.znd import peak_position
from burnfront.runtime.jit import kernel

_SHOCK_PRESSURE_RATIO = 2.0
_SHOCK_CELLS = 4


@kernel
def _shock_columns(p: Floats, ambient: float) -> tuple[float, float]:
    """The mean and the foremost of the rows' shocks, in cells from the left; NaN if none.

    A row's shock is where pressure has made half of its first jump past twice `ambient`.
    """
    rows, columns = p.shape
    total, foremost, found = 0.0, 0.0, 0
    for row in range(rows):
        cell = columns - 1
        while cell >= 0 and p[row, cell] < _SHOCK_PRESSURE_RATIO * ambient:
            cell -= 1
        if cell == columns - 1:
            return np.nan, np.nan
        if cell < 0:
            continue
        peak = ambient
        for behind in range(max(cell - _SHOCK_CELLS, 0), cell + 1):
            peak = max(peak, p[row, behind])
        level = max((ambient + peak) / 2, _SHOCK_PRESSURE_RATIO * ambient)
        while p[row, cell] < level:
            cell -= 1
        position = cell + 0.5 + (p[row, cell] - level) / (p[row, cell] - p[row, cell + 1])
        total, foremost, found = total + position, max(foremost, position), found + 1
    return (total / found, foremost) if found else (np.nan, np.nan)


class FrontLog:
    """The front's path and the soot foil, which grow as a run goes."""

    width = 3

    def __init__(self, ambient: float) -> None:
        self.ambient = ambient
        """The pressure ahead of the wave [Pa]."""
        self.entries = array("d")
        """Time [s], position [m] and induction length [m] of each step in turn."""
        self.foil = np.zeros((0, 0), np.float32)
        """The highest pressure at each place [Pa], (rows, at least the columns visited)."""

    def record(self, flow: Flow) -> float:
        """Note the flow as it is now. Gives the foremost shock's column, or NaN."""
        grid, shift = flow.grid, flow.clock.shift
        if grid.rows == 1 and self.entries and flow.heat.max() > 0:
            # This step's chemistry ran before the gas moved: behind the shock as last recorded.
            self.entries[-1] = self.entries[-2] - flow.offset - peak_position(grid.x, flow.heat)
        mean, foremost = _shock_columns(flow["p"], self.ambient)
        position = grid.corner[0] + (mean + shift) * grid.dx
        self.entries.extend((flow.clock.time, position, np.nan))
        if grid.rows > 1:
            if self.foil.shape[1] < shift + grid.columns:
                room = (grid.rows - len(self.foil), 2 * shift + grid.columns - self.foil.shape[1])
                self.foil = np.pad(self.foil, [(0, more) for more in room])
            window = self.foil[:, shift : shift + grid.columns]
            np.maximum(window, flow["p"], out=window, casting="same_kind")
        return foremost
