"""The parts of the propellant's mesh that send out a front: faces, edges and vertices."""

import math
from typing import NamedTuple

import numpy as np

from burnfront.grain.arrays import Flags, Floats, Ints
from burnfront.grain.space.bodies import Case
from burnfront.grain.space.cones import spherical_triangles
from burnfront.grain.space.reach import AFT_DOME, FORWARD_DOME, SIDE
from burnfront.grain.space.vectors import dots, norms, units

_FACET_GAP = 5e-4
"""The case's facets lie closer than this to its true wall."""


class Faces(NamedTuple):
    corners: Floats
    """(faces, 3, 3)."""
    normal: Floats
    """Into the propellant."""
    area: Floats
    end: Ints
    """-1 on the forward end, 1 on the aft end, 0 in the port."""


class Edges(NamedTuple):
    """Each sends a fan of rays, which turns from `normal` towards `onward`."""

    start: Floats
    along: Floats
    normal: Floats
    onward: Floats
    turn: Floats


class Tips(NamedTuple):
    """Each is one triangle of the directions that spread from a vertex."""

    point: Floats
    corners: Floats
    solid_angle: Floats


class Surface(NamedTuple):
    faces: Faces
    edges: Edges
    tips: Tips
    touched: set[int]
    """The walls that the port touches from the start: `SIDE`, `FORWARD_DOME` or `AFT_DOME`."""


def burning_surface(
    vertices: Floats, triangles: Ints, case: Case, burning_ends: tuple[bool, bool]
) -> Surface:
    """What burns of a closed mesh of propellant, which lies in `case`."""
    corners = vertices[triangles]
    sides = np.roll(corners, -1, axis=1) - corners
    doubled = _doubled_areas(corners)
    normal, (inert, end) = units(doubled), kinds_of_face(corners, case)
    inert |= ((end < 0) & (not burning_ends[0])) | ((end > 0) & (not burning_ends[1]))
    faces = Faces(corners, normal, norms(doubled) / 2, end)
    in_port = corners[~inert & (end == 0)].reshape(-1, 3)
    z = in_port[case.gap(in_port)[0] < _FACET_GAP, 2]
    domes = [z < case.forward_dome - 1e-9, z > case.length - case.aft_dome + 1e-9]
    return Surface(
        Faces._make(column[~inert] for column in faces),
        _edges(triangles, corners, sides, normal, inert),
        _tips(vertices, triangles, units(sides), normal, inert),
        set(np.select(domes, [FORWARD_DOME, AFT_DOME], SIDE).tolist()),
    )


def _doubled_areas(corners: Floats) -> Floats:
    """As vectors into the propellant."""
    return np.cross(corners[:, 2] - corners[:, 0], corners[:, 1] - corners[:, 0])


def kinds_of_face(corners: Floats, case: Case) -> tuple[Flags, Ints]:
    """Whether each face lies on the case or a mirror, and its end as in `Faces.end`."""
    centre, normal = corners.mean(axis=1), units(_doubled_areas(corners))
    forward = (centre[:, 2] < 1e-7) & (normal[:, 2] > 0.999)
    aft = (centre[:, 2] > case.length - 1e-7) & (normal[:, 2] < -0.999)
    gap, outward = case.gap(centre)
    on_wall = (gap < _FACET_GAP) & (dots(outward, normal) < -0.9)
    if case.folds:
        angle = math.pi / case.folds
        for inward in np.array([[0, 1, 0], [math.sin(angle), -math.cos(angle), 0]]):
            on_wall |= (abs(centre @ inward) < 1e-9) & (normal @ inward > 0.999)
    return on_wall, aft.astype(np.int64) - forward


def _edges(triangles: Ints, corners: Floats, sides: Floats, normal: Floats, inert: Flags) -> Edges:
    tail, head = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    base = tail.max() + 1
    twin = np.empty(len(tail), dtype=np.int64)
    twin[np.argsort(tail * base + head)] = np.argsort(head * base + tail)
    own, other = np.arange(len(tail)) // 3, twin // 3
    once = np.flatnonzero(~inert[own] & (inert[other] | (tail < head)))
    own, other, along = own[once], other[once], sides.reshape(-1, 3)[once]
    onward = np.cross(normal[own], units(along))
    turn = np.arctan2(dots(onward, normal[other]), dots(normal[own], normal[other]))
    # Beside a wall, the fan ends along the wall: a quarter turn past the wall's inward normal.
    turn += math.pi / 2 * inert[other]
    edges = Edges(corners.reshape(-1, 3)[once], along, normal[own], onward, turn)
    return Edges._make(column[turn > 1e-9] for column in edges)


def _tips(vertices: Floats, triangles: Ints, sides: Floats, normal: Floats, inert: Flags) -> Tips:
    burning, back = triangles[~inert].ravel(), -np.roll(sides[~inert], 1, axis=1)
    angle = np.arccos(np.clip(dots(sides[~inert], back), -1, 1))
    inward = np.zeros(vertices.shape)
    np.add.at(inward, burning, (angle[..., None] * normal[~inert, None]).reshape(-1, 3))
    owner = np.concatenate([burning, burning, triangles[inert].ravel()])
    walls = np.repeat(-normal[inert], 3, axis=0)
    limits = np.concatenate([sides[~inert].reshape(-1, 3), back.reshape(-1, 3), walls])
    order = np.argsort(owner, kind="stable")
    first = np.searchsorted(owner[order], np.arange(len(vertices) + 1))
    vertex, rows = spherical_triangles(limits[order], first, inward)
    a, b, c = rows[::3], rows[1::3], rows[2::3]
    half = np.arctan2(abs(dots(a, np.cross(b, c))), 1 + dots(a, b) + dots(b, c) + dots(c, a))
    return Tips(vertices[vertex], rows.reshape(-1, 3, 3), 2 * half)
