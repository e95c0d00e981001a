"""What every view needs: the folder's files, typed quantities, and jobs."""

from typing import Any

from burnfront.units import parse_quantity
from burnfront.web.bench import Bench
from burnfront.web.guards import MAX_UPLOAD_BYTES

__all__ = ["about", "cancel", "job", "listing", "quantity"]

MAX_LISTED = 2000


def about(bench: Bench) -> dict[str, Any]:
    """The token is for a page that came with the ticket."""
    return {
        "folder": bench.folder.root,
        "max_upload": MAX_UPLOAD_BYTES,
        "token": bench.access.token,
    }


def listing(bench: Bench, path: str, endings: list[str]) -> dict[str, Any]:
    """A folder's subfolders, then its files with any of these endings; with none, all files."""
    folder, wanted = bench.folder, tuple(endings) or ""
    children = sorted(
        (not child.is_dir(), child.name.lower(), child)
        for child in folder.path(path).iterdir()
        if not child.name.startswith(".")
        and child.name.isprintable()
        and (child.is_dir() or (child.is_file() and child.name.lower().endswith(wanted)))
        and child.resolve().is_relative_to(folder.root)
    )
    entries = [
        {"name": child.name, "bytes": child.stat().st_size if is_file else None}
        for is_file, _, child in children[:MAX_LISTED]
    ]
    return {"entries": entries, "more": len(children) - len(entries)}


def quantity(bench: Bench, text: str, unit: str) -> float:
    return parse_quantity(text, unit)


def job(bench: Bench, key: str) -> dict[str, Any]:
    found = bench.jobs.find(key)
    return found.status() if found else {"state": "lost"}


def cancel(bench: Bench, key: str) -> None:
    if (found := bench.jobs.find(key)) and not found.ended.is_set():
        found.cancelled = True
