"""Which of a drawing's loops is the case. One loop too many turns port into propellant."""

import warnings

import numpy as np
import shapely

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain.entries import how_to_give
from burnfront.grain.plane.outline import Loop, circle, corners, flatten

_SAME_RADIUS = 2e-3
_LONGEST_CHORD = 0.27
"""Of a polygon that stands for a circle, over its radius: it has 24 sides or more."""
_OFF_AXIS = 0.02
_THIN, _THICK = 0.85, 0.6
"""Inner over outer radius: above the first a ring is thin, and below the second it is thick."""
_IF_PORT = 'add outer_circle = "port" to the grain file.'


def without_case(
    loops: list[Loop], given: float | None, *, may_have_liner: bool
) -> tuple[list[Loop], float | None]:
    """The port's loops about the case's axis, and its radius [m], which may be `given`."""
    circles = [(found, i) for i, loop in enumerate(loops) if (found := _circle(loop))]
    circles.sort(key=lambda each: -each[0][1])
    fitting = [each for each in circles if given and abs(each[0][1] / given - 1) < _SAME_RADIUS]
    if len(loops) > 1 and circles:
        (centre, radius), index = (fitting or circles)[0]
        rest = [loop - (centre.real, centre.imag, 0) for i, loop in enumerate(loops) if i != index]
        if fitting:  # what surrounds the case is its outer wall, or the sheet's frame
            rest = [loop for loop in rest if _share_of_wall(loop, radius * 1.001) < 1]
            lining = _linings(rest, radius) if may_have_liner else []
            if lining and lining[0] > _THIN * radius:
                notice = (
                    f"the circle of radius {lining[0] * 1e3:g} mm is read as a port with an "
                    f"island. If it is the inside of a liner, {_give_radius(lining[0])}."
                )
                warnings.warn(notice, BurnfrontWarning, stacklevel=2)
            return rest, given
        if max(abs(corners(flatten(loop))).max() for loop in rest) <= radius * (1 + _SAME_RADIUS):
            if given is not None:
                raise InputError(
                    f"its outer circle has a radius of {radius * 1e3:g} mm, and outer_radius is "
                    f"{given * 1e3:g} mm. If that circle is the case, leave outer_radius out; if "
                    f"it is a port with an island, {_IF_PORT}"
                )
            if may_have_liner and (lining := _linings(rest, radius)):
                sizes = " or ".join(f"{each * 1e3:g}" for each in (*lining[::-1], radius))
                raise InputError(
                    f"the propellant may end at the circle of radius {sizes} mm. If the others are "
                    f"a liner or a casing, {_give_radius(lining[-1])}; for a rod in a tube, give "
                    "the tube's outer radius."
                )
            return rest, radius
    if given and any(_share_of_wall(loop, given * (1 - _SAME_RADIUS)) > 0.5 for loop in loops):
        raise InputError(
            "a loop takes in most of the case's wall, as the propellant's outline or a frame "
            f"would. Draw only the port; or, if this is the port, {_IF_PORT}"
        )
    return loops, given


def _give_radius(radius: float) -> str:
    return how_to_give("outer_radius", f"{radius * 1e3:g}mm")


def _linings(loops: list[Loop], case: float) -> list[float]:
    """The radii [m], falling, of circles about the axis that may each be the propellant's edge.

    Such a circle has more in it. Only a round rod in a thick tube is taken for what it seems.
    """
    circles = [_circle(loop) for loop in loops]
    radii = [found[1] for found in circles if found and abs(found[0]) < _OFF_AXIS * case]
    nearest = min((abs(corners(flatten(loop))).min() for loop in loops), default=case)
    rings = sorted((radius for radius in radii if nearest < 0.97 * radius), reverse=True)
    if len(radii) == len(loops) and rings and rings[0] < _THICK * case:
        return []
    return rings


def _circle(loop: Loop) -> tuple[complex, float] | None:
    """A loop's centre and radius, if it is a circle: of arcs, a spline or many lines."""
    xy = flatten(loop)
    points = corners(xy) - (middle := complex(*xy.mean(axis=0)))
    terms = np.column_stack([2 * points.real, 2 * points.imag, np.ones(len(points))])
    centre = complex(*np.linalg.lstsq(terms, abs(points) ** 2)[0][:2])
    radii, chords = abs(points - centre), abs(points - np.roll(points, 1))
    is_round = np.ptp(radii) < 1e-3 * radii[0] and chords.max() < _LONGEST_CHORD * radii[0]
    return (middle + centre, float(f"{radii.mean():.12g}")) if is_round else None


def _share_of_wall(loop: Loop, radius: float) -> float:
    """How much of a circle about the axis a loop encloses."""
    points = flatten(loop)
    if len(points) < 3 or abs(corners(points)).max() < radius:
        return 0.0
    return float(shapely.contains_xy(shapely.Polygon(points), flatten(circle(radius))).mean())
