"""The one measure of a step's error, which training, the guard and the audit share.

It compares the fourth roots of the species' amounts, so that a radical which starts an ignition
counts beside the products which end it. Amounts are (cells, species), in kmol/kg.
"""

import numpy as np

from burnfront.chemistry.drivers import Floats
from burnfront.surrogate.scope import Scope

IDLE = 0.015
"""In the longest step, a change of this times the square of a typical root counts as none."""
BOUND = 0.1
"""The most that a cell's answer may miss by, as a share of its change."""
MOST_HEATING = 9.0
"""The most that its temperature may be off [K]."""
_BURNT = 0.1
"""The typical root of gas that has its radicals."""


def roots(scope: Scope, amounts: Floats) -> Floats:
    return np.sqrt(np.sqrt(amounts.clip(0) + scope.faint))


def distance(scope: Scope, amounts: Floats, others: Floats) -> Floats:
    return np.linalg.norm(roots(scope, amounts) - roots(scope, others), axis=1)


def _typical_root(scope: Scope, amounts: Floats) -> Floats:
    return np.exp(np.log(roots(scope, amounts[:, scope.gauged])).mean(axis=1))


def size_of_change(scope: Scope, before: Floats, after: Floats, dt: Floats) -> Floats:
    """With a floor, which is lowest while a few faint radicals are all that can change."""
    typical = _typical_root(scope, after)
    floor = IDLE * typical**2 * np.sqrt(len(scope.changing) * dt / scope.job.steps[1])
    return distance(scope, before, after) + floor


def allowed_miss(scope: Scope, before: Floats, after: Floats, dt: Floats) -> Floats:
    """By the guard. It is up to twice as strict on the way to ignition, where errors add up."""
    share = (_typical_root(scope, before) / _BURNT).clip(0.5, 1) if scope.ignites else 1
    return share * BOUND * size_of_change(scope, before, after, dt)
