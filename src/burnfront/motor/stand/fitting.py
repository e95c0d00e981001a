"""Least squares of motors' curves against their measured burns."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, toeplitz
from scipy.optimize import least_squares

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats
from burnfront.motor.firing import Firing
from burnfront.motor.parts.motor import Motor
from burnfront.motor.simulation import simulate
from burnfront.motor.stand.comparison import Comparison, over_ambient
from burnfront.motor.stand.factors import FACTORS, with_factors
from burnfront.motor.stand.filters import running_integral
from burnfront.motor.stand.reduction import Reduction
from burnfront.runtime.progress import task

IDEAL_EFFICIENCY = 1.02
"""A nozzle's `efficiency` that cancels the least losses to friction and the throat."""
LEAST_SCATTER = 0.01
"""No two firings are taken to agree more closely than this in burn rate."""
_SLICES, _SUM_WEIGHT = 48, 4.0
_EXPONENTS, _DELAYS = (-0.5, 0.9), (1.0, 0.9, 1.25)

Pair = tuple[Motor, Reduction]


class Fit(NamedTuple):
    after: list[Comparison]
    factors: dict[str, float]
    """Of `FACTORS`; `exponent` is one plus its change."""
    covariance: Floats
    """Of those factors."""
    scatter: float
    """The deviation in burn rate and c* from one firing to the next, as a share."""
    misfit: float
    """RMS over the slices of all curves, as a share of their peaks."""
    gauge_reading: float
    """The log's pressure over that which its thrust needs; 1 if the two agree."""
    at_bounds: list[str]

    @property
    def uncertainty(self) -> dict[str, float]:
        return dict(zip(self.factors, np.sqrt(self.covariance.diagonal()).tolist(), strict=True))


class _Slices:
    """A burn as the means of its curves over equal slices of time."""

    def __init__(self, burn: Reduction) -> None:
        self.burn, count = burn, min(_SLICES, len(burn.time) - 1)
        self.edges = np.linspace(burn.time[0], burn.time[-1], count + 1)
        self.wanted = {name: self._means(burn.time, curve) for name, curve in burn.curves.items()}
        one_curve = np.vstack([np.eye(count), np.full(count, _SUM_WEIGHT / count**0.5)])
        self.weights = block_diag(*[one_curve] * len(self.wanted))

    def _means(self, time: Floats, curve: Floats) -> Floats:
        """The first slice takes in all before it and, of a whole burn, the last all after it."""
        edges = self.edges
        fine = np.union1d(time, edges.clip(time[0], time[-1]))
        total = running_integral(fine, np.interp(fine, time, curve))
        reach = np.r_[-np.inf, edges[1:-1], np.inf if self.burn.is_whole else edges[-1]]
        return np.diff(np.interp(reach, fine, total)) / np.diff(edges)

    def misses(self, firing: Firing, delay: float, reading: float) -> list[Floats]:
        """For each curve, over its peak. A saturated sensor would cut off the prediction too."""
        found = []
        for name, wanted in self.wanted.items():
            curve = over_ambient(firing, name) * (reading if name == "pressure" else 1)
            curve = curve.clip(max=self.burn.ceilings.get(name, np.inf))
            found.append((self._means(firing.time + delay, curve) - wanted) / wanted.max())
        return found


def _noise(miss: Floats, fitted: int) -> Floats:
    """The covariance of a curve's misses, which are much alike from one slice to the next."""
    likeness = np.clip(miss[1:] @ miss[:-1] / (miss @ miss + 1e-300), 0, 0.95)
    return miss @ miss / max(len(miss) - fitted, 1) * toeplitz(likeness ** np.arange(len(miss)))


def _bounds(motors: Sequence[Motor], names: list[str], start: Mapping[str, float]) -> Floats:
    """(factors, 4) of start, low, high and scale, within what the motors allow."""
    propellants = [propellant for motor in motors for propellant in motor.propellants]
    exponents = [law.exponent for propellant in propellants for law in propellant.laws]
    room = {
        "combustion_efficiency": 1.499 / max(each.combustion_efficiency for each in propellants),
        "nozzle_efficiency": 1.999 / max(motor.nozzle.efficiency for motor in motors),
    }
    rows = []
    for name in names:
        if name == "exponent":
            low, high = 1 + _EXPONENTS[0] - min(exponents), 1 + _EXPONENTS[1] - max(exponents)
            usual, scale = 1.0, 1.0
        else:
            _, usual, low, high, scale = FACTORS[name]
        high = min(high, room.get(name, high))
        rows.append([np.clip(start.get(name, usual), low, high), low, high, scale])
    return np.array(rows)


def fit_factors(
    pairs: Sequence[Pair], names: list[str], start: Mapping[str, float], tolerance: float = 1e-3
) -> Fit:
    """The named factors, which all firings share, and a delay for each firing.

    They are sought from `start`, or else from their usual values. No nozzle beats an ideal one. If
    a log has more thrust than its pressure allows, the thrust is believed, since that gives the
    higher pressure, and the gauge is taken to read low.
    """
    motors, slices = [motor for motor, _ in pairs], [_Slices(burn) for _, burn in pairs]
    spans = np.array([np.ptp(burn.time) for _, burn in pairs])
    *limits, scales = _bounds(motors, names, start).T
    best_nozzle = max(IDEAL_EFFICIENCY / max(motor.nozzle.efficiency for motor in motors), 1)
    weights, count = block_diag(*(each.weights for each in slices)), len(names)
    pivot = mean_pressure(pairs) if "exponent" in names else 0.0

    @lru_cache(count + 1)  # a delay's derivative needs no new firing
    def fire(*x: float) -> tuple[list[Firing], dict[str, float], float]:
        factors, reading = dict(zip(names, (x * scales).tolist(), strict=True)), 1.0
        if "combustion_efficiency" in factors and factors.get("nozzle_efficiency", 0) > best_nozzle:
            reading = best_nozzle / factors["nozzle_efficiency"]
            factors["nozzle_efficiency"] = best_nozzle
        return [simulate(_changed(motor, factors, pivot)) for motor in motors], factors, reading

    # The last unknowns are the delays, each as one plus its share of the burn.
    def misses(x: Floats) -> list[Floats]:
        advance(1)
        firings, _, reading = fire(*x[:count])
        tried = zip(slices, firings, (x[count:] - 1) * spans, strict=True)
        return [
            miss for each, firing, delay in tried for miss in each.misses(firing, delay, reading)
        ]

    def residuals(x: Floats) -> Floats:
        try:
            return weights @ np.concatenate(misses(x))
        except InputError:  # pressure runs away, so the step is too long
            return np.full(len(weights), 1e3)

    delays = np.outer(_DELAYS, np.ones(len(pairs)))
    first, low, high = np.hstack([np.array(limits) / scales, delays])
    with task("Fitting") as advance:
        found = least_squares(
            residuals, first, bounds=(low, high), diff_step=1e-3, ftol=tolerance, max_nfev=60
        )
        left = misses(found.x)
    firings, factors, reading = fire(*found.x[:count])
    gain = np.linalg.pinv(found.jac)
    noise = weights @ block_diag(*(_noise(miss, count + 1) for miss in left)) @ weights.T
    between, scatter = _between_firings(found.jac, found.fun, slices, names)
    stopped = (found.x > 0.999 * high) | (found.x < 1.001 * low)
    lags = ((found.x[count:] - 1) * spans).tolist()
    return Fit(
        list(map(Comparison, firings, (burn for _, burn in pairs), lags)),
        factors,
        covariance=(gain @ (noise + between) @ gain.T)[:count, :count] * np.outer(scales, scales),
        scatter=scatter,
        misfit=float(np.sqrt(np.mean(np.concatenate(left) ** 2))),
        gauge_reading=reading,
        at_bounds=[name for name, stop in zip(names, stopped, strict=False) if stop],
    )


def _changed(motor: Motor, factors: Mapping[str, float], pivot: float) -> Motor:
    others = dict(factors)
    if change := others.pop("exponent", 1) - 1:
        motor = motor.with_propellants(lambda propellant: propellant.steeper(change, pivot))
    return with_factors(motor, others)


def _between_firings(
    jacobian: Floats, residual: Floats, slices: list[_Slices], names: list[str]
) -> tuple[Floats, float]:
    """The covariance that comes of each firing's own burn rate and c*, and their deviation.

    A firing's own values are those that would best remove its residual.
    """
    own = [names.index(name) for name in ("burn_rate", "combustion_efficiency") if name in names]
    if len(slices) == 1 or not own:
        return np.zeros((len(residual), len(residual))), LEAST_SCATTER
    ends = np.cumsum([len(each.weights) for each in slices])[:-1]
    parts = list(zip(np.split(jacobian, ends), np.split(residual, ends), strict=True))
    offsets = [
        np.linalg.lstsq(rows[:, [*own, len(names) + number]], miss, rcond=None)[0][:-1]
        for number, (rows, miss) in enumerate(parts)
    ]
    freedom = np.array([len(slices) - 1 - ("exponent" in names), len(slices) - 1])[: len(own)]
    estimate = np.square(offsets).sum(0) / freedom.clip(1)
    variance = np.where(freedom > 0, estimate, LEAST_SCATTER**2)
    blocks = [rows[:, own] * variance @ rows[:, own].T for rows, _ in parts]
    return block_diag(*blocks), max(float(np.sqrt(variance.sum())), LEAST_SCATTER)


def burning_pressures(motor: Motor, burn: Reduction, shares: Sequence[float]) -> Floats:
    """The pressures [Pa] under which these `shares` of the propellant burnt.

    With no gauge, the thrust gives them by the predicted thrust coefficient.
    """
    pressure = burn.pressure
    if pressure is None:
        firing = simulate(motor)
        per_newton = firing.mean_pressure * firing.burn_time / max(firing.total_impulse, 1e-9)
        pressure = burn.curves["thrust"] * per_newton
    order = np.argsort(pressure)
    burnt = np.cumsum((pressure.clip(0) * np.gradient(burn.time))[order])
    return np.interp(shares, burnt / burnt[-1], pressure[order])


def mean_pressure(pairs: Sequence[Pair]) -> float:
    """The geometric mean of the firings' pressures, to three digits [Pa]."""
    medians = [burning_pressures(motor, burn, [0.5])[0] for motor, burn in pairs]
    return float(f"{np.exp(np.log(medians).mean()):.3g}")
