"""A port's outline, and the loops that shapes build it from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from burnfront.grain.arrays import Floats, Points

ARC_STEP = math.radians(2)

Loop = Floats
"""A closed curve as (vertices, 3): x [m], y [m] and the bulge of the way to the next vertex.

As in DXF, a bulge is the tangent of a quarter of the arc's anticlockwise turn; 0 is straight.
"""


@dataclass(frozen=True, eq=False)
class Outline:
    """A port: the union of `port` less the union of `solid`, as far as it lies in the case."""

    port: Sequence[Loop]
    """Anticlockwise loops, which may overlap each other and the case."""
    solid: Sequence[Loop] = ()
    """Anticlockwise loops of propellant that stand in the port."""
    nested: bool = False
    """Whether the loops of `port` never cross, and the clockwise ones are islands."""
    fillet: float = 0.0
    """Distance by which all of this is grown to make the port [m]."""
    support_radius: float = 0.0
    """Radius of an inert rod on the axis, which only fronts that run straight at it meet [m]."""
    folds: int = 0
    """The port is its own mirror image in a line and repeats this often; 0 claims nothing."""
    mirror_angle: float = 0.0
    """Of that line, from the x axis [rad]."""


def polygon(points: ArrayLike, bulges: ArrayLike = 0.0) -> Loop:
    """The loop through complex `points`."""
    vertices = np.asarray(points, dtype=complex)
    loop = np.empty((*vertices.shape, 3))
    loop[..., 0], loop[..., 1], loop[..., 2] = vertices.real, vertices.imag, bulges
    return loop


def corners(loop: Loop) -> Points:
    """A loop's vertices as complex numbers."""
    return loop[..., 0] + 1j * loop[..., 1]


def circle(radius: float, x: float = 0.0) -> Loop:
    """A circle about a point of the x axis."""
    return np.array([[x + radius, 0.0, 1.0], [x - radius, 0.0, 1.0]])


def slot(start: float, stop: float, width: float) -> Loop:
    """A square-ended strip along the x axis."""
    half = width / 2
    return np.array([[start, -half, 0], [stop, -half, 0], [stop, half, 0], [start, half, 0]])


def around(loop: Loop, copies: int) -> Floats:
    """Evenly spaced copies of a loop about the axis, as (copies, vertices, 3)."""
    turns = np.exp(2j * math.pi / copies * np.arange(copies))
    return polygon(turns[:, None] * corners(loop), loop[:, 2])


def rosette(points: ArrayLike, bulges: ArrayLike, copies: int) -> Loop:
    """The loop whose first half sector runs through complex `points`, with `bulges` between."""
    half, bends = np.asarray(points, dtype=complex), np.asarray(bulges, dtype=float)
    sector = polygon(np.concatenate([half[:0:-1].conj(), half[:-1]]), np.append(bends[::-1], bends))
    return around(sector, copies).reshape(-1, 3)


def reverse(loop: Loop) -> Loop:
    """The same curve, run the other way."""
    return np.column_stack([loop[::-1, :2], -np.roll(loop[::-1, 2], -1)])


def flatten(path: Loop, step: float = ARC_STEP, *, closed: bool = True) -> Floats:
    """(points, 2) along a loop or an open path, with arcs cut every `step` radians at most."""
    vertices = corners(path)
    start, chord, turn = vertices, np.roll(vertices, -1) - vertices, 4 * np.arctan(path[:, 2])
    cuts = np.maximum(np.ceil(np.abs(turn) / step), 1).astype(int)
    if not closed:
        cuts[-1] = 1
    edge = np.repeat(np.arange(len(path)), cuts)
    share = (np.arange(len(edge)) - (np.cumsum(cuts) - cuts)[edge]) / cuts[edge]
    half = turn[edge] / 2
    along = share * np.sinc(half * share / math.pi) / np.sinc(half / math.pi)
    points = start[edge] + chord[edge] * along * np.exp(1j * half * (share - 1))
    return np.column_stack([points.real, points.imag])
