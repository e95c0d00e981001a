"""What the command prints: results on standard output, progress and notices on standard error."""

import json
import shlex
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from burnfront.runtime.progress import Advance

if TYPE_CHECKING:
    from burnfront.results import Result

_SECONDS_BETWEEN_LOG_LINES = 10.0


def show(result: "Result", as_json: bool, units: str = "metric", **more: Any) -> None:
    """Print a result as text, or as one JSON object with `more` keys."""
    if as_json:
        show_result(result.to_dict() | more, "", as_json)
    else:
        print(result.to_text(units))


def show_result(result: Mapping[str, Any], text: str, as_json: bool) -> None:
    """Print `result` (SI, snake_case keys) as one JSON object, or else `text` for a person."""
    from burnfront.results.view import json_ready

    print(json.dumps(json_ready(result), default=str) if as_json else text)


def as_flag(name: str, value: object, flag: str) -> str:
    """An argument as it is typed in a command."""
    if value is None or isinstance(value, bool):
        return flag
    if isinstance(value, Mapping):
        return " ".join(as_flag(name, f"{key}={own}", flag) for key, own in value.items())
    if isinstance(value, list | tuple):
        value = ",".join(map(str, value))
    return f"{flag} {shlex.quote(str(value))}"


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
