"""The search for grains that follow a target curve within limits."""

from typing import Any, Literal

import tomli_w
from pydantic import BaseModel

from burnfront import design
from burnfront.design.search.limits import SLIVER_LIMIT, motor_limits
from burnfront.design.search.target import AXES
from burnfront.errors import located
from burnfront.motor import motor_to_table, title
from burnfront.units import si_unit
from burnfront.web import outlines
from burnfront.web.bench import Bench
from burnfront.web.documents import Document, grain_document, motor_of
from burnfront.web.jobs import Job
from burnfront.web.outcomes import Binary
from burnfront.web.thinning import simplified

__all__ = ["catalogue", "read_target", "report", "start"]

Quantity = Literal["thrust", "pressure"]
_KIND = "search"
_MOST_POINTS = 1000
_OPEN = (None, None)


class Request(BaseModel, extra="forbid"):
    """A brief as the page holds it."""

    quantity: Quantity
    points: list[tuple[float, float]]
    tolerance: float
    open_end: bool
    shapes: list[str]
    outer_radius: float
    length: tuple[float, float]
    segments: int
    inhibited: str
    limits: dict[str, tuple[float | None, float | None]]
    effort: float

    def tables(self) -> dict[str, Any]:
        """As the file of `design optimize` has them."""
        _, *units = AXES[self.quantity]
        points = [list(map(_written, point, units)) for point in self.points]
        limits = {
            f"{side}_{name}": _written(bound, si_unit(design.LIMIT_KINDS.get(name, "")))
            for name, bounds in self.limits.items()
            for side, bound in zip(("min", "max"), bounds, strict=True)
            if bound is not None
        }
        return {
            "target": {self.quantity: points, **self.model_dump(include={"tolerance", "open_end"})},
            "grain": self.model_dump(include={"shapes", "segments", "inhibited"})
            | {"outer_radius": _written(self.outer_radius, "m")}
            | {"length": [_written(end, "m") for end in self.length]},
            "limits": limits,
            "search": {"effort": self.effort},
        }


def _written(value: float, unit: str) -> str | float:
    return f"{value:.12g} {unit}" if unit else value


def catalogue(bench: Bench) -> dict[str, Any]:
    return {
        "shapes": design.SEARCHABLE_SHAPES,
        "limits": {
            name: {"label": title(name), "kind": kind}
            for name, kind in design.LIMIT_KINDS.items()
            if kind != "area"
        },
        "neutral_limit": design.Requirement().limit,
        "sliver_limit": SLIVER_LIMIT,
    }


def read_target(bench: Bench, path: str, quantity: Quantity) -> Any:
    """(points, 2) from a table, thinned if it is a long one."""
    points = design.read_target(bench.folder.readable(path), quantity).points
    with located(path):
        return simplified(design.Target(quantity, points).points, _MOST_POINTS)


def start(bench: Bench, motor: Document, request: Request) -> str:
    """Search with this motor's propellant and nozzle, from a brief that is left as a file."""
    fired = motor_of(motor, bench.folder)
    for limit in motor_limits(fired):  # the brief's file carries only parts of the motor
        if request.limits.get(limit.figure, _OPEN) == _OPEN:
            bounds = (limit.bound, None) if limit.side == "min" else (None, limit.bound)
            request.limits[limit.figure] = bounds
    parts = motor_to_table(fired)
    tables = request.tables() | {
        key: parts[key] for key in ("propellant", "nozzle", "options", "hardware") if key in parts
    }
    brief = design.brief_from_table(tables)
    file = bench.folder.keep("brief.toml", tomli_w.dumps(tables).encode())

    def work(job: Job) -> dict[str, Any]:
        job.product = found = design.optimize(brief)
        designs = found.named.items()
        return {
            "file": file,
            "quantity": request.quantity,
            "verdict": found.verdict,
            "candidates": [_shown(bench, each, brief) | {"name": name} for name, each in designs],
        }

    return bench.jobs.start(_KIND, work)


def _shown(bench: Bench, candidate: design.Candidate, brief: design.Brief) -> dict[str, Any]:
    grain = candidate.grain
    return {
        "grain": grain_document(grain, bench.folder) | {"count": brief.segments},
        "picture": outlines.thumbnail(grain),
        "misfit": candidate.misfit,
        "figures": candidate.figures,
        "broken": candidate.broken,
        "curve": [values.round(6) for values in candidate.curve],
    }


def report(bench: Bench, search: str) -> Binary:
    from burnfront.report.design_search import search_blocks

    found = bench.jobs.product(search, _KIND)
    return bench.report("designs", "Designs for a target", lambda: search_blocks(found))
