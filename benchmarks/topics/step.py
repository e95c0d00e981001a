"""The stiff step on flames, in Python and as exported C, against Cantera's reactor.

All have the tolerances that the plug-ins default to. Times are for one cell.
"""

import ctypes
import subprocess
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import cantera_loops
from benchmarks.flames import flames
from benchmarks.harness import Row, best_time, duration, ratio
from burnfront.chemistry.export import export_c
from burnfront.chemistry.stiff_step import SOLVER_ATOL, SOLVER_RTOL

STEPS = {1e-6: "1 µs", 5e-4: "500 µs"}
_COMPILE = ["cc", "-O2", "-march=native", "-shared", "-fPIC"]
_SETTINGS = ("pressure", SOLVER_RTOL, SOLVER_ATOL)


@dataclass(frozen=True)
class Step:
    COLUMNS = ("job", "Python", "C", "Cantera", "ratio for C", "our error", "Cantera's error")

    job: str
    seconds: tuple[float, float, float]
    errors: tuple[float, float]

    def cells(self) -> list[str]:
        _, in_c, theirs = self.seconds
        errors = [f"{100 * error:.1g} %" for error in self.errors]
        return [self.job, *map(duration, self.seconds), ratio(theirs, in_c), *errors]


def _compiled(gas):
    """The library, and the time that the compiler took [s]."""
    with TemporaryDirectory() as folder:
        source, _ = export_c(gas, Path(folder, "gas.c"), "pressure")
        started = time.perf_counter()
        subprocess.run([*_COMPILE, source, "-o", source.with_suffix(".so"), "-lm"], check=True)
        return ctypes.CDLL(str(source.with_suffix(".so"))), time.perf_counter() - started


def _advance_in_c(library, states, dt):
    arrays = [np.array(values, order="C") for values in states]  # a step overwrites them
    numbers = map(ctypes.c_double, (dt, SOLVER_RTOL, SOLVER_ATOL))
    pointers = (values.ctypes for values in arrays)
    assert library.burnfront_exact_advance(len(arrays[0]), *pointers, *numbers) == 0
    return arrays[2]


def _error(flame, exact, Y):
    """The largest in the change of H2O, CO, OH or NO, over that species' largest change."""
    names = ("H2O", "CO", "OH", "NO")
    columns = [k for k, name in enumerate(flame.gas.species) if name.upper() in names]
    largest = np.abs(exact - flame.states[2])[:, columns].max(axis=0)
    return (np.abs(Y - exact)[:, columns] / largest).max()


def _step(flame, library, dt):
    gas, states = flame.gas, flame.states
    in_python = partial(gas.advance, *states, dt, *_SETTINGS)
    in_c = partial(_advance_in_c, library, states, dt)
    started = time.perf_counter()
    by_cantera = cantera_loops.advance(gas.solution(), states, dt, *_SETTINGS)
    theirs = time.perf_counter() - started
    seconds = np.array([best_time(in_python), best_time(in_c), theirs]) / len(states[0])
    exact = gas.advance(*states, dt, "pressure", 1e-8, 1e-14).Y
    errors = _error(flame, exact, in_c()), _error(flame, exact, by_cantera)
    return Step(f"{flame.name}, {STEPS[dt]}", tuple(seconds), errors)


def run(settings):
    builds = []
    for flame in flames(settings):
        library, seconds = _compiled(flame.gas)
        builds.append(Row(f"{flame.name}, compiling the C", seconds))
        for dt in STEPS:
            yield _step(flame, library, dt)
    yield from builds
