"""Long work on threads of its own, with progress to ask for and a way to cancel."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from burnfront.errors import InputError
from burnfront.runtime.progress import Advance, showing_progress
from burnfront.web.outcomes import attempt

MAX_RUNNING = 8
_KEPT_OF_A_KIND = 4
_SECONDS_TO_WAIT = 0.3


class _Cancelled(BaseException):
    """Not an `Exception`, so that no handler in a library takes it for a failure."""


@dataclass
class _Task:
    description: str
    total: float | None
    done: float = 0.0


class Job:
    """Cancelling takes effect when the work next reports progress."""

    def __init__(self, kind: str, work: Callable[["Job"], Any]) -> None:
        self.kind, self.key = kind, secrets.token_hex(8)
        self.product: Any = None
        """What the work leaves for later actions, such as a model."""
        self.cancelled, self.ended = False, threading.Event()
        self._work, self._started = work, time.monotonic()
        self._tasks: list[_Task] = []
        self._outcome: dict[str, Any] = {}

    def run(self) -> None:
        with suppress(_Cancelled), showing_progress(self._show):
            self._outcome = attempt(lambda: self._work(self))
        self.ended.set()

    def status(self) -> dict[str, Any]:
        """Waits a moment first, so that a short job's result comes with the first answer."""
        ended = self.ended.wait(_SECONDS_TO_WAIT)
        if self.cancelled:
            return {"state": "cancelled"}
        if ended:
            return {"state": "ended", **self._outcome}
        task = next(iter(self._tasks), _Task("", None))
        return {
            "state": "running",
            "task": task.description,
            "share": task.done / task.total if task.total else None,
            "seconds": time.monotonic() - self._started,
        }

    @contextmanager
    def _show(self, description: str, total: float | None) -> Iterator[Advance]:
        task = _Task(description, total)

        def advance(amount: float) -> None:
            if self.cancelled:
                raise _Cancelled
            task.done += amount

        advance(0)
        self._tasks.append(task)
        try:
            yield advance
        finally:
            self._tasks.remove(task)


class Jobs:
    """The running jobs, and the last few results of each kind."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, kind: str, work: Callable[[Job], Any]) -> str:
        """Begin the work, and return the key to ask about it by."""
        job = Job(kind, work)
        with self._lock:
            jobs = list(self._jobs.values())
            if sum(not (each.ended.is_set() or each.cancelled) for each in jobs) >= MAX_RUNNING:
                raise InputError(f"{MAX_RUNNING} jobs are running; wait for one, or cancel it.")
            ended = [each for each in jobs if each.kind == kind and each.ended.is_set()]
            # A failed attempt must not push out the result that the page still shows.
            for old in sorted(ended, key=lambda each: each.product is not None)[:-_KEPT_OF_A_KIND]:
                del self._jobs[old.key]
            self._jobs[job.key] = job
        threading.Thread(target=job.run, name=kind, daemon=True).start()
        return job.key

    def find(self, key: str) -> Job | None:
        return self._jobs.get(key)

    def product(self, key: str, kind: str) -> Any:
        """What a finished job of this kind left."""
        job = self.find(key)
        if job is None or job.kind != kind or job.product is None:
            raise InputError(f"the workbench no longer holds that {kind}; run it again.")
        return job.product
