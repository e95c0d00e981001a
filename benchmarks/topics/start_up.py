"""What a command costs before its work: the libraries, and on its first use, compiling."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import ROOT, Row, command_usage, process_usage
from benchmarks.wave import write_wave

_IGNITION = "-m gri30.yaml --fuel CH4 --temperature 1500K"


def run(settings):
    for name, code in {"NumPy": "import numpy", "Numba": "import numba"}.items():
        seconds = min(process_usage(sys.executable, "-c", code).seconds for _ in range(5))
        yield Row(f"Python, to import {name}", seconds)
    yield Row("`burnfront --help`", min(command_usage("--help").seconds for _ in range(5)))
    with TemporaryDirectory() as folder:
        write_wave(Path(folder, "wave.nc"), 1, 200)
        commands = {
            "motor simulate": [ROOT / "examples" / "bates.toml"],
            "regimes fit": ["wave.nc", "-o", "wave.regimes"],
            "chemistry ignition": _IGNITION.split(),
        }
        os.environ["BURNFRONT_CACHE"] = str(Path(folder, "cache"))
        for name, words in commands.items():
            seconds = command_usage(*name.split(), *words, folder=folder).seconds
            yield Row(f"`{name}`, with no kernel in the cache", seconds)
