"""Runs the topics and prints their ratios as a Markdown table."""

import argparse
import importlib
import multiprocessing
import os
import pkgutil
import sys
from pathlib import Path

from benchmarks.harness import Row, Settings

# Peers get one thread, as we do. Their libraries read these when they are first imported.
os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NPROC"), "1")


def _duration(seconds: float) -> str:
    units = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 0.0))
    name, size = next(unit for unit in units if seconds >= unit[1])
    return f"{seconds / (size or 1e-9):.3g} {name}"


def _line(row: Row) -> str:
    memory = f"{row.memory / 1e6:,.0f} MB" if row.memory else ""
    ours = f"| {row.job} | {_duration(row.ours)} | {memory} |"
    if row.theirs is None:
        return f"{ours} | | | |"
    ratio = row.theirs / row.ours
    theirs = _duration(row.theirs) + (" (recorded)" if row.recorded else "")
    goal = f"{row.goal:g}×{'' if ratio >= row.goal else ' missed'}" if row.goal else ""
    shown = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
    return f"{ours} {row.peer} | {theirs} | {shown}× | {goal} |"


def _print_rows(topic: str, settings: Settings) -> None:
    for row in importlib.import_module(f"benchmarks.topics.{topic}").run(settings):
        print(_line(row), flush=True)


def _finishes(topic: str, settings: Settings) -> bool:
    """Run a topic in a process of its own, so that no failure or crash loses another's rows."""
    process = multiprocessing.get_context("fork").Process(
        target=_print_rows, args=(topic, settings)
    )
    process.start()
    process.join()
    return process.exitcode == 0


def main() -> None:
    here = Path(__file__).parent
    topics = [module.name for module in pkgutil.iter_modules([str(here / "topics")])]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", help=f"any of {', '.join(topics)}; default: all")
    parser.add_argument("--data", type=Path, default=here.parents[1] / "shared" / "data")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=PATH")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(topics):
        parser.error(f"no topic is named {', '.join(sorted(unknown))}")
    settings = Settings(
        data=options.data if options.data.is_dir() else None,
        peers={name: Path(path) for name, path in (peer.split("=", 1) for peer in options.peer)},
    )
    print("| job | burnfront | peak memory | peer | peer's time | ratio | goal |")
    print("|---" * 7 + "|", flush=True)
    if failed := [topic for topic in options.topics or topics if not _finishes(topic, settings)]:
        sys.exit(f"These topics failed, and some of their rows are missing: {', '.join(failed)}.")


main()
