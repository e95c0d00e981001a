"""How high a motor's peak pressure may be, beside the nominal figure."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from burnfront.errors import SolverError
from burnfront.motor.ballistics.charge import Solved, divided
from burnfront.motor.ballistics.laws import law_records
from burnfront.motor.ballistics.marching import Resolution, march
from burnfront.motor.ballistics.outlet import outlet_of
from burnfront.motor.parts.motor import Motor
from burnfront.motor.parts.propellant import MAX_PRESSURE, Propellant

DEVIATIONS = 2.0
"""How far a fitted law is raised, in standard deviations."""
_COARSE = Resolution(steps=60, pressure_step=0.15, tolerance=1e-4)
_STATIONS = 24


def peak_pressures(motor: Motor, grains: Sequence[Solved], nominal: float) -> dict[str, float]:
    """The peak [Pa] as each cause is taken in, by the cause's name. The last is the highest."""
    grains = _along_the_port(motor, grains)
    peak = max(nominal, erosive := _peak(motor, grains))
    peaks = {"erosive burning and the port's loss": peak}
    fits = [propellant.fit for propellant in motor.propellants if propellant.fit]
    if fits:
        raised = motor.with_propellants(lambda propellant: _raised(propellant, peak))
        # The nominal peak may be the higher, since erosion also evens out a late peak.
        peak = max(peak, _peak(raised, grains) * peak / erosive)
        is_tested = all(fit.exponent_tested for fit in fits)
        cause = "the fit's uncertainty" + ("" if is_tested else " and an untested exponent")
        peaks[cause] = peak
    if any(fit.unfitted for fit in fits):
        erosion = min(motor.nozzle.erosion, *(fit.unfitted_erosion for fit in fits))
        unfitted = replace(
            motor.with_propellants(_unfitted), nozzle=replace(motor.nozzle, erosion=erosion)
        )
        plain = _peak(unfitted, grains, erosive=False)
        peaks["the motor as it was before the fit"] = max(peak, plain, _peak(unfitted, grains))
    return peaks


def _along_the_port(motor: Motor, grains: Sequence[Solved]) -> list[Solved]:
    """A prism burns as one station unless flow erodes it; other grains have theirs already."""
    total, found = sum(grain.length for grain in motor.grains), {}
    for each in dict.fromkeys(grains):
        count = max(round(_STATIONS * each.burn.grain.length / total), 1)
        found[each] = divided(each.burn, count) if each.burn.grain.is_prism else each
    return [found[each] for each in grains]


def _peak(motor: Motor, grains: Sequence[Solved], erosive: bool = True) -> float:
    laws = [law_records(propellant, mukunda=True) for propellant in motor.propellants]
    try:
        peak = march(grains, laws, outlet_of(motor), 0.0, erosive, _COARSE).pressure.max()
    except SolverError:  # a port that is nearly shut
        return MAX_PRESSURE
    return float(peak) if peak < MAX_PRESSURE else MAX_PRESSURE


def _raised(propellant: Propellant, pressure: float) -> Propellant:
    """The law, of those that the fit allows, that gives the most gas at `pressure`."""
    if not (fit := propellant.fit):
        return propellant
    covariance = fit.covariance + np.diag([fit.firing_scatter**2, 0, 0])
    # Pressure follows ln rate + exponent × ln(p / p₀) + ln c*.
    slopes = np.array([1, math.log(pressure / fit.pressure), 1])
    if (variance := slopes @ covariance @ slopes) <= 0:
        return propellant
    rate, exponent, c_star = DEVIATIONS * covariance @ slopes / math.sqrt(variance)
    return propellant.steeper(exponent, fit.pressure).faster(math.exp(rate + c_star))


def _unfitted(propellant: Propellant) -> Propellant:
    return replace(propellant.unfitted, density=propellant.density)
