"""States with their exact answers, in the form that the networks learn."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry import Mechanism, Step
from burnfront.chemistry.batch import Batch
from burnfront.chemistry.drivers import Floats
from burnfront.surrogate.inference import errors
from burnfront.surrogate.inference.dense import Singles
from burnfront.surrogate.inference.features import TRACE, feature_counts
from burnfront.surrogate.inference.kernels import describe_cells
from burnfront.surrogate.inference.programs import (
    GATE,
    NETWORK,
    REGIME,
    STATUS,
    TRUSTED,
    prepare_program,
)
from burnfront.surrogate.inference.routing import Routing
from burnfront.surrogate.inference.stepping import step_changes
from burnfront.surrogate.jobs import SettledJob
from burnfront.surrogate.scope import Scope
from burnfront.surrogate.states import split

_LABEL_RTOL = 1e-4
_NEAREST = 1e-3
"""Closer to equilibrium than this gate, the exact change is mostly rounding."""
_HEATING = 1.6e5
"""The rough rise in temperature for each kmol/kg of product [K]."""


def labelled_step(gas: Mechanism, job: SettledJob, states: Floats, dt: Floats) -> Step:
    return gas.advance(*split(states), dt, job.hold, _LABEL_RTOL, TRACE / 100)


@dataclass(frozen=True)
class Examples:
    inputs: Singles
    changes: Singles
    """What each output stands for, before scaling."""
    weights: Singles
    """Errors in the changes, times these, have a norm of one at the guard's bound."""
    regimes: NDArray[np.int8]
    """(examples, 2): each one's regime, and that of a state close by."""

    def __add__(self, other: "Examples") -> "Examples":
        return Examples(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def members(self, regime: int) -> NDArray[np.intp]:
        """A regime's examples, with some from just past its borders to keep jumps there small."""
        return np.flatnonzero((self.regimes == regime).any(axis=1))


@dataclass(frozen=True)
class Labeller:
    gas: Mechanism
    scope: Scope
    routing: Routing

    def prepared(self, states: Floats, dt: Floats) -> Singles:
        """The slots of `prepare` for each state."""
        batch = Batch.of(self.gas.species, *split(states))
        code = self.gas.compiled(prepare_program, self.scope, self.routing)
        found = np.zeros((len(batch), NETWORK + feature_counts(self.scope)[1]), np.float32)
        entries = code.entries["route"], code.entries["prepare"]
        batch.run(partial(describe_cells, entries, code.slots, batch.cells, dt, found), 8192)
        return found

    def regimes_of(self, states: Floats) -> NDArray[np.int8]:
        """-1 for a cold state."""
        dt = np.full(len(states), self.scope.job.steps[1])
        return self.prepared(states, dt)[:, REGIME].astype(np.int8)

    def examples(self, states: Floats, dt: Floats, neighbours: Floats) -> Examples:
        """Those of the states that a network could be asked about, labelled exactly."""
        found = self.prepared(states, dt)
        kept = (found[:, REGIME] >= 0) & (found[:, STATUS] == TRUSTED) & (found[:, GATE] > _NEAREST)
        found, changing = found[kept], self.scope.changing
        changes, weights = self._answers(states[kept], dt[kept])
        regimes = np.column_stack([found[:, REGIME], self.regimes_of(neighbours[kept])])
        return Examples(
            found[:, NETWORK:],
            (changes[:, changing] / found[:, [GATE]]).astype(np.float32, order="C"),
            (weights[:, changing] * found[:, [GATE]]).astype(np.float32, order="C"),
            regimes.astype(np.int8),
        )

    def _answers(self, states: Floats, dt: Floats) -> tuple[Floats, Floats]:
        T, rho, Y = split(states)
        gas, job = self.gas, self.scope.job
        if job.target == "rates":
            rates = gas.production_rates(T, rho, Y) / gas.weights / rho[:, None] ** 2
            return rates, np.zeros_like(rates)
        before, after = Y / gas.weights, labelled_step(gas, job, states, dt).Y / gas.weights
        changes, share = step_changes(before, after), dt / job.steps[1]
        allowed = errors.allowed_miss(self.scope, before, after, dt)
        roots = errors.roots(self.scope, after)
        slopes = (before + TRACE) * ((1 + changes) / roots) ** 3  # of the roots, by the changes
        heating = 4 * roots**3 * _HEATING / errors.MOST_HEATING
        weights = slopes * np.sqrt(allowed[:, None] ** -2 + heating**2)
        return changes / share[:, None], weights * share[:, None]
