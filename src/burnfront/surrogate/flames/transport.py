"""Conduction and diffusion in mass coordinates, with a constant Lewis number for each species."""

import warnings
from dataclasses import dataclass

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.errors import BurnfrontWarning
from burnfront.runtime.jit import kernel

_REFERENCE = 1000.0
"""The temperature at which `Transport.diffusivity` holds [K]."""
_TABLE_STEP, _TABLE_ROWS = 20.0, 250


@dataclass(frozen=True)
class Transport:
    """For each flame, ρλ/cp as a power of T."""

    diffusivity: Floats
    """[kg²/m⁴/s], (flames,)."""
    exponent: Floats
    lewis: Floats
    """(flames, species)"""
    heat_capacities: Floats
    """Each species' cp at even steps of T [J/kg/K], (temperatures, species)."""

    @classmethod
    def of(cls, gas: Mechanism, fresh: Floats, burnt: Floats) -> "Transport":
        """Fitted between two states of each flame, from mixture-averaged properties."""
        solution = gas.solution()
        has_data = all(species.transport for species in solution.species())
        if has_data:
            solution.transport_model = "mixture-averaged"
        else:
            warnings.warn(
                f"{gas.name} has no transport data, so its flames take Lewis numbers of one.",
                BurnfrontWarning,
                stacklevel=2,
            )

        def properties(state: Floats) -> tuple[float, Floats]:
            T, rho = state[:2]
            solution.TDY = T, rho, state[2:]
            if not has_data:  # Smooke and Giovangigli's λ/cp for flames in air
                return rho * 2.58e-5 * (T / 298) ** 0.7, np.ones(len(gas.species))
            conduction = solution.thermal_conductivity / solution.cp_mass
            return rho * conduction, conduction / (rho * solution.mix_diff_coeffs_mass)

        cold, hot = (np.array([properties(state)[0] for state in own]) for own in (fresh, burnt))
        exponent = np.log(hot / cold) / np.log(burnt[:, 0] / fresh[:, 0])
        lewis = np.array([properties(state)[1] for state in (fresh + burnt) / 2])
        table = []
        for row in range(_TABLE_ROWS):
            solution.TP = np.clip(row * _TABLE_STEP, 200, gas.kinetics.fitted_to), 1e5
            table.append(solution.partial_molar_cp / gas.weights)
        return cls(hot * (_REFERENCE / burnt[:, 0]) ** exponent, exponent, lewis, np.array(table))

    def diffuse(self, T: Floats, Y: Floats, mass: Floats, dt: Floats) -> None:
        """One implicit step in place, for cells of `mass` [kg/m²]. The end cells stay fixed."""
        for flame, step in enumerate(dt):
            faces = (T[flame, 1:] + T[flame, :-1]) / (2 * _REFERENCE)
            spacing = (mass[flame, 1:] + mass[flame, :-1]) / 2
            exchange = step * self.diffusivity[flame] * faces ** self.exponent[flame] / spacing
            own = T[flame], Y[flame], mass[flame]
            _diffuse(*own, exchange, 1 / self.lewis[flame], self.heat_capacities)


@kernel
def _implicit(values: Floats, capacity: Floats, exchange: Floats, factors: Floats) -> None:
    """Backward Euler for each column of `values` (cells, columns), by Thomas's algorithm."""
    cells, columns = values.shape
    upper = np.zeros((cells, columns))
    for i in range(1, cells - 1):
        for k in range(columns):
            left, right = exchange[i - 1] * factors[k], exchange[i] * factors[k]
            pivot = 1 / (capacity[i] + right + left * (1 - upper[i - 1, k]))
            upper[i, k] = right * pivot
            values[i, k] = (capacity[i] * values[i, k] + left * values[i - 1, k]) * pivot
    for i in range(cells - 2, 0, -1):
        for k in range(columns):
            values[i, k] += upper[i, k] * values[i + 1, k]


@kernel
def _diffuse(
    T: Floats, Y: Floats, mass: Floats, exchange: Floats, mobility: Floats, table: Floats
) -> None:
    cells, species = Y.shape
    _implicit(Y, mass, exchange, mobility)
    cp, rows = np.zeros(cells), np.zeros(cells, np.int64)
    for i in range(cells):
        rows[i] = min(int(T[i] / _TABLE_STEP + 0.5), len(table) - 1)
        whole = Y[i].sum()  # rescaling stands for the correction velocity
        for k in range(species):
            Y[i, k] /= whole
            cp[i] += Y[i, k] * table[rows[i], k]
    heated, conduction = T.copy().reshape(cells, 1), np.zeros(cells - 1)
    for i in range(cells - 1):
        face_cp, own = (cp[i] + cp[i + 1]) / 2, table[(rows[i] + rows[i + 1]) // 2]
        conduction[i], carried = exchange[i] * face_cp, 0.0
        for k in range(species):  # the heat that diffusing species carry down the gradient
            carried += (own[k] - face_cp) * mobility[k] * (Y[i + 1, k] - Y[i, k])
        for cell in range(max(i, 1), min(i + 2, cells - 1)):
            gain = carried * exchange[i] * (T[i + 1] - T[i]) / 2
            heated[cell, 0] += gain / (mass[cell] * cp[cell])
    _implicit(heated, mass * cp, conduction, np.ones(1))
    for i in range(cells):
        T[i] = heated[i, 0]
