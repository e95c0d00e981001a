"""A firing for flight simulators: RASP's `.eng` and RockSim's `.rse`."""

import math
import re
import warnings
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain.arrays import Floats
from burnfront.motor.firing import Firing
from burnfront.motor.parts.motor import Motor
from burnfront.motor.parts.settings import Hardware
from burnfront.units import shown

MIN_POINTS, DEFAULT_POINTS = 8, 200
_CLOSE_ENOUGH = 5e-4
"""Of the peak thrust."""


def _check_hardware(motor: Motor) -> None:
    bare = replace(motor, hardware=Hardware())
    for name in ("diameter", "length"):
        if (outside := getattr(motor, name)) < (inside := getattr(bare, name)) * (1 - 1e-9):
            raise InputError(
                f"the hardware's {name} ({shown(outside, 'length')}) is less than the grains' "
                f"({shown(inside, 'length')}); correct it."
            )
    if not motor.hardware.dry_mass:
        notice = "no dry_mass is given, so the exported motor weighs only what its propellant does."
        warnings.warn(notice, BurnfrontWarning, stacklevel=3)


def _thinned(time: Floats, thrust: Floats, points: int) -> list[int]:
    """The rows that follow the curve best: each added is the furthest from the line so far."""
    kept = [0, len(time) - 1]
    while len(kept) < points:
        miss = abs(thrust - np.interp(time, time[kept], thrust[kept]))
        if miss.max() < _CLOSE_ENOUGH * thrust.max():
            break
        kept = sorted([*kept, int(miss.argmax())])
    return kept


def flight_curve(firing: Firing, points: int = DEFAULT_POINTS) -> tuple[Floats, Floats]:
    """Time [s] and thrust [N] as simulators want them, with the firing's impulse.

    It starts at (0, 0) and ends at the burn time with no thrust; between, thrust is above zero.
    """
    if points < MIN_POINTS:
        raise InputError(f"a thrust curve needs at least {MIN_POINTS} points.")
    if firing.total_impulse <= 0:
        raise InputError("this motor gives no thrust, so it has no curve to export.")
    _check_hardware(firing.motor)
    tick = 10.0 ** math.floor(math.log10(firing.burn_time) - 4)
    last = math.floor(firing.burn_time / tick)
    ticks = firing.time / tick
    ticks = np.unique(np.clip(np.append(np.floor(ticks), np.ceil(ticks)), 1, last - 1))
    thrust = np.interp(ticks * tick, firing.time, firing.thrust).clip(1e-4 * firing.peak_thrust)
    kept = _thinned(ticks, thrust, points - 2)
    time, thrust = np.r_[0, ticks[kept], last] * tick, np.r_[0, thrust[kept], 0]
    return time, thrust * (firing.total_impulse / np.trapezoid(thrust, time))


def _plain(value: float) -> str:
    """Seven digits and no exponent, which some readers take for a second number."""
    return np.format_float_positional(value, precision=7, fractional=False, trim="0")


def _one_word(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9.+/-]+", "_", text).strip("_") or "unknown"


def eng_text(firing: Firing, points: int = DEFAULT_POINTS) -> str:
    """The RASP format."""
    motor, mass = firing.motor, firing.propellant_mass
    time, thrust = flight_curve(firing, points)
    sizes = (f"{size * 1e3:.6g}" for size in (motor.diameter, motor.length))
    masses = _plain(mass), _plain(mass + motor.hardware.dry_mass)
    maker = _one_word(motor.hardware.maker)
    lines = [
        f"; {_one_word(motor.name)}: predicted by burnfront, not measured",
        " ".join([firing.designation, *sizes, motor.hardware.delays, *masses, maker]),
        *(f"{_plain(t)} {_plain(f)}" for t, f in zip(time[1:], thrust[1:], strict=True)),
    ]
    return "\n".join([*lines, ";", ""])


def rse_text(firing: Firing, points: int = DEFAULT_POINTS) -> str:
    """RockSim's format. The hardware's mass and the stack of grains are centred on its length.

    `cg` is the whole motor's, from its forward end: see OpenRocket's `RockSimMotorLoader` and
    `MassCalculation`.
    """
    motor, dry, loaded = firing.motor, firing.motor.hardware.dry_mass, firing.propellant_mass
    time, thrust = flight_curve(firing, points)
    mass = np.append(np.interp(time[:-1], firing.time, firing.mass), 0)
    stack = sum(grain.length for grain in motor.grains)
    offset = np.interp(time, firing.time, firing.centre_of_mass) - stack / 2
    centre = motor.length / 2 + (offset * mass / (mass + dry) if dry else offset)
    numbers = {
        "dia": motor.diameter * 1e3,
        "len": motor.length * 1e3,
        "throatDia": motor.nozzle.throat_diameter * 1e3,
        "exitDia": motor.nozzle.exit_diameter * 1e3,
        "initWt": (loaded + dry) * 1e3,
        "propWt": loaded * 1e3,
        "Itot": firing.total_impulse,
        "avgThrust": firing.mean_thrust,
        "peakThrust": firing.peak_thrust,
        "burn-time": time[-1],
        "Isp": firing.specific_impulse,
        "massFrac": 100 * loaded / (loaded + dry),
    }
    words = {
        "mfg": "".join(filter(str.isprintable, motor.hardware.maker)),
        "code": firing.designation,
        "Type": "reloadable",
        # RockSim marks a plugged motor by a very long delay.
        "delays": motor.hardware.delays.replace("-", ",").replace("P", "1000"),
        # Otherwise OpenRocket takes each point's `m` for the whole motor's, and loses the hardware.
        "auto-calc-mass": "1",
        "auto-calc-cg": "0",
    }
    root = ElementTree.Element("engine-database")
    attributes = words | {key: _plain(value) for key, value in numbers.items()}
    engine = ElementTree.SubElement(
        ElementTree.SubElement(root, "engine-list"), "engine", attributes
    )
    ElementTree.SubElement(engine, "comments").text = "Predicted by burnfront, not measured."
    data = ElementTree.SubElement(engine, "data")
    for row in zip(time, thrust, mass * 1e3, centre * 1e3, strict=True):
        entries = dict(zip(("t", "f", "m", "cg"), map(_plain, row), strict=True))
        ElementTree.SubElement(data, "eng-data", entries)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode") + "\n"
