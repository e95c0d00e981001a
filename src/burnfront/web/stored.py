"""Results that outlast the server: each a folder, with `result.json` beside its model or report."""

import json
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from burnfront.errors import InputError, check_version
from burnfront.results.view import json_ready
from burnfront.store import write_text
from burnfront.web.folder import Folder

VERSION = 1
_RESULTS, _RECORD = "results", "result.json"


class Stored:
    """A record has its `key`, `kind`, `title`, `time`, `inputs`, `notices`, and what it shows."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def file(self, key: str, name: str) -> Path:
        """The place of one of a result's files."""
        if not re.fullmatch(r"[a-z]+-[0-9a-f]{16}", key):
            raise InputError("that is no key of a stored result.")
        return self._folder.work_file(f"{_RESULTS}/{key}/{name}")

    def write(self, key: str, record: dict[str, Any]) -> None:
        """The record comes last, so a result that has one is whole."""
        header = {
            "version": VERSION,
            "key": key,
            "kind": key.partition("-")[0],
            "time": time.time(),
        }
        write_text(self.file(key, _RECORD), json.dumps(json_ready(header | record)))

    def read(self, key: str) -> dict[str, Any]:
        try:
            record = json.loads(self.file(key, _RECORD).read_bytes())
            check_version(record["version"], VERSION)
        except (OSError, json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError) as error:
            raise InputError("that result is no longer stored whole; run it again.") from error
        return dict(record)

    def listed(self, kinds: list[str]) -> list[dict[str, Any]]:
        """The newest first."""
        found = []
        for record in self._folder.work_file(_RESULTS).glob(f"*/{_RECORD}"):
            if record.parent.name.partition("-")[0] in kinds:
                with suppress(InputError):
                    whole = self.read(record.parent.name)
                    found.append({name: whole[name] for name in ("key", "title", "time")})
        return sorted(found, key=lambda each: -each["time"])
