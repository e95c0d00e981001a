"""Which files make up a run: one, those of a folder, or those that match a pattern."""

import errno
import glob
import os
import re
from pathlib import Path

from burnfront.errors import InputError, located
from burnfront.fields.layout import REGIME_NAMES
from burnfront.fields.readers import format_of
from burnfront.fields.readers.unread import refuse_unread

_NUMBER = re.compile(r"(\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)")
_INDEXES = (".pvd", ".series")
_LABELS = re.compile(rb'\A("(snapshot|time \[s\]|[xyz] \[m\])",)*"regime","distance"\n')


def family(path: Path) -> Path:
    """What numbered files have in common: `run/plt#`."""
    return path.with_name(_NUMBER.sub("*", path.name)) if path.name else path


def in_order(paths: list[Path]) -> list[Path]:
    """Sorted with the numbers in their names by value: 2 before 10, 5e-06 before 1e-05."""

    def key(path: Path) -> list[str | float]:
        parts = _NUMBER.split(str(path))
        return [float(part) if place % 2 else part for place, part in enumerate(parts)]

    return sorted(paths, key=key)


def _holds_labels(path: Path) -> bool:
    """Labels that lie beside the results are no snapshots of them."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(2**16)
        file.seek(max(0, path.stat().st_size - 2**16))
        return REGIME_NAMES.encode() in head + file.read() or bool(_LABELS.match(head))


def members(path: Path) -> list[Path]:
    """The files or folders that readers take, in order."""
    if not path.exists():
        # Path.glob refuses patterns that are not relative.
        if matches := [Path(match) for match in glob.glob(str(path))]:  # noqa: PTH207
            return in_order(matches)
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    if not path.is_dir() or format_of(path):
        return [path]
    readable = [
        child
        for child in path.iterdir()
        if not child.name.startswith(".") and format_of(child) and not _holds_labels(child)
    ]
    # Beside a .pvtu, the .vtu files are its ranks, and no snapshots.
    endings = {child.suffix for child in readable}
    readable = [child for child in readable if f".p{child.suffix[1:]}" not in endings]
    readable = [child for child in readable if not child.name.endswith(".cas.h5")] or readable
    families: dict[Path, list[Path]] = {}
    for child in [child for child in readable if child.suffix in _INDEXES] or readable:
        families.setdefault(family(child), []).append(child)
    numbered = [files for files in families.values() if len(files) > 1]
    if len(families) == 1:
        return in_order(*families.values())
    # One series wins over single files, unless it could be probes or logs beside the results.
    formats = {format_of(files[0]) for files in families.values()}
    if len(numbered) == 1 and (format_of(numbered[0][0]) != "table" or formats == {"table"}):
        return in_order(numbered[0])
    if not families:
        for place in (path, *sorted(path.iterdir())):
            with located(place):
                refuse_unread(place)
        raise InputError(f"{path}: this folder holds no results in a format that burnfront reads.")
    kinds = [(name if len(files) > 1 else files[0]).name for name, files in families.items()]
    raise InputError(
        f"{path}: this folder holds several data sets ({', '.join(sorted(kinds)[:6])}); name one "
        "file, or a pattern in quotes."
    )
