"""Grains as lines for the page to draw, in metres: the data behind the reports' figures."""

from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import contourpy
import numpy as np

from burnfront.grain import Grain, GrainBurnBack, Section, fronts
from burnfront.grain.arrays import Floats
from burnfront.grain.plane.fronts import port_loops
from burnfront.grain.plane.outline import flatten
from burnfront.motor import Firing
from burnfront.report import side_view

FRONTS = 12
_DEPTHS, _FRAMES = 33, 4 * FRONTS
_PLACES = (0.2, 0.5, 0.8)
_ARC_STEP = np.radians(6)
_sides = WeakKeyDictionary[GrainBurnBack, dict[str, Any]]()
"""Kept only as long as the ballistics keep a burn, which may take many megabytes."""


def _short(lines: list[Floats]) -> list[Floats]:
    return [line.round(7) for line in lines]


def port(section: Section) -> dict[str, Any]:
    """A cross-section at ignition."""
    outline = section.outline()
    loops = port_loops(section) if len(outline.port) else []
    return {
        "radius": section.outer_radius,
        "support": outline.support_radius,
        "port": _short([flatten(loop, _ARC_STEP) for loop in loops]),
    }


@lru_cache(maxsize=32)
def section(shape: Section, burnout: float) -> dict[str, Any]:
    """As `port`, with evenly spaced fronts."""
    drawn = port(shape)
    depths = np.linspace(0, burnout, FRONTS + 1)[1:-1]
    return drawn | {"fronts": _short(fronts(shape, depths, _ARC_STEP)) if drawn["port"] else []}


def side(firing: Firing, firsts: list[int]) -> dict[str, Any]:
    """The report's side view, with one drawing for each run of equal grains."""
    return {
        "wall": side_view.wall(firing.motor),
        "fronts": side_view.fronts(firing.motor),
        "grains": [_from_the_side(firing.burns[first]) for first in firsts],
    }


def _from_the_side(burn: GrainBurnBack) -> dict[str, Any]:
    """What is `left` at evenly spaced depths."""
    if burn not in _sides:
        left = side_view.propellant(burn, np.linspace(0, burn.burnout, _DEPTHS)).round(6)
        _sides[burn] = {"burnout": burn.burnout, "room": side_view.room(burn.grain), "left": left}
    return _sides[burn]


def filled(x: Floats, y: Floats, values: Floats, low: float, high: float) -> list[Floats]:
    """Loops about the part of a (y, x) grid whose values lie between two levels."""
    tracer = contourpy.contour_generator(x, y, values, fill_type="OuterOffset")
    areas = zip(*tracer.filled(low, high), strict=True)
    return _short([loop for points, ends in areas for loop in np.split(points, ends[1:-1])])


def solid_cuts(grain: Grain) -> list[dict[str, Any]]:
    """The lengthwise cut and three across; each has what is left at evenly spaced depths."""
    from burnfront.grain.space.cuts import cuts  # prisms need not load the mesh library
    from burnfront.grain.space.sweep import SpaceSweep

    sweep, places = SpaceSweep(grain), [share * grain.length for share in _PLACES]
    depths = np.linspace(0, sweep.burnout, _FRAMES + 1)[1:]
    return [
        {
            "at": place,
            "outline": _short(cut.outline),
            "left": [filled(cut.x, cut.y, cut.arrival, depth, np.inf) for depth in depths],
        }
        for place, cut in zip([None, *places], cuts(grain, sweep, places), strict=True)
    ]


def thumbnail(grain: Grain) -> dict[str, Any]:
    """A section's `port`, or a solid's `outline` in the plane of the axis, at ignition."""
    if isinstance(grain.shape, Section):
        return port(grain.shape)
    from burnfront.grain.space.bodies import Case, propellant

    body = propellant(grain, Case.of(grain, use_symmetry=False)).transform(np.eye(3, 4)[[2, 0, 1]])
    loops = [np.array(loop) * grain.outer_radius for loop in body.slice(1e-9).to_polygons()]
    return {"radius": grain.outer_radius, "length": grain.length, "outline": _short(loops)}
