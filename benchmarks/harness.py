"""What every benchmark shares. A topic is a module with `run(settings) -> Iterator[Row]`."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from burnfront.runtime.threads import use_threads


@dataclass(frozen=True)
class Settings:
    data: Path | None
    """The folder of real input, if there is one."""
    peers: dict[str, Path]
    """Where peers that are not on PyPI lie, by name."""


@dataclass(frozen=True)
class Row:
    job: str
    ours: float
    """Seconds."""
    peer: str = ""
    theirs: float | None = None
    """Seconds."""
    goal: float | None = None
    """The ratio `theirs / ours` to reach."""
    recorded: bool = False
    """Whether `theirs` is a recorded figure, not one measured in this run."""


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
