"""Fitting a motor's burn rate and efficiencies to a static fire.

The fit matches each curve's means over equal slices of the burn, and weighs their sum heavily.
Means change smoothly where a curve jumps, and do not depend on the rate of sampling; the sum
holds the impulse and the pressure integral, which decide the efficiencies.
"""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.linalg import block_diag, toeplitz
from scipy.optimize import least_squares

from burnfront.errors import BurnfrontWarning, InputError, unknown
from burnfront.grain.arrays import Floats
from burnfront.motor.comparison import Comparison, compare, over_ambient
from burnfront.motor.motor import Motor
from burnfront.motor.propellant import Propellant
from burnfront.motor.simulation import simulate
from burnfront.motor.static_fire import StaticFire
from burnfront.runtime.progress import task

_SLICES, _SUM_WEIGHT = 48, 4.0


class _Factor(NamedTuple):
    kind: str
    start: float
    low: float
    high: float
    scale: float = 1.0


FACTORS = {
    "burn_rate": _Factor("fraction", 1.0, 0.2, 5.0),
    "combustion_efficiency": _Factor("fraction", 1.0, 0.3, 1.5),
    "nozzle_efficiency": _Factor("fraction", 1.0, 0.3, 2.0),
    "throat_erosion": _Factor("erosion", 1e-11, 0.0, 5e-9, 1e-10),
    "erosive_alpha": _Factor("fraction", 5e-6, 0.0, 1e-3, 1e-5),
}
"""What can be fitted. The first three multiply the motor's values; the others replace them."""


def with_factors(motor: Motor, factors: Mapping[str, float]) -> Motor:
    """A motor with `FACTORS` applied, such as those fitted on another with the same propellant."""
    for name in factors.keys() - FACTORS.keys():
        raise unknown("factor", name, FACTORS)

    def changed(propellant: Propellant) -> Propellant:
        efficiency = propellant.combustion_efficiency * factors.get("combustion_efficiency", 1)
        return replace(
            propellant.faster(factors.get("burn_rate", 1)),
            combustion_efficiency=efficiency,
            erosive_alpha=factors.get("erosive_alpha", propellant.erosive_alpha),
        )

    nozzle = replace(
        motor.nozzle,
        efficiency=motor.nozzle.efficiency * factors.get("nozzle_efficiency", 1),
        erosion=factors.get("throat_erosion", motor.nozzle.erosion),
    )
    options = replace(motor.options, erosive=motor.options.erosive or "erosive_alpha" in factors)
    return replace(motor.with_propellants(changed), nozzle=nozzle, options=options)


@dataclass(frozen=True, eq=False)
class Calibration:
    before: Comparison
    after: Comparison
    factors: dict[str, float]
    uncertainty: dict[str, float]
    """One standard deviation, from this fire's misfit alone; not the scatter between firings."""

    @property
    def motor(self) -> Motor:
        """With the factors applied."""
        return self.after.firing.motor

    def summary(self) -> dict[str, Any]:
        """In SI and JSON's types."""
        fit = {"factors": self.factors, "uncertainty": self.uncertainty, "delay": self.after.delay}
        return self.before.summary() | fit | {"fitted": self.after.summary()}


def _chosen(measured: Sequence[str], names: Sequence[str] | None) -> list[str]:
    """Thrust alone cannot tell the efficiencies apart, and pressure does not see the nozzle's."""
    needs = {"combustion_efficiency": "pressure", "nozzle_efficiency": "thrust"}
    if not names:
        return ["burn_rate", *(name for name, curve in needs.items() if curve in measured)]
    for name in names:
        if name not in FACTORS:
            raise unknown("factor", name, FACTORS)
        if name in needs and needs[name] not in measured:
            raise InputError(f"{name} cannot be fitted without measured {needs[name]}.")
    return list(dict.fromkeys(names))


def _slice_means(time: Floats, curve: Floats, edges: Floats, is_whole: bool) -> Floats:
    """The first slice takes in all before it and, of a whole burn, the last all after it."""
    fine = np.union1d(time, edges.clip(time[0], time[-1]))
    total = cumulative_trapezoid(np.interp(fine, time, curve), fine, initial=0)
    reach = np.r_[-np.inf, edges[1:-1], np.inf if is_whole else edges[-1]]
    return np.diff(np.interp(reach, fine, total)) / np.diff(edges)


def _noise(miss: Floats, fitted: int) -> Floats:
    """The covariance of a curve's misses, which are much alike from one slice to the next."""
    likeness = np.clip(miss[1:] @ miss[:-1] / (miss @ miss + 1e-300), 0, 0.95)
    return miss @ miss / max(len(miss) - fitted, 1) * toeplitz(likeness ** np.arange(len(miss)))


def _bounds(motor: Motor, names: list[str]) -> Floats:
    """(3, factors) of start, low and high in each factor's scale, within what a motor allows."""
    room = {
        "combustion_efficiency": 1.499 / max(p.combustion_efficiency for p in motor.propellants),
        "nozzle_efficiency": 1.999 / motor.nozzle.efficiency,
    }
    rows = []
    for name in names:
        _, start, low, high, scale = FACTORS[name]
        high = min(high, room.get(name, high))
        rows.append(np.array([min(start, high), low, high]) / scale)
    return np.array(rows).T


def calibrate(motor: Motor, fire: StaticFire, names: Sequence[str] | None = None) -> Calibration:
    """Fit `FACTORS`, by default the burn rate and each efficiency that the log can tell."""
    before = compare(simulate(motor), fire)
    burn, span = before.burn, float(np.ptp(before.burn.time))
    chosen = _chosen(list(burn.curves), names)
    _check_plausible(before)
    count = min(_SLICES, len(burn.time) - 1)
    edges = np.linspace(burn.time[0], burn.time[-1], count + 1)
    means_of = partial(_slice_means, edges=edges, is_whole=burn.is_whole)
    wanted = {name: means_of(burn.time, curve) for name, curve in burn.curves.items()}
    one_curve = np.vstack([np.eye(count), np.full(count, _SUM_WEIGHT / count**0.5)])
    weights = block_diag(*[one_curve] * len(wanted))
    scales = np.array([FACTORS[name].scale for name in chosen])

    # The last unknown is the delay, as one plus its share of the burn.
    def comparison(x: Floats) -> Comparison:
        factors = dict(zip(chosen, x[:-1] * scales, strict=True))
        return Comparison(simulate(with_factors(motor, factors)), burn, float(x[-1] - 1) * span)

    def misses(now: Comparison) -> list[Floats]:
        time = now.firing.time + now.delay
        return [
            (means_of(time, over_ambient(now.firing, name)) - means) / means.max()
            for name, means in wanted.items()
        ]

    def residuals(x: Floats) -> Floats:
        advance(1)
        return weights @ np.concatenate(misses(comparison(x)))

    start, *bounds = np.column_stack([_bounds(motor, chosen), [1.0, 0.9, 1.25]])
    with task("Fitting") as advance:
        fit = least_squares(residuals, start, bounds=bounds, diff_step=1e-3, ftol=1e-6, max_nfev=60)
    after = comparison(fit.x)
    gain = np.linalg.pinv(fit.jac) @ weights
    noise = block_diag(*(_noise(miss, len(fit.x)) for miss in misses(after)))
    deviation = np.sqrt(np.diag(gain @ noise @ gain.T))
    for name, value, low, high in zip(chosen, fit.x, *bounds, strict=False):
        if value > 0.999 * high or value < 1.001 * low:
            notice = f"{name} stopped at the end of its range; check the motor and the log's units."
            warnings.warn(notice, BurnfrontWarning, stacklevel=2)
    if "nozzle_efficiency" in chosen and (found := after.firing.motor.nozzle.efficiency) > 1.02:
        notice = (
            f"the fitted nozzle efficiency is {found:.3g}, above 1, so it stands in for something "
            "else: a sensor's calibration, a wider throat, or separated flow."
        )
        warnings.warn(notice, BurnfrontWarning, stacklevel=2)
    factors, uncertainty = (
        dict(zip(chosen, (values[:-1] * scales).tolist(), strict=True))
        for values in (fit.x, deviation)
    )
    return Calibration(before, after, factors, uncertainty)


def _check_plausible(before: Comparison) -> None:
    measured = before.measured
    for name, value in before.predicted.items():
        if not measured[name] / 20 < value < measured[name] * 20:
            raise InputError(
                f"{name.replace('_', ' ')} is {measured[name]:.3g} in the log and {value:.3g} in "
                "the prediction (SI), too far apart to fit; check the log's units."
            )
