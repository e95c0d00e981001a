"""The kernel cache under runs that share it, and where it cannot be written."""

import json
import os

COMMAND = "regimes label sample.regimes injector.nc -o labels.nc --json"
CHEMISTRY = (
    "from burnfront.chemistry import Mechanism; "
    "assert Mechanism.load('h2o2.yaml').production_rates([1500], 1, [0.1] * 10).any()"
)
"""Generated chemistry has a cache of its own, beside Numba's."""


def result(process):
    out, messages = process.communicate()
    assert process.returncode == 0, messages
    return json.loads(out)


def test_two_runs_share_a_cold_cache(burnfront, start, folder, tmp_path):
    def stamps():
        kernels = [path for ending in ("*.code", "*.nbc") for path in tmp_path.rglob(ending)]
        return {path: path.stat().st_mtime_ns for path in kernels}

    expected = burnfront(*COMMAND.split()).json
    both = [start(COMMAND, CHEMISTRY, BURNFRONT_CACHE=tmp_path) for _ in range(2)]
    assert [result(process) for process in both] == [expected] * 2
    compiled = stamps()
    assert {path.suffix for path in compiled} == {".code", ".nbc"}
    assert result(start(COMMAND, CHEMISTRY, BURNFRONT_CACHE=tmp_path)) == expected
    assert stamps() == compiled


def test_a_home_that_cannot_be_written_to(burnfront, start, folder, tmp_path):
    home, page = tmp_path / "home", tmp_path / "grain.html"
    home.touch()  # nothing can be made inside a plain file, even by root
    elsewhere = ("BURNFRONT_CACHE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR")
    process = start(f"{COMMAND} --report {page}", CHEMISTRY, HOME=home, **dict.fromkeys(elsewhere))
    assert result(process) == burnfront(*COMMAND.split()).json
    assert "data:image/png" in page.read_text()


def test_a_cache_whose_files_are_cut_short_is_made_again(burnfront, start, folder, tmp_path):
    cache = tmp_path / "cache"
    expected = result(start(COMMAND, CHEMISTRY, BURNFRONT_CACHE=cache))
    sizes = {file: file.stat().st_size for file in cache.rglob("*") if file.is_file()}
    assert {".nbi", ".nbc", ".code"} <= {file.suffix for file in sizes}
    for file, size in sizes.items():
        os.truncate(file, size // 2)
    assert result(start(COMMAND, CHEMISTRY, BURNFRONT_CACHE=cache)) == expected
    assert all(file.stat().st_size > 0.9 * size for file, size in sizes.items() if size)
