"""Can the search design a whole motor from a case, an impulse, a burn time and a pressure?"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.hidden_grains import HIDDEN_RANGES, random_grain
from burnfront.design import Brief, Family, Limit, optimize
from burnfront.errors import BurnfrontError
from burnfront.motor import Hardware, Motor, Nozzle, read_motor, simulate

EXAMPLE = read_motor(Path(__file__).parents[1] / "examples" / "bates.toml")
RANGES = HIDDEN_RANGES | {"tube": {"core_radius": (0.2, 0.6)}}
SHAPES = ("tube", "finocyl", "tube", "star")
TOLERANCES = {"length": 1e-4, "fraction": 5e-3}


@dataclass(frozen=True)
class Outcome:
    hidden: Motor
    verdict: str
    is_met: bool
    holds: bool
    """Whether every design keeps every limit when it is fired again, at every corner."""
    cpu_seconds: float


def corners(motor: Motor) -> Iterator[Motor]:
    """The motor, and it with its dimensions at every combination of their tolerances' ends."""
    yield motor
    grain, nozzle = motor.grains[0], motor.nozzle
    own = {v.name: TOLERANCES.get(v.kind) for v in grain.shape.variables()}
    own = {name: size for name, size in own.items() if size and getattr(grain.shape, name)}
    for *signs, length, throat, exit in product((-1, 1), repeat=len(own) + 3):
        values = {n: getattr(grain.shape, n) + s * own[n] for n, s in zip(own, signs, strict=True)}
        try:
            shape = replace(grain.shape, **values)
            made = replace(grain, shape=shape, length=grain.length + 1e-4 * length)
            yield replace(
                motor,
                grains=[made] * len(motor.grains),
                nozzle=replace(
                    nozzle,
                    throat_diameter=nozzle.throat_diameter + 1e-4 * throat,
                    exit_diameter=nozzle.exit_diameter + 1e-4 * exit,
                ),
            )
        except BurnfrontError:  # such as a fillet below zero
            continue


def _is_twin(corner: Motor, motor: Motor) -> bool:
    """The exit changes no pressure, so half the corners need no costly high estimate."""
    return corner.nozzle.exit_diameter < motor.nozzle.exit_diameter


def keeps(motor: Motor, limits: list[Limit]) -> bool:
    """Fires every corner, and compares plainly."""
    for corner in corners(motor):
        firing, grains = simulate(corner), corner.grains
        case = {
            "stack_length": sum(g.length for g in grains),
            "diameter": 2 * grains[0].outer_radius,
        }
        for limit in limits:
            if limit.figure == "peak_pressure_high" and _is_twin(corner, motor):
                continue
            value = case.get(limit.figure) or getattr(firing, limit.figure)
            if value < limit.bound if limit.side == "min" else value > limit.bound:
                return False
    return True


def random_motor(name: str, random: np.random.Generator) -> Motor:
    """One that raises no alert about its pressure, mass flux, Mach number or port."""
    while True:
        radius = random.uniform(0.02, 0.075)
        size = {"outer_radius": radius, "length": radius * random.uniform(2, 5)}
        grain = random_grain(Family.named(name, ""), RANGES[name], random, **size)
        count, throat = int(random.integers(1, 7)), radius * random.uniform(0.2, 0.8)
        motor = replace(
            EXAMPLE,
            grains=[grain] * count,
            nozzle=Nozzle(
                throat_diameter=throat,
                exit_diameter=throat * random.uniform(1.8, 2.5),
                efficiency=0.95,
            ),
            hardware=Hardware(diameter=2.15 * radius, length=1.05 * count * grain.length),
        )
        firing = simulate(motor)
        codes = {alert.code for alert in firing.alerts}
        if firing.peak_pressure > 2e6 and not codes & {
            "pressure",
            "mass_flux",
            "mach",
            "port_to_throat",
        }:
            return motor


def brief_for(motor: Motor) -> Brief:
    """It knows the case and the propellant, and nothing of the grains or the nozzle."""
    firing, radius = simulate(motor), motor.grains[0].outer_radius
    peaks = [simulate(m).peak_pressure_high for m in corners(motor) if not _is_twin(m, motor)]
    limits = [Limit("peak_pressure", "max", max(peaks))]
    for name, share in (("total_impulse", 0.02), ("burn_time", 0.05)):
        value = getattr(firing, name)
        limits += [Limit(name, "min", value * (1 - share)), Limit(name, "max", value * (1 + share))]
    nozzle = {
        "throat_diameter": (0.05 * radius, 1.2 * radius),
        "exit_diameter": (0.1 * radius, 2 * radius),
    }
    plain = replace(motor, nozzle=replace(motor.nozzle, throat_diameter=0.01, exit_diameter=0.02))
    return Brief(ranges={"outer_radius": radius} | nozzle, limits=limits, motor=plain)


def outcomes(cases: int, seed: int, first: int = 0) -> Iterator[Outcome]:
    """All of the search's settings are the defaults."""
    for case in range(first, cases):
        hidden = random_motor(SHAPES[case % len(SHAPES)], np.random.default_rng([seed, case]))
        brief, started = brief_for(hidden), time.process_time()
        found = optimize(brief)
        seconds = time.process_time() - started
        holds = all(
            keeps(each.motor, list(brief.all_limits)) for each in found.designs if each.motor
        )
        verdict = found.verdict
        if not found.designs and not keeps(hidden, list(brief.all_limits)):
            verdict += " The hidden motor breaks this brief too, at its tolerances."
        yield Outcome(hidden, verdict, bool(found.designs), holds, seconds)
