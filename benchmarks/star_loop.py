"""Stars burnt back one at a time in plain NumPy, as a peer."""

import numpy as np


def numpy_loop(designs: np.ndarray) -> np.ndarray:
    """The `published` σ of each star, by the closed form at every 0.01 mm of its web."""
    sigmas = np.empty(len(designs))
    for row, (outer, points, inner, web, fillet, fraction) in enumerate(designs.tolist()):
        radius, sector = outer - web - fillet, np.pi / points
        a = sector * fraction
        height = radius * np.sin(a)
        theta = np.arctan2(height, radius * np.cos(a) - inner)
        r = fillet + np.linspace(0, web, round(web / 1e-5) + 1)
        split = np.searchsorted(r * np.cos(theta) > height, True)
        straight = height / np.sin(theta) + r[:split] * (np.pi / 2 - theta + a - 1 / np.tan(theta))
        curved = r[split:] * (a + np.arcsin(height / r[split:]))
        perimeter = (
            2e3 * points * (np.concatenate([straight, curved]) + (radius + r) * (sector - a))
        )
        sigmas[row] = perimeter.std() / np.sqrt(perimeter.mean())
    return sigmas
