"""What every benchmark shares. A topic is a module with `run(settings) -> Iterator[Row]`."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from burnfront.runtime.threads import thread_count, use_threads

ROOT = Path(__file__).parents[1]
BURNFRONT = Path(sys.executable).with_name("burnfront")


@dataclass(frozen=True)
class Settings:
    data: Path | None
    """The folder of real input, if there is one."""
    peers: dict[str, Path]
    """Where peers that are not on PyPI lie, by name."""
    feature: str = ""
    """Part of the names of the features, flames or cases to time."""
    sizes: int = 3
    """How many of each feature's sizes to time, from the smallest."""


def rounded(value: float) -> str:
    """To two digits, since runs differ by a tenth."""
    return f"{float(f'{value:.2g}'):,g}"


def duration(seconds: float, memory: int | None = None) -> str:
    units = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 0.0))
    name, size = next(unit for unit in units if seconds >= 0.995 * unit[1])
    peak = f", {rounded(memory / 1e6)} MB" if memory else ""
    return f"{rounded(seconds / (size or 1e-9))} {name}{peak}"


def ratio(theirs: float, ours: float) -> str:
    return f"{rounded(theirs / ours)}×"


def has_two_cores() -> bool:
    """Rows for two threads are left out without them."""
    return thread_count() >= 2


@dataclass(frozen=True)
class Row:
    COLUMNS = ("job", "burnfront", "peer", "peer's time", "ratio")

    job: str
    ours: float
    """Seconds."""
    peer: str = ""
    theirs: float | None = None
    """Seconds."""
    recorded: bool = False
    """Whether `theirs` is a recorded figure, not one measured in this run."""
    memory: int | None = None
    """Our peak of resident memory [bytes], where the job had a process of its own."""

    def cells(self) -> list[str]:
        ours = [self.job, duration(self.ours, self.memory), self.peer]
        if self.theirs is None:
            return [*ours, "", ""]
        theirs = duration(self.theirs) + (" (recorded)" if self.recorded else "")
        return [*ours, theirs, ratio(self.theirs, self.ours)]


def best_time(job: Callable[[], object], repeats: int = 5, threads: int = 1) -> float:
    """The shortest wall time of `repeats` runs [s], after one run to warm up."""
    times = []
    with use_threads(threads):
        job()
        for _ in range(repeats):
            started = time.perf_counter()
            job()
            times.append(time.perf_counter() - started)
    return min(times)


@dataclass(frozen=True)
class Usage:
    seconds: float
    memory: int | None
    """The peak of resident memory [bytes]."""


# A process inherits its parent's peak memory, so a small one stands between.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


def environment() -> dict[str, str]:
    """For a process that is timed. Without bytecode, it would compile every library it imports."""
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return kept | {"BURNFRONT_THREADS": "1"}


def process_usage(*line: object, folder: Path | None = None) -> Usage:
    """What one run of a program costs on one thread, from its start to its exit."""
    done = subprocess.run(
        [sys.executable, "-S", "-c", _MEASURE, *map(str, line)],
        cwd=folder,
        env=environment(),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, line))} failed: {done.stderr.strip()}")
    seconds, peak = done.stdout.split()
    return Usage(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024))


def command_usage(*arguments: object, folder: Path | None = None) -> Usage:
    """What one run of `burnfront` costs."""
    return process_usage(BURNFRONT, *arguments, folder=folder)
