import os
import subprocess
import sys

import pytest

from burnfront.runtime.threads import map_blocks, map_threads, use_threads


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_blocks_come_back_in_order(threads):
    with use_threads(threads):
        assert map_blocks(lambda start, stop: (start, stop), 10, 4) == [(0, 4), (4, 8), (8, 10)]


def test_an_error_in_any_thread_reaches_the_caller():
    with use_threads(3), pytest.raises(ZeroDivisionError):
        map_threads(lambda number: 1 / (number - 57), range(100))


def test_editing_a_called_kernel_retires_the_cached_caller(tmp_path):
    header = "from burnfront.runtime.jit import kernel\n"
    (tmp_path / "outer.py").write_text(
        f"{header}from inner import value\n@kernel\ndef twice(): return 2 * value()\n"
    )
    for value in (1, 20):
        (tmp_path / "inner.py").write_text(f"{header}@kernel\ndef value(): return {value}\n")
        printed = subprocess.check_output(
            [sys.executable, "-c", "import outer; print(outer.twice())"],
            cwd=tmp_path,
            env=os.environ | {"BURNFRONT_CACHE": str(tmp_path / "cache")},
        )
        assert int(printed) == 2 * value


def test_the_command_starts_without_heavy_libraries():
    listing = "import sys, burnfront.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", listing], text=True).split()
    assert not {"numpy", "numba", "pint", "pydantic", "matplotlib", "pandas"} & set(loaded)
