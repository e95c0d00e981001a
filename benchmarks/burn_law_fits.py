"""Burn laws from three noisy firings, against the truth: `python -m benchmarks.burn_law_fits [N]`.

Each trial hides a law, fires three small motors at about 2, 3 and 4.5 MPa, and logs them at 200 Hz
with 1 % noise. The fit starts from another law, and then predicts a larger motor at twice the mean
pressure of the firings.
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from burnfront.grain import Grain, Tube
from burnfront.motor import Motor, StaticFire, characterize, read_motor, simulate, size_nozzle

EXAMPLE = Path(__file__).parents[1] / "examples" / "bates.toml"
PRESSURES = (2.2e6, 3.3e6, 5e6)


class Trial(NamedTuple):
    exponent_error: float
    rate_error: float
    margin: float
    """The high estimate over the true peak, less one."""
    deviations: tuple[float, float]
    """The errors of exponent and rate, each over its stated deviation."""


def logged(motor: Motor, random: np.random.Generator) -> StaticFire:
    firing = simulate(motor)
    time = np.arange(-1, firing.burn_time + 1, 0.005) + random.uniform(0, 0.005)
    thrust, pressure = (
        np.interp(time, firing.time, curve, 0, 0) + random.normal(0, curve.max() / 100, len(time))
        for curve in (firing.thrust, firing.pressure - motor.options.ambient_pressure)
    )
    return StaticFire(time, thrust, pressure, gauge=True)


def _at(motor: Motor, pressure: float) -> Motor:
    return size_nozzle(motor, peak_pressure=pressure, nominal=True).motor


def trial(seed: int) -> Trial:
    random, guess = np.random.default_rng(seed), read_motor(EXAMPLE)
    true = guess.propellant.steeper(random.uniform(-0.15, 0.2), 5e6)
    true = replace(
        true.faster(random.uniform(0.7, 1.3)), combustion_efficiency=random.uniform(0.9, 1)
    )
    small = [_at(replace(guess, propellant=true, grains=guess.grains[:2]), p) for p in PRESSURES]
    found = characterize(
        [(replace(each, propellant=guess.propellant), logged(each, random)) for each in small]
    )
    tube = Grain(shape=Tube(outer_radius=0.043, core_radius=0.016), length=0.145)
    large = _at(replace(guess, propellant=true, grains=[tube] * 4), 2 * float(np.mean(PRESSURES)))
    high = simulate(replace(large, propellant=found.propellant)).peak_pressure_high
    law = true.laws[0]
    rate = law.coefficient * found.reference_pressure**law.exponent
    errors = found.exponent - law.exponent, found.rate - rate
    deviations = errors[0] / found.uncertainty["exponent"], errors[1] / found.uncertainty["rate"]
    return Trial(errors[0], errors[1] / rate, high / simulate(large).peak_pressure - 1, deviations)


if __name__ == "__main__":
    trials = [trial(seed) for seed in range(int(sys.argv[1]) if sys.argv[1:] else 200)]
    exponent, rate, margin, deviations = map(np.array, zip(*trials, strict=True))
    print(f"worst exponent error  {abs(exponent).max():.4f}")
    print(f"worst rate error      {abs(rate).max():.2%}")
    print(f"truth under the high  {np.count_nonzero(margin > 0)} of {len(trials)}")
    print(f"median margin         {np.median(margin):.1%}")
    print("errors in deviations  {:.2f} and {:.2f}, RMS".format(*np.sqrt((deviations**2).mean(0))))
