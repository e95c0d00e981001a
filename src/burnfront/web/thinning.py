"""Long curves cut down to what a page can hold."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from burnfront.grain.arrays import Floats


def extremes(curves: Sequence[Floats], most: int) -> NDArray[np.intp]:
    """The indices of about `most` samples, which keep each curve's spikes and its band of noise."""
    count = len(curves[0])
    width = -(-2 * len(curves) * count // most)
    starts = np.arange(0, count, width)
    stretches = np.minimum(starts[:, None] + np.arange(width), count - 1)
    kept = [starts + pick(c[stretches], axis=1) for c in curves for pick in (np.argmin, np.argmax)]
    return np.arange(count) if count <= most else np.unique(np.r_[0, count - 1, *kept])


def simplified(points: Floats, most: int) -> Floats:
    """At most `most` of a line's (points, 2), chosen to keep its corners and steps in place."""
    # Stretched along its first axis, so that a distance from the line is an error in height.
    size, tolerance = np.ptp(points, axis=0) * (1e-6, 1), 1e-5
    size[size == 0] = 1
    while len(points) > most:
        line = shapely.LineString(points / size).simplify(tolerance, preserve_topology=False)
        points, tolerance = shapely.get_coordinates(line) * size, 1.5 * tolerance
    return points
