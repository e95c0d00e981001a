"""Burn-back by Shapely's buffer, as a peer."""

import numpy as np
import shapely

SEGMENTS = 64
"""To a quadrant."""


def buffered(port: shapely.Polygon, radius: float, depths: np.ndarray) -> object:
    """One merged outline, buffered in one vectorised call, and cut only once it meets the case."""
    case = shapely.Point(0, 0).buffer(radius, quad_segs=SEGMENTS)
    shapely.prepare(case)
    grown = shapely.buffer(port, depths, quad_segs=SEGMENTS)
    fronts, late = shapely.boundary(grown), ~shapely.contains_properly(case, grown)
    fronts[late] = shapely.intersection(fronts[late], case)
    grown[late] = shapely.intersection(grown[late], case)
    return shapely.length(fronts), shapely.area(grown)
