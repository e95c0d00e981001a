"""The detonation paper from nothing: simulate, find the regimes, and learn chemistry in each."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from burnfront.chemistry import Mechanism
from burnfront.detonation import Run, load_case, simulate
from burnfront.regimes import Analysis, FitSettings, analyse_regimes
from burnfront.surrogate import Check, Effort, Job, check, train

RATES = Effort(steps=4_000, examples=400_000)
"""Less than `surrogate train` spends, so that the demo ends within minutes."""
STEP = Effort(baseline=False)


@dataclass(frozen=True)
class Study:
    training: Run
    test: Run
    analysis: Analysis
    rates: Check
    """Of the rate networks, which the paper compares, on the test run."""
    step: Check
    """Of the step surrogate, on the test run."""
    driven: Run
    """The test run again, with the step surrogate for its chemistry."""


def run(folder: Path, seed: int = 0, effort: Effort | None = None, **changes: Any) -> Study:
    """The two simulations, with any `changes` to their cases, leave their snapshots in `folder`."""
    gas = Mechanism.load("h2o2.yaml")
    injector = load_case("injector", seed=seed, **changes)
    stratified = load_case("stratified", seed=seed + 1, **changes)
    training = simulate(injector, gas, output=folder / "injector.nc", restart=True)
    test = simulate(stratified, gas, output=folder / "stratified.nc", restart=True)
    analysis = analyse_regimes(training.snapshots, test.snapshots, FitSettings(seed=seed))
    rates, step = (
        train(training.snapshots, gas, analysis.regimes, job, replace(effort or own, seed=seed))
        for job, own in ((Job("rates"), RATES), (Job("step"), STEP))
    )
    checks = check(rates, test.snapshots), check(step, test.snapshots)
    driven = simulate(stratified.model_copy(update={"snapshots": 2}), gas, step)
    return Study(training, test, analysis, *checks, driven)
