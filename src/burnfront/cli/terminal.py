"""What the command prints: results on standard output, progress and notices on standard error."""

import json
import math
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from burnfront.runtime.progress import Advance

_SECONDS_BETWEEN_LOG_LINES = 10.0


def _plain(value: Any) -> Any:
    """`value` in JSON's types; a number that is not finite becomes null."""
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def show_result(result: Mapping[str, Any], text: str, as_json: bool) -> None:
    """Print `result` (SI, snake_case keys) as one JSON object, or else `text` for a person."""
    print(json.dumps(_plain(result), default=str) if as_json else text)


def show_notice(message: Warning | str, *origin: Any, **more: Any) -> None:
    """Print a warning as one line."""
    print("note:", *str(message).split(), file=sys.stderr)


@contextmanager
def show_task(description: str, total: float | None) -> Iterator[Advance]:
    """A live bar on a terminal; an occasional line in a log."""
    if not sys.stderr.isatty():
        yield _log_lines(description, total)
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        row = bar.add_task(escape(description), total=total)
        yield lambda amount: bar.advance(row, amount)


def _log_lines(description: str, total: float | None) -> Advance:
    """Work that ends within seconds prints nothing, so an early error stays one line."""
    started = printed = time.monotonic()
    done = 0.0
    first: tuple[float, float] | None = None  # the pace counts from here, past any compilation

    def advance(amount: float) -> None:
        nonlocal done, printed, first
        now, done = time.monotonic(), done + amount
        first = first or (now, done)
        if now - printed < _SECONDS_BETWEEN_LOG_LINES:
            return
        printed = now
        status = f"{now - started:.0f} s so far"
        if total and done > first[1]:
            left = max(total - done, 0) * (now - first[0]) / (done - first[1])
            status = f"{done / total:.0%}, {left:.0f} s left"
        print(f"{description}: {status}", file=sys.stderr)

    return advance
