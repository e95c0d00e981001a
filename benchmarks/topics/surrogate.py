"""Step surrogates against Cantera and our exact step, per hot cell of a run that they never saw.

Cells that the guard sends back are included. Training is brief, which only sends back more.
"""

import warnings

from benchmarks.harness import Row
from burnfront.chemistry import Mechanism
from burnfront.detonation import load_case, simulate
from burnfront.regimes import fit_regimes
from burnfront.surrogate import Job
from burnfront.surrogate.checking.timing import time_chemistry
from burnfront.surrogate.scope import COLD
from burnfront.surrogate.states import read_states
from burnfront.surrogate.training.pipeline import Effort, train

CASES = (
    ("hydrogen", "h2o2.yaml", "H2:2,O2:1,N2:3.76", "H2:2.3,O2:1,N2:3.76", 100),
    ("GRI-3.0", "gri30.yaml", "CH4:1,O2:2", "CH4:1,O2:2.3", 300),
)


def _planar(gas, mixture):
    grid = {"length": "15 induction lengths", "resolution": 12, "steps": 600, "snapshots": 60}
    with warnings.catch_warnings(action="ignore"):
        return [simulate(load_case("planar", mixture=mixture, **grid), gas).snapshots]


def run(settings):
    for name, mechanism, trained, unseen, goal in CASES:
        gas = Mechanism.load(mechanism)
        runs = _planar(gas, trained)
        effort = Effort(steps=3000, examples=300_000, baseline=False)
        model = train(runs, gas, fit_regimes(runs), Job("step"), effort)
        states = read_states(_planar(gas, unseen), gas)
        timing = time_chemistry(model, states[states[:, 0] >= COLD], 1e-8)
        job = f"{name} surrogate step of 10 ns"
        yield Row(job, timing.surrogate, "Cantera reactor", timing.cantera, goal)
        yield Row(job, timing.surrogate, "our exact step", timing.exact)
