"""A top that is flat beneath its noise: a sensor's ceiling, or a level burn?

An amplifier that clips before the noise is added repeats no reading, so `filters.saturated`
misses it.
"""

from dataclasses import dataclass

import numpy as np

from burnfront.grain.arrays import Floats
from burnfront.motor.stand import filters

_BLOCKS, _SHORTEST = 64, 5
"""The burn is averaged in blocks, of which a top fills at least a few."""
_LEAST_CHANGE = 0.05
"""In another sensor, as a share of its span. Throat erosion alone may give less."""


@dataclass(frozen=True)
class FlatTop:
    samples: slice
    is_ceiling: bool
    """Otherwise, the log cannot tell."""


def flat_top(values: Floats, other: Floats | None) -> FlatTop | None:
    """The flat top of a burn, unless it is known to be real. `other` is a second sensor's burn."""
    width = max(len(values) // _BLOCKS, 1)
    means = filters.block_means(values, width)
    if filters.noise(values) < 1e-4 * np.ptp(values):
        return None
    deviation = max(filters.noise(values) / np.sqrt(width), 5e-4 * np.ptp(means))
    tolerance = 3.5 * deviation
    level = means.max() - deviation
    for _ in range(3):
        start, stop = max(filters.runs(means >= level - tolerance), key=np.ptp)
        level = np.median(means[start:stop])
    top = means[start:stop]
    if len(top) < _SHORTEST or top[1:-1].std() > 1.7 * deviation:
        return None

    # How far the curve lies below the top, in tolerances, from each of its ends outward.
    before = (level - means[:start][::-1]) / tolerance
    after = (level - means[stop:]) / tolerance
    if _is_rounded(before, len(top)) or _is_rounded(after, len(top)):
        return None
    samples = slice(int(start * width), int(stop * width))
    if _meets_at_a_corner(before):
        return FlatTop(samples, is_ceiling=True)
    if other is not None:
        seen = filters.block_means(other, width)
        noise = 6 * filters.noise(other) / np.sqrt(width)
        if np.ptp(seen) > 4 * noise:
            change = np.ptp(seen[start + 1 : stop - 1])
            is_steady = change < _LEAST_CHANGE * np.ptp(seen) + noise
            return None if is_steady else FlatTop(samples, is_ceiling=True)
    if _meets_at_a_corner(after) or len(top) > len(means) / 2:
        return FlatTop(samples, is_ceiling=False)
    return None


def _is_rounded(drop: Floats, length: int) -> bool:
    """Half of its top's length further out, a parabola has fallen by about five tolerances."""
    return bool(len(drop) > length // 2 and drop[length // 2] < 10)


def _meets_at_a_corner(drop: Floats) -> bool:
    """Whether a steady slope runs into the top. A chamber that fills bends into its level."""
    clear = np.flatnonzero(drop > 6)
    if len(clear) == 0:
        return False
    near = max(int(clear[0]), 2)
    far = 2 * near + 1
    return bool(far < len(drop) and 1.4 * drop[near] < drop[far] < 2.7 * drop[near])
