"""Where a mesh lies in the case, and whether it is the port or the propellant.

STL records neither, and CAD programs move a mesh to positive coordinates as they export it.
"""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from manifold3d import CrossSection, Manifold

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain.arrays import Floats
from burnfront.grain.entries import how_to_give
from burnfront.grain.space.bodies import CLEARANCE, arrays_of, body_of
from burnfront.grain.variables import place

_CUTS = 8
_SAME = 1e-3
"""Sizes that differ by less than this share are the same."""
_FLUSH = 1e-5
"""Points this close to an end, as a share of the length, lie on it: STL keeps few digits."""


class Cylinder(NamedTuple):
    """The narrowest one along z that holds a body [m]."""

    centre: Floats
    radius: float
    low: float
    length: float

    @classmethod
    def about(cls, body: Manifold) -> "Cylinder":
        vertices = arrays_of(body)[0]
        rim = shapely.convex_hull(shapely.linestrings(vertices[:, :2]))
        centre = shapely.get_coordinates(shapely.minimum_bounding_circle(rim).centroid)[0]
        z = vertices[:, 2]
        return cls(centre, float(shapely.minimum_bounding_radius(rim)), z.min(), np.ptp(z))


def _cuts(body: Manifold) -> list[CrossSection]:
    low, high = body.bounding_box()[2::3]
    return [body.slice(low + (high - low) * (i + 0.5) / _CUTS) for i in range(_CUTS)]


def _lines(body: Manifold, centre: Floats, radius: float) -> bool:
    """Whether a body stays in a case and, in most cross-sections, lies along most of its wall."""
    inner, outer, beyond = (
        CrossSection.circle(radius * size, 180).translate(tuple(centre))
        for size in (0.96, 1 - CLEARANCE, 1 + CLEARANCE)
    )
    lining, cuts = outer - inner, _cuts(body)
    lined = sum((cut ^ lining).area() for cut in cuts) / (_CUTS * lining.area())
    return lined > 0.5 and all((cut - beyond).is_empty() for cut in cuts)


def looks_cast(body: Manifold, cylinder: Cylinder) -> bool:
    """Whether a body is round outside and hollow, as propellant is and few ports are."""
    is_hollow = any(cut.area() < (1 - _SAME) * cut.hull().area() for cut in _cuts(body))
    return is_hollow and _lines(body, cylinder.centre, cylinder.radius)


def placed(
    body: Manifold, radius: float, length: float, holds: str, origin: Sequence[float] | None
) -> tuple[Manifold, bool]:
    """A body in a case of this `radius` and `length` [m], and whether it is the propellant.

    `holds` is "port", "propellant", or empty to find out. `origin` [m] is the body's point that
    goes to the middle of the forward end; None to find out.
    """
    cylinder = Cylinder.about(body)
    drawn = np.zeros(2) if origin is None else np.array(origin[:2])
    axes = [drawn] if origin is not None else [drawn, cylinder.centre]
    fitting = [axis for axis in axes if holds != "port" and _lines(body, axis, radius)]
    is_flush = abs(cylinder.length / length - 1) < _SAME
    is_propellant = holds == "propellant" or bool(fitting)
    if not is_propellant and not holds and is_flush and looks_cast(body, cylinder):
        raise InputError(
            f"it is hollow and round outside, as propellant is, but its radius is "
            f"{cylinder.radius * 1e3:.5g} mm and outer_radius is {radius * 1e3:g} mm. If it is the "
            f"propellant, leave outer_radius out; if not, {how_to_give('holds', 'port')}."
        )
    if origin is not None:
        return _moved(body, np.array(origin), length), is_propellant
    if is_propellant:
        is_concentric = abs(cylinder.radius / radius - 1) < CLEARANCE
        axis = cylinder.centre if is_concentric else drawn
    else:
        _check_direction(body, length)
        axis = _axis_of_port(body)
    if is_flush:
        body = body.translate((0, 0, -cylinder.low)).scale((1, 1, length / cylinder.length))
    elif not is_propellant:
        _check_ends(cylinder, length)
    return _moved(body, np.append(axis, 0), length), is_propellant


def _moved(body: Manifold, origin: Floats, length: float) -> Manifold:
    vertices, triangles = arrays_of(body)
    vertices -= origin
    for end in (0.0, length):
        vertices[abs(vertices[:, 2] - end) < _FLUSH * length, 2] = end
    return body_of(vertices, triangles)


def _ask_origin() -> str:
    return (
        f"In the file's unit, {how_to_give('origin', 'x,y,z')}: the point where the motor's axis "
        "meets the forward end, or 0,0,0 to leave the port where it is."
    )


def _check_direction(body: Manifold, length: float) -> None:
    low, high = np.reshape(body.bounding_box(), (2, 3))
    *across, along = (high - low) / length
    if along < 1 - _SAME < max(across) and min(across) < 1 - _SAME:
        raise InputError(
            f"it is {max(across) * length * 1e3:.5g} mm long across the motor's axis, and only "
            f"{along * length * 1e3:.5g} mm along it. Name the file's axis that is the motor's: "
            f"{how_to_give('axis', 'y')}. Or, if it lies as it should, "
            f"{how_to_give('origin', '0,0,0')}."
        )


def _axis_of_port(body: Manifold) -> Floats:
    """The file's own axis, unless the port lies wholly at positive x and y."""
    low, high = np.reshape(body.bounding_box(), (2, 3))[:, :2]
    margin = _SAME * (high - low)
    if (low < -margin).any():
        return np.zeros(2)
    middle = _middle_of_symmetry(body)
    if middle is None or (low > margin).any():
        about = "" if middle is None else f" Its own middle is at {place(*middle)}."
        raise InputError(
            f"the port lies from {place(*low)} to {place(*high)}, away from the file's axis, as if "
            f"it had been moved on export.{about} {_ask_origin()}"
        )
    notice = (
        f"the mesh was moved to positive coordinates, so the motor's axis is taken through its "
        f"middle, {place(*middle)}. For a port off the axis, {how_to_give('origin', 'x,y,z')}."
    )
    warnings.warn(notice, BurnfrontWarning, stacklevel=2)
    return middle


def _middle_of_symmetry(body: Manifold) -> Floats | None:
    """The point about which the port repeats, as seen along the axis, if there is one."""
    middle = Cylinder.about(body).centre
    shadow = body.project().translate(tuple(-middle))
    for folds in (2, 3, 5, 7, 11, 13, 17, 19):
        if (shadow - shadow.rotate(360 / folds)).area() < 0.02 * shadow.area():
            return middle
    return None


def _check_ends(cylinder: Cylinder, length: float) -> None:
    low, high = cylinder.low, cylinder.low + cylinder.length
    runs = f"the port runs from {low * 1e3:.6g} to {high * 1e3:.6g} mm along its axis"
    covers = low < _FLUSH * length and high > (1 - _FLUSH) * length
    if cylinder.length > length and not covers:
        raise InputError(f"{runs}, and the grain from 0 to {length * 1e3:g} mm. {_ask_origin()}")
    if 0 < high < (1 - _FLUSH) * length:
        notice = (
            f"{runs}, so it is not open at the aft end, {length * 1e3:g} mm; if it should be, "
            "check its unit, axis and origin."
        )
        warnings.warn(notice, BurnfrontWarning, stacklevel=2)
