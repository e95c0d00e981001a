"""Progress of long work. The library reports it; whoever called decides how to show it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from operator import length_hint
from typing import TypeVar

Item = TypeVar("Item")
Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]
"""Shows one task, given its description and total; it may raise from `Advance` to cancel."""


def _silent(description: str, total: float | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda amount: None)


_display: ContextVar[Display] = ContextVar("progress_display", default=_silent)


@contextmanager
def showing_progress(display: Display) -> Iterator[None]:
    """Send the progress of work done inside the block to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """A piece of long work: `with task("Training", steps) as advance: advance(1)`."""
    return _display.get()(description, total)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Iterate over `items` as one task. Give their `total` if they have no length."""
    with task(description, total or length_hint(items)) as advance:
        for item in items:
            yield item
            advance(1)
