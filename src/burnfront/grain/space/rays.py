"""Rays spread over a burning surface, each with the distance that it travels.

By Steiner's formula a ray from a face carries a fixed area, one from an edge an area that grows
with depth, and one from a vertex an area that grows with its square. They are spread evenly
at first; then patches get more of them until the area is right at every depth.
"""

import math
import warnings
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from burnfront.errors import BurnfrontWarning
from burnfront.grain.arrays import Flags, Floats, Ints, Points
from burnfront.grain.space.bodies import Case
from burnfront.grain.space.miscounts import (
    TOLERANCE,
    Spans,
    checks_passed,
    miscounted_rays,
    shortfalls,
)
from burnfront.grain.space.patches import Patches, divided, first_patches
from burnfront.grain.space.reach import build_tree, find_reaches
from burnfront.grain.space.surface import Surface
from burnfront.grain.space.vectors import norms
from burnfront.runtime.progress import task
from burnfront.runtime.threads import map_blocks

_RAYS_PER_ROOT = 5000
"""Each feature miscounts by about one ray, so the rays needed go as the root of their number."""
_FEWEST, _MOST = 20_000, 1_000_000
_BLOCK, _BATCH = 4096, 65_536
_MOST_ADDED, _MOST_ROUNDS = 2_000_000, 30
"""Of refinement. Past these, a note gives the error that remains."""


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

    def last_areas(self) -> Floats:
        """What each ray carries as it stops."""
        growth = np.where(self.order > 0, self.reach, 1.0)  # faster than a power
        return self.weight * growth * np.where(self.order > 1, growth, 1.0)


def cast(surface: Surface, case: Case, volume: float) -> Rays:
    """The rays of a surface that burns this `volume`. The same surface gives the same rays."""
    tracer = _Tracer(surface, case)
    patches = _even_patches(surface, volume)
    rays, spans = tracer.trace(patches)
    room = _MOST_ADDED
    for seed in range(1, _MOST_ROUNDS):
        small = _small_area(case, volume / rays.reach.max())
        factor, error = shortfalls(spans, rays.weight, rays.order, checks_passed(rays.reach), small)
        is_short = factor > 1
        if not is_short.any():
            return rays
        short, replaced = np.flatnonzero(is_short), patches.for_rays(is_short)
        growth = np.clip(1.5 * factor[short], 2, 8)
        finer = divided(patches.chosen(short), rays.reach[replaced], growth, seed)
        room -= finer.rays.sum()
        if room < 0:
            break
        new_rays, new_spans = tracer.trace(finer)
        patches = _joined(patches, ~is_short, finer)
        spans = _joined(spans, ~is_short, new_spans)
        rays = _joined(rays, ~replaced, new_rays)
    if error > 2 * TOLERANCE:
        notice = (
            f"the port is so intricate that at some depths its area may be {3 * error:.1%} off."
        )
        warnings.warn(notice, BurnfrontWarning, stacklevel=2)
    return rays


def _small_area(case: Case, mean_area: float) -> float:
    """Below this, as where the last slivers vanish, the error is held in absolute terms.

    A body of revolution varies only along its profile, so that few rays follow its slivers further.
    """
    share = 0.003 if case.is_round else 0.1
    return min(share * mean_area, math.pi / case.copies)


def _joined(old: Any, keep: Flags, new: Any) -> Any:
    """Some rows of one named tuple of arrays, then all those of another."""
    kept = np.flatnonzero(keep)
    pairs = zip(old, new, strict=True)
    return type(old)(*(np.concatenate([column.take(kept, 0), more]) for column, more in pairs))


def _even_patches(surface: Surface, volume: float) -> Patches:
    """Features are numbered: the faces, then the edges, then the tips."""
    faces, edges, tips = surface.faces, surface.edges, surface.tips
    depth = min(1.5 * volume / faces.area.sum(), 1.0)  # at which the three kinds are weighed
    length, width = norms(edges.along), edges.turn * depth
    sizes = np.concatenate([faces.area, length * width, tips.solid_angle * depth**2])
    wanted = np.clip(_RAYS_PER_ROOT * math.sqrt(len(sizes)), _FEWEST, _MOST)
    is_wide = np.zeros(len(sizes), dtype=bool)
    # At a sharp corner the reach changes with the direction, more than along the edge.
    is_wide[len(faces.area) :][: len(width)] = (width > length) | (edges.turn > 0.5)
    return first_patches(sizes * (wanted / sizes.sum()), is_wide)


def _long_way(corners: Floats) -> tuple[Floats, Floats]:
    """Triangles as (3, triangles, 3) of the sharpest corner, a side from it, and the base."""
    sides = norms(np.roll(corners, 1, axis=1) - np.roll(corners, 2, axis=1))
    rows, apex = np.arange(len(corners)), sides.argmin(axis=1)
    a, b, c = (corners[rows, (apex + i) % 3] for i in range(3))
    return np.array([a, b - a, c - b]), sides.max(axis=1)


def _in_triangles(triangles: Floats, index: Ints, place: Points) -> Floats:
    """Evenly by area. u, the better spread of the two, runs the long way."""
    apex, side, base = (each.take(index, 0) for each in triangles)
    return apex + np.sqrt(place.real)[:, None] * (side + place.imag[:, None] * base)


class _Tracer:
    """Sends the rays of any patches of one surface on their way."""

    def __init__(self, surface: Surface, case: Case) -> None:
        self._surface, self._case = surface, case
        faces, edges, tips = surface.faces, surface.edges, surface.tips
        corners = faces.corners
        self._boxes, self._links, order = build_tree(corners.min(axis=1), corners.max(axis=1))
        self._table = np.concatenate([corners, faces.normal[:, None]], axis=1)[order].reshape(-1, 3)
        (self._faces, length), (self._tips, angle) = _long_way(corners), _long_way(tips.corners)
        self._tip_volumes = abs(np.linalg.det(tips.corners))
        self._first_edge, self._first_tip = len(length), len(length) + len(edges.turn)
        self._length = np.concatenate([length, norms(edges.along), np.zeros(len(angle))])
        self._angle = np.concatenate([np.zeros(len(length)), edges.turn, angle])

    def trace(self, patches: Patches) -> tuple[Rays, Spans]:
        """The rays of patches in the order of their features, and the depths where they stop."""
        along, across = patches.lattice()
        feature, place = patches.for_rays(patches.feature), patches.for_rays(patches.corner)
        place += along * patches.for_rays(patches.along) + across * patches.for_rays(patches.across)
        edge, tip = feature.searchsorted([self._first_edge, self._first_tip])
        parts = zip(
            self._from_faces(feature[:edge], place[:edge]),
            self._from_edges(feature[edge:tip], place[edge:tip]),
            self._from_tips(feature[tip:], place[tip:]),
            strict=True,
        )
        point, normal, weight = map(np.concatenate, parts)
        weight *= patches.for_rays(abs(patches.along * patches.across) / patches.rays)
        order = np.repeat(np.arange(3), [edge, tip - edge, len(feature) - tip])
        end = np.pad(self._surface.faces.end[feature[:edge]], (0, len(feature) - edge))
        rays = Rays(point, normal, weight, order, end, *self._reaches(point, normal))
        return rays, self._spans(patches, rays)

    def _from_faces(self, face: Ints, place: Points) -> tuple[Floats, Floats, Floats]:
        faces = self._surface.faces
        return _in_triangles(self._faces, face, place), faces.normal.take(face, 0), faces.area[face]

    def _from_edges(self, feature: Ints, place: Points) -> tuple[Floats, Floats, Floats]:
        edge = feature - self._first_edge
        start, along, normal, onward, turn = (each.take(edge, 0) for each in self._surface.edges)
        angle = (place.imag * turn)[:, None]
        direction = np.cos(angle) * normal + np.sin(angle) * onward
        return start + place.real[:, None] * along, direction, self._length[feature] * turn

    def _from_tips(self, feature: Ints, place: Points) -> tuple[Floats, Floats, Floats]:
        tip = feature - self._first_tip
        direction = _in_triangles(self._tips, tip, place)
        size = norms(direction)
        solid_angle = self._tip_volumes[tip] / (2 * size * size * size)
        return self._surface.tips.point.take(tip, 0), direction / size[:, None], solid_angle

    def _reaches(self, point: Floats, normal: Floats) -> tuple[Floats, Ints]:
        reach, zone = np.empty(len(point)), np.empty(len(point), dtype=np.int64)
        obstacles = self._table, self._boxes, self._links, self._case

        def find(first: int, start: int, stop: int) -> None:
            block = slice(first + start, first + stop)
            find_reaches(*obstacles, point[block], normal[block], reach[block], zone[block])

        with task("Burning back", len(point)) as advance:
            for first in range(0, len(point), _BATCH):
                size = min(_BATCH, len(point) - first)
                map_blocks(partial(find, first), size, _BLOCK)
                advance(size)
        return reach, zone

    def _spans(self, patches: Patches, rays: Rays) -> Spans:
        starts = patches.starts()
        least, most = (pick.reduceat(rays.reach, starts) for pick in (np.minimum, np.maximum))
        # One or two rays say little of their patch, whose reaches may differ by its whole size.
        size = self._length[patches.feature] + self._angle[patches.feature] * most
        unseen = np.where(patches.rays < 4, np.minimum(size / patches.rays**2, most / 4), 0)
        return Spans(
            np.maximum.reduceat(rays.weight, starts),
            miscounted_rays(patches.strips),
            rays.order[starts],
            checks_passed(least - unseen),
            checks_passed(most + unseen),
        )
