"""What a fit leaves in doubt: as sentences, and as a record that stays with the propellant."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from burnfront.errors import InputError
from burnfront.motor.parts.propellant import PropellantFit
from burnfront.motor.stand.comparison import Comparison
from burnfront.motor.stand.fitting import IDEAL_EFFICIENCY, Fit, Pair, fit_factors

POOR_FIT, PEAK_MISS = 0.04, 0.03
"""Shares of the measured peak."""
_UNTESTED_EXPONENT, _MOST_EXPONENT, _UNMEASURED_C_STAR = 0.1, 0.25, 0.03
"""Standard deviations."""
_CLOSE_FIT = 0.02


def check_plausible(before: Comparison) -> None:
    measured = before.measured
    for name, value in before.predicted.items():
        if not measured[name] / 20 < value < measured[name] * 20:
            raise InputError(
                f"{name.replace('_', ' ')} is {measured[name]:.3g} in the log and {value:.3g} in "
                "the prediction (SI), too far apart to fit; check the log's units."
            )


def untested_deviation(pairs: list[Pair], fit: Fit) -> float:
    """Of an exponent that was not fitted. The curve's shape may hint that it is further off."""
    free = fit_factors(pairs, [*fit.factors, "exponent"], fit.factors)
    hinted = abs(free.factors["exponent"] - 1) if free.misfit < _CLOSE_FIT else 0.0
    return float(np.clip(hinted / 1.5, _UNTESTED_EXPONENT, _MOST_EXPONENT))


def record_of(fit: Fit, pressure: float, **known: Any) -> PropellantFit:
    """The fit's covariance as a propellant keeps it; `known` fields take precedence."""
    names, shares = list(fit.factors), np.zeros((3, len(fit.factors)))
    for row, name in enumerate(("burn_rate", "exponent", "combustion_efficiency")):
        if name in names:
            shares[row, names.index(name)] = 1 if name == "exponent" else 1 / fit.factors[name]
    covariance = shares @ fit.covariance @ shares.T
    deviations = np.sqrt(covariance.diagonal())
    correlation = (covariance / (np.outer(deviations, deviations) + 1e-300)).clip(-1, 1)
    values = {
        "rate_deviation": deviations[0],
        "exponent_deviation": deviations[1],
        "c_star_deviation": deviations[2] or _UNMEASURED_C_STAR,
        "rate_with_exponent": correlation[0, 1],
        "rate_with_c_star": correlation[0, 2],
        "exponent_with_c_star": correlation[1, 2],
        "firing_scatter": fit.scatter,
    }
    rounded = {name: float(f"{min(value, 1):.4g}") for name, value in values.items()}
    fields: dict[str, Any] = rounded | known
    return PropellantFit(pressure=pressure, **fields)


def peak_cautions(after: Comparison) -> Iterator[str]:
    errors = after.errors
    if (miss := -errors.get("peak_pressure", 0)) > PEAK_MISS:
        yield (
            f"the fitted motor's peak pressure is {miss:.0%} below the log's, which is the unsafe "
            "side: the model cannot take this curve's shape. Go by the measured peak."
        )
    elif (miss := -errors.get("peak_thrust", 0)) > PEAK_MISS:
        yield (
            f"the fitted motor's peak thrust is {miss:.0%} below the log's, so its peak pressure "
            "may be as much too low; a slow gauge hides a spike."
        )


def factor_cautions(fit: Fit, nozzle_efficiency: float) -> Iterator[str]:
    """`nozzle_efficiency` is the first motor's, before the fit."""
    motor = fit.after[0].firing.motor
    if fit.gauge_reading < 0.99:
        yield (
            f"the log's pressure is {1 - fit.gauge_reading:.0%} too low for its thrust, even with "
            "an ideal nozzle, so the fit takes its level from the thrust. Check both sensors and "
            "the throat's diameter."
        )
    if motor.nozzle.efficiency > 1.001 * max(IDEAL_EFFICIENCY, nozzle_efficiency):
        yield (
            f"the fitted nozzle efficiency is {motor.nozzle.efficiency:.3g}, above an ideal "
            "nozzle's. Unless the load cell reads high, pressure is higher than predicted."
        )
    if (combustion := motor.propellant.combustion_efficiency) > 1.02:
        yield (
            f"the fitted combustion efficiency is {combustion:.3g}, above 1, so it stands in for "
            "something else, such as a hotter flame, a narrower throat or a gauge that reads high."
        )
    for name in fit.at_bounds:
        yield f"{name} stopped at the end of its range; check the motor and the log's units."
