"""More states than the snapshots hold.

Snapshots barely resolve ignition, and lie on one thin sheet of the space of states. A network
trained on them alone ignites late, and is lost once its own error takes it off that sheet.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.surrogate.flames import Flames
from burnfront.surrogate.inference.features import TRACE
from burnfront.surrogate.jobs import SettledJob
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.scope import COLD
from burnfront.surrogate.states import split, states_after

_PATH_POINTS = 80
_HORIZON = 5000
"""Paths end after this many of the longest steps."""
_VISITS = 40
"""States kept from each roll-out."""


@dataclass(frozen=True)
class Widening:
    gas: Mechanism
    job: SettledJob
    hot: Floats
    """States from the data, as many of one regime as of another."""
    fresh: Floats
    """States of the data's unburnt gas."""
    flames: Sequence[Flames]
    random: np.random.Generator

    def draw(self, rows: Floats, count: int) -> Floats:
        return rows[self.random.integers(len(rows), size=count)]

    def _log_uniform(self, low: float, high: float, count: int) -> Floats:
        return np.exp(self.random.uniform(np.log(low), np.log(high), count))

    def steps(self, count: int) -> Floats:
        """Steps in the job's range [s], with both of its ends among them."""
        shortest, longest = self.job.steps
        return self._log_uniform(shortest / 1.1, longest * 1.1, count).clip(shortest, longest)

    def exact_step(self, states: Floats, dt: Floats, rtol: float = 1e-3) -> Floats:
        return states_after(self.gas.advance(*split(states), dt, self.job.hold, rtol))

    def perturbed(self, states: Floats, strongest: float = 1.0) -> Floats:
        """Each state moved a little or a lot, in T, density and the exponents of its fractions."""
        strength = strongest * self._log_uniform(0.02, 1, len(states))[:, None]
        noise = strength * self.random.uniform(-1, 1, states.shape)
        T, rho, Y = split(states)
        Y = Y * np.exp(noise[:, 2:] * (0.15 - 0.08 * np.log(Y.clip(1e-8))))
        Y /= Y.sum(axis=1, keepdims=True)
        heated = T * np.exp(0.12 * noise[:, 0])
        if self.job.hold == "volume":
            return np.column_stack([heated, rho * np.exp(0.5 * noise[:, 1]), Y])
        return self._at_pressure(self._pressure(states) * np.exp(0.1 * noise[:, 1]), heated, Y)

    def _pressure(self, states: Floats) -> Floats:
        """Over the gas constant."""
        T, rho, Y = split(states)
        return rho * T * (Y @ (1 / self.gas.weights))

    def _at_pressure(self, pressure: Floats, T: Floats, Y: Floats) -> Floats:
        return np.column_stack([T, pressure / (T * (Y @ (1 / self.gas.weights))), Y])

    def _blended(self, states: Floats, others: Floats, share: Floats) -> Floats:
        blend = states + share[:, None] * (others - states)
        if self.job.hold == "volume":
            return blend
        return self._at_pressure(self._pressure(states), blend[:, 0], blend[:, 2:])

    def unburnt(self, count: int) -> Floats:
        """The data's fresh gases and blends of them, as of fuel with oxidiser, a little varied."""
        share = self.random.uniform(-1, 1, count).clip(0)
        states = self._blended(self.draw(self.fresh, count), self.draw(self.fresh, count), share)
        Y = states[:, 2:] * np.exp(self.random.triangular(-0.6, 0, 0.6, states[:, 2:].shape))
        return self._at_pressure(self._pressure(states), states[:, 0], Y / Y.sum(1, keepdims=True))

    def mixed(self, burning: Floats) -> Floats:
        """Each state with cold, fresh gas stirred into it. Some have burnt on for a step.

        Every other one is replaced by that very gas, at some stage of burning.
        """
        count, cold = len(burning), self.unburnt(len(burning))
        lit = self.heated(cold[::2])
        burning[::2] = self.exact_step(
            lit, self.steps(len(lit)) * self._log_uniform(1, _HORIZON, len(lit))
        )
        cold[:, 1] = np.where(self.random.random(count) < 0.5, cold[:, 1], burning[:, 1])
        states = self._blended(burning, cold, 0.85 * self.random.random(count) ** 1.5)
        states[::3] = self.exact_step(states[::3], self.steps(len(states[::3])))
        return states

    def shocked(self, count: int) -> Floats:
        return self.heated(self.unburnt(count))

    def heated(self, states: Floats) -> Floats:
        """Unburnt gas, as hot and dense as shocks or flames make it."""
        count = len(states)
        hottest = max(np.quantile(self.hot[:, 0], 0.99), 2 * COLD)
        T = self.random.triangular(COLD, max(0.5 * hottest, COLD), 0.75 * hottest, count)
        ignites = (states[:, 0] > COLD) & (self.random.random(count) < 0.8)  # as it is
        T = np.where(ignites, states[:, 0] * self.random.uniform(0.95, 1.05, count), T)
        if self.job.hold == "pressure":
            return self._at_pressure(self._pressure(states), T, states[:, 2:])
        thin, dense = np.quantile(self.hot[:, 1], [0.02, 0.998])
        rho = self._log_uniform(thin / 1.3, dense * 1.3, count)
        return np.column_stack([T, rho, states[:, 2:]])

    def starts(self, count: int) -> Floats:
        """Shocked gas, alone and with hot gas mixed in as a solver mixes it, and hot gas."""
        shocked, hot = self.shocked(count), self.perturbed(self.draw(self.hot, count))
        kinds = self.random.random(count)
        share = np.select([kinds < 0.6, kinds < 0.85], [0, self._log_uniform(1e-7, 1, count)], 1)
        return self._blended(shocked, hot, share)

    def paths(self, count: int) -> Floats:
        """States along exact reactor paths, spaced by how much they change, not by time."""
        shortest, longest = self.job.steps
        states = self.starts(count // _PATH_POINTS + 1)
        dt = self._log_uniform(shortest / 3, shortest * 3, len(states))
        time = np.zeros(len(states))
        visited: list[Floats] = []
        while sum(map(len, visited)) < count:
            visited.append(states)
            ended = self.exact_step(states, dt)
            time, pace = time + dt, self._change(states, ended)
            over = (time > _HORIZON * longest) | ((pace < 0.003) & (dt > longest))
            dt = dt * (1 / (pace + 1e-9)).clip(0.3, 3) * self.random.uniform(0.7, 1.4, len(dt))
            states, dt = ended, dt.clip(shortest / 3, _HORIZON * longest)
            states[over], time[over], dt[over] = self.starts(over.sum()), 0, shortest
        return np.concatenate(visited)[:count]

    def _change(self, before: Floats, after: Floats) -> Floats:
        """About one for states as far apart as neighbours on a path should be."""
        floor = TRACE * self.gas.weights * 10
        growth = np.log((after[:, 2:] + floor) / (before[:, 2:] + floor))
        heating = np.log(after[:, 0] / before[:, 0])
        return np.sqrt((growth**2).mean(axis=1) / 0.4**2 + (heating / 0.03) ** 2)

    def around(self, states: Floats, strongest: float = 1.0) -> Floats:
        """As many states again: a third as given, the rest perturbed, half of those a step on."""
        kept, moved, relaxed = np.array_split(self.random.permutation(states), 3)
        relaxed = self.exact_step(self.perturbed(relaxed, strongest), self.steps(len(relaxed)))
        return np.concatenate([kept, self.perturbed(moved, strongest), relaxed])

    def drawn(self, count: int) -> tuple[list[Floats], Floats]:
        """States in and around the data, on reactor paths, and mixed; and the paths alone."""
        # Gas that flames burn seldom ignites by itself, unless it enters hot.
        on_paths = 0.1 if self.flames and self.fresh[:, 0].max() <= COLD else 0.45
        paths = self.paths(round(on_paths * count))
        burning = self.draw(
            np.concatenate([paths, self.draw(self.hot, len(paths))]), len(paths) // 2
        )
        own = self.draw(self.hot, count - len(paths) - len(burning))
        own = self.around(own, 0.4 if self.flames else 1)
        return [self.around(paths), own, self.mixed(self.perturbed(burning))], paths

    def visited(self, model: Surrogate, starts: Floats, count: int) -> Floats:
        """States that a surrogate reaches by its own steps, in the flames and in reactors."""
        parts = [own.copy().visited(model, self.job.steps, 15, self.random) for own in self.flames]
        if not parts:
            return self._stirred(model, starts, count)
        stirred = count * 3 // 4 if model.scope.ignites else count // 8
        in_flames = self.perturbed(self.draw(np.concatenate(parts), count - stirred), 0.03)
        return np.concatenate([in_flames, self._stirred(model, starts, stirred)])

    def _stirred(self, model: Surrogate, starts: Floats, count: int) -> Floats:
        """Reactors that act as a flow's cells do.

        Each is slowly compressed or expanded, and other gas keeps mixing into some.
        """
        cells = count // _VISITS + 1
        states = self.draw(np.concatenate([self.shocked(cells), self.draw(starts, cells)]), cells)
        inflow = self.draw(np.concatenate([self.shocked(cells), self.draw(self.hot, cells)]), cells)
        mixing = self._log_uniform(1e-3, 0.5, cells) * (self.random.random(cells) < 0.4)
        squeeze = self._log_uniform(1e-4, 1e-2, cells) * self.random.normal(size=cells)
        dt, is_compressible = self.steps(cells), self.job.hold == "volume"
        visited = []
        for visit in range(_VISITS):
            states[:, :2] *= np.exp(np.outer(squeeze, [0.3, 1 if is_compressible else -0.3]))
            for _ in range(1 + visit // 5):
                states = states_after(model.advance(*split(states), dt, rtol=1e-3))
                states = self._blended(states, inflow, mixing * self.random.random(cells) ** 2)
            visited.append(states.copy())
        return self.random.permutation(np.concatenate(visited))[:count]
