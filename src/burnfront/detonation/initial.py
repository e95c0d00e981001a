"""A case's grid, and the gas on it at the start."""

import numpy as np

from burnfront.chemistry.mixture import Floats, Mixture, mole_fractions
from burnfront.detonation.case import Region
from burnfront.detonation.fresh_gas import FreshGas
from burnfront.detonation.solver import Gas, Grid
from burnfront.errors import InputError, located

LEAST_COLUMNS = 16
_WRINKLE_MODES = 10


def grid_of(fresh: FreshGas) -> Grid:
    """Square cells, as many as come nearest to the case's length and height."""
    case = fresh.case
    assert case.length
    if case.resolution:
        size = fresh.induction_length / case.resolution
    else:
        assert case.cell_size
        size = fresh.metres(case.cell_size)
    columns = round(fresh.metres(case.length) / size)
    rows = round(fresh.metres(case.height) / size) if case.height else 1
    if columns < LEAST_COLUMNS or (case.height and rows < 2):
        raise InputError(
            f"cells of {size * 1e3:.3g} mm leave a grid of {columns} × {rows}; it needs at least "
            f"{LEAST_COLUMNS} cells along its length, and two up any height. Make them smaller."
        )
    return Grid(columns, rows, size, size, (case.left, case.right, case.bottom, case.top))


def gas_at_start(fresh: FreshGas, grid: Grid) -> Gas:
    """Fresh gas, with the ZND profile behind the case's front, if it has one."""
    gas = fresh.at(grid.x, grid)
    if fresh.case.front is None:
        return gas
    behind = round(fresh.case.front * grid.columns) * grid.dx + _wrinkle(fresh, grid) - grid.x
    profile = fresh.profile

    def sampled(values: Floats) -> Floats:
        return np.interp(behind, profile.distance, values)

    Y = np.stack([sampled(fraction) for fraction in profile.Y.T], -1)
    T, rho, u = map(sampled, (profile.T, profile.rho, profile.u))
    return gas.where(behind > 0, Gas(T, rho, u, gas.v, Y / Y.sum(-1, keepdims=True)))


def _wrinkle(fresh: FreshGas, grid: Grid) -> Floats:
    """How far each row's front lies ahead of the mean [m], (rows, 1)."""
    if grid.rows == 1 or not fresh.case.wrinkle:
        return np.zeros((grid.rows, 1))
    # Periodic sides need whole waves; half waves meet walls squarely.
    angle = (
        (2 if fresh.case.top == "periodic" else 1)
        * np.pi
        * (np.arange(grid.rows) + 0.5)
        / grid.rows
    )
    amplitudes = np.random.default_rng(fresh.case.seed).normal(size=_WRINKLE_MODES)
    shape = np.cos(np.outer(angle, np.arange(1, _WRINKLE_MODES + 1))) @ amplitudes
    return (shape * fresh.metres(fresh.case.wrinkle) / np.abs(shape).max())[:, None]


def with_regions(gas: Gas, fresh: FreshGas, grid: Grid) -> Gas:
    for number, region in enumerate(fresh.case.region, 1):
        with located(f"region {number}"):
            gas = gas.where(_cells_in(region, fresh, grid), _gas_of(region, fresh.mixture))
    return gas


def _cells_in(region: Region, fresh: FreshGas, grid: Grid) -> np.ndarray:
    inside = np.ones(grid.shape, bool)
    for limits, centres in ((region.x, grid.x), (region.y, grid.y[:, None])):
        if limits:
            low, high = map(fresh.metres, limits)
            inside &= (low <= centres) & (centres < high)
    if not inside.any():
        raise InputError("it holds no cell; give x and y as [from, to], inside the grid.")
    return inside


def _gas_of(region: Region, ambient: Mixture) -> Gas:
    state = Mixture(
        ambient.mechanism,
        ambient.X if region.mixture is None else mole_fractions(region.mixture, ambient.mechanism),
        ambient.pressure if region.pressure is None else region.pressure,
        ambient.temperature if region.temperature is None else region.temperature,
    ).state
    return Gas(*map(np.asarray, (state.T, state.rho, region.u, region.v, state.Y)))
