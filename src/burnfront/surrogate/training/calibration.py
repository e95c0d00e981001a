"""How the guard fares on states that training never saw, and where it should draw its line."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry.batch import Batch
from burnfront.chemistry.drivers import Floats
from burnfront.surrogate.inference import errors
from burnfront.surrogate.inference.kernels import Bytes
from burnfront.surrogate.inference.networks import Networks
from burnfront.surrogate.inference.programs import TRUSTED
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.states import split
from burnfront.surrogate.training.examples import labelled_step

_SHIFTS = np.arange(0, 1.6, 0.25)
"""Of the estimate's logarithm, from lenient to strict."""
_INACCURATE, _OVERHEATED, _FAR_OFF = 0.03, 3e-4, 1.4
"""The shares of the accepted states that may pass each of the two bounds. None may be off by
the third number times the bound on temperature."""


class Unseen:
    """States, with their exact answers."""

    def __init__(self, model: Surrogate, states: Floats, dt: Floats) -> None:
        gas, self.states, self.dt = model.mechanism, states, dt
        self.batch = Batch.of(gas.species, *split(states))
        exact = labelled_step(gas, model.scope.job, states, dt)
        self.T, self.amounts = exact.T, exact.Y / gas.weights
        before = self.batch.cells[2] / gas.weights
        self.allowed = errors.allowed_miss(model.scope, before, self.amounts, dt)

    def _accepted(self, model: Surrogate) -> tuple[NDArray[np.intp], Bytes, Floats, Floats]:
        """The states that the guard accepts, their regimes, and their errors over each bound."""
        (T, _, Y), regimes, status = model.infer(self.batch, self.dt, TRUSTED)
        used = np.flatnonzero((status == TRUSTED) & (regimes >= 0))
        miss = errors.distance(model.scope, Y[used] / model.mechanism.weights, self.amounts[used])
        heating = np.abs(T[used] - self.T[used]) / errors.MOST_HEATING
        return used, regimes[used], miss / self.allowed[used], heating

    def leaks(self, model: Surrogate, count: int, random: np.random.Generator) -> Floats:
        """Draws from the states that the guard wrongly accepts, the worst most often."""
        used, _, error, heating = self._accepted(model)
        weights = (np.maximum(error, 2 * heating) - 1).clip(0, 3)
        if not weights.any():
            return self.states[:0]
        count = min(count, 30 * int(np.count_nonzero(weights)))
        return self.states[random.choice(used, count, p=weights / weights.sum())]

    def calibrated(self, model: Surrogate) -> Networks:
        """The networks, each as lenient as its errors allow."""
        count = len(model.networks.names)
        shifts = np.full(count, _SHIFTS[-1])
        for shift in _SHIFTS[::-1]:
            trial = replace(model, networks=model.networks.stricter(shift))
            _, regimes, error, heating = self._accepted(trial)
            accepted = np.bincount(regimes, minlength=count)
            passes = np.bincount(regimes, error > 1, count) <= _INACCURATE * accepted
            passes &= np.bincount(regimes, heating > 1, count) <= _OVERHEATED * accepted
            passes[regimes[heating > _FAR_OFF]] = False
            shifts[passes] = shift
        return model.networks.stricter(shifts)
