"""Independent tasks on this machine's threads or, inside `use_scheduler`, on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from burnfront.errors import InputError, SolverError
from burnfront.runtime.extras import require
from burnfront.runtime.threads import map_threads, thread_count, use_threads

Result = TypeVar("Result")

CONNECT_SECONDS = 10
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


def map_tasks(work: Callable[[Any], Result], items: Sequence[Any]) -> Iterator[Result]:
    """`work(item)` for each item, in order wherever it ran, so sums of the results never vary."""
    if (client := _client.get()) is None:
        batch = _TASKS_PER_THREAD * thread_count()
        for start in range(0, len(items), batch):
            yield from map_threads(work, items[start : start + batch])
        return
    ahead = _TASKS_PER_THREAD * max(1, sum(client.nthreads().values()))
    running: deque[Any] = deque()
    for item in items:
        running.append(_submit(client, work, item))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def keep_tasks(work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    """`work(item)` for each item, left where it was computed, to be items of `map_tasks`.

    Dask computes a result again if the worker that held it is lost.
    """
    if (client := _client.get()) is None:
        return map_threads(work, items)
    return [_submit(client, work, item) for item in items]


def _submit(client: Any, work: Callable[[Any], Any], item: Any) -> Any:
    return client.submit(_on_one_thread, work, item, pure=False)


def _on_one_thread(work: Callable[[Any], Result], item: Any) -> Result:
    with use_threads(1):  # a worker has threads of its own, one to a task
        return work(item)
