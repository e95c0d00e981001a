"""A measured firing, from a test stand's log."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from burnfront.documents import known_entries
from burnfront.errors import BurnfrontWarning, InputError, argument, located
from burnfront.grain.arrays import Floats
from burnfront.motor.figures import entry
from burnfront.motor.stand.log_columns import ROLES
from burnfront.results import Result, View
from burnfront.store import PathLike
from burnfront.tables import Header, Role, find_column, read_column, read_table, words_in
from burnfront.units import shown

MIN_SAMPLES = 8
_LARGEST = 1e12
"""In SI, above any reading or clock; loggers write such numbers for a sensor that has failed."""
_SURELY_GAUGE = 5e4
"""An absolute pressure is not this low on a stand [Pa]."""


@dataclass(frozen=True, eq=False)
class StaticFire(Result):
    """A log as it was measured: thrust, pressure or both, at ascending times.

    Parameters
    ----------
    time, thrust, pressure : array
        [s], [N] and [Pa].
    gauge : bool
        Whether `pressure` is over the ambient's, and not absolute.
    """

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

    def view(self, units: str = "metric") -> View:
        names = [name for name in ROLES if getattr(self, name) is not None]
        return View(
            "A static fire, as it was logged",
            figures=[entry("samples", len(self.time)), entry("gauge", self.gauge)],
            curves=[entry(name, getattr(self, name)) for name in names],
        )


def read_static_fire(
    path: PathLike,
    choices: Mapping[str, str] | None = None,
    *,
    columns: Sequence[str] | None = None,
    gauge: bool | None = None,
    sheet: str | None = None,
) -> StaticFire:
    """The log in a table. Columns and units are taken from its header where that states them.

    `choices` gives what it does not: `time`, `thrust` or `pressure` to `"UNIT"`, `"COLUMN"`,
    `"COLUMN [UNIT]"` or `"none"`. `columns` replaces the whole header. Pressure is absolute unless
    `gauge`, its unit or its lowest reading says otherwise. A steady reading before ignition is
    taken as the sensor's zero.
    """
    frame, choices = read_table(path, columns, sheet), known_entries(choices or {}, "curve", ROLES)
    with located(path):
        found = {name: find_column(frame, ROLES[name], choices.get(name, "")) for name in ROLES}
        picked = {name: header for name, header in found.items() if header}
        if "time" not in picked or len(picked) < 2:
            wanted = "time" if "time" not in picked else "thrust"
            raise InputError(
                f"none of its columns ({', '.join(frame):.200}) is named as "
                f"{wanted.replace('thrust', 'thrust or pressure')}; choose one, like "
                f"{argument(wanted, f'COLUMN [{ROLES[wanted].unit}]')}."
            )
        values = {name: _values(frame, header, ROLES[name]) for name, header in picked.items()}
        time, curves = _on_one_clock(values, frame.index)
        zeroed = {role for role, curve in curves.items() if _zero(role, curve)}
        if "pressure" in curves and gauge is None:
            header = f"{picked['pressure'].text} {choices.get('pressure', '')}"
            stated = {"psig", "barg", "gauge"} & set(words_in(header))
            gauge = bool(stated) or curves["pressure"].min() < _SURELY_GAUGE
        gauge = bool(gauge) or "pressure" in zeroed
        return StaticFire(time, curves.get("thrust"), curves.get("pressure"), gauge)


def _values(frame: pd.DataFrame, header: Header, role: Role) -> Floats:
    with np.errstate(over="ignore"):
        values = read_column(frame, header, role)
    if len(rows := frame.index[abs(values) > _LARGEST]):
        cell = f"row {rows[0]}: {frame.at[rows[0], header.text]}"
        raise InputError(f"column {header.text!r}: {cell} is no reading; empty that cell.")
    return values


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
        advice = f"leave it out with {argument(empty[0], 'none')}"
        raise InputError(f"its {empty[0]} column is empty; {advice}.")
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
