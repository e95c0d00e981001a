"""Thrust curves for flight simulators: RASP's `.eng` and RockSim's `.rse`."""

import math
import re
from dataclasses import dataclass, field
from xml.etree import ElementTree

import numpy as np

from burnfront.errors import InputError, argument
from burnfront.grain.arrays import Floats
from burnfront.motor.figures import ACTION_LEVEL, thrust_span
from burnfront.motor.parts.settings import Hardware
from burnfront.units import STANDARD_GRAVITY

MIN_POINTS, DEFAULT_POINTS = 8, 200
_CLOSE_ENOUGH = 5e-4
"""Of the peak thrust."""
_LONGEST_DELAY = 89
"""OpenRocket takes a much longer one for a plugged motor, or drops it [s]."""


@dataclass(frozen=True, eq=False)
class Engine:
    """A motor as a flight simulator sees it, in SI. The curve starts at time zero."""

    designation: str
    time: Floats
    thrust: Floats
    hardware: Hardware
    """With its diameter and length."""
    impulse: float
    comment: str
    mass: Floats
    """Of the propellant left, at each time."""
    offset: Floats
    """Of that propellant's centre, aft of the motor's middle."""
    nozzle: dict[str, float] = field(default_factory=dict)
    """RockSim's `throatDia` and `exitDia`, where they are known."""


def check_for_flight(hardware: Hardware, suffix: str) -> None:
    """Refuse hardware that a simulator would fly wrongly."""
    for name, example in (("dry_mass", "450g"), ("diameter", "54mm"), ("length", "290mm")):
        if not getattr(hardware, name):
            raise InputError(
                f"a flight file needs the hardware's {name}; give it, like "
                f"{argument(name, example)}."
            )
    for delay in (float(word) for word in hardware.delays.split("-") if word != "P"):
        if delay > _LONGEST_DELAY:
            raise InputError(f"OpenRocket drops a delay of {delay:g} s; write P for plugged.")
        if delay % 1 and suffix == ".eng":
            raise InputError(
                f"OpenRocket drops a delay of {delay:g} s from a .eng file; give whole seconds, "
                "or write .rse."
            )


def _thinned(time: Floats, thrust: Floats, points: int) -> list[int]:
    """The rows that follow the curve best: each added is the furthest from the line so far."""
    kept = [0, len(time) - 1]
    while len(kept) < points:
        miss = abs(thrust - np.interp(time, time[kept], thrust[kept]))
        if miss.max() < _CLOSE_ENOUGH * thrust.max():
            break
        kept = sorted([*kept, int(miss.argmax())])
    return kept


def flight_curve(engine: Engine, points: int = DEFAULT_POINTS) -> tuple[Floats, Floats]:
    """Time [s] and thrust [N] as simulators want them, with the engine's impulse.

    It starts at (0, 0) and ends at the burn time with no thrust; between, thrust is above zero.
    """
    if points < MIN_POINTS:
        raise InputError(f"a thrust curve needs at least {MIN_POINTS} points.")
    if engine.impulse <= 0:
        raise InputError("this motor gives no thrust, so it has no curve to export.")
    burn_time = thrust_span(engine.time, engine.thrust, 1e-3)[1]
    tick = 10.0 ** math.floor(math.log10(burn_time) - 4)
    last = math.floor(burn_time / tick)
    ticks = engine.time / tick
    ticks = np.unique(np.clip(np.append(np.floor(ticks), np.ceil(ticks)), 1, last - 1))
    thrust = np.interp(ticks * tick, engine.time, engine.thrust).clip(1e-4 * engine.thrust.max())
    kept = _thinned(ticks, thrust, points - 2)
    time, thrust = np.r_[0, ticks[kept], last] * tick, np.r_[0, thrust[kept], 0]
    return time, thrust * (engine.impulse / np.trapezoid(thrust, time))


def _plain(value: float) -> str:
    """Seven digits and no exponent, which some readers take for a second number."""
    return np.format_float_positional(value, precision=7, fractional=False, trim="0")


def one_word(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9.+/-]+", "_", text).strip("_") or "unknown"


def _delays(hardware: Hardware) -> list[str]:
    """OpenRocket would drop `5.0`."""
    return [word if word == "P" else f"{float(word):g}" for word in hardware.delays.split("-")]


def eng_text(engine: Engine, points: int = DEFAULT_POINTS) -> str:
    """The RASP format."""
    hardware, mass = engine.hardware, float(engine.mass[0])
    check_for_flight(hardware, ".eng")
    time, thrust = flight_curve(engine, points)
    sizes = (f"{size * 1e3:.6g}" for size in (hardware.diameter, hardware.length))
    masses = _plain(mass), _plain(mass + hardware.dry_mass)
    delays, maker = "-".join(_delays(hardware)), one_word(hardware.maker)
    lines = [
        *(f"; {line}".encode("ascii", "replace").decode() for line in engine.comment.splitlines()),
        " ".join([engine.designation, *sizes, delays, *masses, maker]),
        *(f"{_plain(t)} {_plain(f)}" for t, f in zip(time[1:], thrust[1:], strict=True)),
    ]
    return "\n".join([*lines, ";", ""])


def rse_text(engine: Engine, points: int = DEFAULT_POINTS) -> str:
    """RockSim's format. The hardware's mass and the stack of grains are centred on its length.

    `cg` is the whole motor's, from its forward end: see OpenRocket's `RockSimMotorLoader` and
    `MassCalculation`.
    """
    hardware, dry, loaded = engine.hardware, engine.hardware.dry_mass, float(engine.mass[0])
    check_for_flight(hardware, ".rse")
    time, thrust = flight_curve(engine, points)
    mass = np.append(np.interp(time[:-1], engine.time, engine.mass), 0)
    offset = np.interp(time, engine.time, engine.offset)
    centre = hardware.length / 2 + offset * mass / (mass + dry)
    start, end = thrust_span(engine.time, engine.thrust, ACTION_LEVEL)
    numbers = {
        "dia": hardware.diameter * 1e3,
        "len": hardware.length * 1e3,
        **{key: diameter * 1e3 for key, diameter in engine.nozzle.items()},
        "initWt": (loaded + dry) * 1e3,
        "propWt": loaded * 1e3,
        "Itot": engine.impulse,
        "avgThrust": engine.impulse / (end - start),
        "peakThrust": engine.thrust.max(),
        "burn-time": time[-1],
        "Isp": engine.impulse / (loaded * STANDARD_GRAVITY),
        "massFrac": 100 * loaded / (loaded + dry),
    }
    words = {
        "mfg": "".join(filter(str.isprintable, hardware.maker)),
        "code": engine.designation,
        "Type": "reloadable",
        # RockSim marks a plugged motor by a very long delay.
        "delays": ",".join(_delays(hardware)).replace("P", "1000"),
        # Otherwise OpenRocket takes each point's `m` for the whole motor's, and loses the hardware.
        "auto-calc-mass": "1",
        "auto-calc-cg": "0",
    }
    root = ElementTree.Element("engine-database")
    attributes = words | {key: _plain(value) for key, value in numbers.items()}
    entry = ElementTree.SubElement(
        ElementTree.SubElement(root, "engine-list"), "engine", attributes
    )
    ElementTree.SubElement(entry, "comments").text = engine.comment
    data = ElementTree.SubElement(entry, "data")
    for row in zip(time, thrust, mass * 1e3, centre * 1e3, strict=True):
        entries = dict(zip(("t", "f", "m", "cg"), map(_plain, row), strict=True))
        ElementTree.SubElement(data, "eng-data", entries)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode") + "\n"
