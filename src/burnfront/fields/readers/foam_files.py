"""Single files of an OpenFOAM case, through foamlib."""

import gzip
import re
import zlib
from pathlib import Path
from typing import Any

from burnfront.errors import InputError
from burnfront.runtime.extras import require

_LIST = re.compile(rb"\d\s*\((?=\s*[-+.\d(])([-+.\deEnaifNAIF()\s]*+)(/?)")
"""From the bracket after a list's length, for as long as there are only numbers and brackets."""


def find(path: Path) -> Path | None:
    """The file, plain or gzipped."""
    return next((file for file in (path, Path(f"{path}.gz")) if file.is_file()), None)


def entries(path: Path) -> dict[Any, Any]:
    """A file's keywords and values; a bare list is under None."""
    foamlib, content = require("foamlib", extra="openfoam"), _content(path, -1)
    # On a text list that never closes, foamlib would search for hours.
    if not re.search(rb"format\s+binary", content[:4096]) and any(
        not comment and numbers.count(b")") <= numbers.count(b"(")
        for numbers, comment in _LIST.findall(content)
    ):
        raise InputError(f"{path} is cut short or damaged: a list of numbers does not end.")
    try:
        parsed = foamlib.FoamFile.loads(content)
    except (ValueError, RecursionError) as error:
        cause = str(error).strip().partition("\n")[0][:120]
        raise InputError(f"{path} is cut short or damaged ({cause}).") from error
    return parsed if isinstance(parsed, dict) else {None: parsed}


def search(path: Path, pattern: str, limit: int = 4096) -> list[str]:
    """Matches in a file's first `limit` bytes (−1 for all), which saves parsing all of it."""
    return re.findall(pattern, _content(path, limit).decode("latin-1"))


def _content(path: Path, limit: int) -> bytes:
    if (file := find(path)) is None:
        raise InputError(f"{path} is missing.")
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
            return stream.read(limit)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{file} is cut short or damaged ({error}).") from error
