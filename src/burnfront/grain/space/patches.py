"""Patches: the parts of a face, an edge's fan or a vertex's cone that each get a lattice of rays.

Every such feature is mapped onto the unit square, whose points are written u + iv.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from burnfront.grain.arrays import Flags, Floats, Ints, Points

_GOLDEN = (math.sqrt(5) - 1) / 2
_FEWEST, _MOST = 8, 48
"""Rays of a patch that has been divided."""


class Patches(NamedTuple):
    """Rectangles, whose rays are evenly spaced `along` and follow the golden ratio `across`."""

    feature: Ints
    corner: Points
    along: Points
    across: Points
    rays: Ints
    shift: Points
    """Of the lattice; random, so that like features do not all miscount alike."""
    strips: Ints
    """How many patches the same lattice runs through."""

    def chosen(self, index: Ints) -> "Patches":
        return Patches._make(column[index] for column in self)

    def lattice(self) -> tuple[Floats, Floats]:
        """Each ray's place along and across its patch, from 0 to 1."""
        index = np.arange(self.rays.sum()) - self.for_rays(self.starts())
        turns = index * _GOLDEN + self.for_rays(self.shift.imag)
        along = (index + self.for_rays(self.shift.real)) / self.for_rays(self.rays)
        return along, turns - np.floor(turns)

    def starts(self) -> Ints:
        """Each patch's first ray."""
        return np.cumsum(self.rays) - self.rays

    def for_rays(self, values: Any) -> Any:
        """Each patch's value, once for each of its rays."""
        return np.repeat(values, self.rays, axis=0)


def first_patches(rays: Floats, along_v: Flags) -> Patches:
    """Features with about this many `rays` each."""
    count = len(rays)
    along, across = np.where(along_v, 1j, 1), np.where(along_v, 1, 1j)
    return _strips(np.arange(count), np.zeros(count, complex), along, across, rays, seed=0)


def divided(patches: Patches, reach: Floats, factor: Floats, seed: int) -> Patches:
    """Patches with `factor` times the rays, cut along the way that their rays' `reach` changes."""
    level, starts = np.log(reach + 1e-3), patches.starts()
    level -= patches.for_rays(np.add.reduceat(level, starts) / patches.rays)
    change_along, change_across = (
        abs(np.add.reduceat(level * place, starts)) for place in patches.lattice()
    )
    turn = (change_across > change_along) & (patches.rays >= _FEWEST)
    along = np.where(turn, patches.across, patches.along)
    across = np.where(turn, patches.along, patches.across)
    rays = np.maximum(patches.rays * factor, _FEWEST)
    finer = _strips(patches.feature, patches.corner, along, across, rays, seed)
    return finer.chosen(np.argsort(finer.feature, kind="stable"))


def _strips(
    feature: Ints, corner: Points, along: Points, across: Points, rays: Floats, seed: int
) -> Patches:
    """Each rectangle as equal strips, through which one lattice runs on."""
    strips = np.ceil(rays / _MOST).astype(np.int64)
    whole = np.repeat(np.arange(len(rays)), strips)
    index = np.arange(len(whole)) - (np.cumsum(strips) - strips)[whole]
    each = np.ceil(rays[whole] / strips[whole]).astype(np.int64)
    step = along[whole] / strips[whole]
    first, second = np.random.default_rng(seed).random((2, len(rays)))
    shift = first[whole] + 1j * (second[whole] + index * each * _GOLDEN)
    start = corner[whole] + index * step
    return Patches(feature[whole], start, step, across[whole], each, shift, strips[whole])
