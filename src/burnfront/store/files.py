"""Atomic writing: a file is whole, or the earlier one is still there."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from burnfront.errors import InputError
from burnfront.store.outputs import OccupiedError, PathLike, check_claim, claim_on
from burnfront.store.receipts import keep_receipt

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """A temporary path that replaces `path` only once the block has ended without error."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is not a plain file; name a file to write.")
    target.parent.mkdir(parents=True, exist_ok=True)
    # The suffix stays last, since many writers choose their format by it.
    partial = target.with_name(f".{target.stem}.{secrets.token_hex(4)}{target.suffix}")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        _replace(Path(path), partial)
    except OSError as error:
        if error.errno and (error.errno in _NO_ROOM or str(error.filename) == str(partial)):
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


def _replace(path: Path, partial: Path) -> None:
    """A claim is checked again, since a file may have come or changed during long work."""
    target = path.resolve()
    if held := claim_on(target):
        try:
            check_claim(path, held)
        except OccupiedError as error:
            kept = partial.replace(partial.with_name(partial.name.removeprefix(".")))
            raise OccupiedError(f"{error} This result is kept as {kept.name}.") from error
        if not held.updates:
            keep_receipt(partial, held.kind)
    partial.replace(target)


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic_path(path) as partial:
        partial.write_text(text, encoding="utf-8")
