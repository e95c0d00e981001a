"""A start from one snapshot of a data set."""

from dataclasses import dataclass, replace

import numpy as np
import xarray as xr

from burnfront.chemistry import Mechanism
from burnfront.chemistry.cell import LOWEST_FRACTION, SUM_TOLERANCE
from burnfront.chemistry.mixture import Floats, Mixture
from burnfront.chemistry.thermo import GAS_CONSTANT
from burnfront.detonation.case import Case
from burnfront.detonation.initial import LEAST_COLUMNS
from burnfront.detonation.solver import Gas, Grid
from burnfront.errors import InputError, located
from burnfront.fields import open_fields, species_of
from burnfront.fields.chunks import read_snapshot
from burnfront.fields.layout import cell_shape, path_of, snapshot_count, times_of


@dataclass(frozen=True)
class Snapshot:
    data: xr.Dataset
    index: int

    @classmethod
    def of(cls, case: Case) -> "Snapshot":
        assert case.start is not None
        data = case.start if isinstance(case.start, xr.Dataset) else open_fields(case.start)
        count = snapshot_count(data)
        if not -count <= case.snapshot < count:
            raise InputError(
                f"{path_of(data)} has no snapshot {case.snapshot}; choose from 0 to {count - 1}."
            )
        return cls(data, case.snapshot % count)

    @property
    def times(self) -> Floats:
        """Of this snapshot and those after it [s]."""
        times = times_of(self.data)
        return np.zeros(1) if times is None else times[self.index :]

    def grid(self, case: Case) -> Grid:
        shape = {dim: size for dim, size in cell_shape(self.data, self.index).items() if size > 1}
        with located(path_of(self.data)):
            if shape.get("x", 0) < LEAST_COLUMNS or shape.keys() - {"x", "y"}:
                raise InputError(
                    f"its cells lie along {dict(shape)}; a run starts only from a uniform grid "
                    f"along x (at least {LEAST_COLUMNS} cells), or x and y."
                )
            left, dx = self._axis("x")
            bottom, dy = self._axis("y") if "y" in shape else (0.0, dx)
        if "offset" in self.data.variables:
            left += float(self.data["offset"].values.flat[self.index])
        sides = (case.left, case.right, case.bottom, case.top)
        return Grid(shape["x"], shape.get("y", 1), dx, dy, sides, (left, bottom))

    def _axis(self, name: str) -> tuple[float, float]:
        centres = self.data[name].values.astype(float)
        size = (centres[-1] - centres[0]) / (len(centres) - 1)
        if name not in self.data.coords or not np.all(abs(np.diff(centres) - size) < 0.02 * size):
            raise InputError(f"{name} must rise in equal steps for a run to start from it.")
        return centres[0] - size / 2, size

    def gas(self, mechanism: Mechanism, grid: Grid) -> Gas:
        """Pressure and temperature are kept, and density follows from them."""
        present = species_of(self.data)
        names = ["T", "p", "u", *(["v"] if grid.rows > 1 else []), *(f"Y_{n}" for n in present)]
        flat = read_snapshot(self.data, names, self.index)
        order = [dim for dim in cell_shape(self.data, self.index) if dim in ("x", "y")]
        fields = {
            name: values.astype(float).reshape(grid.shape, order="C" if order[-1] == "x" else "F")
            for name, values in flat.items()
        }
        with located(path_of(self.data)):
            Y = self._fractions(mechanism, {name: fields[f"Y_{name}"] for name in present}, grid)
            if min(fields["T"].min(), fields["p"].min()) <= 0:
                raise InputError("its temperature and pressure must be positive in every cell.")
        rho = fields["p"] / (GAS_CONSTANT * fields["T"] * (Y / mechanism.weights).sum(-1))
        return Gas(fields["T"], rho, fields["u"], fields.get("v", np.zeros(grid.shape)), Y)

    def _fractions(self, mechanism: Mechanism, given: dict[str, Floats], grid: Grid) -> Floats:
        Y = np.zeros((*grid.shape, len(mechanism.species)))
        for name, fraction in given.items():
            if fraction.any():  # a species that is absent need not be in the mechanism
                with located(f"it holds {name}, so name the mechanism that it was computed with"):
                    Y[..., mechanism.species_index(name)] += fraction
        if Y.min() < LOWEST_FRACTION or abs(Y.sum(-1) - 1).max() > SUM_TOLERANCE:
            raise InputError("its mass fractions are negative, or do not sum to one.")
        Y = np.maximum(Y, 0)
        return Y / Y.sum(-1, keepdims=True)


def regridded(grid: Grid, size: float) -> Grid:
    """The same box, in cells of about `size` [m]."""
    length, height = grid.columns * grid.dx, grid.rows * grid.dy
    columns, rows = round(length / size), round(height / size) if grid.rows > 1 else 1
    if columns < LEAST_COLUMNS or rows < min(grid.rows, 2):
        raise InputError(f"that cell_size leaves only {columns} × {rows} cells; make it smaller.")
    return replace(grid, columns=columns, rows=rows, dx=length / columns, dy=height / rows)


def resampled(gas: Gas, grid: Grid) -> Gas:
    """Each cell takes the gas at its centre: blending fresh gas with burnt would ignite it."""
    sizes = zip(gas.T.shape, grid.shape, strict=True)
    picks = np.ix_(*((2 * np.arange(new) + 1) * old // (2 * new) for old, new in sizes))
    return Gas(*(field[picks] for field in vars(gas).values()))


def gas_ahead(gas: Gas, mechanism: Mechanism) -> Mixture:
    """The mean of the undisturbed gas: that which is as the last column in T and pressure."""
    moles = gas.rho[..., None] * gas.Y / mechanism.weights
    p = moles.sum(-1) * GAS_CONSTANT * gas.T
    last = (int(p[:, -1].argmin()), -1)
    ahead = np.isclose(p, p[last], rtol=0.01) & np.isclose(gas.T, gas.T[last], rtol=0.01)
    total = moles[ahead].sum(0)
    return Mixture(mechanism, total / total.sum(), float(p[last]), float(gas.T[last]))
