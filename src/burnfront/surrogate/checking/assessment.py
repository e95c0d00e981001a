"""Whether a surrogate is worth using, judged on runs that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import xarray as xr

from burnfront.chemistry.drivers import Floats
from burnfront.detonation import Mixture
from burnfront.errors import SolverError
from burnfront.fields.chunks import read_snapshot
from burnfront.fields.layout import snapshot_count
from burnfront.runtime.progress import task
from burnfront.surrogate.checking.accuracy import (
    Accuracy,
    bare_answers,
    exact_answers,
    measure_accuracy,
    relative_error,
)
from burnfront.surrogate.checking.timing import Timing, time_chemistry
from burnfront.surrogate.checking.trials import Ignitions, Planar, detonate, ignite
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.scope import COLD
from burnfront.surrogate.states import as_states, digest_of, read_states, split, state_fields
from burnfront.surrogate.survey import fresh_gas


@dataclass(frozen=True)
class Check:
    model: Surrogate
    runs: Sequence[xr.Dataset]
    seen: bool
    """Whether the model was trained on any of the runs."""
    dt: float
    """The step that errors and times refer to [s]."""
    accuracy: Accuracy
    timing: Timing
    ignitions: Ignitions | str
    """The trial, or why there is none."""
    planar: Planar | str
    blew_up: bool = False

    @property
    def changing(self) -> list[str]:
        """The species that errors are given for."""
        return [self.model.species[k] for k in self.model.scope.changing]

    def error_fields(self) -> tuple[int, dict[str, Floats]]:
        """The first run's middle snapshot, and each set of networks' error in its cells.

        An error is the RMS over species, each against its deviation. A cold cell's is NaN.
        """
        data, gas = self.runs[0], self.model.mechanism
        snapshot, fields = snapshot_count(data) // 2, state_fields(data, gas)
        states = as_states(gas, fields, read_snapshot(data, list(fields), snapshot))
        exact, varies = exact_answers(self.model, states, self.dt), self.accuracy.spread > 0
        errors = {}
        for name, model in (("local", self.model), ("global", self.model.as_global())):
            if model:
                wrong = (bare_answers(model, states, self.dt) - exact)[:, varies]
                error = relative_error(wrong, self.accuracy.spread[varies], axis=1)
                errors[name] = np.where(states[:, 0] >= COLD, error, np.nan)
        return snapshot, errors


def check(model: Surrogate, runs: Sequence[xr.Dataset]) -> Check:
    model, gas = replace(model, guard=True), model.mechanism
    shortest, longest = model.scope.job.steps
    dt = max(longest / 2, shortest)
    states = read_states(runs, gas)
    hot = states[states[:, 0] >= COLD]
    seen = any(digest_of(data) in model.origin.get("digests", ()) for data in runs)
    with task("Checking the surrogate", 4) as advance:
        accuracy = measure_accuracy(model, hot, dt)
        advance(1)
        timing = time_chemistry(model, hot, dt)
        advance(1)
        untried = "a model of rates takes no steps"
        found = Check(model, runs, seen, dt, accuracy, timing, untried, untried)
        if model.target == "rates":
            return found
        fresh = fresh_gas(states).mean(axis=0)
        found = replace(found, ignitions=ignite(model, fresh, hot, dt))
        advance(1)
        coldest, moles = split(states[[states[:, 0].argmin()]]), fresh / gas.weights
        pressure = gas.properties(*coldest).pressure.item()
        try:
            mixture = Mixture(gas, moles / moles.sum(), pressure, coldest[0].item())
            return replace(found, planar=detonate(model, mixture))
        except SolverError as error:
            return replace(found, planar=str(error).rstrip("."), blew_up=True)
