"""The life of compiled programs: in the cache, and in memory."""

import subprocess
import sys

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.codegen import native

STATE = (1500, 1, np.full(10, 0.1))


def test_a_damaged_cache_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setattr(native, "cache_folder", lambda: tmp_path)
    expected = Mechanism.load("h2o2.yaml").properties(*STATE)
    (file,) = (tmp_path / "programs").glob("*.zip")
    whole = file.read_bytes()
    for damaged in (whole[:100], whole[:200] + bytes(500) + whole[700:]):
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
