"""A thousand methane–air ignition delays by GRI-3.0, against a loop over Cantera's reactor."""

import time

import numpy as np

from benchmarks.cantera_loops import IGNITION_LOOSEST, IGNITION_REFERENCE, methane_delays
from benchmarks.harness import Row
from burnfront.chemistry import Mechanism
from burnfront.chemistry.ignition import ignition_delays
from burnfront.runtime.threads import use_threads

SWEEP = {
    "equivalence_ratio": np.linspace(0.5, 2, 10),
    "temperature": np.linspace(1000, 2000, 10),
    "pressure": np.geomspace(1e5, 5e6, 10),
}


def _timed(job, *arguments, **named):
    started = time.process_time()
    return job(*arguments, **named), time.process_time() - started


def run(settings):
    gas = Mechanism.load("gri30.yaml")
    with use_threads(1):
        ignition_delays(gas, fuel="CH4", temperature=1500)
        result, ours = _timed(ignition_delays, gas, fuel="CH4", **SWEEP)
    cases = np.column_stack([result.equivalence_ratio, result.pressure, result.temperature])
    reference = methane_delays(cases, *IGNITION_REFERENCE)
    loose, theirs = _timed(methane_delays, cases, *IGNITION_LOOSEST)
    our_error, their_error = (np.abs(own / reference - 1).max() for own in (result.delay, loose))
    job = f"1,000 GRI-3.0 ignition delays, within {our_error:.2%}"
    yield Row(job, ours, f"Cantera reactor, within {their_error:.2%}", theirs)
