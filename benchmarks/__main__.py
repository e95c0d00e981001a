"""Runs the topics and prints their ratios as Markdown tables."""

import argparse
import importlib
import multiprocessing
import os
import pkgutil
import sys
from pathlib import Path

from benchmarks.harness import Settings

# Peers get one thread, as we do. Their libraries read these when they are first imported.
os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NPROC"), "1")


def _print_table(topic: str, settings: Settings) -> None:
    header = None
    for row in importlib.import_module(f"benchmarks.topics.{topic}").run(settings):
        if header != row.COLUMNS:
            header = row.COLUMNS
            print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
        print(f"| {' | '.join(row.cells())} |", flush=True)


def _finishes(topic: str, settings: Settings) -> bool:
    """Run a topic in a process of its own, so that no failure or crash loses another's rows."""
    process = multiprocessing.get_context("fork").Process(
        target=_print_table, args=(topic, settings)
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
    parser.add_argument("--feature", default="", help="only the jobs whose names hold this")
    parser.add_argument("--sizes", type=int, default=3, help="of `features`, only the N smallest")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(topics):
        parser.error(f"no topic is named {', '.join(sorted(unknown))}")
    settings = Settings(
        data=options.data if options.data.is_dir() else None,
        peers={name: Path(path) for name, path in (peer.split("=", 1) for peer in options.peer)},
        feature=options.feature,
        sizes=options.sizes,
    )
    if failed := [topic for topic in options.topics or topics if not _finishes(topic, settings)]:
        sys.exit(f"These topics failed, and some of their rows are missing: {', '.join(failed)}.")


main()
