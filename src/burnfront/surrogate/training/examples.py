"""States with their exact answers, in the form that the networks learn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry import Mechanism, Step
from burnfront.chemistry.batch import Batch
from burnfront.chemistry.drivers import Floats
from burnfront.surrogate.inference import errors
from burnfront.surrogate.inference.dense import Singles
from burnfront.surrogate.inference.features import CALM, TRACE, feature_counts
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
from burnfront.surrogate.jobs import SettledJob
from burnfront.surrogate.scope import Scope
from burnfront.surrogate.states import split

_LABEL_RTOL = 1e-4
_LEAST_GATE = {"rates": 1e-3, "step": CALM / 10}
"""Closer to equilibrium than this gate, the exact change is mostly rounding."""
_HEATING = 1.6e5
"""The rough rise in temperature for each kmol/kg of product [K]."""


def labelled_step(gas: Mechanism, job: SettledJob, states: Floats, dt: Floats) -> Step:
    return gas.advance(*split(states), dt, job.hold, _LABEL_RTOL, TRACE / 100)


@dataclass(frozen=True)
class Examples:
    inputs: Singles
    outputs: Singles
    """What a step's network should give; or the rates over the gate, before `compressed`."""
    weights: Singles
    """Errors in the outputs, times these, have a norm of one at the guard's bound."""
    emphasis: Singles
    """Errors in the outputs, times these, are shares of each species' spread in the data.
    Rates have zeros for both."""
    regimes: NDArray[np.int8]
    """(examples, 2): each one's regime, and that of a state close by."""

    def __add__(self, other: "Examples") -> "Examples":
        return Examples(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def compressed(self, scales: Sequence[float]) -> "Examples":
        """With rates as a network gives them: through a hyperbolic sine."""
        return replace(self, outputs=np.arcsinh(self.outputs / np.array(scales, np.float32)))

    def members(self, regime: int) -> NDArray[np.intp]:
        """A regime's examples, with some from just past its borders to keep jumps there small."""
        return np.flatnonzero((self.regimes == regime).any(axis=1))


@dataclass(frozen=True)
class Labeller:
    gas: Mechanism
    scope: Scope
    routing: Routing

    def _slots(self, states: Floats, dt: Floats, count: int, *names: str) -> Singles:
        """For each state, the first `count` own slots after the entries of these names."""
        batch = Batch.of(self.gas.species, *split(states))
        code = self.gas.compiled(prepare_program, self.scope, self.routing)
        found = np.zeros((len(batch), count), np.float32)
        entries = tuple(code.entries[name] for name in names)
        batch.run(partial(describe_cells, entries, code.slots, batch.cells, dt, found), 8192)
        return found

    def regimes_of(self, states: Floats) -> NDArray[np.int8]:
        """-1 for a cold state."""
        dt = np.full(len(states), self.scope.job.steps[1])
        return self._slots(states, dt, REGIME + 1, "route")[:, REGIME].astype(np.int8)

    def examples(self, states: Floats, dt: Floats, neighbours: Floats, spread: Floats) -> Examples:
        """Those of the states that a network could be asked about, labelled exactly."""
        scope, last = self.scope, NETWORK + feature_counts(self.scope)[1]
        count = last + (2 * len(scope.changing) if scope.corrects else 0)
        found = self._slots(states, dt, count, "route", "prepare")
        kept = (found[:, REGIME] >= 0) & (found[:, STATUS] == TRUSTED)
        kept &= found[:, GATE] > _LEAST_GATE[scope.job.target]
        found, states, gate = found[kept], states[kept], found[kept, GATE, None]
        if scope.corrects:
            predicted, turnovers = np.hsplit(found[:, last:], 2)
            answers = self._corrections(states, dt[kept], predicted, turnovers * gate, spread)
        else:
            answers = self._rates(states) / gate, np.zeros_like(gate), np.zeros_like(gate)
        inputs, outputs, weights, emphasis = (
            values.astype(np.float32, order="C") for values in (found[:, NETWORK:last], *answers)
        )
        regimes = np.column_stack([found[:, REGIME], self.regimes_of(neighbours[kept])])
        return Examples(inputs, outputs, weights, emphasis, regimes.astype(np.int8))

    def spread(self, states: Floats) -> Floats:
        """The standard deviation of each reacting species' change in a usual step [kmol/kg]."""
        job = self.scope.job
        ended = labelled_step(self.gas, job, states, np.full(len(states), job.usual_step))
        changes = (ended.Y - split(states)[2]) / self.gas.weights
        return changes[:, self.scope.changing].std(axis=0) + TRACE

    def _rates(self, states: Floats) -> Floats:
        T, rho, Y = split(states)
        rates = self.gas.production_rates(T, rho, Y) / self.gas.weights / rho[:, None] ** 2
        return rates[:, self.scope.changing]

    def _corrections(
        self, states: Floats, dt: Floats, predicted: Singles, units: Singles, spread: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """The outputs that would correct the predicted changes, their weights and emphasis."""
        gas, scope = self.gas, self.scope
        before = split(states)[2] / gas.weights
        after = labelled_step(gas, scope.job, states, dt).Y / gas.weights
        changes = (after - before)[:, scope.changing]
        missed = (changes - predicted) / units
        steepness = np.sqrt(1 + 4 * np.abs(missed))  # of x + x·|x|, which the outputs invert
        outputs, slopes = 2 * missed / (1 + steepness), units * steepness

        allowed = errors.allowed_miss(scope, before, after, dt)[:, None]
        by_root = 4 * errors.roots(scope, after[:, scope.changing]) ** 3
        weights = slopes * np.hypot(1 / (by_root * allowed), _HEATING / errors.MOST_HEATING)
        spread = spread * np.maximum(dt / scope.job.usual_step, 1)[:, None]
        # Cells that change far more than the data's would take over, so they are scaled back.
        unusual = np.sqrt(np.mean((changes / spread) ** 2, axis=1, keepdims=True))
        return outputs, weights, slopes / spread / (1 + unusual / 3)
