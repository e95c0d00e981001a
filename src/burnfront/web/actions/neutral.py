"""Where a grain burns neutrally, and the nearest grain that does."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import tomli_w

from burnfront import design
from burnfront.design.search.proportions import USUAL_RANGES
from burnfront.design.stored.family import Family, design_of, family_of, values_of
from burnfront.errors import InputError, unknown
from burnfront.grain import Grain, Shape, Star, grain_to_table
from burnfront.grain.arrays import Floats
from burnfront.web.bench import Bench
from burnfront.web.documents import Document, grain_document, grain_of
from burnfront.web.outlines import filled

__all__ = ["ranges", "redesign", "region"]

Ranges = dict[str, tuple[float, float]]
_BANDS = (1, 2, 4, 8, 16)
"""Of the map, as multiples of the limit."""


@dataclass(frozen=True)
class _Spending:
    """How finely to look, so that a look takes seconds."""

    along_an_axis: int
    designs: int


def _spending(family: Family, start: Floats) -> _Spending:
    if family == Family(Star):
        return _Spending(101, 2000)
    return _Spending(65, 2000) if family.are_prisms(start[None]) else _Spending(13, 300)


def _subject(grain: Grain) -> Shape | Grain:
    """A prism whose ends cannot burn is as neutral as its section, which is quicker to burn."""
    if grain.shape.name not in USUAL_RANGES:
        raise InputError("this shape has no dimensions of a port to vary; choose another.")
    return grain.shape if grain.is_prism and not any(grain.burning_ends) else grain


def ranges(bench: Bench, grain: Document) -> Ranges:
    """Where to look for each variable that matters, at first; the grain lies inside."""
    made = grain_of(grain, bench.folder)
    subject, usual = _subject(made), USUAL_RANGES[made.shape.name]
    values, found = values_of(subject), {}
    for variable in family_of(subject).variables:
        value = values[variable.name]
        if variable.name in usual:
            low, high = np.multiply(usual[variable.name], made.outer_radius if variable.unit else 1)
            found[variable.name] = min(float(f"{low:.2g}"), value), max(float(f"{high:.2g}"), value)
        elif variable.name in ("outer_radius", "length"):
            found[variable.name] = (0.25 if variable.name == "length" else 0.5) * value, 1.5 * value
    return found


def _space(subject: Shape | Grain, ranges: Ranges) -> design.DesignSpace:
    fixed = {name: (value, value) for name, value in values_of(subject).items()}
    for name in ranges.keys() - fixed.keys():
        raise unknown("variable", name, fixed)
    return design.DesignSpace.of(family_of(subject), fixed | ranges)


def region(bench: Bench, grain: Document, axes: Ranges, limit: float, slivers: float) -> str:
    """Burn back a grid over two variables; the others stay as they are."""
    subject = _subject(grain_of(grain, bench.folder))
    family, start = _space(subject, axes).family, design_of(subject)
    if len(axes) != 2 or any(low == high for low, high in axes.values()):
        raise InputError("a map needs two variables, each with a range.")
    places, count = list(map(family.names.index, axes)), _spending(family, start).along_an_axis
    lines = [
        _levels(*ends, count, family.variables[place].is_whole)
        for place, ends in zip(places, axes.values(), strict=True)
    ]

    def work(job: object) -> dict[str, Any]:
        points = np.stack(np.meshgrid(*(values for _, values in lines)), axis=-1)
        distinct, where = np.unique(points.reshape(-1, 2), axis=0, return_inverse=True)
        designs = np.tile(start, (len(distinct), 1))
        designs[:, places] = distinct
        table = design.DesignTable.evaluate(family, designs, design.Requirement(limit=limit))
        ratio, left = (
            np.asarray(column)[where].reshape(points.shape[:2])
            for column in (table.ratio, table.frame["sliver_fraction"])
        )
        x, y = (positions for positions, _ in lines)
        return {
            "possible": filled(x, y, ratio, -1, np.inf),
            "bands": [{"under": k * limit, "loops": filled(x, y, ratio, -1, k)} for k in _BANDS],
            "slivers": filled(x, y, left, slivers, np.inf),
        }

    return bench.jobs.start("map", work)


def _levels(low: float, high: float, count: int, is_whole: bool) -> tuple[Floats, Floats]:
    """Positions along an axis, and the values there. A whole number fills a step of its own."""
    if not is_whole:
        return (np.linspace(low, high, count),) * 2
    values = np.unique(np.linspace(low, high, count).round()).repeat(2)
    return values + np.resize([-0.499, 0.499], len(values)), values


def redesign(bench: Bench, grain: Document, free: Ranges, limit: float, slivers: float) -> str:
    """Learn from a table over the `free` ranges, and ask for the nearest neutral grain."""
    made = grain_of(grain, bench.folder)
    subject = _subject(made)
    space, requirement = _space(subject, free), design.Requirement(limit=limit)
    family = space.family
    settings = {
        "shape": family.name,
        **({"inhibited": family.inhibited} if family.is_whole else {}),
        "designs": _spending(family, design_of(subject)).designs,
        "limit": requirement.limit,
    }
    entries = {v.name: [v.entry(v.checked(end)) for end in ends] for v, *ends in space.ranges()}
    documents: dict[str, Document] = {
        "plan": {"database": settings, "ranges": entries},
        "start": {"grain": grain_to_table(subject)},
    }
    files = {
        name: bench.folder.keep(f"{name}.toml", tomli_w.dumps(table).encode())
        for name, table in documents.items()
    }

    def work(job: object) -> dict[str, Any]:
        table = design.build_database(design.read_spec(bench.folder.path(files["plan"])))
        found = design.redesign(design.fit_model(table), subject, sliver_limit=slivers)
        whole = found.grain if family.is_whole else replace(made, shape=found.grain)
        return {
            "grain": grain_document(whole, bench.folder),
            "neutrality": found.neutrality,
            "sliver_fraction": found.sliver_fraction,
            "files": files,
        }

    return bench.jobs.start("redesign", work)
