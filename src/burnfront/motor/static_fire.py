"""A measured firing, from a test stand's log."""

import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from burnfront.errors import BurnfrontWarning, InputError, located, unknown
from burnfront.grain.arrays import Floats
from burnfront.motor.quantities import shown
from burnfront.store import PathLike
from burnfront.tables import numbers, read_table, split_unit

MIN_SAMPLES = 8
_TARGETS = {"time": "s", "thrust": "N", "pressure": "Pa"}
_WORDS = {
    "time": {"time", "t", "timestamp", "elapsed", "seconds"},
    "thrust": {"thrust", "force", "load", "f"},
    "pressure": {"pressure", "press", "pc", "p"},
}
_SPELLINGS = {
    "time": {"s": "s sec secs second seconds", "ms": "ms msec millis", "us": "us µs μs"},
    "thrust": {
        "N": "n newton newtons",
        "kN": "kn",
        "lbf": "lbf lb lbs",
        "kgf": "kgf kg",
        "gf": "gf g",
    },
    "pressure": {
        "Pa": "pa",
        "kPa": "kpa",
        "MPa": "mpa",
        "bar": "bar barg bara",
        "psi": "psi psig psia",
        "atm": "atm",
    },
}
"""Stands write units in any letter case, and a load cell's as a mass."""
_SURELY_GAUGE = 5e4
"""An absolute pressure is not this low on a stand [Pa]."""


@dataclass(frozen=True, eq=False)
class StaticFire:
    """Thrust, pressure or both, at ascending times."""

    time: Floats
    """[s]"""
    thrust: Floats | None = None
    """[N]"""
    pressure: Floats | None = None
    """At the head end [Pa]."""
    gauge: bool = False
    """Whether `pressure` is over the ambient's, and not absolute."""

    def __post_init__(self) -> None:
        curves = [curve for curve in (self.thrust, self.pressure) if curve is not None]
        if not curves or any(len(curve) != len(self.time) for curve in curves):
            raise InputError(
                "a static fire needs thrust or pressure, with one value for each time."
            )
        if len(self.time) < MIN_SAMPLES or not (np.diff(self.time) > 0).all():
            raise InputError(f"a static fire needs at least {MIN_SAMPLES} ascending times.")
        for name in ("thrust", "pressure"):
            curve = getattr(self, name)
            if curve is not None and not (np.isfinite(curve).all() and curve.max() > -curve.min()):
                raise InputError(f"{name} shows no burn: it must rise above zero; check its sign.")

    def curves(self, ambient: float) -> dict[str, Floats]:
        """What was measured, by name, with pressure over an `ambient` pressure [Pa]."""
        found = {} if self.thrust is None else {"thrust": self.thrust}
        if self.pressure is not None:
            found["pressure"] = self.pressure - (0.0 if self.gauge else ambient)
        return found


def read_static_fire(
    path: PathLike,
    choices: Mapping[str, str] | None = None,
    *,
    names: Sequence[str] | None = None,
    gauge: bool | None = None,
) -> StaticFire:
    """The log in a table. Columns and units are taken from its header where that states them.

    `choices` gives what it does not: `time`, `thrust` or `pressure` to `"UNIT"`, `"COLUMN"`,
    `"COLUMN [UNIT]"` or `"none"`. `names` replaces the whole header. Pressure is absolute unless
    `gauge`, its unit or its lowest reading says otherwise. A steady reading before ignition is
    taken as the sensor's zero.
    """
    frame, choices = read_table(path, names), choices or {}
    with located(path):
        for role in choices.keys() - _TARGETS.keys():
            raise unknown("curve", role, _TARGETS)
        found = {role: _column(list(frame), role, choices.get(role, "")) for role in _TARGETS}
        picked = {role: column for role, column in found.items() if column}
        if "time" not in picked or len(picked) < 2:
            wanted = "time" if "time" not in picked else "thrust"
            raise InputError(
                f"none of its columns ({', '.join(frame):.200}) is named as "
                f"{wanted.replace('thrust', 'thrust or pressure')}; choose one, like "
                f'--{wanted} "COLUMN [{_TARGETS[wanted]}]".'
            )
        values = {role: _values(frame[name], role, unit) for role, (name, unit) in picked.items()}
        time, curves = _on_one_clock(values, frame.index)
        zeroed = {role for role, curve in curves.items() if _zero(role, curve)}
        if "pressure" in curves and gauge is None:
            header = f"{picked['pressure'][0]} {choices.get('pressure', '')}"
            stated = {"psig", "barg", "gauge"} & set(_tokens(header))
            gauge = bool(stated) or curves["pressure"].min() < _SURELY_GAUGE
        gauge = bool(gauge) or "pressure" in zeroed
        return StaticFire(time, curves.get("thrust"), curves.get("pressure"), gauge)


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text).lower())


def _spelt(role: str, word: str) -> str:
    units = _SPELLINGS[role].items()
    return next((unit for unit, spellings in units if word.lower() in spellings.split()), "")


def _stated_unit(role: str, header: str) -> str:
    if "/" in (bracketed := split_unit(header)[1]):
        return bracketed
    return next(filter(None, (_spelt(role, word) for word in _tokens(header)[::-1])), "")


def _column(headers: list[str], role: str, choice: str) -> tuple[str, str] | None:
    """The header of a role's column, and its unit if that is known."""
    choice = " ".join(choice.split())
    if choice.lower() == "none":
        return None
    unit = _spelt(role, choice.strip("[]"))
    if choice and not unit:
        name, unit = split_unit(choice)
        for wanted, given in ((choice, ""), (name, _spelt(role, unit) or unit)):
            for header in headers:
                if wanted.lower() in (header.lower(), split_unit(header)[0].lower()):
                    return header, given or _stated_unit(role, header)
        raise unknown(f"{role} column or unit", choice, [*headers, *_SPELLINGS[role]])
    named = [header for header in headers if _WORDS[role] & set(_tokens(header))]
    # Of `time [s]` and `T [K]`, only the one with a fitting unit can be meant.
    named = [header for header in named if _stated_unit(role, header)] or named
    named = [header for header in named if split_unit(header)[0].lower() == role] or named
    if len(named) > 1:
        raise InputError(
            f"{named[0]!r} and {named[1]!r} could both be {role}; choose one, like "
            f'--{role} "{named[0]}".'
        )
    if unit and not named:
        raise InputError(
            f'no column is named as {role}; choose one, like --{role} "COLUMN [{unit}]".'
        )
    return (named[0], unit or _stated_unit(role, named[0])) if named else None


def _values(column: pd.Series, role: str, unit: str) -> Floats:
    if not unit and column.dtype.kind != "O":
        raise InputError(
            f"column {column.name!r} states no unit of {role}; give it, like "
            f"--{role} {_TARGETS[role]}."
        )
    return numbers(column, _TARGETS[role], unit)


def _on_one_clock(values: dict[str, Floats], rows: pd.Index) -> tuple[Floats, dict[str, Floats]]:
    """Samples at one time are averaged, and a sensor's gaps are bridged."""
    clock = values.pop("time")
    timed = np.isfinite(clock)
    steps = np.diff(clock[timed])
    if (steps > 0).any() and (steps < 0).any():
        row = rows[timed][1:][np.argmax(steps * np.median(steps) < 0)]
        raise InputError(f"row {row}: time runs backward; keep one firing in a file, in order.")
    means = pd.DataFrame(values)[timed].groupby(clock[timed]).mean()
    if empty := [role for role in means if means[role].isna().all()]:
        raise InputError(f"its {empty[0]} column is empty; leave it out with --{empty[0]} none.")
    means = means.interpolate("index", limit_direction="both")
    return means.index.to_numpy(float), {role: np.array(means[role], float) for role in means}


def _zero(role: str, curve: Floats) -> bool:
    """Subtracts a steady reading before ignition in place, if there is one."""
    span = np.ptp(curve)
    idle = curve[: np.argmax(curve > curve.min() + span / 5)]
    if len(idle) < 5 * MIN_SAMPLES:
        return False
    early, later = (np.median(part) for part in np.array_split(idle, 3)[:2])
    if abs(later - early) > 5e-3 * span:
        return False
    curve -= early
    if role == "thrust" and abs(early) > 5e-3 * span:
        notice = f"thrust reads {shown(early, 'force')} before ignition; that is taken as zero."
        warnings.warn(notice, BurnfrontWarning, stacklevel=2)
    return True
