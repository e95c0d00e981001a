"""A reacting flow, and its step in time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Protocol, get_args

import numpy as np

from burnfront.chemistry import CellError, Mechanism, Step
from burnfront.chemistry.codegen.llvm import LANES
from burnfront.chemistry.codegen.native import NativeCode, compile_program
from burnfront.chemistry.kinetics import Kinetics
from burnfront.chemistry.mixture import Floats
from burnfront.detonation.solver import drivers, program
from burnfront.detonation.solver.drivers import Cells, Flags, Lines
from burnfront.detonation.solver.grid import Gas, Grid, Side
from burnfront.detonation.solver.reservoirs import Reservoirs
from burnfront.errors import InputError, SolverError
from burnfront.runtime.threads import map_blocks

_ROWS = {
    "rho": program.DENSITY,
    "p": program.PRESSURE,
    "T": program.TEMPERATURE,
    "u": program.ALONG,
    "v": program.ACROSS,
}
_BLOCK, _LONGEST_PIECE = 4096, 1024
_RETRIES, _HALVINGS = 3, 6
_LEAST_HOTTEST = 5000.0
"""Polynomials are followed to this temperature [K], or as far as they are fitted."""


class Chemistry(Protocol):
    """A `Mechanism`, a step `Surrogate`, or anything else that burns cells at constant volume."""

    @property
    def species(self) -> Sequence[str]: ...

    def advance(self, T: Floats, rho: Floats, Y: Floats, dt: float) -> Step: ...


@dataclass(frozen=True)
class Inert:
    """The chemistry of gas that does not react, as in a shock tube."""

    species: Sequence[str]

    def advance(self, T: Floats, rho: Floats, Y: Floats, dt: float) -> Step:
        return Step(T.copy(), Y.copy(), rho, np.zeros(len(T), bool))


@dataclass
class Clock:
    """How far a flow has come."""

    time: float = 0.0
    """[s]"""
    steps: int = 0
    owed: float = 0.0
    """The time by which chemistry lags the flow [s]."""
    longest_step: float = math.inf
    """The step of Courant number one [s]."""
    shift: int = 0
    """The columns by which the grid has moved to the right."""
    cell_steps: int = 0
    fallbacks: int = 0
    heat: float = 0.0
    """The sum over cells and steps of the magnitude of heat release [J/m³]."""
    fallback_heat: float = 0.0
    mass_in: float = 0.0
    """What has come in from a plenum, for each unit of depth [kg/m]."""
    mass_out: float = 0.0
    """What has left by the outlet [kg/m]."""


class Flow:
    """Gas on a grid, stepped in place. `Flow.start` makes one."""

    def __init__(self, mechanism: Mechanism, grid: Grid, chemistry: Chemistry) -> None:
        self.mechanism, self.grid, self.chemistry = mechanism, grid, chemistry
        self.clock = Clock()
        self.heat = np.zeros(grid.cells)
        """What the last chemistry step released [J/m³], (cells,)."""
        self.heat_release = np.zeros(grid.shape)
        """The mean rate over the last whole step's chemistry [W/m³], (rows, columns)."""
        self.reservoirs: Reservoirs | None = None
        self.cells, self._spare = self._empty(grid.cells), self._empty(grid.cells)
        self._inflow: list[Cells] = []
        self._nowhere: Flags = np.zeros(grid.cells, bool)

    @classmethod
    def start(
        cls,
        mechanism: Mechanism,
        grid: Grid,
        gas: Gas,
        chemistry: Chemistry | None = None,
        time: float = 0.0,
        reservoirs: Reservoirs | None = None,
    ) -> "Flow":
        """`mechanism` gives the thermodynamics and, unless `chemistry` does, the reactions."""
        if chemistry is None:
            chemistry = mechanism if mechanism.kinetics.reactions else Inert(mechanism.species)
        flow = cls(mechanism, grid, chemistry)
        if tuple(flow.chemistry.species) != mechanism.species:
            raise InputError(
                f"the chemistry's species are not those of {mechanism.name}; run it with the "
                "mechanism that it was made for."
            )
        flow.clock.time, flow.reservoirs = time, reservoirs
        flow.cells, flow.clock.longest_step = flow._admit(gas, grid.shape)
        index = np.arange(grid.cells).reshape(grid.shape)
        for edges in (np.r_[index[:, 0], index[:, -1]], np.r_[index[0], index[-1]]):
            flow._inflow.append((flow.cells[0][:, edges].copy(), flow.cells[1][edges]))
        return flow

    def __getitem__(self, name: str) -> Floats:
        """A view of `rho`, `p`, `T`, `u` or `v`, (rows, columns), or of `Y`. A step spoils it."""
        if name == "Y":
            return self.cells[1].reshape(*self.grid.shape, -1)
        return self.cells[0][_ROWS[name]].reshape(self.grid.shape)

    @property
    def offset(self) -> float:
        """How far the grid has moved to the right [m]."""
        return self.clock.shift * self.grid.dx

    def step(self, dt: float) -> None:
        """One step of Strang's splitting, whose last half of chemistry joins the next's first."""
        burning = self.clock.owed + dt / 2
        self._react(burning)
        np.divide(self.heat.reshape(self.grid.shape), burning, out=self.heat_release)
        # An explosion may have raised the speed of sound since `dt` was chosen.
        parts = math.ceil(dt / self.clock.longest_step)
        axes = (0,) if self.grid.rows == 1 else (1, 0) if self.clock.steps % 2 else (0, 1)
        for axis in axes * parts:
            self._sweep(axis, dt / parts)
        self.clock.owed = dt / 2
        self.clock.time += dt
        self.clock.steps += 1

    def synchronise(self) -> None:
        """Bring chemistry up to the flow's time, before the fields are used."""
        if self.clock.owed:
            self._react(self.clock.owed)
            self.clock.owed = 0.0

    def move_right(self, columns: int, fresh: Gas) -> None:
        """Drop columns on the left, and take in as many of `fresh` gas on the right."""
        rows = self.grid.rows
        (new_fields, new_Y), _ = self._admit(fresh, (rows, columns))
        fields, Y = self.cells[0].reshape(-1, *self.grid.shape), self["Y"]
        fields[..., :-columns], Y[:, :-columns] = fields[..., columns:], Y[:, columns:]
        fields[..., -columns:] = new_fields.reshape(-1, rows, columns)
        Y[:, -columns:] = new_Y.reshape(rows, columns, -1)
        self.heat_release = np.pad(self.heat_release[:, columns:], [(0, 0), (0, columns)])
        self.clock.shift += columns

    def _empty(self, cells: int) -> Cells:
        return np.zeros((program.FIELDS, cells)), np.zeros((cells, len(self.mechanism.species)))

    @cached_property
    def _code(self) -> NativeCode:
        return _flow_code(self.mechanism.kinetics)

    def _entries(self, first: str) -> tuple[int, int, int]:
        return self._code.entries[first], self._code.entries["relax"], self._code.slots

    def _admit(self, gas: Gas, shape: tuple[int, int]) -> tuple[Cells, float]:
        fields, Y = cells = self._empty(math.prod(shape))
        for name in ("T", "rho", "u", "v"):
            fields[_ROWS[name]].reshape(shape)[:] = getattr(gas, name)
        Y.reshape(*shape, -1)[:] = gas.Y
        return cells, self._replace(
            "admit", cells, fields[program.TEMPERATURE], Y, np.empty(len(Y))
        )

    def _replace(self, entry: str, cells: Cells, T: Floats, Y: Floats, heat: Floats) -> float:
        """Gives the step of Courant number one."""
        work = partial(drivers.replace, self._entries(entry), cells, T, Y, heat)
        along, across, failures = zip(*map_blocks(work, len(T), _BLOCK), strict=True)
        if (cell := max(failures)) >= 0:
            raise self._blown_up(cell, "its temperature or composition is no longer physical")
        across_step = self.grid.dy / max(across) if self.grid.rows > 1 else math.inf
        return min(self.grid.dx / max(along), across_step)

    def _react(self, dt: float) -> None:
        fields, Y = self.cells
        try:
            step = self.chemistry.advance(fields[_ROWS["T"]], fields[_ROWS["rho"]], Y, dt)
        except CellError as error:
            raise self._blown_up(error.cell, "its chemistry did not converge") from error
        T, new_Y = (np.require(values, float, ["C", "W"]) for values in (step.T, step.Y))
        self.clock.longest_step = self._replace("burn", self.cells, T, new_Y, self.heat)
        heat = np.abs(self.heat)
        self.clock.cell_steps += self.grid.cells
        self.clock.heat += float(heat.sum())
        if fallbacks := int(np.count_nonzero(step.fell_back)):
            self.clock.fallbacks += fallbacks
            self.clock.fallback_heat += float(heat[step.fell_back].sum())

    def _sweep(self, axis: int, dt: float, halvings: int = 0) -> None:
        """Cells that would turn negative are tried at first order, and then in shorter steps."""
        grid, lines = self.grid, _lines(self.grid, axis)
        pieces = lines.number * math.ceil(lines.length / lines.piece_length)
        ratio, cautious = dt / (grid.dx, grid.dy)[axis], self._nowhere
        if axis and self.reservoirs:
            self._inflow[1] = self._beyond_ends(self.reservoirs)
        end_fluxes = np.zeros((2, lines.number))
        for _ in range(_RETRIES):
            failed = np.zeros(grid.cells, bool)
            arrays = (self.cells, self._inflow[axis], cautious, self._spare, failed, end_fluxes)
            work = partial(drivers.sweep, self._entries("march"), lines, ratio, *arrays)
            if not any(map_blocks(work, pieces, LANES)):
                self.cells, self._spare = self._spare, self.cells
                if axis and self.reservoirs:
                    self.clock.mass_in += float(end_fluxes[0].sum() * grid.dx * dt)
                    self.clock.mass_out += float(end_fluxes[1].sum() * grid.dx * dt)
                return
            for neighbour in (-1, 0, 1):
                cautious = (
                    cautious | np.roll(failed.reshape(grid.shape), neighbour, 1 - axis).ravel()
                )
        if halvings == _HALVINGS:
            raise self._blown_up(int(failed.argmax()), "no step keeps its state physical")
        for _ in range(2):
            self._sweep(axis, dt / 2, halvings + 1)

    def _beyond_ends(self, reservoirs: Reservoirs) -> Cells:
        """The gas below the bottom row, and then above the top one."""
        last = Gas(*(self[name][-1] for name in ("T", "rho", "u", "v", "Y")))
        gamma = self.cells[0][program.GAMMA, -self.grid.columns :]
        below, above = (
            reservoirs.injected(self["p"][0]),
            reservoirs.vented(last, self["p"][-1], gamma),
        )
        is_above = np.array([[False], [True]])
        return self._admit(below.where(is_above, above), (2, self.grid.columns))[0]

    def _blown_up(self, cell: int, cause: str) -> SolverError:
        row, column = divmod(cell, self.grid.columns)
        place = f"x = {(self.grid.x[column] + self.offset) * 1e3:.6g} mm"
        if self.grid.rows > 1:
            place += f", y = {self.grid.y[row] * 1e3:.6g} mm"
        return SolverError(
            f"the run blew up at t = {self.clock.time * 1e6:.6g} µs (step {self.clock.steps}) in "
            f"the cell at {place}, last at {self['T'][row, column]:.0f} K and "
            f"{self['p'][row, column]:.3g} Pa: {cause}. Try a smaller cfl, or check the chemistry."
        )


@lru_cache(maxsize=8)
def _flow_code(kinetics: Kinetics) -> NativeCode:
    """Not through `Mechanism.compiled`, which needs reactions."""
    return compile_program(program.flow_program, kinetics, max(_LEAST_HOTTEST, kinetics.fitted_to))


def _lines(grid: Grid, axis: int) -> Lines:
    number, length = grid.shape[::-1] if axis else grid.shape
    line_stride, cell_stride = (1, grid.columns) if axis else (grid.columns, 1)
    pieces = math.ceil(LANES / number) * math.ceil(length / _LONGEST_PIECE)
    low, high = (get_args(Side).index(side) for side in grid.sides[2 * axis : 2 * axis + 2])
    piece_length = math.ceil(length / pieces)
    return Lines(axis, number, length, line_stride, cell_stride, piece_length, low, high)
