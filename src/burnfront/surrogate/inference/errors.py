"""The one measure of a step's error, which training, the guard and the audit share.

It compares the fourth roots of the species' amounts, so that a radical which starts an ignition
counts beside the products which end it.
"""

import numpy as np

from burnfront.chemistry.drivers import Floats

FAINT = 1e-10
"""Amounts [kmol/kg] count linearly below this."""
IDLE = 2e-4
"""A change this small in the longest step counts as none, so errors in it are not relative."""
BOUND = 0.1
"""The most that a cell's answer may miss by, as a share of its change."""
MOST_HEATING = 8.0
"""The most that its temperature may be off [K]."""


def roots(amounts: Floats) -> Floats:
    return np.sqrt(np.sqrt(amounts.clip(0) + FAINT))


def size_of_change(before: Floats, after: Floats, share: Floats) -> Floats:
    """For amounts (cells, species), over steps that are this `share` of the longest."""
    return np.linalg.norm(roots(after) - roots(before), axis=1) + IDLE * share


def miss(learned: Floats, exact: Floats) -> Floats:
    return np.linalg.norm(roots(learned) - roots(exact), axis=1)
