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
from burnfront.grain.variables import place

FACETS = 180
"""Of a full circle."""
_ROUND_FOLDS = 1000
"""A body of revolution is solved in a sector so thin that one facet is exact to 1e-5."""
FINE_FACETS = 720
"""For burning: where a front meets the case at a glance, a small sagitta is a large area."""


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
        whole = _revolved(room, case.folds)
        if isinstance(shape, Solid):
            port = shape.port(grain.length).scale((scale,) * 3)
        elif isinstance(shape, Section):
            port = _extruded(shape, case.length, grain.taper, facets)
        body = whole - port
        if not port.is_empty() and body.volume() > whole.volume() * (1 - 1e-12):
            raise _outside(grain, port)
    if body.volume() * case.copies < 1e-7 * case.length:
        raise InputError("the port fills the case, and leaves no propellant.")
    return body.remove_degenerates()


def arrays_of(body: Manifold) -> tuple[Floats, Ints]:
    """(vertices, 3), and (triangles, 3) that run anticlockwise seen from outside."""
    mesh = body.to_mesh64()
    return np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, dtype=np.int64)


def body_of(vertices: Floats, triangles: Ints) -> Manifold:
    """The inverse of `arrays_of`."""
    return Manifold(Mesh64(np.array(vertices), np.array(triangles, dtype=np.uint64, order="C")))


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
