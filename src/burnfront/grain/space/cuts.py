"""Planes through a grain, for pictures of its fronts."""

from dataclasses import dataclass

import numpy as np
from manifold3d import CrossSection

from burnfront.grain.arrays import Floats
from burnfront.grain.grain import Grain
from burnfront.grain.space.bodies import Case, propellant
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


def cuts(grain: Grain, sweep: SpaceSweep, positions: list[float]) -> list[Cut]:
    """The plane of z and x through the axis, then a cross-section at each of `positions` [m]."""
    radius, body = grain.outer_radius, propellant(grain, Case.of(grain, use_symmetry=False))

    def cut(plane: CrossSection, x: Floats, y: Floats, *point: Floats | float) -> Cut:
        arrival = sweep.arrival(np.stack(np.broadcast_arrays(*point), axis=-1))
        return Cut([np.array(loop) * radius for loop in plane.to_polygons()], x, y, arrival)

    across, along = np.linspace(-radius, radius, 121), np.linspace(0, grain.length, 321)
    lying = body.transform(np.eye(3, 4)[[2, 0, 1]])
    found = [cut(lying.slice(1e-9), along, across, across[:, None], 0.0, along)]
    return found + [
        cut(body.slice(z / radius), across, across, across, across[:, None], z) for z in positions
    ]
