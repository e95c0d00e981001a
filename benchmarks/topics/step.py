"""The stiff step against an earlier checkout's, at equal accuracy. Times are CPU time per cell.

Give a checkout of 4ac0d31 as `--peer released=PATH`. `--feature` chooses flames by name.
"""

import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.flames import flames
from benchmarks.harness import ROOT, Row, environment

ERROR = 1e-3
"""In the change of H2O, CO, OH or NO, over that species' largest change."""
STEPS = {1e-6: "1 µs", 1e-5: "10 µs", 5e-4: "500 µs"}
RECORDED = {
    "GRI-3.0": (3.89e-6, 10.1e-6, 51.3e-6),
    "hydrogen": (0.527e-6, 1.58e-6, 1.9e-6),
    "dodecane": (15.2e-6, 31.9e-6, 77.8e-6),
}
"""The earlier checkout's seconds for each of `STEPS`, with AVX-512."""
_REPEATS = 9


@contextmanager
def _stepper(checkout, flame):
    """A function of dt, rtol and atol, which gives a checkout's time and fractions."""
    with TemporaryDirectory() as folder:
        states, result = Path(folder, "states.npz"), Path(folder, "result.npy")
        np.savez(states, *flame.states)
        line = [sys.executable, "-P", ROOT / "benchmarks" / "stepper.py", *flame.source, states]
        settings = environment() | {"PYTHONPATH": str(checkout / "src")}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(line, env=settings, **pipes) as worker:

            def step(dt, rtol, atol):
                print(json.dumps([dt, rtol, atol, str(result)]), file=worker.stdin, flush=True)
                return float(worker.stdout.readline()), np.load(result)

            yield step


def _error(flame, exact, Y):
    names = ("H2O", "CO", "OH", "NO")
    columns = [k for k, name in enumerate(flame.gas.species) if name.upper() in names]
    largest = np.abs(exact - flame.states[2])[:, columns].max(axis=0)
    return (np.abs(Y - exact)[:, columns] / largest).max()


def _best_times(jobs):
    """The jobs take turns, so that a busy spell slows them alike."""
    return np.min([[job()[0] for job in jobs] for _ in range(_REPEATS)], axis=0).tolist()


def _cheapest(step, error_of):
    """The step at its fastest tolerances within `ERROR`."""
    jobs = []
    for ratio in (1e-2, 1e-3, 1e-4, 1e-5):
        # From tight to loose, since the earlier step takes minutes to fail.
        rtol, passed = 3e-8 / ratio**0.5, []
        while rtol < 1e-2 and (error := error_of(step(rtol, rtol * ratio)[1])) < 5 * ERROR:
            if error <= ERROR:
                passed.append(partial(step, rtol, rtol * ratio))
            rtol *= 10**0.25
        jobs += passed[-1:]
    return jobs[np.argmin(_best_times(jobs))]


def _tolerances(job):
    return " and ".join(f"{value:.0e}" for value in job.args[-2:])


def run(settings):
    checkouts = [ROOT, *filter(None, [settings.peers.get("released")])]
    for flame in flames(settings):
        with ExitStack() as stack:
            steppers = [stack.enter_context(_stepper(path, flame)) for path in checkouts]
            for place, (dt, label) in enumerate(STEPS.items()):
                error_of = partial(_error, flame, steppers[0](dt, 1e-8, 1e-14)[1])
                jobs = [_cheapest(partial(step, dt), error_of) for step in steppers]
                ours, *measured = _best_times(jobs)
                theirs = measured[0] if measured else RECORDED[flame.name][place]
                job = f"{flame.name}, step of {label}, tolerances {_tolerances(jobs[0])}"
                peer = f"4ac0d31, {_tolerances(jobs[1])}" if measured else "4ac0d31"
                yield Row(job, ours, peer, theirs, 2, recorded=not measured)
