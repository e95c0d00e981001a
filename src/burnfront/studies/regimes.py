"""The detonation paper from nothing: simulate, find the regimes, and learn the rates in each."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from burnfront.chemistry import Mechanism
from burnfront.detonation import Run, load_case, simulate
from burnfront.regimes import Analysis, FitSettings, analyse_regimes
from burnfront.surrogate import Check, Effort, Job, check, train

TRAINING_STEPS, EXAMPLES = 5_000, 500_000
"""Less than `surrogate train` spends, so that the demo ends within minutes."""


@dataclass(frozen=True)
class Study:
    training: Run
    test: Run
    analysis: Analysis
    check: Check
    """Of the rate networks, on the test run."""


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
    surrogate = train(training.snapshots, gas, analysis.regimes, Job("rates"), effort)
    return Study(training, test, analysis, check(surrogate, test.snapshots))
