"""The life of compiled programs: in the cache, and in memory."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.codegen import native

STATE = (1500, 1, np.full(10, 0.1))


def test_a_damaged_cache_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setattr(native, "cache_folder", lambda: tmp_path)
    expected = Mechanism.load("h2o2.yaml").properties(*STATE)
    (file,) = (tmp_path / "programs").glob("*.code")
    whole = file.read_bytes()
    for damaged in (b"", whole[:100], whole[:200] + bytes(500) + whole[700:], whole[:-1] + b"?"):
        file.write_bytes(damaged)
        assert Mechanism.load("h2o2.yaml").properties(*STATE) == expected
        assert len(file.read_bytes()) == len(whole) and file.read_bytes() != damaged


COLLECTED_IN_A_CYCLE = """
import gc
from burnfront.chemistry import Mechanism
for _ in range(3):
    cycle = [Mechanism.load("h2o2.yaml")]
    cycle.append(cycle)
    cycle[0].properties(1500, 1, [0.1] * 10)
    del cycle
    gc.collect()
"""


def test_a_mechanism_can_be_collected_in_a_cycle(monkeypatch):
    """The collector frees a cycle in any order, and an engine must not outlive its context."""
    monkeypatch.setenv("MALLOC_PERTURB_", "165")  # so that using freed memory does crash
    done = subprocess.run([sys.executable, "-c", COLLECTED_IN_A_CYCLE], capture_output=True)
    assert done.returncode == 0, done.stderr


def test_a_steady_wave_loads_no_compiler():
    program = (
        "import sys; from burnfront.cli import main\n"
        "try: main(['detonation', 'znd', '--fuel', 'H2'])\n"
        "finally: print({'numba', 'pandas'} & sys.modules.keys())"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert done.stdout.endswith("set()\n")


def test_a_process_pool_maps_over_a_used_mechanism():
    gas = Mechanism.load("h2o2.yaml")
    step = partial(gas.advance, *STATE)
    expected = [step(dt) for dt in (1e-8, 1e-7)]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for ours, theirs in zip(pool.map(step, (1e-8, 1e-7)), expected, strict=True):
            assert ours.to_pandas().equals(theirs.to_pandas())
