"""A thousand methane–air ignition delays by GRI-3.0, against a loop over Cantera's reactor."""

import time

import cantera
import numpy as np

from benchmarks.harness import Row
from burnfront.chemistry import Mechanism
from burnfront.chemistry.ignition import ignition_delays
from burnfront.runtime.threads import use_threads

SWEEP = {
    "equivalence_ratio": np.linspace(0.5, 2, 10),
    "temperature": np.linspace(1000, 2000, 10),
    "pressure": np.geomspace(1e5, 5e6, 10),
}
REFERENCE = (1e-6, 1e-15)
"""Tolerances at which Cantera's delays are within 1e-5 of their limit."""
LOOSEST = (1e-3, 1e-11)
"""The loosest that we found to keep them within 0.5 %."""


def _cantera_delays(cases, rtol, atol):
    """One reactor serves every case, and each stops soon after its peak."""
    gas = cantera.Solution("gri30.yaml", transport_model=None)
    reactor = cantera.IdealGasReactor(gas, clone=False)
    network = cantera.ReactorNet([reactor])
    network.rtol, network.atol = rtol, atol
    delays = []
    for ratio, pressure, temperature in cases:
        gas.TP = temperature, pressure
        gas.set_equivalence_ratio(ratio, "CH4", "O2:1,N2:3.76")
        reactor.syncState()
        network.initial_time = 0.0
        times, temperatures, steepest = [0.0], [temperature], 0.0
        while times[-1] < 100:
            times.append(network.step())
            temperatures.append(reactor.T)
            slope = (temperatures[-1] - temperatures[-2]) / (times[-1] - times[-2])
            steepest = max(steepest, slope)
            if temperatures[-1] > temperature + 700 and slope < 0.2 * steepest:
                break
        delays.append(_peak(np.array(times), np.array(temperatures)))
    return np.array(delays)


def _peak(times, temperatures):
    slopes, middles = np.diff(temperatures) / np.diff(times), (times[1:] + times[:-1]) / 2
    at = slopes.argmax().clip(1, len(slopes) - 2)
    near = slice(at - 1, at + 2)
    step = np.ptp(middles[near])
    a, b, _ = np.polyfit((middles[near] - middles[at]) / step, slopes[near], 2)
    return middles[at] - step * b / (2 * a)


def _timed(job, *arguments, **named):
    started = time.process_time()
    return job(*arguments, **named), time.process_time() - started


def run(settings):
    gas = Mechanism.load("gri30.yaml")
    with use_threads(1):
        ignition_delays(gas, fuel="CH4", temperature=1500)
        result, ours = _timed(ignition_delays, gas, fuel="CH4", **SWEEP)
    cases = np.column_stack([result.equivalence_ratio, result.pressure, result.temperature])
    reference = _cantera_delays(cases, *REFERENCE)
    loose, theirs = _timed(_cantera_delays, cases, *LOOSEST)
    our_error, their_error = (np.abs(own / reference - 1).max() for own in (result.delay, loose))
    job = f"1,000 GRI-3.0 ignition delays, within {our_error:.2%}"
    yield Row(job, ours, f"Cantera reactor, within {their_error:.2%}", theirs, 15)
