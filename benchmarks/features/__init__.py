"""What the product does, described once for all three ways to use it.

Each module has `FEATURES`. A job takes a size and works on files in the current folder. It runs in
a process of its own and imports what it needs, so a peer never pays for burnfront's imports.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

AREAS = ("readers", "regimes", "chemistry", "surrogates", "grains", "motors", "stand", "designs")
SEED = "BENCHMARK_SEED"

Job = Callable[[Any], object]


def seed() -> int:
    """For a job that draws at random."""
    return int(os.environ.get(SEED, 0))


@dataclass(frozen=True)
class Peer:
    name: str
    job: Job
    checkout: str = ""
    """Its name in `--peer`, if it is not on PyPI."""
    recorded: Mapping[Any, tuple[float, float]] = field(default_factory=dict)
    """Seconds in Python and as a script, by size, for when there is no checkout."""


@dataclass(frozen=True)
class Feature:
    name: str
    """With `{}` for the size."""
    sizes: Sequence[Any]
    """From the smallest."""
    prepare: Job | None
    """Writes the input."""
    python: Job
    command: str = ""
    """With `{}` for the size, and `{seed}`."""
    peer: Peer | None = None
    page: Callable[[Any, Any], float] | None = None
    """Drives a `Workbench`, and gives the time of the action that does the job [s]."""
    page_sizes: Sequence[Any] | None = None
    """Those that the page offers, if not all."""
    seeds: int = 1
    """How many to try, of which the worst is given."""
