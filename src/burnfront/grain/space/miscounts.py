"""How far the rays may miscount the area at each depth, and which patches need more of them.

A patch whose rays all still travel, or have all stopped, is counted rightly. One that is stopped
in part miscounts by about half a ray, and such errors add as squares. Rays that fan out carry more
area the further they go, so a few that are too few for a late burn can be plenty for an early one.
"""

import math
from typing import NamedTuple

import numpy as np

from burnfront.grain.arrays import Floats, Ints
from burnfront.runtime.jit import kernel

TOLERANCE = 1e-3
"""For the standard deviation of the area at any depth, as a share of that area."""
_HEAVIEST = 5e-4
"""The share of the area that one ray may carry, as its patch may hide what no ray has met."""
_SHALLOWEST, _GROWTH = 1e-3, 1.01
"""The error is checked at depths that start here and grow by this factor."""


class Spans(NamedTuple):
    """For each patch: its heaviest ray, and the checked depths over which its rays stop."""

    weight: Floats
    miscount: Floats
    """In rays, at those depths."""
    order: Ints
    first: Ints
    stop: Ints


def miscounted_rays(strips: Ints) -> Floats:
    """For one of this many strips of a lattice, whose errors cancel in part."""
    return 0.5 * np.minimum((10 / strips) ** 0.25, 1)


def checks_passed(reach: Floats) -> Ints:
    """How many of the checked depths a ray gets to."""
    least = _SHALLOWEST / _GROWTH**0.5
    return (np.log(np.maximum(reach, least) / _SHALLOWEST) / math.log(_GROWTH) + 1).astype(np.int64)


def shortfalls(
    spans: Spans, weight: Floats, order: Ints, passed: Ints, small_area: float
) -> tuple[Floats, float]:
    """The factor by which each patch has too few rays, and the largest error at any depth.

    `weight`, `order` and `passed`, from `checks_passed`, are those of the rays. An area under
    `small_area` is held to the same absolute error as that.
    """
    checks = int(passed.max()) + 1
    powers = (_SHALLOWEST * _GROWTH ** np.arange(checks)) ** np.arange(3)[:, None]
    stopping = np.bincount(order * checks + passed, weight, 3 * checks).reshape(3, checks)
    travelling = np.cumsum(stopping[:, ::-1], axis=1)[:, ::-1] - stopping
    area = np.maximum((travelling * powers).sum(axis=0), small_area)
    # Where the area falls as steeply as at a jump, the area just before is the measure.
    share = powers / np.maximum(area, np.append(0, area[:-1]))
    stop = np.minimum(spans.stop, checks - 1)
    return _shortfalls(spans.weight, spans.miscount, spans.order, spans.first, stop, share)


@kernel
def _shortfalls(
    weight: Floats, miscount: Floats, order: Ints, first: Ints, stop: Ints, share: Floats
) -> tuple[Floats, float]:
    """`share` is (orders, checks): that of the area which a ray of unit weight carries."""
    checks = share.shape[1]
    squares, sums, factor = np.zeros(checks), np.zeros(checks), np.zeros(len(weight))
    for patch in range(len(weight)):
        for check in range(first[patch], stop[patch]):
            error = miscount[patch] * weight[patch] * share[order[patch], check]
            squares[check] += error * error
            sums[check] += error
    heaviest, largest = np.zeros((3, checks + 1)), 0.0
    for check in range(checks):
        largest = max(largest, math.sqrt(squares[check]))
        for power in range(3):
            heaviest[power, check + 1] = max(heaviest[power, check], share[power, check])
    for patch in range(len(weight)):
        factor[patch] = weight[patch] * heaviest[order[patch], stop[patch]] / _HEAVIEST
        for check in range(first[patch], stop[patch]):
            if squares[check] > TOLERANCE**2:
                # With no error above TOLERANCE² / sum, the squares add up to TOLERANCE² at most.
                error = miscount[patch] * weight[patch] * share[order[patch], check]
                factor[patch] = max(factor[patch], math.sqrt(error * sums[check]) / TOLERANCE)
    return factor, largest
