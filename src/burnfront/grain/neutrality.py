"""The two measures of how far a burning surface strays from constant."""

from typing import Any

import numpy as np

from burnfront.errors import unknown

MEASURES = ("relative", "published")

DEPTH_STEP = 1e-5
"""Both measures sample the perimeter this far apart, with both ends included [m]."""


def neutrality(mean: Any, deviation: Any, measure: str) -> Any:
    """A measure from the perimeter's mean and population standard deviation [m].

    `relative` is Equation 1 of Oh et al., in per cent. `published` is what their tables hold:
    the deviation over the square root of the mean, both in millimetres.
    """
    if measure == "relative":
        return 100 * deviation / mean
    if measure == "published":
        return 1e3 * deviation / np.sqrt(1e3 * mean)
    raise unknown("neutrality measure", measure, MEASURES)
