"""Sums over rays. Between events each sum is a polynomial in depth, so one pass gives a curve."""

import numpy as np

from burnfront.grain.arrays import Floats, Ints, as_variable
from burnfront.grain.plane.strips import count_up_to
from burnfront.grain.space.rays import Rays
from burnfront.runtime.jit import kernel


def tally(rays: Rays, depth: Floats, group: Ints, groups: int) -> tuple[Floats, Floats, Floats]:
    """Area, volume left and its moment about z = 0 for each group of rays: (groups, depths)."""
    outlasts = depth.searchsorted(rays.reach + 1e-9, "right")
    sums = np.zeros((groups, len(depth) + 1, 11))
    _add_rays(rays.point, rays.normal, rays.weight, rays.order, rays.reach, group, outlasts, sums)
    area, volume, moment = _at_depths(sums, depth)
    return area, volume, moment


@kernel
def _at_depths(sums: Floats, depth: Floats) -> Floats:
    """The polynomials of the rays that outlast each depth, read there: (3, groups, depths)."""
    curves = np.zeros((3, len(sums), len(depth)))
    for group in range(len(sums)):
        alive = np.zeros(11)
        for i in range(len(depth) - 1, -1, -1):
            for column in range(11):
                alive[column] += sums[group, i + 1, column]
            area, volume, moment, y, power = 0.0, alive[9], alive[10], depth[i], 1.0
            for k in range(3):
                area += alive[k] * power
                power *= y
                volume -= alive[k] * power / (k + 1)
                moment -= power * (alive[3 + k] / (k + 1) + alive[6 + k] * y / (k + 2))
            curves[0, group, i], curves[1, group, i] = area, max(volume, 0.0)
            curves[2, group, i] = moment
    return curves


@kernel
def _add_rays(
    point: Floats,
    normal: Floats,
    weight: Floats,
    order: Ints,
    reach: Floats,
    group: Ints,
    outlasts: Ints,
    sums: Floats,
) -> None:
    """By order: weight, weight·z and weight·dz/dy. Then the whole volume, and its moment."""
    for i in range(len(reach)):
        into, k, z, drift = sums[group[i], outlasts[i]], order[i], point[i, 2], normal[i, 2]
        full = weight[i] * reach[i] ** (k + 1)
        into[k] += weight[i]
        into[3 + k] += weight[i] * z
        into[6 + k] += weight[i] * drift
        into[9] += full / (k + 1)
        into[10] += full * (z / (k + 1) + drift * reach[i] / (k + 2))


def burnt_in_slabs(rays: Rays, depth: Floats, length: float, slabs: int) -> Floats:
    """The volume burnt in each of equal slabs along the axis: (slabs, depths)."""
    sums, per_length = np.zeros((slabs, len(depth) + 1, 4)), slabs / length
    place, drift = rays.point[:, 2] * per_length, rays.normal[:, 2] * per_length
    _add_crossings(place, drift, rays.weight, rays.order, rays.reach, depth, sums)
    return (np.cumsum(sums[:, :-1], axis=1) * depth[:, None] ** np.arange(4)).sum(axis=-1)


@kernel
def _add_crossings(
    place: Floats,
    drift: Floats,
    weight: Floats,
    order: Ints,
    reach: Floats,
    depth: Floats,
    sums: Floats,
) -> None:
    """A ray's swept volume joins a slab's polynomial when it enters, and freezes when it leaves."""
    for i in range(len(reach)):
        slab, power = min(max(int(place[i]), 0), len(sums) - 1), order[i] + 1
        rate, step = weight[i] / power, 1 if drift[i] > 0 else -1
        entered, since = 0.0, as_variable(0)
        while entered < reach[i]:
            left = reach[i]
            if drift[i] and 0 <= slab + step < len(sums):
                left = min(max((slab + (step > 0) - place[i]) / drift[i], entered), left)
            until = count_up_to(depth, left, since)
            sums[slab, since, power] += rate
            sums[slab, since, 0] -= rate * entered**power
            sums[slab, until, power] -= rate
            sums[slab, until, 0] += rate * left**power
            slab, entered, since = slab + step, left, until
