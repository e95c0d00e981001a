"""Single files of an OpenFOAM case, through foamlib."""

import gzip
import re
import zlib
from pathlib import Path
from typing import Any

from burnfront.errors import InputError
from burnfront.runtime.extras import require

_DAMAGE = (ValueError, EOFError, gzip.BadGzipFile, zlib.error, RecursionError)


def find(path: Path) -> Path | None:
    """The file, plain or gzipped."""
    return next((file for file in (path, Path(f"{path}.gz")) if file.is_file()), None)


def _existing(path: Path) -> Path:
    if (file := find(path)) is None:
        raise InputError(f"{path} is missing.")
    return file


def entries(path: Path) -> dict[Any, Any]:
    """A file's keywords and values; a bare list is under None."""
    foamlib, file = require("foamlib", extra="openfoam"), _existing(path)
    try:
        return foamlib.FoamFile(file).as_dict()
    except _DAMAGE as error:
        cause = str(error).strip().partition("\n")[0][:120]
        raise InputError(f"{file} is cut short or damaged ({cause}).") from error


def search(path: Path, pattern: str, limit: int = 4096) -> list[str]:
    """Matches in a file's first `limit` bytes (−1 for all), which saves parsing all of it."""
    file = _existing(path)
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
            return re.findall(pattern, stream.read(limit).decode("latin-1"))
    except _DAMAGE as error:
        raise InputError(f"{file} is cut short or damaged ({error}).") from error
