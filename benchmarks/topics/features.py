"""Every feature in Python, as a command and on the page, small and large, beside its peer."""

import json
import os
import shutil
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.features import AREAS, SEED, Feature, Job, Peer, seed
from benchmarks.harness import (
    ROOT,
    Settings,
    Usage,
    command_usage,
    duration,
    process_usage,
    ratio,
)
from benchmarks.page import has_browser, workbench

_QUICK_SECONDS = 3
"""A process that ends sooner is run three times."""


@dataclass(frozen=True)
class Timings:
    COLUMNS = ("job", "Python", "command", "page", "peer", "in Python", "as a script", "ratios")

    job: str
    ours: tuple[Usage, Usage | None]
    """In Python, and as a command."""
    page: Usage | None
    peer: str = ""
    theirs: tuple[Usage | None, Usage | None] = (None, None)

    def cells(self) -> list[str]:
        (python, command), times = self.ours, []
        for usage in (python, self.page, *self.theirs):
            times.append(duration(usage.seconds) if usage else "")
        times.insert(1, duration(command.seconds, command.memory) if command else "")
        pairs = zip(self.theirs, self.ours, strict=True)
        ratios = [ratio(theirs.seconds, ours.seconds) for theirs, ours in pairs if theirs and ours]
        return [self.job, *times[:3], self.peer, *times[3:], ", ".join(ratios)]


def _best(run: Callable[[], Usage]) -> Usage:
    first = run()
    again = [run() for _ in range(2 * (first.seconds < _QUICK_SECONDS))]
    return min([first, *again], key=lambda usage: usage.seconds)


def _script(job: Job, size: Any, repeats: int = 1) -> Usage:
    words = job.__module__, job.__name__, json.dumps(size), repeats, "seconds.json"
    return process_usage(sys.executable, "-m", "benchmarks.worker", *words)


def _in_python(job: Job, size: Any) -> Usage:
    """The time of a call once its imports are done."""
    _script(job, size, repeats=20)
    return Usage(json.loads(Path("seconds.json").read_text()), None)


def _with_peer(ours: Timings, peer: Peer | None, size: Any, settings: Settings) -> Timings:
    if peer is None:
        return ours
    if peer.checkout and peer.checkout not in settings.peers:
        python, script = (Usage(seconds, None) for seconds in peer.recorded[size])
        return replace(ours, peer=f"{peer.name} (recorded)", theirs=(python, script))
    script = _best(lambda: _script(peer.job, size)) if ours.ours[1] else None
    return replace(ours, peer=peer.name, theirs=(_in_python(peer.job, size), script))


def _on_page(feature: Feature, size: Any) -> Usage | None:
    if feature.page is None or size not in (feature.page_sizes or feature.sizes):
        return None
    with workbench(Path.cwd()) as bench:
        return Usage(feature.page(bench, size), None)


def _words(feature: Feature, size: Any) -> list[str]:
    words = feature.command.format(size, seed=seed()).split()
    # The Python job writes the same files, which the command would not replace unasked.
    return [*words, "--force"] if {"-o", "--report"} & set(words) else words


def _off_page(feature: Feature, size: Any, settings: Settings) -> Timings:
    words = _words(feature, size)
    python = _in_python(feature.python, size)
    command = _best(lambda: command_usage(*words)) if words else None
    ours = Timings(feature.name.format(size), (python, command), None)
    return _with_peer(ours, feature.peer, size, settings)


def _worst(runs: list[Timings]) -> Timings:
    """In Python and as a command, the run with the least ratio; with no peer, the slowest."""

    def lead(run: Timings, way: int) -> float:
        ours, theirs = run.ours[way], run.theirs[way]
        return (theirs.seconds if theirs else 1) / ours.seconds if ours else 0

    python, command = (min(runs, key=partial(lead, way=way)) for way in (0, 1))
    ours, theirs = (python.ours[0], command.ours[1]), (python.theirs[0], command.theirs[1])
    return replace(python, ours=ours, theirs=theirs)


def _timings(feature: Feature, settings: Settings, browser: bool) -> Iterator[Timings]:
    for size in feature.sizes[: settings.sizes]:
        if feature.prepare:
            with warnings.catch_warnings(action="ignore"):
                feature.prepare(size)
        if size == feature.sizes[0]:  # this run may compile
            words = _words(feature, size)
            command_usage(*words) if words else _script(feature.python, size)
        runs = []
        for each in range(feature.seeds):
            os.environ[SEED] = str(each)
            runs.append(_off_page(feature, size, settings))
        del os.environ[SEED]
        yield replace(_worst(runs), page=_on_page(feature, size) if browser else None)


def run(settings: Settings) -> Iterator[Timings]:
    paths = [ROOT, *(path.resolve() for path in settings.peers.values())]
    os.environ["PYTHONPATH"] = os.pathsep.join([*map(str, paths), os.environ.get("PYTHONPATH", "")])
    browser = has_browser()
    for area in AREAS:
        with TemporaryDirectory() as folder, chdir(folder):
            shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
            for feature in import_module(f"benchmarks.features.{area}").FEATURES:
                if settings.feature in f"{area} {feature.name}":
                    yield from _timings(feature, settings, browser)
