"""The flow solver against PeleC."""

import warnings
from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Row, Settings, best_time, has_two_cores
from burnfront.chemistry import Mechanism
from burnfront.detonation import load_case, simulate

PELEC_SECONDS = 587.0
"""From the first snapshot of stratified.nc to its last, on one core of an AMD EPYC."""


def run(settings: Settings) -> Iterator[Row]:
    with warnings.catch_warnings(action="ignore"):
        yield Row("planar case", best_time(partial(simulate, load_case("planar")), 1))
    if settings.data is None:
        return
    folder = settings.data / "detonation"
    case = load_case("stratified", start=folder / "stratified.nc")
    job = partial(simulate, case, Mechanism.load(folder / "LiDryer.yaml"))
    one = best_time(job, 1)
    yield Row("stratified.nc, first to last snapshot", one, "PeleC", PELEC_SECONDS, recorded=True)
    if has_two_cores():
        yield Row("the same on two threads", best_time(job, 1, 2), "one thread", one)
