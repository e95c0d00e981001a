"""The one rule for what a command or the page may replace.

An output replaces a file only if burnfront wrote that file as the same kind of output and nobody
has edited it since, or if the user forces it. It never replaces an input, except in a command
whose job is to update that input.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from burnfront.errors import InputError, argument
from burnfront.store.receipts import has_receipt

PathLike = str | os.PathLike[str]
Outputs = Mapping[str, PathLike | Iterable[PathLike | None] | None]


class OccupiedError(InputError):
    """An output's name is taken by a file that only the user may give up."""


@dataclass(frozen=True)
class Claim:
    """Leave to write one file, or files in one folder."""

    kind: str
    force: bool = False
    updates: bool = False
    """Whether the file is an input. It then holds the user's work, and gets no receipt."""


@dataclass
class _Job:
    claims: dict[Path, Claim] = field(default_factory=dict)
    inputs: set[tuple[int, int]] = field(default_factory=set)


_job: ContextVar[_Job | None] = ContextVar("guarded_job", default=None)


@contextmanager
def guarding_outputs() -> Iterator[None]:
    """One command, or one action of the page: its claims hold until the block ends."""
    token = _job.set(_Job())
    try:
        yield
    finally:
        _job.reset(token)


def claim(
    outputs: Outputs,
    inputs: Iterable[PathLike | None] = (),
    *,
    force: bool = False,
    updates: Mapping[str, PathLike | None] | None = None,
) -> None:
    """Refuse, before the work starts, any output that would break the rule.

    `outputs` maps each kind of output, such as `"motor report"`, to its paths. A folder's claim
    covers the files that are later written in it. `updates` are inputs that the job rewrites.
    """
    job = _job.get() or _Job()
    job.inputs |= {_identity(Path(path)) for path in inputs if path and Path(path).exists()}
    taken: set[Path] = set()
    for kind, path in _pairs(updates or {}):
        taken.add(path.resolve())
        job.claims[path.resolve()] = Claim(kind, updates=path.exists())
    for kind, path in _pairs(outputs):
        target = path.resolve()
        if target in taken:
            raise InputError(f"{path} is also another output of this command; choose another name.")
        taken.add(target)
        job.claims[target] = Claim(kind, force)
        _check(path, job.claims[target], job)


def claim_beside(claimed: PathLike, others: Iterable[PathLike]) -> None:
    """Extend an output's claim to more files, whose names are known only after the work."""
    if held := claim_on(Path(claimed).resolve()):
        claim({held.kind: list(others)}, force=held.force)


def claim_on(target: Path) -> Claim | None:
    """The claim on a resolved path, or on the nearest folder that holds it."""
    claims = job.claims if (job := _job.get()) else {}
    return next((claims[path] for path in (target, *target.parents) if path in claims), None)


def check_claim(path: Path, held: Claim) -> None:
    """Apply the rule to the file that is at `path` now."""
    _check(path, held, _job.get() or _Job())


def _check(path: Path, held: Claim, job: _Job) -> None:
    if held.updates or not path.is_file():
        return
    if _identity(path) in job.inputs:
        raise InputError(f"{path} is also an input of this command; choose another name.")
    # An empty file, such as `mktemp` makes, holds nothing to lose.
    if not held.force and path.stat().st_size and not has_receipt(path, held.kind):
        raise OccupiedError(
            f"{path} exists, and burnfront did not write it as this kind of output ({held.kind}), "
            f"or it has been edited since; choose another name, or replace it with "
            f"{argument('force', True)}."
        )


def _identity(path: Path) -> tuple[int, int]:
    """The same for every name of a file: links, and other letter case where that is ignored."""
    status = path.stat()
    return status.st_dev, status.st_ino


def _pairs(outputs: Outputs) -> Iterator[tuple[str, Path]]:
    for kind, paths in outputs.items():
        for path in [paths] if isinstance(paths, str | os.PathLike) else paths or ():
            if path:
                yield kind, Path(path)
