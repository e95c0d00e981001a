"""The grid, its sides, and gas on it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from burnfront.chemistry.mixture import Floats

Side = Literal["wall", "outflow", "inflow", "periodic", "plenum", "outlet"]
"""A slip wall; no gradient; the gas that the side started with; the opposite side's gas; or, at
the bottom and the top, those of `Reservoirs`."""


@dataclass(frozen=True)
class Grid:
    """Equal cells. A grid of one row has one dimension."""

    columns: int
    rows: int
    dx: float
    """[m]"""
    dy: float
    """[m]"""
    sides: tuple[Side, Side, Side, Side] = ("wall", "wall", "wall", "wall")
    """Left, right, bottom and top."""
    corner: tuple[float, float] = (0.0, 0.0)
    """x and y of the lower left corner [m]."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def x(self) -> Floats:
        """Cell centres [m], (columns,)."""
        return self.corner[0] + (np.arange(self.columns) + 0.5) * self.dx

    @property
    def y(self) -> Floats:
        """Cell centres [m], (rows,)."""
        return self.corner[1] + (np.arange(self.rows) + 0.5) * self.dy


@dataclass(frozen=True)
class Gas:
    """Fields in SI units, each (rows, columns); `Y` is (rows, columns, species)."""

    T: Floats
    rho: Floats
    u: Floats
    v: Floats
    Y: Floats

    def where(self, inside: np.ndarray, other: "Gas") -> "Gas":
        """This gas, with `other` in the cells that are `inside`. Shapes broadcast."""
        pairs = ((self.T, other.T), (self.rho, other.rho), (self.u, other.u), (self.v, other.v))
        T, rho, u, v = (np.where(inside, new, old) for old, new in pairs)
        return Gas(T, rho, u, v, np.where(inside[..., None], other.Y, self.Y))
