"""The search for grains that follow a target curve within limits."""

import re
from pathlib import Path
from typing import Any, Literal

import tomli_w
from pydantic import BaseModel

from burnfront import design
from burnfront.design.search.target import AXES
from burnfront.errors import InputError
from burnfront.motor import motor_to_table, simulate, title
from burnfront.units import si_unit
from burnfront.web import outlines, starters
from burnfront.web.documents import Document, grain_document, motor_document, motor_of
from burnfront.web.logs import Log
from burnfront.web.outcomes import Binary
from burnfront.web.session import Session
from burnfront.web.thinning import simplified
from burnfront.web.views import in_both, in_units

__all__ = ["catalogue", "read_target", "report", "start"]

Quantity = Literal["thrust", "pressure"]
_MOST_POINTS = 1000
_THROATS = (0.05, 1.0)
"""The diameters that a search may give a throat, as shares of the case's radius."""


class Request(BaseModel, extra="forbid"):
    """A brief as the page holds it."""

    quantity: Quantity | None
    points: dict[Quantity, list[tuple[float, float]]]
    tolerance: float
    open_end: bool
    shapes: list[str]
    outer_radius: float
    length: tuple[float, float]
    segments: int
    inhibited: str
    limits: dict[str, tuple[float | None, float | None]]
    effort: float
    size_nozzle: bool = False

    def tables(self) -> dict[str, Any]:
        """As the file of `design optimize` has them."""
        limits = {
            f"{side}_{name}": _written(bound, si_unit(design.LIMIT_KINDS.get(name, "")))
            for name, bounds in self.limits.items()
            for side, bound in zip(("min", "max"), bounds, strict=True)
            if bound is not None
        }
        tables: dict[str, Any] = {
            "grain": self.model_dump(include={"shapes", "segments", "inhibited"})
            | {"outer_radius": _written(self.outer_radius, "m")}
            | {"length": [_written(end, "m") for end in self.length]},
            "limits": limits,
            "search": {"effort": self.effort},
        }
        if self.quantity:
            _, *units = AXES[self.quantity]
            points = [list(map(_written, each, units)) for each in self.points[self.quantity]]
            settings = self.model_dump(include={"tolerance", "open_end"})
            tables["target"] = {self.quantity: points, **settings}
        return tables


def _written(value: float, unit: str) -> str | float:
    return f"{value:.12g} {unit}" if unit else value


def catalogue(session: Session) -> dict[str, Any]:
    return {
        "shapes": design.SEARCHABLE_SHAPES,
        "limits": {
            name: {"label": title(name), "kind": kind}
            for name, kind in design.LIMIT_KINDS.items()
            if kind != "area"
        },
        "neutral_limit": design.Requirement().limit,
        "sliver_limit": design.SLIVER_LIMIT,
    }


def read_target(session: Session, log: Log, quantity: Quantity) -> dict[str, Any]:
    """The `quantity` that a table or log holds, by preference the given one, and its points."""
    file, faults = session.folder.readable(log.path), []
    for each in dict.fromkeys((quantity, "thrust", "pressure")):
        try:
            target = design.read_target(file, each, log.columns, log.choices.get("sheet"))
        except InputError as error:
            faults.append(error)
            continue
        return {"quantity": each, "points": simplified(target.points, _MOST_POINTS)}
    raise faults[0]


def start(session: Session, parts: Document, own: Document | None, brief: Request) -> str:
    """Search with a motor's `parts`, and a grain's `own` propellant if it has one.

    The brief and its motor are left as files, for the command.
    """
    stand_in = grain_document(
        starters.starter("tube", brief.outer_radius, brief.length[1]), session.folder
    )
    motor = motor_of(
        parts | {"grain": [stand_in], "propellant": own or parts["propellant"]}, session.folder
    )
    # A brief keeps all of its motor but the grains, so the file's own grain plays no part.
    motor_file = session.folder.keep("motor.toml", tomli_w.dumps(motor_to_table(motor)).encode())
    tables = {"motor": Path(motor_file).name} | brief.tables()
    if brief.size_nozzle:
        throats = [_written(share * brief.outer_radius, "m") for share in _THROATS]
        exits = [throats[0], _written(2 * brief.outer_radius, "m")]
        tables["nozzle"] = {"throat_diameter": throats, "exit_diameter": exits}
    asked = design.brief_from_table(tables, session.folder.work_file(""))
    file = session.folder.keep("brief.toml", tomli_w.dumps(tables).encode())

    def work(key: str) -> dict[str, Any]:
        found = design.optimize(asked)
        shown = [_shown(session, name, each, parts, own) for name, each in found.named.items()]
        return {
            "title": _worded(f"{' or '.join(brief.shapes)}: {found.verdict}"),
            "file": file,
            "verdict": in_both(lambda system: in_units(_worded(found.verdict), system)),
            "notes": in_both(lambda system: _notes(asked, system)),
            "candidates": shown,
            "has_target": brief.quantity is not None,
        }

    return session.jobs.start("search", work, is_stored=True)


def _worded(text: str) -> str:
    return text.replace("_", " ")


def _notes(brief: design.Brief, system: str) -> list[str]:
    limits = "; ".join(map(str, brief.default_limits))
    return [in_units(_worded(f"these limits hold too: {limits}."), system)] if limits else []


def _shown(
    session: Session, name: str, candidate: design.Candidate, parts: Document, own: Document | None
) -> dict[str, Any]:
    assert candidate.motor is not None
    motor, firing = motor_document(candidate.motor, session.folder), simulate(candidate.motor)
    if own:
        motor["propellant"] = parts["propellant"]
        motor["grain"] = [grain | {"propellant": own} for grain in motor["grain"]]
    return {
        "title": re.sub("[-_]", " ", name).capitalize(),
        "motor": motor,
        "picture": outlines.thumbnail(candidate.motor.grains[0]),
        "misfit": candidate.misfit,
        "figures": candidate.figures,
        "broken": in_both(lambda system: in_units(_worded("; ".join(candidate.broken)), system)),
        "curves": {name: getattr(firing, name).round(6) for name in ("time", "thrust", "pressure")},
    }


def report(session: Session, search: str) -> Binary:
    """The stored brief is searched again, which gives the same designs."""
    from burnfront.report.design_search import search_blocks

    found = design.optimize(
        design.read_brief(session.folder.readable(session.stored.read(search)["file"]))
    )
    return session.report("designs", "Designs for a brief", lambda: search_blocks(found))
