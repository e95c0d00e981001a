"""Whether a surrogate is worth using, judged on runs that it never saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr

from burnfront.chemistry.drivers import Floats
from burnfront.documents import validated
from burnfront.errors import InputError
from burnfront.fields.chunks import read_snapshot
from burnfront.fields.layout import snapshot_count
from burnfront.results import Chart, Entry, Result, Series, View
from burnfront.runtime.progress import task
from burnfront.surrogate.checking.accuracy import (
    Accuracy,
    bare_answers,
    exact_answers,
    measure_accuracy,
    relative_error,
)
from burnfront.surrogate.checking.flame_trial import burn
from burnfront.surrogate.checking.timing import Timing, time_chemistry
from burnfront.surrogate.checking.trials import Trial, detonate, ignite
from burnfront.surrogate.checking.verdict import MORE_TRAINING, Finding, verdict
from burnfront.surrogate.conditions import Conditions
from burnfront.surrogate.export.library import build_library
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.scope import COLD
from burnfront.surrogate.sources import Data, Source, gather
from burnfront.surrogate.states import as_states, state_fields
from burnfront.surrogate.survey import burning_mixture
from burnfront.surrogate.training.examples import Labeller


@dataclass(frozen=True)
class Check(Result):
    """What `check` found: `findings`, a `verdict` in words, and whether it is `worth_using`."""

    model: Surrogate
    runs: Sequence[xr.Dataset]
    """The user's; none if the check made its own states."""
    seen: bool
    """Whether the model was trained on any of the runs."""
    dt: float
    """The step that errors and times refer to [s]."""
    accuracy: Accuracy
    timing: Timing
    trials: Mapping[str, Trial]

    @property
    def changing(self) -> list[str]:
        """The species that errors are given for."""
        return [self.model.species[k] for k in self.model.scope.changing]

    @property
    def findings(self) -> list[Finding]:
        answer = "rate" if self.model.target == "rates" else f"change over {self.dt:.3g} s"
        trials = [trial.finding for trial in self.trials.values()]
        if all(trial.passes and not trial.is_tested for trial in trials):
            untried = "no trial ran on the networks' answers"
            advice = MORE_TRAINING if trials else "A solver needs a surrogate of the step."
            trials.append(Finding("In the loop", untried, False, untried, advice))
        return [*self.accuracy.findings(answer), *trials, self.timing.finding()]

    @property
    def worth_using(self) -> bool:
        return all(finding.passes for finding in self.findings)

    @property
    def verdict(self) -> str:
        seen = " It was trained on these data, so check it on another run too." if self.seen else ""
        return verdict(self.findings, self.timing.speed_up) + seen

    def view(self, units: str = "metric") -> View:
        found, timing = self.accuracy, self.timing
        details: dict[str, Any] = {
            "verdict": self.verdict,
            "worth_using": self.worth_using,
            "target": self.model.target,
            "seen_in_training": self.seen,
            "cells": found.sizes.sum(),
            "regimes": self.model.networks.names,
            "fallback_share": found.fallback_share,
            "border_jump": found.border_jump,
            "seconds_per_cell": vars(timing),
            "speed_up_over_cantera": timing.cantera / timing.surrogate,
            "speed_up_over_exact": timing.speed_up,
            "global": None,
        }
        details |= {name: trial.figures for name, trial in self.trials.items() if trial.figures}
        species, columns = Entry("species", self.changing), []
        for name, errors in found.compared.items():
            rows = [dict(zip(self.changing, row, strict=True)) for row in errors.by_regime]
            by_species = dict(zip(self.changing, errors.by_species, strict=True))
            details[name] = {"mean_error": errors.mean, "by_species": by_species, "by_regime": rows}
            columns.append(Entry(f"{name}_error", errors.by_species, "share"))
        charts = [Chart([Series(species, column, "points") for column in columns], "error")]
        charts += [trial.chart for trial in self.trials.values() if trial.chart]
        notes = [f"{finding.topic}: {finding.text}." for finding in self.findings]
        title = f"Check of a surrogate of {self.model.mechanism.name}"
        figures = [Entry("worth_using", self.worth_using)]
        curves = [species, *columns]
        return View(title, figures, curves, (), charts, [*notes, self.verdict], details)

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
                errors[name] = np.where(states[:, 0] >= self.model.scope.coldest, error, np.nan)
        return snapshot, errors


def check(model: Surrogate, runs: Data | None = None) -> Check:
    """Judge a surrogate by its errors, by trials with it in the loop, and by its speed.

    Parameters
    ----------
    model
        From `train` or `Surrogate.load`.
    runs
        One data set that it never saw, or several; or `Conditions`. A model that was trained from
        conditions needs none: the check makes new flames or waves in them.

    Examples
    --------
    >>> print(check(Surrogate.load("step.model"), open_fields("stratified.nc")).verdict)
    """
    model, gas, job = replace(model, guard=True, audited=True), model.mechanism, model.scope.job
    if runs is None:
        if "conditions" not in model.origin:
            raise InputError("this surrogate was trained on data; give another run to check it on.")
        runs = validated(Conditions, model.origin["conditions"])
    source = gather(runs, gas, job, model.origin.get("seed", 0) + 1, is_test=True)
    states, dt = source.states, job.usual_step
    hot = states[Labeller(gas, model.scope, model.routing).regimes_of(states) >= 0]
    seen = bool({*source.origin.get("digests", ())} & {*model.origin.get("digests", ())})
    with task("Checking the surrogate", 3) as advance:
        accuracy = measure_accuracy(model, hot, dt)
        advance(1)
        timing = time_chemistry(model, build_library(model), hot, dt)
        advance(1)
        trials = _trials(model, runs, source) if job.target == "step" else {}
    own_runs = () if isinstance(runs, Conditions) else source.runs
    return Check(model, own_runs, seen, dt, accuracy, timing, trials)


def _trials(model: Surrogate, data: Data, source: Source) -> dict[str, Trial]:
    if isinstance(data, Conditions):
        mixtures = data.across(model.mechanism)
    else:
        mixtures = [burning_mixture(model.mechanism, source.states, source.fresh)]
    hot, unburnt = source.states[source.states[:, 0] >= COLD], source.fresh[:, 0]
    start = np.linspace(COLD, 0.6 * max(hot[:, 0].max(), 2 * COLD), 32).round()
    if unburnt.max() > COLD:  # gas that ignites as it is
        start = np.linspace(max(unburnt.min(), COLD), unburnt.max(), 32).round()
    ignition = ignite(model, mixtures, start, float(np.quantile(hot[:, 1], 0.998)))
    if model.scope.job.hold == "pressure":
        # A flame's errors grow with the step, so the longest speaks for the whole range.
        return {"ignition": ignition, "flame": burn(model, mixtures, model.scope.job.steps[1])}
    return {"ignition": ignition, "planar": detonate(model, mixtures[len(mixtures) // 2])}
