"""States with their exact answers, in the form that the networks learn."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry import Mechanism
from burnfront.chemistry.batch import Batch
from burnfront.chemistry.drivers import Floats
from burnfront.surrogate.inference.dense import Singles
from burnfront.surrogate.inference.features import TRACE, feature_counts
from burnfront.surrogate.inference.kernels import prepare_cells
from burnfront.surrogate.inference.programs import (
    GATE,
    NETWORK,
    REGIME,
    TRUSTED,
    prepare_program,
    step_changes,
)
from burnfront.surrogate.inference.routing import Routing
from burnfront.surrogate.scope import Scope
from burnfront.surrogate.states import split

_LABEL_RTOL = 1e-4
_NEAREST = 1e-3
"""Closer to equilibrium than this gate, the exact change is mostly rounding."""


@dataclass(frozen=True)
class Examples:
    inputs: Singles
    changes: Singles
    """What each output stands for, before scaling."""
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
        given = (code.entries["prepare"], code.slots, batch.cells, dt, batch.empty_like())
        batch.run(lambda start, stop: prepare_cells(*given, found[start:stop], start), 8192)
        return found

    def regimes_of(self, states: Floats) -> NDArray[np.int8]:
        """-1 for a cold state."""
        return self.prepared(states, np.zeros(len(states)))[:, REGIME].astype(np.int8)

    def examples(self, states: Floats, dt: Floats, neighbours: Floats) -> Examples:
        """Those of the states that a network could be asked about, labelled exactly."""
        found = self.prepared(states, dt)
        kept = (found[:, REGIME] >= 0) & (found[:, TRUSTED] > 0) & (found[:, GATE] > _NEAREST)
        found = found[kept]
        changes = self._changes(states[kept], dt[kept])[:, self.scope.changing] / found[:, [GATE]]
        regimes = np.column_stack([found[:, REGIME], self.regimes_of(neighbours[kept])])
        return Examples(found[:, NETWORK:], changes.astype(np.float32), regimes.astype(np.int8))

    def _changes(self, states: Floats, dt: Floats) -> Floats:
        T, rho, Y = split(states)
        job, weights = self.scope.job, self.gas.weights
        if job.target == "rates":
            return self.gas.production_rates(T, rho, Y) / weights / rho[:, None] ** 2
        _, ended = self.gas.advance(T, rho, Y, dt, job.hold, _LABEL_RTOL, TRACE / 1000)
        return step_changes(Y / weights, ended / weights) * (job.steps[1] / dt[:, None])
