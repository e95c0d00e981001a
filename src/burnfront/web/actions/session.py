"""What every view needs: the folder's files, typed quantities, jobs and stored results."""

from typing import Any

from burnfront.units import parse_quantity
from burnfront.web.guards import MAX_UPLOAD_BYTES
from burnfront.web.session import Session

__all__ = ["about", "cancel", "job", "listing", "quantity", "result", "stored"]

MAX_LISTED = 2000


def about(session: Session) -> dict[str, Any]:
    """The token is for a page that came with the ticket."""
    return {
        "folder": session.folder.root,
        "max_upload": MAX_UPLOAD_BYTES,
        "token": session.access.token,
    }


def listing(session: Session, path: str, endings: list[str]) -> dict[str, Any]:
    """A folder's subfolders, then its files with any of these endings; with none, all files."""
    folder, wanted = session.folder, tuple(endings) or ""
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


def quantity(session: Session, text: str, unit: str) -> float:
    return parse_quantity(text, unit)


def job(session: Session, key: str) -> dict[str, Any]:
    return session.jobs.status(key)


def stored(session: Session, kinds: list[str]) -> list[dict[str, Any]]:
    return session.stored.listed(kinds)


def result(session: Session, key: str) -> dict[str, Any]:
    return session.stored.read(key)


def cancel(session: Session, key: str) -> None:
    if (found := session.jobs.find(key)) and not found.ended.is_set():
        found.cancelled = True
