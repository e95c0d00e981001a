"""The detonation paper from nothing: simulate, find the regimes, and learn the rates in each."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from burnfront.chemistry import Mechanism
from burnfront.detonation import Run, load_case, simulate
from burnfront.detonation.mixture import Floats
from burnfront.fields import snapshots
from burnfront.regimes import Analysis, FitSettings, RegimeMap, analyse_regimes
from burnfront.surrogate import Surrogate
from burnfront.surrogate.scope import COLD, Job
from burnfront.surrogate.states import as_states, split, state_fields
from burnfront.surrogate.training import Effort, train

TRAINING_STEPS, EXAMPLES = 5_000, 500_000
"""Less than `surrogate train` spends, so that the demo ends within minutes."""


@dataclass(frozen=True)
class RateErrors:
    """Squared errors of the bare networks' production rates, summed over each regime's hot cells.

    Each species' error is in units of its exact rate's deviation over all of those cells.
    """

    species: list[str]
    cells: Floats
    """(regimes,)"""
    squares: dict[str, Floats]
    """Of the `local` and the `global` networks, each (regimes, species)."""

    def by_species(self, networks: str) -> Floats:
        """The RMS error over all regimes, (species,)."""
        return np.sqrt(self.squares[networks].sum(0) / self.cells.sum())

    def in_regime(self, networks: str, regime: int) -> float:
        """The mean of the species' RMS errors."""
        return float(np.sqrt(self.squares[networks][regime] / self.cells[regime]).mean())


@dataclass(frozen=True)
class Study:
    training: Run
    test: Run
    analysis: Analysis
    surrogate: Surrogate
    errors: RateErrors
    """On the test run."""


def run(folder: Path, seed: int = 0, effort: Effort | None = None, **changes: Any) -> Study:
    """The two simulations, with any `changes` to their cases, leave their snapshots in `folder`."""
    gas = Mechanism.load("h2o2.yaml")
    training, test = (
        simulate(
            load_case(name, seed=seed + index, **changes),
            gas,
            output=folder / f"{name}.nc",
            restart=True,
        )
        for index, name in enumerate(("injector", "stratified"))
    )
    analysis = analyse_regimes([training.snapshots], [test.snapshots], FitSettings(seed=seed))
    effort = effort or Effort(steps=TRAINING_STEPS, examples=EXAMPLES, seed=seed)
    surrogate = train([training.snapshots], gas, analysis.regimes, Job("rates"), effort)
    errors = rate_errors(surrogate, analysis.regimes, test.snapshots)
    return Study(training, test, analysis, surrogate, errors)


def rate_errors(local: Surrogate, regimes: RegimeMap, data: xr.Dataset) -> RateErrors:
    gas, baseline, changing = local.mechanism, local.as_global(), list(local.scope.changing)
    assert baseline
    fields = state_fields(data, gas)
    states, labels = [], []
    for values in snapshots(data, list({*fields, *regimes.features})):
        hot = values["T"] >= COLD
        states.append(as_states(gas, fields, values)[hot])
        labels.append(regimes.label(values)[hot])
    cells = split(np.concatenate(states))
    members = np.eye(len(regimes.names))[np.concatenate(labels)]
    exact = gas.production_rates(*cells)[:, changing]
    squares = {}
    for name, model in (("local", local), ("global", baseline)):
        error = model.production_rates(*cells, guard=False)[:, changing] - exact
        squares[name] = members.T @ (error / exact.std(0)) ** 2
    return RateErrors([gas.species[index] for index in changing], members.sum(0), squares)
