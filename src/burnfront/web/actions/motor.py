"""A whole motor: its firing, its files, and a static fire beside it."""

import hashlib
from pathlib import Path
from typing import Any, Literal

from pydantic import NonNegativeInt

from burnfront import motor as ballistics
from burnfront.documents import read_toml
from burnfront.grain import GrainBurnBack, Section
from burnfront.motor.formats import export as exporting
from burnfront.store import claim
from burnfront.store.outputs import OccupiedError
from burnfront.units import System
from burnfront.web import forms, outlines, starters
from burnfront.web.documents import Document, firsts, motor_document, motor_of
from burnfront.web.outcomes import Binary, download
from burnfront.web.saving import save_motor
from burnfront.web.session import Session
from burnfront.web.views import in_both, page_view

__all__ = ["catalogue", "export", "read", "save", "simulate", "size_nozzle"]


def catalogue(session: Session) -> dict[str, Any]:
    motors = {"first": starters.first_motor(), "bates": starters.bates_motor()}
    documents = {name: motor_document(motor, session.folder) for name, motor in motors.items()}
    return forms.catalogue() | documents


def simulate(
    session: Session, motor: Document, system: System, selected: NonNegativeInt | None = None
) -> dict[str, Any]:
    """The firing. With one of the document's grains `selected`, also its drawings."""
    firing = ballistics.simulate(motor_of(motor, session.folder))
    view = firing.view(system)
    result = {
        "system": system,
        "curves": {name: getattr(firing, name) for name in ballistics.CURVES},
        "figures": {name: getattr(firing, name) for name in ballistics.FIGURES},
        "rows": {figure.name: [figure.title, figure.text(system)] for figure in view.figures},
        "alerts": [alert.message(system) for alert in firing.alerts],
        "notes": [firing.pressure_range(system)],
    }
    if selected is None:
        return result
    starts = firsts(motor, len(motor["grain"]))
    index = min(selected, len(starts) - 1)
    return result | {
        "depths": firing.grain_depth.round(7),
        "side": outlines.side(firing, starts),
        "grain": _drawn(firing.burns[starts[index]]) | {"index": index},
    }


def _drawn(burn: GrainBurnBack) -> dict[str, Any]:
    shape, drawn = burn.grain.shape, {each.name: each.value for each in burn.figures()}
    if burn.grain.is_prism and isinstance(shape, Section):
        drawn["section"] = outlines.section(shape, burn.burnout)
    return drawn


def read(session: Session, path: str) -> dict[str, Any] | None:
    """The motor in a file, and the stamp of its content; None for a grain file."""
    file = session.folder.readable(path)
    if file.suffix.lower() == ".toml":
        tables = {key.lower() for key in read_toml(file)}
        if tables - {"version"} == {"grain"}:
            return None
    stamp = _stamp(file)
    return {"motor": motor_document(ballistics.read_motor(file), session.folder), "stamp": stamp}


def _stamp(file: Path) -> str | None:
    if not file.is_file():
        return None
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def save(
    session: Session,
    motor: Document,
    path: str,
    known: str | None = None,
    replace: str | None = None,
) -> dict[str, Any]:
    """The file's `path` and `stamp`; or, with nothing written, why the name is `taken`.

    `known` is the stamp of the motor's own file as the page last saw it, and `replace` that of a
    file which the user has agreed to replace.
    """
    file, made = session.folder.path(path), motor_of(motor, session.folder)
    stamp, name = _stamp(file), session.folder.name(file)
    is_agreed = stamp is not None and stamp == replace
    if stamp and not is_agreed and stamp != known:
        cause = "has changed since this page opened or saved it" if known else "exists"
        return {"taken": f"{name} {cause}.", "stamp": stamp}
    try:
        claim({"saved motor": file}, made.sources, force=is_agreed)
    except OccupiedError:
        return {"taken": f"{name} exists, and was not saved from here.", "stamp": stamp}
    save_motor(file, made)
    return {"path": name, "stamp": _stamp(file)}


def export(
    session: Session,
    motor: Document,
    system: System,
    ending: Literal[".eng", ".rse", ".csv", ".html"],
) -> Binary:
    firing = ballistics.simulate(motor_of(motor, session.folder))
    name = firing.motor.name or "motor"
    if ending != ".html":
        return download(name + ending, lambda path: exporting.export(path, firing, system=system))
    from burnfront.report.motor import firing_blocks

    return session.report(
        name, f"Predicted firing of {name}", lambda: firing_blocks(firing, system)
    )


def size_nozzle(session: Session, motor: Document, peak_pressure: float) -> str:
    def work(key: str) -> dict[str, Any]:
        sized = ballistics.size_nozzle(motor_of(motor, session.folder), peak_pressure=peak_pressure)
        return {
            "motor": motor | {"nozzle": sized.motor.nozzle.values()},
            "views": in_both(lambda system: page_view(sized, system, charts=False)),
        }

    return session.jobs.start("nozzle", work)
