"""A receipt for each file written, by which burnfront knows its own unedited output.

A receipt is an empty file in the user's state folder, named after the output's size, kind and
content. So outputs carry no mark, and stay known when they are moved.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import platformdirs


def _folder() -> Path:
    state = os.environ.get("BURNFRONT_STATE") or platformdirs.user_state_dir("burnfront")
    return Path(state, "written")


def _receipt(file: Path, kind: str) -> Path:
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, lambda: hashlib.sha256(f"{kind}\0".encode()))
    return _folder() / str(file.stat().st_size) / digest.hexdigest()[:32]


def keep_receipt(file: Path, kind: str) -> None:
    """Without a receipt the output is still good; it is only refused as a later run's target."""
    with suppress(OSError):
        receipt = _receipt(file, kind)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()


def has_receipt(file: Path, kind: str) -> bool:
    """Whether burnfront wrote exactly this content as this kind of output."""
    # The size alone rules out most of a user's files, however large, without reading them.
    return (_folder() / str(file.stat().st_size)).is_dir() and _receipt(file, kind).exists()
