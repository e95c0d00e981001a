"""Step surrogates against Cantera and our exact step, per reacting cell of states they never saw.

Both steps have a solver's tolerances. The audit and the cells that the guard sends back are
included. Training is brief, which only sends back more.
"""

from benchmarks.harness import Row
from burnfront.chemistry import Mechanism
from burnfront.surrogate import Conditions, Effort, train
from burnfront.surrogate.checking.timing import time_chemistry
from burnfront.surrogate.sources import gather

CASES = (
    ("hydrogen waves", "h2o2.yaml", Conditions("detonation", "H2"), 100, None),
    ("GRI-3.0 flames", "gri30.yaml", Conditions("flame", "CH4"), 300, 3),
)


def run(settings):
    for name, mechanism, conditions, over_cantera, over_exact in CASES:
        gas = Mechanism.load(mechanism)
        model = train(conditions, gas, effort=Effort(steps=10_000, baseline=False))
        dt = model.scope.job.usual_step
        states = gather(conditions, gas, model.scope.job, seed=1, is_test=True).states
        timing = time_chemistry(model, states[states[:, 0] >= model.scope.coldest], dt)
        job = f"surrogate of {name}, step of {dt:.0e} s"
        yield Row(job, timing.surrogate, "Cantera reactor", timing.cantera, over_cantera)
        yield Row(job, timing.surrogate, "our exact step", timing.exact, over_exact)
        if timing.surrogate_in_c:
            job += ", in C"
            yield Row(job, timing.surrogate_in_c, "our exact C", timing.exact_in_c, over_exact)
            yield Row(job, timing.surrogate_in_c, "the Python kernels", timing.surrogate, 0.8)
