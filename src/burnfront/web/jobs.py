"""Long work on threads of its own, with progress to ask for and a way to cancel."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from burnfront.errors import InputError
from burnfront.runtime.progress import Advance, showing_progress
from burnfront.web.outcomes import asked, attempt
from burnfront.web.stored import Stored

MAX_RUNNING = 8
_MOST_ENDED = 64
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

    def __init__(self, kind: str, work: Callable[[str], Any], stored: Stored | None) -> None:
        self.kind, self.key = kind, f"{kind}-{secrets.token_hex(8)}"
        self.cancelled, self.ended = False, threading.Event()
        self._work, self._stored, self._inputs = work, stored, asked()
        self._started = time.monotonic()
        self._tasks: list[_Task] = []
        self._outcome: dict[str, Any] = {}

    def run(self) -> None:
        with suppress(_Cancelled), showing_progress(self._show):
            self._outcome = attempt(lambda: self._work(self.key), self._inputs)
            if self._stored and "value" in self._outcome:
                about = {"inputs": self._inputs, "notices": self._outcome["notices"]}
                store = partial(self._stored.write, self.key, self._outcome["value"] | about)
                if "error" in (storing := attempt(store)):
                    self._outcome = storing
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
    """The running jobs, and those that have just ended."""

    def __init__(self, stored: Stored) -> None:
        self._stored = stored
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, kind: str, work: Callable[[str], Any], *, is_stored: bool = False) -> str:
        """Begin `work(key)`, and return the key to ask about it by. `kind` is one word.

        Work that `is_stored` gives a record with a `title`, and keeps its files by the key.
        """
        job = Job(kind, work, self._stored if is_stored else None)
        with self._lock:
            jobs = list(self._jobs.values())
            if sum(not (each.ended.is_set() or each.cancelled) for each in jobs) >= MAX_RUNNING:
                raise InputError(f"{MAX_RUNNING} jobs are running; wait for one, or cancel it.")
            for old in [each for each in jobs if each.ended.is_set()][:-_MOST_ENDED]:
                del self._jobs[old.key]
            self._jobs[job.key] = job
        threading.Thread(target=job.run, name=kind, daemon=True).start()
        return job.key

    def find(self, key: str) -> Job | None:
        return self._jobs.get(key)

    def status(self, key: str) -> dict[str, Any]:
        """A job that ended before a restart is found among the stored results."""
        if job := self.find(key):
            return job.status()
        try:
            record = self._stored.read(key)
        except InputError:
            return {"state": "lost"}
        return {"state": "ended", "value": record, "notices": record["notices"]}
