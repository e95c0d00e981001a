"""Logs with random mixes of faults, against the truth: `python -m benchmarks.damaged_logs [N]`."""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from burnfront.grain import Finocyl, Grain, Star, Tube
from burnfront.motor import Firing, Options, StaticFire, read_motor, reduce_log, simulate

EXAMPLES = Path(__file__).parents[1] / "examples"
FAULTS = ("tare", "shift", "glitch", "weight", "knock", "flip", "saturated", "ends early")
CHANCES = (0.5, 0.4, 0.4, 0.4, 0.3, 0.25, 0.12, 0.12)


@cache
def firings() -> list[Firing]:
    """Neutral, progressive, regressive with a long tail, and with an ignition spike."""
    bates = read_motor(EXAMPLES / "bates.toml")
    star = Star(
        outer_radius=0.023,
        points=6,
        inner_radius=0.005,
        web=0.008,
        fillet=0.001,
        angle_fraction=0.8,
    )
    fins = Finocyl(outer_radius=0.023, core_radius=0.007, fins=6, fin_width=0.002, fin_length=0.008)
    shapes = Tube(outer_radius=0.023, core_radius=0.01), star, fins
    motors = [replace(bates, grains=[Grain(shape=s, length=0.2, inhibited="both")]) for s in shapes]
    erosive = bates.with_propellants(lambda each: replace(each, erosive_alpha=2e-5))
    filling = replace(erosive, options=Options(transient=True))
    return [simulate(motor) for motor in (bates, *motors, filling)]


def trial(seed: int) -> str:
    """What went wrong; empty if impulse is within 1 % and peak within 2 %, or a fault is named."""
    random = np.random.default_rng(seed)
    firing = firings()[seed % len(firings())]
    span = firing.burn_time
    step = span / 10 ** random.uniform(2.3, 3.7)
    time = np.arange(-random.uniform(1, 3) * span, random.uniform(2, 5) * span, step)
    true = np.interp(time, firing.time, firing.thrust, 0, 0)
    peak, faults = (
        true.max(),
        [f for f, p in zip(FAULTS, CHANCES, strict=True) if random.random() < p],
    )
    log = true + random.normal(0, 10 ** random.uniform(-3, -1.8) * peak, len(time))
    if "shift" in faults:
        log += random.uniform(-0.03, 0.03) * peak * (time / span).clip(0, 1)
    if "weight" in faults:
        start = random.choice([-0.9, 1.3]) * span
        log += random.uniform(0.1, 1.3) * peak * ((time > start) & (time < start + 0.6 * span))
    if "knock" in faults:
        log += random.uniform(0.2, 2) * peak * np.exp(-(((time / span - 1.15) / 0.01) ** 2))
    if "saturated" in faults:
        log = log.clip(max=random.uniform(0.6, 0.95) * peak)
    if "glitch" in faults:
        log[random.integers(len(log), size=3)] = random.choice([-30, -1, 1.5, 30], 3) * peak
    if "tare" in faults:
        log += random.uniform(-0.2, 0.2) * peak
    if "flip" in faults:
        log = -log
    kept = time < (random.uniform(0.4, 0.9) * span if "ends early" in faults else np.inf)
    burn = reduce_log(StaticFire(time[kept] + 50, log[kept]))
    errors = burn.total_impulse / np.trapezoid(true, time) - 1, burn.peak_thrust / peak - 1
    named = {
        name for name in ("saturated", "ends early", "may be a glitch") if name in str(burn.notes)
    }
    if false := named - {*faults, "may be a glitch"}:
        return f"{false} named falsely, with {faults}"
    if (abs(errors[0]) < 0.01 and abs(errors[1]) < 0.02) or named & set(faults):
        return ""
    if "glitch" in faults and named:
        return ""
    return f"impulse {errors[0]:+.1%} and peak {errors[1]:+.1%}, with {faults}: {burn.notes}"


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 2000
    failures = {seed: fault for seed in range(count) if (fault := trial(seed))}
    for seed, fault in failures.items():
        print(f"seed {seed}: {fault}")
    print(f"{count - len(failures):,} of {count:,} logs give the truth, or name their fault.")
