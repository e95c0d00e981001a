"""What one running workbench holds."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from burnfront.web.folder import Folder
from burnfront.web.guards import Access
from burnfront.web.jobs import Jobs
from burnfront.web.outcomes import Binary, download
from burnfront.web.stored import Stored


class Session:
    """The designs themselves stay in the browser; here are only files and long work."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.access = Folder(folder), Access()
        self.stored = Stored(self.folder)
        self.jobs = Jobs(self.stored)
        self._drawing = threading.Lock()
        self.simulating = threading.Lock()
        """Held by a run, so that one that is cancelled lets go of its file before the next."""

    def report(self, name: str, title: str, blocks: Callable[[], Iterable[Any]]) -> Binary:
        """A report to download. They are drawn one at a time: Matplotlib's style is global."""
        from burnfront.report.page import write_report

        with self._drawing:
            return download(f"{name}.html", lambda path: write_report(path, title, blocks()))
