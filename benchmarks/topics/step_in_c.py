"""Exact chemistry as exported C, against the Python kernels. Times are CPU time per cell.

`--feature` chooses flames by name.
"""

import ctypes
import os
import subprocess
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.flames import flames
from benchmarks.harness import Row
from benchmarks.topics.step import STEPS
from burnfront.chemistry.export import export_c
from burnfront.chemistry.stiff_step import SOLVER_ATOL, SOLVER_RTOL
from burnfront.runtime.threads import use_threads

_COMPILE = ["cc", "-O2", "-march=native", "-shared", "-fPIC"]


def _call(function, states, *arguments):
    arrays = [np.array(values, order="C") for values in states]  # a step overwrites them
    return function(len(arrays[0]), *(values.ctypes for values in arrays), *arguments)


def _row(job, cells, in_c, in_python):
    turns = []
    for _ in range(9):
        started = time.process_time()
        assert in_c() == 0
        between = time.process_time()
        with use_threads(1):
            in_python()
        turns.append([between - started, time.process_time() - between])
    ours, theirs = (np.min(turns, axis=0) / cells).tolist()
    return Row(job, ours, "Python kernel", theirs, 0.8)


def run(settings):
    for flame in flames(settings):
        gas, states, cells = flame.gas, flame.states, len(flame.states[0])
        with TemporaryDirectory() as folder:
            source, _ = export_c(gas, Path(folder, "gas.c"), "pressure")
            before = sum(os.times()[2:4])
            subprocess.run([*_COMPILE, source, "-o", source.with_suffix(".so"), "-lm"], check=True)
            yield Row(f"{flame.name}, compiling all of the C", sum(os.times()[2:4]) - before)
            library = ctypes.CDLL(str(source.with_suffix(".so")))
        out = np.empty(states[2].shape)
        arrays = [np.ascontiguousarray(values).ctypes for values in (*states, out)]
        in_c = partial(library.burnfront_exact_rates, cells, *arrays)
        yield _row(f"{flame.name}, rates in C", cells, in_c, partial(gas.production_rates, *states))
        for dt, label in STEPS.items():
            numbers = map(ctypes.c_double, (dt, SOLVER_RTOL, SOLVER_ATOL))
            in_c = partial(_call, library.burnfront_exact_advance, states, *numbers)
            in_python = partial(gas.advance, *states, dt, "pressure", SOLVER_RTOL, SOLVER_ATOL)
            yield _row(f"{flame.name}, step of {label} in C", cells, in_c, in_python)
