"""The star's burn-back in closed form, from ignition to the web.

Each formula is for half a sector, with the skeleton grown by `r = depth + fillet`. The straight
flank shortens until `r = H / cos θ`; afterwards only arcs remain.
"""

import math
from typing import NamedTuple

import numpy as np

from burnfront.grain.arrays import Floats
from burnfront.grain.neutrality import DEPTH_STEP
from burnfront.runtime.jit import kernel

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(10)
_SMOOTH_AFTER = 40
"""Depth steps past the branch point `r = H` after which a sum follows from its integral."""


class _HalfSector(NamedTuple):
    angle: float
    height: float
    """H, the distance of the skeleton's corner from the point's centre line."""
    arc: float
    flank: float
    slope: float
    """The perimeter's growth with `r` while the flank lasts."""
    flank_end: float
    area: float


@kernel
def _half_sector(star: Floats) -> _HalfSector:
    outer_radius, points, inner_radius, web, fillet, angle_fraction = star
    radius, angle = outer_radius - web - fillet, math.pi / points
    a = angle * angle_fraction
    height, run = radius * math.sin(a), radius * math.cos(a) - inner_radius
    flank, arc = math.hypot(height, run), radius * (angle - a)
    slope = math.atan2(run, height) - run / height + angle
    # A flank square to the centre line never ends; one that leans back needs the engine.
    flank_end = height * flank / max(run, 0.0) if run > -1e-12 * radius else math.nan
    area = (inner_radius * height + radius * arc) / 2
    return _HalfSector(angle, height, arc, flank, slope, flank_end, area)


@kernel
def _perimeter(half: _HalfSector, r: float) -> float:
    if r <= half.flank_end:
        return half.arc + half.flank + half.slope * r
    return half.arc + r * (half.angle + math.asin(min(half.height / r, 1.0)))


@kernel
def _area(half: _HalfSector, r: float) -> float:
    if r <= half.flank_end:
        return half.area + r * (half.arc + half.flank + half.slope * r / 2)
    # The triangle between the apex and the front's cusp, then sectors about the corner and axis.
    run = math.sqrt(max(half.flank**2 - half.height**2, 0.0))
    triangle = half.height * (run + math.sqrt(max(r * r - half.height**2, 0.0))) / 2
    return half.area + triangle + r * (half.arc + _perimeter(half, r)) / 2


@kernel
def _curved_sums(
    half: _HalfSector, first: float, step: float, terms: int, shift: float
) -> tuple[float, float]:
    """The sums of `perimeter - shift` and of its square over `r = first + i·step`."""
    height, total, squares = half.height, 0.0, 0.0
    direct = min(terms, max(0, _SMOOTH_AFTER - int((first - height) / step)))
    for i in range(direct):
        value = _perimeter(half, first + i * step) - shift
        total, squares = total + value, squares + value * value
    if direct == terms:
        return total, squares
    # Euler–Maclaurin's midpoint rule, in reverse: the integral, less a correction at each end.
    low, high = first + (direct - 0.5) * step, first + (terms - 0.5) * step
    for r, sign in ((low, 1.0), (high, -1.0)):
        perimeter = _perimeter(half, r)
        slope = (perimeter - half.arc) / r - height / math.sqrt(r * r - height * height)
        total += sign * slope * step / 24
        squares += sign * (perimeter - shift) * slope * step / 12
    # With r = H cosh u the integrand is smooth, even close to the branch point.
    start, stop = math.acosh(low / height), math.acosh(high / height)
    panels = 1 + int((stop - start) / 2)
    reach = (stop - start) / (2 * panels)
    for panel in range(panels):
        for node in range(len(_NODES)):
            decay = math.exp(-start - reach * (2 * panel + 1 + _NODES[node]))
            r = height * (1 / decay + decay) / 2
            value = half.arc + r * (half.angle + 2 * math.atan(decay)) - shift
            weight = _WEIGHTS[node] * reach * (r - height * decay) / step
            total, squares = total + weight * value, squares + weight * value * value
    return total, squares


@kernel
def summarize_stars(stars: Floats, out: Floats) -> None:
    """The perimeter's mean and deviation over the web [m], and the sliver fraction.

    `stars` is (designs, 6), in the order of `Star.variables()`; `out` is (designs, 3), and NaN
    where the closed form does not hold. The cost does not grow with the number of depths.
    """
    for design in range(len(stars)):
        outer_radius, points, _, web, fillet, _ = stars[design]
        half = _half_sector(stars[design])
        if math.isnan(half.flank_end):
            out[design] = math.nan
            continue
        samples = max(round(web / DEPTH_STEP), 1) + 1
        step, shift = web / (samples - 1), _perimeter(half, fillet)
        straight = np.floor(min(max((half.flank_end - fillet) / step + 1, 0), samples))
        rise = half.slope * step
        total, squares = _curved_sums(
            half, fillet + straight * step, step, samples - int(straight), shift
        )
        total += rise * straight * (straight - 1) / 2
        squares += rise * rise * straight * (straight - 1) * (2 * straight - 1) / 6
        mean, case = total / samples, half.angle * outer_radius**2 / 2
        out[design, 0] = 2 * points * (shift + mean)
        out[design, 1] = 2 * points * math.sqrt(max(squares / samples - mean * mean, 0.0))
        sliver = max(case - _area(half, web + fillet), 0.0)
        out[design, 2] = sliver / (case - _area(half, fillet))


@kernel
def star_curves(star: Floats, depth: Floats) -> tuple[Floats, Floats]:
    """One star's perimeter [m] and port area [m²] at depths up to its web."""
    half, halves, fillet = _half_sector(star), 2 * star[1], star[4]
    perimeter, area = np.empty_like(depth), np.empty_like(depth)
    for i in range(len(depth)):
        perimeter[i] = halves * _perimeter(half, depth[i] + fillet)
        area[i] = halves * _area(half, depth[i] + fillet)
    return perimeter, area


@kernel
def has_closed_form(star: Floats) -> bool:
    return not math.isnan(_half_sector(star).flank_end)
