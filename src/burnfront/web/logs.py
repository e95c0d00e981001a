"""A test stand's log as the page names it."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from burnfront import motor as ballistics
from burnfront.errors import InputError
from burnfront.web.documents import Document
from burnfront.web.folder import Folder

if TYPE_CHECKING:
    from burnfront.motor import Reduction


class Log(BaseModel, extra="forbid"):
    """A file, what it leaves unsaid, and a window [s] on its own clock."""

    path: str
    choices: dict[Literal["time", "thrust", "pressure", "sheet"], str] = {}
    start: float | None = None
    end: float | None = None

    @property
    def columns(self) -> dict[str, str]:
        return {role: choice for role, choice in self.choices.items() if role != "sheet"}

    def reduced(self, folder: Folder) -> "Reduction":
        """The last few are kept, since each edit of a motor is compared with its log again."""
        file = folder.readable(self.path)
        if not file.is_file():
            raise InputError(f"{self.path} is a folder; choose the log's file.")
        return _reduced(file, file.stat().st_mtime_ns, self.model_dump_json())


class Firing(BaseModel):
    motor: Document
    log: Log


@lru_cache(maxsize=8)
def _reduced(file: Path, edited: int, settings: str) -> "Reduction":
    log = Log.model_validate_json(settings)
    sheet = log.choices.get("sheet")
    return ballistics.reduce_log(file, log.columns, sheet=sheet, start=log.start, end=log.end)
