"""Maps over two variables of a grain: its neutrality, and where a motor keeps all its limits."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import NonNegativeInt

from burnfront import design
from burnfront.design.stored.family import design_of
from burnfront.errors import BurnfrontError, InputError
from burnfront.grain import Grain, Shape
from burnfront.grain.arrays import Floats
from burnfront.motor import simulate
from burnfront.runtime.progress import track
from burnfront.web.documents import Document, firsts, grain_of, motor_of
from burnfront.web.outlines import filled
from burnfront.web.session import Session
from burnfront.web.spaces import Ranges, space_of, spending, subject_of

__all__ = ["limits", "neutrality"]

_BANDS = (1, 2, 4, 8, 16)
"""Of neutrality, as multiples of its limit."""
_EXCESSES = (0, 0.05, 0.1, 0.2, 0.4)
"""Of the limit that is broken most, as shares of it."""
_MOST_FIRED = 25
"""Along an axis."""


def _grid(
    subject: Shape | Grain, axes: Ranges, most: int | None = None
) -> tuple[Floats, Callable[[Any, float, float], list[Floats]]]:
    """The distinct (designs, variables) of a map, and a tracer of one figure of each.

    The tracer gives the loops about where that figure lies between two levels.
    """
    family, start = space_of(subject, axes).family, design_of(subject)
    if len(axes) != 2 or any(low == high for low, high in axes.values()):
        raise InputError("a map needs two variables, each with a range.")
    places, count = list(map(family.names.index, axes)), spending(family, start).along_an_axis
    (x, across), (y, up) = (
        _levels(*ends, min(count, most or count), family.variables[place].is_whole)
        for place, ends in zip(places, axes.values(), strict=True)
    )
    points = np.stack(np.meshgrid(across, up), axis=-1)
    distinct, where = np.unique(points.reshape(-1, 2), axis=0, return_inverse=True)
    designs = np.tile(start, (len(distinct), 1))
    designs[:, places] = distinct

    def trace(figure: Any, low: float, high: float) -> list[Floats]:
        return filled(x, y, np.asarray(figure)[where].reshape(points.shape[:2]), low, high)

    return designs, trace


def _levels(low: float, high: float, count: int, is_whole: bool) -> tuple[Floats, Floats]:
    """Positions along an axis, and the values there. A whole number fills a step of its own."""
    if not is_whole:
        return (np.linspace(low, high, count),) * 2
    values = np.unique(np.linspace(low, high, count).round()).repeat(2)
    return values + np.resize([-0.499, 0.499], len(values)), values


def neutrality(
    session: Session, grain: Document, axes: Ranges, limit: float, slivers: float
) -> str:
    """Burn back a grid over two variables; the others stay as they are."""
    subject = subject_of(grain_of(grain, session.folder))
    designs, trace = _grid(subject, axes)

    def work(key: str) -> dict[str, Any]:
        family = space_of(subject, axes).family
        table = design.DesignTable.evaluate(family, designs, design.Requirement(limit=limit))
        bands = [
            {"label": f"< {k * limit:g} %", "loops": trace(table.ratio, -1, k)} for k in _BANDS
        ]
        bands[0]["label"] = f"Neutral: σ < {limit:g} %"
        left = trace(table.frame["sliver_fraction"], slivers, np.inf)
        return {
            "possible": trace(table.ratio, -1, np.inf),
            "bands": bands,
            "hatched": {"label": "too many slivers", "loops": left},
        }

    return session.jobs.start("map", work)


def limits(
    session: Session,
    motor: Document,
    index: NonNegativeInt,
    axes: Ranges,
    limits: dict[str, tuple[float | None, float | None]],
) -> str:
    """Fire the motor over a grid of one of its grains, against its own limits and a brief's."""
    made = motor_of(motor, session.folder)
    first, count = firsts(motor, index + 1)[-1], motor["grain"][index].get("count", 1)
    grain = made.grains[first]
    designs, trace = _grid(grain, axes, _MOST_FIRED)
    family = space_of(grain, axes).family
    kept = [*design.motor_limits(made)]
    for figure, ends in limits.items():
        sides = zip(("min", "max"), ends, strict=True)
        kept += [design.Limit(figure, side, end) for side, end in sides if end is not None]

    def excess(values: Floats) -> float:
        grains = list(made.grains)
        try:
            grains[first : first + count] = [family.make(values)] * count
            return design.worst_excess(simulate(replace(made, grains=grains)), kept)
        except BurnfrontError:
            return np.nan

    def work(key: str) -> dict[str, Any]:
        worst = [excess(values) for values in track(designs, "Firing each design")]
        bands = [
            {"label": f"broken by < {100 * most:g} %", "loops": trace(worst, -np.inf, most)}
            for most in _EXCESSES
        ]
        bands[0]["label"] = "All limits hold"
        return {"possible": trace(worst, -np.inf, np.inf), "bands": bands, "hatched": None}

    return session.jobs.start("map", work)
