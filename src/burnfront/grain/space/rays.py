"""Rays spread evenly over a burning surface, each with the distance that it travels.

By Steiner's formula a ray from a face carries a fixed area, one from an edge an area that grows
with depth, and one from a vertex an area that grows with its square.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from burnfront.grain.arrays import Floats, Ints
from burnfront.grain.space.bodies import Case
from burnfront.grain.space.reach import build_tree, find_reaches
from burnfront.grain.space.surface import Surface
from burnfront.grain.space.vectors import dots, norms
from burnfront.runtime.progress import task
from burnfront.runtime.threads import map_blocks

_RAYS_PER_ROOT = 5000
"""Each feature miscounts by about one ray, so the rays needed go as the root of their number."""
_FEWEST, _MOST = 20_000, 1_000_000
_BLOCK, _BATCH = 4096, 65_536
_GOLDEN = (math.sqrt(5) - 1) / 2


class Rays(NamedTuple):
    """At depth y a ray carries the area `weight · y**order`, until y passes its `reach`."""

    point: Floats
    normal: Floats
    weight: Floats
    order: Ints
    end: Ints
    """-1 from the forward face, 1 from the aft face, 0 from the port."""
    reach: Floats
    zone: Ints


def _lattice(shares: Floats, seed: int) -> tuple[Ints, Floats, Floats, Floats]:
    """A shifted golden lattice of the unit square for each feature: owner, u, v and 1/count."""
    counts = np.ceil(shares).astype(np.int64)
    owner = np.repeat(np.arange(len(counts)), counts)
    index = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
    shift = np.random.default_rng(seed).random((2, len(counts)))
    each, turns = 1 / counts[owner], index * _GOLDEN + shift[1][owner]
    return owner, (index + shift[0][owner]) * each, turns - np.floor(turns), each


def _in_triangles(corners: Floats, owner: Ints, u: Floats, v: Floats) -> Floats:
    """Evenly by area. `u`, the better spread of the two, runs the long way."""
    apex = norms(np.roll(corners, 1, axis=1) - np.roll(corners, 2, axis=1)).argmin(axis=1)
    a, b, c = (corners[np.arange(len(corners)), (apex + i) % 3] for i in range(3))
    across = (b - a).take(owner, 0) + v[:, None] * (c - b).take(owner, 0)
    return a.take(owner, 0) + np.sqrt(u)[:, None] * across


def cast(surface: Surface, case: Case, volume: float) -> Rays:
    """The rays of a surface that burns this `volume`. The same surface gives the same rays."""
    faces, edges, tips = surface.faces, surface.edges, surface.tips
    depth = min(1.5 * volume / faces.area.sum(), 1.0)  # at which the three kinds are weighed
    fans = norms(edges.along) * edges.turn
    sizes = (faces.area, fans * depth, tips.solid_angle * depth**2)
    wanted = np.clip(_RAYS_PER_ROOT * math.sqrt(sum(map(len, sizes))), _FEWEST, _MOST)
    density = wanted / sum(size.sum() for size in sizes)

    face, u, v, each = _lattice(sizes[0] * density, 0)
    flat = (
        _in_triangles(faces.corners, face, u, v),
        faces.normal.take(face, 0),
        faces.area[face] * each,
    )

    edge, u, v, each = _lattice(sizes[1] * density, 1)
    u, v = np.where((norms(edges.along) > edges.turn * depth)[edge], (u, v), (v, u))
    start, along, normal, onward, turn = (column.take(edge, 0) for column in edges)
    angle = (v * turn)[:, None]
    direction = np.cos(angle) * normal + np.sin(angle) * onward
    fanned = start + u[:, None] * along, direction, fans[edge] * each

    tip, u, v, each = _lattice(sizes[2] * density, 2)
    direction = _in_triangles(tips.corners, tip, u, v)
    size = norms(direction)
    a, b, c = np.moveaxis(tips.corners, 1, 0)
    solid_angle = abs(dots(a, np.cross(b, c)))[tip] / (2 * size**3) * each
    spread = tips.point[tip], direction / size[:, None], solid_angle

    point, normal, weight = map(np.concatenate, zip(flat, fanned, spread, strict=True))
    order = np.repeat(np.arange(3), [len(face), len(edge), len(tip)])
    end = np.append(faces.end[face], np.zeros(len(edge) + len(tip), dtype=np.int64))
    return Rays(point, normal, weight, order, end, *_reaches(surface, case, point, normal))


def _reaches(surface: Surface, case: Case, point: Floats, normal: Floats) -> tuple[Floats, Ints]:
    corners = surface.faces.corners
    boxes, links, order = build_tree(corners.min(axis=1), corners.max(axis=1))
    table = np.concatenate([corners, surface.faces.normal[:, None]], axis=1)[order].reshape(-1, 3)
    reach, zone = np.empty(len(point)), np.empty(len(point), dtype=np.int64)

    def find(first: int, start: int, stop: int) -> None:
        block = slice(first + start, first + stop)
        find_reaches(
            table, boxes, links, case, point[block], normal[block], reach[block], zone[block]
        )

    with task("Burning back", len(point)) as advance:
        for first in range(0, len(point), _BATCH):
            size = min(_BATCH, len(point) - first)
            map_blocks(partial(find, first), size, _BLOCK)
            advance(size)
    return reach, zone
