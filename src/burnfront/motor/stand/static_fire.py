"""A measured firing, from a test stand's log."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from burnfront.documents import known_entries
from burnfront.errors import InputError, located
from burnfront.grain.arrays import Floats, Ints
from burnfront.motor.figures import entry
from burnfront.motor.stand.clock import on_one_clock
from burnfront.motor.stand.filters import block_means
from burnfront.motor.stand.log_columns import ROLES, column_of, no_column, read_sensor, read_time
from burnfront.motor.stand.logger_text import read_log_table
from burnfront.motor.stand.notes import Note
from burnfront.results import Result, View
from burnfront.store import PathLike
from burnfront.tables import words_in

MIN_SAMPLES = 8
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
    rows: Ints | None = None
    """Of the file, for each time."""
    notes: tuple[Note, ...] = ()

    def __post_init__(self) -> None:
        curves = [curve for curve in (self.thrust, self.pressure) if curve is not None]
        if not curves or any(len(curve) != len(self.time) for curve in curves):
            raise InputError(
                "a static fire needs thrust or pressure, with one value for each time."
            )
        if len(self.time) < MIN_SAMPLES or not (np.diff(self.time) > 0).all():
            raise InputError(f"a static fire needs at least {MIN_SAMPLES} ascending times.")
        if not all(np.isfinite(curve).all() for curve in curves):
            raise InputError("a static fire's readings must be finite.")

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
    thrust_calibration: str = "",
    pressure_calibration: str = "",
) -> StaticFire:
    """A log as it was written, in SI. `reduce_log` takes the same arguments, and cleans it too.

    Parameters
    ----------
    choices : dict, optional
        What the header does not state: `time`, `thrust` or `pressure` to `"UNIT"`, `"COLUMN"`,
        `"COLUMN [UNIT]"` or `"none"`.
    columns : list of str, optional
        Replaces the whole header.
    gauge : bool, optional
        By default pressure is absolute, unless its unit or its lowest reading says otherwise.
    sheet : str, optional
    thrust_calibration, pressure_calibration : str, optional
        For volts or counts: `"250 N/mV"`, or `"0.5 V = 0 psi, 4.5 V = 1600 psi"`.

    Examples
    --------
    >>> read_static_fire("examples/static_fire.csv", {"pressure": "none"}).pressure is None
    True
    """
    frame = read_log_table(path, columns, sheet)
    calibrations = {"thrust": thrust_calibration, "pressure": pressure_calibration}
    with located(path):
        choices = known_entries(choices or {}, "curve", ROLES)
        clock, curves, words = read_time(frame, choices.get("time", "")), {}, []
        for name, calibration in calibrations.items():
            if header := column_of(frame, ROLES[name], choices.get(name, "")):
                curves[name] = read_sensor(frame, header, ROLES[name], calibration)
                words += words_in(f"{header.text} {choices.get(name, '')} {calibration}")
            elif calibration:
                raise no_column(frame, name, ROLES[name])
        if not curves:
            raise no_column(frame, "thrust or pressure", ROLES["thrust"])
        time, curves, rows, notes = on_one_clock(clock, curves, frame.index.to_numpy())
        if "pressure" in curves and gauge is None:
            is_stated = bool({"psig", "barg", "kpag", "mpag", "gauge"} & set(words))
            lowest = block_means(curves["pressure"], len(time) // 1000 + 1).min()
            gauge = is_stated or float(lowest) < _SURELY_GAUGE
        thrust, pressure = curves.get("thrust"), curves.get("pressure")
        return StaticFire(time, thrust, pressure, bool(gauge), rows, tuple(notes))
