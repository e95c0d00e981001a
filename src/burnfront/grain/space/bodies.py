"""A grain's propellant as a closed mesh, whole or in one half sector."""

import math
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection, Manifold, Mesh64

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats, Ints
from burnfront.grain.grain import Grain
from burnfront.grain.plane.outline import circle, flatten
from burnfront.grain.shape import RoundSolid, Section, Solid
from burnfront.grain.space.vectors import dots, norms, units
from burnfront.grain.variables import place

FACETS = 180
"""Of a full circle."""
_ROUND_FOLDS = 1000
"""A body of revolution is solved in a sector so thin that one facet is exact to 1e-5."""
FINE_FACETS = 720
"""For burning: where a front meets the case at a glance, a small sagitta is a large area."""
CLEARANCE = 0.02
"""A mesh of propellant that comes this near the case, as a share of its radius, is bonded to it."""
_COARSEST = 0.04
"""The sagitta of a circle of twelve facets, and a little more."""


class Case(NamedTuple):
    """The walls that stop a front, in units of the case's radius."""

    length: float
    forward_dome: float
    aft_dome: float
    folds: int
    """If not 0, the planes through the axis at angles 0 and π/folds are mirrors."""

    @classmethod
    def of(cls, grain: Grain, *, use_symmetry: bool) -> "Case":
        shape, folds = grain.shape, 0
        if isinstance(shape, Section):
            outline = shape.outline()
            folds = 0 if outline.mirror_angle else outline.folds
        elif isinstance(shape, Solid):
            folds = _ROUND_FOLDS if isinstance(shape, RoundSolid) else shape.folds
        sizes = (grain.length, grain.forward_dome, grain.aft_dome)
        length, forward, aft = (size * (1 / grain.outer_radius) for size in sizes)
        return cls(length, forward, aft, folds if use_symmetry else 0)

    @property
    def copies(self) -> int:
        return max(2 * self.folds, 1)

    @property
    def is_round(self) -> bool:
        return self.folds == _ROUND_FOLDS

    def into_dome(self, z: Floats) -> tuple[Floats, Floats]:
        """How far each `z` lies in a dome, from -1 (forward) to 1; and that over its height."""
        share, slope = np.zeros(z.shape), np.zeros(z.shape)
        for height, beyond, sign in (
            (self.forward_dome, self.forward_dome - z, -1),
            (self.aft_dome, z - self.length + self.aft_dome, 1),
        ):
            if height:
                part = sign * np.clip(beyond / height, 0, 1)
                share, slope = share + part, slope + part / height
        return share, slope

    def gap(self, points: Floats) -> tuple[Floats, Floats]:
        """For (…, 3) points near the side or the domes, their distance from it and its normal."""
        x, y, z = np.moveaxis(points, -1, 0)
        share, slope = self.into_dome(z)
        gradient = np.stack([x, y, slope], axis=-1)
        return (1 - x * x - y * y - share**2) / (2 * norms(gradient) + 1e-30), units(gradient)

    def profile(self) -> Floats:
        """(points, 2) of radius and z, anticlockwise."""
        angle = np.linspace(0, math.pi / 2, FACETS // 2 + 1)
        ends = [
            np.column_stack([np.sin(angle), height * (1 - np.cos(angle))])
            if height
            else np.array([[0.0, 0.0], [1.0, 0.0]])
            for height in (self.forward_dome, self.aft_dome)
        ]
        return np.vstack([ends[0], ends[1][::-1] * (1, -1) + (0, self.length)])


def propellant(grain: Grain, case: Case, facets: int = FACETS) -> Manifold:
    """The propellant at ignition, in units of the case's radius; a section's arcs have `facets`."""
    shape, scale, room = grain.shape, 1 / grain.outer_radius, CrossSection(case.profile())
    if isinstance(shape, RoundSolid):
        profile = flatten(shape.profile(grain.length), math.tau / FINE_FACETS)[:, ::-1] * scale
        bore = CrossSection.even_odd(profile)
        if (bore ^ room).is_empty():
            raise _outside(grain, _revolved(bore, 0))
        # At the usual precision, the thin sector's facets near the axis would count as degenerate.
        body = _revolved(room - bore, case.folds).with_precision(1e-12)
    else:
        whole, is_propellant = _revolved(room, case.folds), False
        if isinstance(shape, Solid):
            given, is_propellant = shape.body(grain.length)
            given = given.scale((scale,) * 3)
        elif isinstance(shape, Section):
            given = _extruded(shape, case.length, grain.taper, facets)
        if is_propellant:
            body = whole ^ _bonded(given, grain, case)
        else:
            body = whole - given
            if not given.is_empty() and body.volume() > whole.volume() * (1 - 1e-12):
                raise _outside(grain, given)
    if body.volume() * case.copies < 1e-7 * case.length:
        raise InputError("the port fills the case, and leaves no propellant.")
    return body.remove_degenerates()


def whole_propellant(grain: Grain) -> Manifold:
    """As `propellant`, with no use of symmetry: for pictures and files."""
    return propellant(grain, Case.of(grain, use_symmetry=False))


def arrays_of(body: Manifold) -> tuple[Floats, Ints]:
    """(vertices, 3), and (triangles, 3) that run anticlockwise seen from outside."""
    mesh = body.to_mesh64()
    return np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, dtype=np.int64)


def body_of(vertices: Floats, triangles: Ints) -> Manifold:
    """The inverse of `arrays_of`."""
    return Manifold(Mesh64(np.array(vertices), np.array(triangles, dtype=np.uint64, order="C")))


def _bonded(body: Manifold, grain: Grain, case: Case) -> Manifold:
    """A mesh of propellant, pressed out through the case: gaps behind its facets would burn."""
    vertices, triangles = arrays_of(body)
    gap, outward = case.gap(vertices)
    _check_fit(vertices, gap, grain, case)
    corners = vertices[triangles]
    facing = units(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    # A facet lies furthest from the wall at its centre, or half way along a side.
    sides = (corners + np.roll(corners, 1, axis=1)) / 2
    centre_gap, centre_normal = case.gap(corners.mean(axis=1))
    widest = np.maximum(case.gap(sides)[0].max(axis=1), centre_gap)
    on_wall = (gap[triangles].min(axis=1) < CLEARANCE) & (widest < CLEARANCE + _COARSEST)
    on_wall &= dots(facing, centre_normal) > 0.96
    pressed = np.unique(triangles[on_wall])
    sagitta = (widest - gap[triangles].min(axis=1))[on_wall].max(initial=0)
    vertices[pressed] += (gap[pressed] + 1.5 * sagitta + 1e-4)[:, None] * outward[pressed]
    return body_of(vertices, triangles)


def _check_fit(vertices: Floats, gap: Floats, grain: Grain, case: Case) -> None:
    """Any room between a mesh of propellant and the case would be taken for port."""
    z, size = vertices[:, 2], grain.outer_radius * 1e3
    spans = (
        f"the propellant runs from {z.min() * size:.6g} to {z.max() * size:.6g} mm along the axis"
    )
    widest = np.hypot(*vertices[:, :2].T).max()
    if abs(widest - 1) > CLEARANCE:
        raise InputError(
            f"the propellant reaches {widest * size:.5g} mm from the axis, and outer_radius is "
            f"{size:g} mm; check that, and the mesh's unit and origin."
        )
    domes = case.forward_dome, case.aft_dome
    ends = zip(("forward", "aft"), (z, case.length - z), domes, grain.burning_ends, strict=True)
    for name, inside, dome, burns in ends:
        if not -1e-3 < inside.min() < dome + 1e-9:
            raise InputError(
                f"{spans}, and the grain from 0 to {grain.length * 1e3:g} mm; check its length, "
                "and the mesh's unit and origin."
            )
        at_end = inside < inside.min() + CLEARANCE
        if not burns and gap[at_end].min() > CLEARANCE:
            raise InputError(
                f"the propellant leaves the case's wall short of its {name} end, which is not to "
                f"burn; if the case has a dome there, give its height as {name}_dome."
            )


def _revolved(profile: CrossSection, folds: int) -> Manifold:
    return profile.revolve(FACETS, 180 / folds if folds else 360)


def _extruded(section: Section, length: float, taper: float, facets: int) -> Manifold:
    outline, scale = section.outline(), 1 / section.outer_radius
    port, solid = (
        CrossSection([flatten(loop, math.tau / facets) * scale for loop in loops])
        for loops in (outline.port, outline.solid)
    )
    port -= solid
    if outline.fillet:
        port = port.offset(outline.fillet * scale, quality=facets)
    if outline.support_radius:
        port += CrossSection(flatten(circle(outline.support_radius * scale)))
    return port.extrude(length, scale_top=(taper, taper))


def _outside(grain: Grain, port: Manifold) -> InputError:
    low, high = np.reshape(port.bounding_box(), (2, 3)) * grain.outer_radius
    return InputError(
        f"the port, from {place(*low)} to {place(*high)}, lies outside the case, of radius "
        f"{grain.outer_radius * 1e3:g} mm about the z axis from 0 to {grain.length * 1e3:g} mm."
    )
