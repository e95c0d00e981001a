"""Least squares between a motor's curves and a static fire's.

The fit matches each curve's means over equal slices of the burn, and weighs their sum heavily.
Means change smoothly where a curve jumps, and do not depend on the rate of sampling; the sum
holds the impulse and the pressure integral, which decide the efficiencies.
"""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, toeplitz
from scipy.optimize import least_squares

from burnfront.grain.arrays import Floats
from burnfront.motor.parts.motor import Motor
from burnfront.motor.simulation import simulate
from burnfront.motor.stand.comparison import Burn, Comparison, over_ambient, running_integral
from burnfront.motor.stand.factors import FACTORS, with_factors
from burnfront.runtime.progress import task

IDEAL_EFFICIENCY = 1.02
"""A nozzle's `efficiency` that cancels the least losses to friction and the throat."""
_SLICES, _SUM_WEIGHT = 48, 4.0


class Fit(NamedTuple):
    after: Comparison
    factors: dict[str, float]
    uncertainty: dict[str, float]
    misfit: float
    """RMS over the slices of all curves, as a share of their peaks."""
    gauge_reading: float
    """The log's pressure over that which its thrust needs; 1 if the two agree."""
    at_bounds: list[str]


def _slice_means(time: Floats, curve: Floats, edges: Floats, is_whole: bool) -> Floats:
    """The first slice takes in all before it and, of a whole burn, the last all after it."""
    fine = np.union1d(time, edges.clip(time[0], time[-1]))
    total = running_integral(fine, np.interp(fine, time, curve))
    reach = np.r_[-np.inf, edges[1:-1], np.inf if is_whole else edges[-1]]
    return np.diff(np.interp(reach, fine, total)) / np.diff(edges)


def _noise(miss: Floats, fitted: int) -> Floats:
    """The covariance of a curve's misses, which are much alike from one slice to the next."""
    likeness = np.clip(miss[1:] @ miss[:-1] / (miss @ miss + 1e-300), 0, 0.95)
    return miss @ miss / max(len(miss) - fitted, 1) * toeplitz(likeness ** np.arange(len(miss)))


def _bounds(motor: Motor, names: list[str], start: Mapping[str, float]) -> Floats:
    """(3, factors) of start, low and high in each factor's scale, within what a motor allows."""
    room = {
        "combustion_efficiency": 1.499 / max(p.combustion_efficiency for p in motor.propellants),
        "nozzle_efficiency": 1.999 / motor.nozzle.efficiency,
    }
    rows = []
    for name in names:
        _, usual, low, high, scale = FACTORS[name]
        high = min(high, room.get(name, high))
        rows.append(np.array([min(start.get(name, usual), high), low, high]) / scale)
    return np.array(rows).T


def fit_factors(motor: Motor, burn: Burn, names: list[str], start: Mapping[str, float]) -> Fit:
    """The named `FACTORS`, and a delay, sought from `start` or else from their usual values.

    No nozzle beats an ideal one. If a log has more thrust than its pressure allows, the thrust is
    believed, since that gives the higher pressure, and the gauge is taken to read low.
    """
    span, count = float(np.ptp(burn.time)), min(_SLICES, len(burn.time) - 1)
    edges = np.linspace(burn.time[0], burn.time[-1], count + 1)
    means_of = partial(_slice_means, edges=edges, is_whole=burn.is_whole)
    wanted = {name: means_of(burn.time, curve) for name, curve in burn.curves.items()}
    one_curve = np.vstack([np.eye(count), np.full(count, _SUM_WEIGHT / count**0.5)])
    weights = block_diag(*[one_curve] * len(wanted))
    scales = np.array([FACTORS[name].scale for name in names])
    best_nozzle = max(IDEAL_EFFICIENCY / motor.nozzle.efficiency, 1)
    fire = lru_cache(len(names) + 1)(simulate)  # the delay's derivative needs no new firing

    # The last unknown is the delay, as one plus its share of the burn.
    def tried(x: Floats) -> tuple[Comparison, dict[str, float], float]:
        factors, reading = dict(zip(names, (x[:-1] * scales).tolist(), strict=True)), 1.0
        if "combustion_efficiency" in factors and factors.get("nozzle_efficiency", 0) > best_nozzle:
            reading = best_nozzle / factors["nozzle_efficiency"]
            factors["nozzle_efficiency"] = best_nozzle
        firing = fire(with_factors(motor, factors))
        return Comparison(firing, burn, float(x[-1] - 1) * span), factors, reading

    def misses(x: Floats) -> list[Floats]:
        advance(1)
        now, _, reading = tried(x)
        curves = {name: over_ambient(now.firing, name) for name in wanted}
        if "pressure" in curves:
            curves["pressure"] *= reading
        time = now.firing.time + now.delay
        return [(means_of(time, curves[name]) - each) / each.max() for name, each in wanted.items()]

    first, *bounds = np.column_stack([_bounds(motor, names, start), [1.0, 0.9, 1.25]])
    with task("Fitting") as advance:
        found = least_squares(
            lambda x: weights @ np.concatenate(misses(x)),
            first,
            bounds=bounds,
            diff_step=1e-3,
            ftol=1e-3,
            max_nfev=60,
        )
        left = misses(found.x)
    after, factors, reading = tried(found.x)
    gain = np.linalg.pinv(found.jac) @ weights
    noise = block_diag(*(_noise(miss, len(found.x)) for miss in left))
    deviation = np.sqrt(np.diag(gain @ noise @ gain.T))[:-1] * scales
    stopped = (found.x > 0.999 * bounds[1]) | (found.x < 1.001 * bounds[0])
    return Fit(
        after,
        factors,
        uncertainty=dict(zip(names, deviation.tolist(), strict=True)),
        misfit=float(np.sqrt(np.mean(np.square(left)))),
        gauge_reading=reading,
        at_bounds=[name for name, stop in zip(names, stopped, strict=False) if stop],
    )
