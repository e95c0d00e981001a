"""Many cells as callers pass them and get them back."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from burnfront.chemistry.cell import LOWEST_FRACTION, SUM_TOLERANCE
from burnfront.errors import InputError, SolverError, unknown
from burnfront.results import Chart, Entry, Result, Series, View
from burnfront.runtime.threads import map_blocks
from burnfront.units import Kind, to_si

if TYPE_CHECKING:
    from burnfront.chemistry.drivers import Cells, Floats

Fractions = ArrayLike | Mapping[str, Any]


class CellError(SolverError):
    """A cell whose step did not converge. `cell` is its number, from 0."""

    def __init__(self, cell: int, cause: str) -> None:
        super().__init__(cell, cause)
        self.cell, self.cause = cell, cause

    def __str__(self) -> str:
        return f"cell {self.cell} {self.cause}"


def _cells_view(title: str, main: list[Entry], others: Sequence[Entry] = ()) -> View:
    """The ranges and charts of the main columns, and a frame of all."""
    cell = Entry("cell", np.arange(np.size(main[0].value)))
    main, others = ([replace(x, value=np.ravel(x.value)) for x in part] for part in (main, others))
    ranges = [
        replace(x, name=f"{word}_{x.name}", value=extreme(x.value))
        for x in main
        for word, extreme in (("lowest", np.min), ("highest", np.max))
        if x.value.size
    ]
    charts = [Chart([Series(cell, x, "points")]) for x in main]
    figures = [Entry("cells", len(cell.value)), *ranges]
    return View(title, figures, [cell, *main, *others], charts=charts)


@dataclass(frozen=True)
class Step(Result):
    """Cells after a step, as `advance` gives them. It unpacks as `T, Y`.

    Attributes
    ----------
    T, density : (cells,)
        In K and kg/m³.
    Y : (cells, species)
        Mass fractions, in the order of `species`.
    fell_back : (cells,)
        Whether a surrogate handed the cell to exact chemistry.
    """

    T: Floats
    Y: Floats
    density: Floats
    fell_back: NDArray[np.bool_]
    species: Sequence[str] = ()

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.T, self.Y))

    def view(self, units: str = "metric") -> View:
        main = [Entry("T", self.T, "temperature"), Entry("density", self.density, "density")]
        fractions = [Entry(f"Y_{name}", self.Y[..., k]) for k, name in enumerate(self.species)]
        return _cells_view("After the step", main, [*fractions, Entry("fell_back", self.fell_back)])


@dataclass(frozen=True)
class GasProperties(Result):
    """Thermodynamic properties of cells, as `Mechanism.properties` gives them.

    Attributes
    ----------
    pressure : (cells,)
        In Pa.
    energy, enthalpy : (cells,)
        In J/kg, with those of formation. `energy` is the internal energy.
    cv, cp : (cells,)
        In J/kg/K.
    sound_speed : (cells,)
        In m/s, at frozen composition.
    """

    pressure: Floats
    energy: Floats
    enthalpy: Floats
    cv: Floats
    cp: Floats
    sound_speed: Floats

    def view(self, units: str = "metric") -> View:
        energy, heat = Kind("J/kg"), Kind("J/kg/K")
        kinds: list[str | Kind] = ["pressure", energy, energy, heat, heat, "speed"]
        pairs = zip(vars(self).items(), kinds, strict=True)
        return _cells_view("Gas properties", [Entry(*named, kind) for named, kind in pairs])


def species_index(species: Sequence[str], name: str) -> int:
    """Where a name stands among the species. Letter case matters only if it tells two apart."""
    alike = [name] if name in species else [x for x in species if x.lower() == name.lower()]
    if len(alike) > 1:
        raise InputError(f"{name!r} may be {' or '.join(alike)}; write it in that letter case.")
    if not alike:
        raise unknown("species", name, species)
    return species.index(alike[0])


def _fractions(species: Sequence[str], Y: Fractions) -> Floats:
    if not isinstance(Y, Mapping):
        return np.asarray(Y, float)
    shapes = {np.shape(fraction) for fraction in Y.values()} | {()}
    if len(shapes) > 2:
        raise InputError("the fractions in Y do not have the same cells; give each as (cells,).")
    columns = np.zeros((*max(shapes), len(species)))
    for name, fraction in Y.items():
        columns[..., species_index(species, name)] += fraction
    return columns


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
    def of(cls, species: Sequence[str], T: ArrayLike, rho: ArrayLike, Y: Fractions) -> Batch:
        T = np.asarray(to_si(T, "K", "T"), float)
        rho = np.asarray(to_si(rho, "kg/m^3", "rho"), float)
        Y = _fractions(species, Y)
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
        dt = np.asarray(to_si(dt, "s", "dt"), float)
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
        return Step(
            self.shaped(T), self.shaped(Y), self.shaped(rho), self.shaped(fell_back), self.species
        )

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
