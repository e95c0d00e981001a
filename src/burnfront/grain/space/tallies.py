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
    alive = np.cumsum(sums[:, :0:-1], axis=1)[:, ::-1]
    powers = depth[:, None] ** np.arange(5)
    swept = powers[:, 1:] / np.arange(1, 5)
    area = (alive[..., :3] * powers[:, :3]).sum(axis=-1)
    volume = alive[..., 9] - (alive[..., :3] * swept[:, :3]).sum(axis=-1)
    behind = alive[..., 3:6] * swept[:, :3] + alive[..., 6:9] * swept[:, 1:]
    return area, np.maximum(volume, 0), alive[..., 10] - behind.sum(axis=-1)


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
