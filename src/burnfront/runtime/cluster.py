"""Independent tasks on this machine's threads or, inside `use_scheduler`, on a Dask cluster."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import cycle, pairwise
from typing import Any, TypeVar

from burnfront.errors import InputError, SolverError
from burnfront.runtime.extras import require
from burnfront.runtime.threads import map_threads, thread_count, use_threads

Result = TypeVar("Result")

CONNECT_SECONDS = 10
_MOST_IN_A_GROUP = 10
_TASKS_PER_THREAD = 4
"""How far work runs ahead of its consumer, which bounds the results held at once."""

_client: ContextVar[Any] = ContextVar("dask_client", default=None)


@contextmanager
def use_scheduler(address: str | None) -> Iterator[None]:
    """Run the block's tasks on the Dask scheduler at `address`; with None, in this process."""
    if address is None:
        yield
        return
    distributed = require("distributed", extra="dask")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`, and give "
            "the address that it prints."
        ) from error
    token = _client.set(client)
    try:
        with client:
            try:
                client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            except TimeoutError as error:
                raise InputError(
                    f"the scheduler at {address} has no workers; start one with "
                    f"`dask worker {address}`."
                ) from error
            yield
    except (distributed.KilledWorker, distributed.CancelledError) as error:
        raise SolverError(f"the Dask cluster at {address} gave up: {error}") from error
    finally:
        _client.reset(token)


@dataclass(frozen=True)
class Held:
    """Results that stay on a cluster's workers."""

    groups: list[Any]
    """Futures, each of a list of results."""


def map_tasks(work: Callable[[Any], Result], items: Sequence[Any] | Held) -> Iterator[Result]:
    """`work(item)` for each item, in order wherever it ran, so sums of the results never vary."""
    if (client := _client.get()) is None:
        own, batch = _here(items), _TASKS_PER_THREAD * thread_count()
        for start in range(0, len(own), batch):
            yield from map_threads(work, own[start : start + batch])
        return
    threads = _threads(client)
    running: deque[Any] = deque()
    for group in _groups(items, threads):
        running.append(client.submit(_run_group, work, group, pure=False))
        if len(running) > _TASKS_PER_THREAD * threads:
            yield from running.popleft().result()
    while running:
        yield from running.popleft().result()


def keep_tasks(work: Callable[[Any], Any], items: Sequence[Any] | Held) -> Sequence[Any] | Held:
    """`work(item)` for each item, left where it was computed, to be the items of `map_tasks`.

    Dask computes a result again if the worker that held it is lost.
    """
    if (client := _client.get()) is None:
        return map_threads(work, _here(items))
    # Dealt out evenly, since all later work follows these results to where they lie.
    places = [worker for worker, threads in client.nthreads().items() for _ in range(threads)]
    submit = partial(client.submit, _run_group, work, pure=False, allow_other_workers=True)
    dealt = zip(_groups(items, _threads(client)), cycle(places or [None]), strict=False)
    return Held([submit(group, workers=place) for group, place in dealt])


def _here(items: Sequence[Any] | Held) -> Sequence[Any]:
    if isinstance(items, Held):
        raise SolverError("these cells were on a Dask cluster; use them inside `use_scheduler`.")
    return items


def _threads(client: Any) -> int:
    return max(1, sum(client.nthreads().values()))


def _groups(items: Sequence[Any] | Held, threads: int) -> list[Any]:
    """Runs of items, as many for each thread: scheduling a task costs as much as a small item."""
    if isinstance(items, Held):
        return items.groups
    count = min(len(items), threads * math.ceil(len(items) / (threads * _MOST_IN_A_GROUP)))
    edges = [len(items) * place // max(count, 1) for place in range(count + 1)]
    return [_Group(items[start:stop]) for start, stop in pairwise(edges)]


@dataclass(frozen=True)
class _Group:
    """Not a list, which Dask would search for tasks of its own."""

    items: Sequence[Any]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.items)


def _run_group(work: Callable[[Any], Result], group: Iterable[Any]) -> list[Result]:
    with use_threads(1):  # a worker has threads of its own, one to a task
        return [work(item) for item in group]
