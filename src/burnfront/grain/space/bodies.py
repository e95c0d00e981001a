"""The bodies that solids build their ports from. The mesh library loads on first use."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from manifold3d import Manifold

ROUND = 180
"""The facets of a full circle, and so the `folds` of a body of revolution."""


def revolved(profile: ArrayLike) -> "Manifold":
    """The body that a closed profile of (z, radius) points [m] sweeps about the axis."""
    from manifold3d import CrossSection, FillRule

    points = np.asarray(profile, dtype=float)[:, ::-1].copy()
    return CrossSection([points], FillRule.EvenOdd).revolve(2 * ROUND)
