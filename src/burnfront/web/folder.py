"""The one folder that the workbench may read and write."""

import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from burnfront.errors import InputError
from burnfront.store import atomic_path
from burnfront.web.references import named_in

WORK = "burnfront-work"
"""Below the folder: dropped files, simulated cases, and the files that shown commands need."""
_MOST_NAME_BYTES = 150


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def path(self, name: str | Path) -> Path:
        """The place that a name stands for, links followed, if it is under the folder."""
        if "\0" in str(name):
            raise InputError(f"{name!r:.80} is no file's name.")
        # Unlike Path.resolve, this leaves a loop of links for the reader to report.
        if not (path := Path(os.path.realpath(self.root / name))).is_relative_to(self.root):
            raise InputError(
                f"{name} lies outside the folder that the workbench was started in; copy it "
                "there, or start the workbench higher up."
            )
        return path

    def name(self, path: Path) -> str:
        """A place under the folder, as a command run there would name it."""
        return path.relative_to(self.root).as_posix()

    def readable(self, name: str | Path) -> Path:
        """As `path`, if it exists and all that reading it would open is under the folder too."""
        first = self.path(name)
        first.stat()
        waiting, seen = [self.root / name], set[Path]()
        while waiting:
            named = waiting.pop()
            # A reader may look for a file's companions beside a link to it, or beside the file.
            places = {self.path(named), named.parent.resolve() / named.name} - seen
            seen |= places
            waiting += [other for place in places for other in _drawn_on(place)]
        return first

    def work_file(self, name: str) -> Path:
        """A place in the workbench's own subfolder."""
        return self.path(Path(WORK, name))

    def keep(self, name: str, content: bytes) -> str:
        """Store a file in the workbench's subfolder, never in place of a different one."""
        short = name.encode()[-_MOST_NAME_BYTES:].decode(errors="ignore")
        plain = Path(re.sub(r"[\0-\x1f/\\:*?\[]", "_", short).lstrip(".") or "file")
        stems = (plain.stem + f"-{number}" * (number > 1) for number in count(1))
        places = (self.work_file(stem + plain.suffix) for stem in stems)
        path = next(place for place in places if not place.exists() or _holds(place, content))
        if not path.exists():
            with atomic_path(path) as partial:
                partial.write_bytes(content)
        return self.name(path)


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def _drawn_on(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield from path.iterdir()
    elif path.suffix.lower() in (".foam", ".openfoam"):
        yield path.parent
    else:
        yield from named_in(path)
