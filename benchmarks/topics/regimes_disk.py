"""Regimes of 200 million cells from disk. It needs 9 GB of temporary space."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Row, Settings
from benchmarks.topics.regimes_scale import fit_and_label
from benchmarks.wave import write_wave


def run(settings: Settings) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        write_wave(path := Path(folder, "wave.nc"), 20, passages=10)
        seconds, peak = fit_and_label(path)
    yield Row("file to labels and importance, 200 M cells", seconds, memory=peak)
