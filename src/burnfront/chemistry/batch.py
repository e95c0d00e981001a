"""Many cells as callers pass them and get them back."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from burnfront.chemistry.cell import LOWEST_FRACTION, SUM_TOLERANCE
from burnfront.errors import InputError, SolverError
from burnfront.runtime.threads import map_blocks

if TYPE_CHECKING:
    from burnfront.chemistry.drivers import Cells, Floats


class CellError(SolverError):
    """A cell whose step did not converge."""

    def __init__(self, cell: int, cause: str) -> None:
        super().__init__(cell, cause)
        self.cell, self.cause = cell, cause

    def __str__(self) -> str:
        return f"cell {self.cell} {self.cause}"


@dataclass(frozen=True)
class Step:
    """Cells after a step. It unpacks as `T, Y`."""

    T: Floats
    """Temperature [K], (cells,)."""
    Y: Floats
    """Mass fractions, (cells, species)."""
    density: Floats
    """[kg/m³], (cells,)."""
    fell_back: NDArray[np.bool_]
    """The cells that a surrogate handed to exact chemistry, (cells,)."""

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.T, self.Y))


def _spread(values: Floats, shape: tuple[int, ...]) -> Floats:
    """`values` in the one memory layout that the kernels are compiled for."""
    if values.shape == shape and values.flags.c_contiguous and values.flags.writeable:
        return values
    return np.array(np.broadcast_to(values, shape), order="C")


@dataclass(frozen=True)
class Batch:
    """Cells in a flat row, with the shape that the caller gave them."""

    species: Sequence[str]
    shape: tuple[int, ...]
    cells: Cells
    numbers: NDArray[np.intp] | None = None
    """Each cell's number in messages, if these are only some of the caller's."""

    @classmethod
    def of(cls, species: Sequence[str], T: ArrayLike, rho: ArrayLike, Y: ArrayLike) -> Batch:
        T, rho, Y = np.asarray(T, float), np.asarray(rho, float), np.asarray(Y, float)
        if Y.shape[-1:] != (len(species),):
            raise InputError(
                f"Y has shape {Y.shape}, but the mechanism has {len(species)} species; give it as "
                "(cells, species), in the mechanism's order."
            )
        shapes = {T.shape, rho.shape, Y.shape[:-1]}
        if len(shapes - {()}) > 1:
            raise InputError(
                f"T {T.shape}, rho {rho.shape} and Y {Y.shape} do not have the same cells; give "
                "them as (cells,), (cells,) and (cells, species)."
            )
        shape = max(shapes)
        Y = _spread(Y, (*shape, len(species))).reshape(-1, len(species))
        return cls(species, shape, (_spread(T, shape).ravel(), _spread(rho, shape).ravel(), Y))

    def __len__(self) -> int:
        return len(self.cells[0])

    def only(self, numbers: NDArray[np.intp]) -> Batch:
        T, rho, Y = self.cells
        return Batch(self.species, numbers.shape, (T[numbers], rho[numbers], Y[numbers]), numbers)

    def time_steps(self, dt: ArrayLike) -> Floats:
        """One checked step for each cell [s]."""
        dt = np.asarray(dt, float)
        if dt.shape not in ((), self.shape):
            raise InputError(f"dt has shape {dt.shape}; give one step, or one for each cell.")
        least, most = (dt.min(initial=0), dt.max(initial=0)) if dt.ndim else (float(dt),) * 2
        if not 0 <= least <= most < np.inf:
            raise InputError("dt must be a finite time in seconds, zero or more.")
        return np.full(self.shape, dt).ravel()

    def empty_like(self) -> Cells:
        T, rho, Y = self.cells
        return np.empty_like(T), np.empty_like(rho), np.empty_like(Y)

    def shaped(self, values: NDArray[Any]) -> NDArray[Any]:
        """Values for each cell, in the caller's shape."""
        return values if len(self.shape) == 1 else values.reshape(self.shape + values.shape[1:])

    def step(self, ended: Cells, fell_back: NDArray[np.bool_]) -> Step:
        T, rho, Y = ended
        return Step(self.shaped(T), self.shaped(Y), self.shaped(rho), self.shaped(fell_back))

    def run(self, work: Callable[[int, int], int], block: int) -> None:
        """Thread a kernel over the cells, and explain the first one that it returns as failed."""
        size = len(self)
        for cell in [work(0, size)] if size <= block else map_blocks(work, size, block):
            if cell >= 0:
                raise self._failure(cell)

    def _failure(self, position: int) -> Exception:
        T, rho, Y = (values[position] for values in self.cells)
        cell = position if self.numbers is None else int(self.numbers[position])
        for name, value, unit in (("temperature", T, "K"), ("density", rho, "kg/m³")):
            if not 0 < value < np.inf:
                return InputError(
                    f"cell {cell}: its {name} is {value:g} {unit}; it must be finite and positive."
                )
        for name, fraction in zip(self.species, Y, strict=True):
            if not LOWEST_FRACTION <= fraction < np.inf:
                return InputError(
                    f"cell {cell}: the mass fraction of {name} is {fraction:g}; it must be finite, "
                    f"and only values down to {LOWEST_FRACTION:g} are clipped to zero."
                )
        if not abs(Y.sum() - 1) < SUM_TOLERANCE:
            return InputError(
                f"cell {cell}: its mass fractions sum to {Y.sum():.6g}, not 1; supply every "
                "species of the mechanism that is present."
            )
        return CellError(
            cell,
            f"(T = {T:g} K, density = {rho:g} kg/m³): the chemistry step did not converge, even "
            "at tighter tolerances; check that the state is in the mechanism's range.",
        )
