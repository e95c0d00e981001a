"""Any port that is a body of revolution."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from burnfront.errors import InputError, located
from burnfront.grain.entries import metres_in, rows
from burnfront.grain.plane.outline import Loop, flatten
from burnfront.grain.shape import RoundSolid
from burnfront.grain.variables import place

_FORM = "[z, radius] or [z, radius, bulge]"


@dataclass(frozen=True, kw_only=True)
class Revolved(RoundSolid, name="revolved"):
    """The port between the axis and a wall that is drawn from forward to aft.

    Parameters
    ----------
    wall : list of (z, radius) [m]
        A third number bends the way to the next point, as a DXF bulge does.

    Examples
    --------
    >>> shape = Revolved(outer_radius="40 mm", wall=[(0.04, 0, -1), (0.06, 0)])  # a sphere
    """

    geometry_keys = ("wall", "unit")

    wall: Any

    def __post_init__(self) -> None:
        from burnfront.grain.plane.drawing import Drawing

        super().__post_init__()
        with located("wall"):
            object.__setattr__(
                self, "wall", tuple(map(tuple, rows(self.wall, (2, 3), _FORM).tolist()))
            )
            loop = self.profile(0.0)
            points = flatten(loop)
            if len(below := points[points[:, 1] < -1e-12]):
                raise InputError(f"the radius is below zero at {place(*below[0])}.")
            Drawing.from_loops([loop])

    def profile(self, length: float) -> Loop:
        wall = np.array(self.wall)
        wall[-1, 2] = 0
        return np.vstack([wall[0] * (1, 0, 0), wall, wall[-1] * (1, 0, 0)])

    @classmethod
    def read_geometry(
        cls, entries: dict[str, Any], values: dict[str, float], folder: Path | None
    ) -> dict[str, Any]:
        scale = metres_in(entries.get("unit"))
        with located("wall"):
            return {"wall": rows(entries.get("wall"), (2, 3), _FORM) * (scale, scale, 1)}

    def geometry_entries(self, folder: Path | None) -> dict[str, Any]:
        return {"unit": "m", "wall": [list(point) for point in self.wall]}
