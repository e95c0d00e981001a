"""Where the guard draws its line on the networks' estimates of their own error."""

from dataclasses import replace

import numpy as np

from burnfront.chemistry.batch import Batch
from burnfront.chemistry.drivers import Floats
from burnfront.surrogate.inference import errors
from burnfront.surrogate.inference.networks import Networks
from burnfront.surrogate.inference.programs import TRUSTED
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.states import split
from burnfront.surrogate.training.examples import labelled_step

_SHIFTS = np.arange(-0.75, 1.6, 0.25)
"""Of the estimate's logarithm, from lenient to strict."""
_INACCURATE, _OVERHEATED = 0.03, 1e-3
"""The shares of the accepted states that may pass each of the two bounds. None may be off
by twice the bound on temperature."""


def calibrated(model: Surrogate, unseen: Floats, dt: Floats) -> Networks:
    """The networks, each as lenient as its errors on the `unseen` states allow."""
    gas, job = model.mechanism, model.scope.job
    batch, exact = Batch.of(gas.species, *split(unseen)), labelled_step(gas, job, unseen, dt)
    before, after = batch.cells[2] / gas.weights, exact.Y / gas.weights
    allowed = errors.BOUND * errors.size_of_change(model.scope, before, after, dt)
    count = len(model.networks.names)
    shifts = np.full(count, _SHIFTS[-1])
    for shift in _SHIFTS[::-1]:
        trial = replace(model, networks=model.networks.stricter(shift))
        (T, _, Y), regimes, status = trial.infer(batch, dt, TRUSTED)
        used = np.flatnonzero((status == TRUSTED) & (regimes >= 0))
        inaccurate = (
            errors.distance(model.scope, Y[used] / gas.weights, after[used]) > allowed[used]
        )
        heating = np.abs(T[used] - exact.T[used]) / errors.MOST_HEATING
        accepted = np.bincount(regimes[used], minlength=count)
        passes = np.bincount(regimes[used], inaccurate, count) <= _INACCURATE * accepted
        passes &= np.bincount(regimes[used], heating > 1, count) <= _OVERHEATED * accepted
        passes[regimes[used][heating > 2]] = False
        shifts[passes] = shift
    return model.networks.stricter(shifts)
