"""Planes through a grain, for pictures of its fronts."""

from dataclasses import dataclass

import numpy as np
from manifold3d import CrossSection, Manifold

from burnfront.grain.arrays import Floats
from burnfront.grain.grain import Grain
from burnfront.grain.space.bodies import whole_propellant
from burnfront.grain.space.sweep import SpaceSweep


@dataclass(frozen=True, eq=False)
class Cut:
    """The propellant in one plane, and roughly when each point of a grid over it burns [m]."""

    outline: list[Floats]
    """(points, 2) loops about the propellant; holes run the other way."""
    x: Floats
    y: Floats
    arrival: Floats
    """(y, x)."""


def _loops(plane: CrossSection, grain: Grain) -> list[Floats]:
    return [np.array(loop) * grain.outer_radius for loop in plane.to_polygons()]


def lengthwise(grain: Grain, body: Manifold | None = None) -> list[Floats]:
    """Loops of z and x [m] about the propellant, in the plane through the axis."""
    body = whole_propellant(grain) if body is None else body
    return _loops(body.transform(np.eye(3, 4)[[2, 0, 1]]).slice(1e-9), grain)


def cuts(grain: Grain, sweep: SpaceSweep, positions: list[float]) -> list[Cut]:
    """The plane of z and x through the axis, then a cross-section at each of `positions` [m]."""
    radius, body = grain.outer_radius, whole_propellant(grain)

    def cut(outline: list[Floats], x: Floats, y: Floats, *point: Floats | float) -> Cut:
        return Cut(outline, x, y, sweep.arrival(np.stack(np.broadcast_arrays(*point), axis=-1)))

    across, along = np.linspace(-radius, radius, 121), np.linspace(0, grain.length, 321)
    found = [cut(lengthwise(grain, body), along, across, across[:, None], 0.0, along)]
    for z in positions:
        outline = _loops(body.slice(z / radius), grain)
        found.append(cut(outline, across, across, across, across[:, None], z))
    return found
