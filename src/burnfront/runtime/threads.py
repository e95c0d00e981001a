"""Serial kernels run side by side, with results that do not depend on the number of threads."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from itertools import count
from typing import Any, TypeVar

from burnfront.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


def thread_count() -> int:
    """The threads in use: a `use_threads` block's, `$BURNFRONT_THREADS`, or one per core."""
    if limit := _limit.get():
        return limit
    if setting := os.environ.get("BURNFRONT_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"BURNFRONT_THREADS is {setting!r}; set it to 1 or more.")
        return int(setting)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def use_threads(threads: int) -> Iterator[None]:
    """Use this many threads inside the block."""
    token = _limit.set(threads)
    try:
        yield
    finally:
        _limit.reset(token)


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max_workers=256, thread_name_prefix="burnfront")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a child inherits no threads


def map_threads(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`[work(item) for item in items]`, each free thread taking the next item.

    `work` should spend its time in kernels. Calls nested inside it run serially.
    """
    threads = min(thread_count(), len(items))
    if threads <= 1:
        return [work(item) for item in items]
    results: list[Any] = [None] * len(items)
    tickets = count()
    stop = threading.Event()

    def drain() -> None:
        try:
            with use_threads(1):
                while not stop.is_set() and (index := next(tickets)) < len(items):
                    results[index] = work(items[index])
        finally:
            stop.set()

    helpers = [_pool().submit(copy_context().run, drain) for _ in range(threads - 1)]
    drain()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return results


def map_blocks(work: Callable[[int, int], Result], size: int, block: int) -> list[Result]:
    """`work(start, stop)` over `range(size)` in fixed blocks, with the results in order."""
    return map_threads(lambda start: work(start, min(start + block, size)), range(0, size, block))
