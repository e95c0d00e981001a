"""Flames at constant pressure, in cells of fixed mass: diffusion and chemistry take turns."""

from dataclasses import dataclass, replace

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.chemistry.stiff_step import SOLVER_ATOL, SOLVER_RTOL
from burnfront.chemistry.thermo import GAS_CONSTANT
from burnfront.surrogate.flames.transport import Transport
from burnfront.surrogate.jobs import Span
from burnfront.surrogate.model import Surrogate

CELLS, FRONT = 120, 64
"""A premixed flame is kept at this cell, with its burnt gas before it."""
_IDLE_CHANCE = 0.05


@dataclass
class Flames:
    """Several flames, which are stepped together. The last cell of each holds unburnt gas."""

    gas: Mechanism
    transport: Transport
    pressure: Floats
    """[Pa], (flames,)."""
    mass: Floats
    """Of each cell [kg/m²], (flames, CELLS)."""
    T: Floats
    Y: Floats
    rise: Floats | None
    """A premixed flame's adiabatic rise in temperature [K]; None for diffusion flames."""
    time_scale: Floats
    """The time in which a premixed flame of this fuel moves by its own thickness [s]."""
    passed: Floats
    """The burnt cells that each flame has left behind."""

    def copy(self) -> "Flames":
        return replace(self, T=self.T.copy(), Y=self.Y.copy(), passed=self.passed.copy())

    def states(self) -> Floats:
        """(flames, CELLS, 2 + species)"""
        return np.dstack([self.T, self._density(), self.Y])

    def _density(self) -> Floats:
        return self.pressure[:, None] / (GAS_CONSTANT * self.T * (self.Y @ (1 / self.gas.weights)))

    def diffuse(self, dt: Floats) -> None:
        """`dt` is a step for each flame [s]."""
        self.transport.diffuse(self.T, self.Y, self.mass, dt)
        if self.rise is None:
            return
        for flame in np.flatnonzero(self._hot_cells() > FRONT + 1):
            for values in (self.T, self.Y):
                values[flame, :-1] = values[flame, 1:]
            self.passed[flame] += 1
        self.T[:, 0], self.Y[:, 0] = self.T[:, 1], self.Y[:, 1]

    def burn(self, chemistry: Mechanism | Surrogate, dt: Floats) -> tuple[Floats, Floats]:
        """Gives the size of each cell's change in T [K], and the same for fallbacks alone."""
        steps = np.repeat(dt[:, None], CELLS, axis=1)
        steps[:, [0, -1]] = 0
        cells = self.T, self._density(), self.Y
        step = chemistry.advance(*cells, steps, "pressure", SOLVER_RTOL, SOLVER_ATOL)
        heating = np.abs(step.T - self.T)
        self.T, self.Y = step.T, step.Y
        return heating, heating * step.fell_back

    def visited(
        self,
        chemistry: Mechanism | Surrogate,
        steps: Span,
        visits: int,
        random: np.random.Generator,
    ) -> Floats:
        """States as a solver with these `steps` hands them to chemistry. The flames move on.

        Each is squeezed or stretched between visits, as a flow would do. Cells are kept by the
        heat that they release, as the few in the reaction zone decide a flame's speed.
        """
        settled, states, count = self.mass, [], len(self.T)
        for _ in range(visits):
            self.mass = settled * np.exp(random.normal(0, 0.15, (count, 1)))
            own = np.exp(random.uniform(np.log(steps[0]), np.log(steps[1]), count))
            own = np.minimum(own, self.time_scale / 10)
            for dt in [np.minimum(self.time_scale / 30, steps[1])] * 5 + [own]:
                self.diffuse(dt)
                self.burn(chemistry, dt)
            for _ in range(8):
                self.diffuse(own)
                handed, heating = self.states(), self.burn(chemistry, own)[0]
                chance = _IDLE_CHANCE + heating / heating.max(axis=1, keepdims=True).clip(1e-12)
                states.append(handed[random.random(chance.shape) < chance])
        self.mass = settled
        return np.concatenate(states)

    def snapshots(self, dt: float, count: int) -> Floats:
        """All cells, in each of that many steps of exact chemistry."""
        states: list[Floats] = []
        steps = np.minimum(dt, self.time_scale / 10)
        for _ in range(count):
            self.diffuse(steps)
            states.extend(self.states())
            self.burn(self.gas, steps)
        return np.concatenate(states)

    def _hot_cells(self) -> Floats:
        assert self.rise is not None
        return ((self.T - self.T[:, -1:]) / (0.6 * self.rise[:, None])).clip(0, 1).sum(axis=1)

    def position(self) -> Floats:
        """Of each premixed flame, in the frame of its unburnt gas [m]."""
        return (self.passed + self._hot_cells()) * self.mass[:, -1] / self._density()[:, -1]
