"""Regimes of 200 million cells from disk, against 20 million. It needs 9 GB of temporary space."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Row, Settings
from benchmarks.topics.regimes_scale import fit_and_label
from benchmarks.wave import write_wave

EQUAL_ITERATIONS = ("--tolerance", "0", "--max-iterations", "5")


def run(settings: Settings) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        write_wave(path := Path(folder, "wave.nc"), 20)
        small = min(fit_and_label(path, *EQUAL_ITERATIONS)[0] for _ in range(2))
        write_wave(path, 20, passages=10)
        large, peak = fit_and_label(path, *EQUAL_ITERATIONS)
    job = "fit and label 200 M cells × 9"
    yield Row(job, large, "eleven times 20 M cells", 11 * small, 1, memory=peak)
