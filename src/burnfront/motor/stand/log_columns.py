"""The columns of a test stand's log, and the calibrations that turn volts into SI."""

import re

import numpy as np
import pandas as pd

from burnfront.errors import InputError, argument, located
from burnfront.grain.arrays import Floats
from burnfront.motor.stand.clock import clock_seconds, is_clock
from burnfront.tables import Header, Role, find_column, numbers, read_column, words_in
from burnfront.units import common_unit, conversion, parse_quantity

TIME = Role(
    "time",
    "s",
    words=("time", "t", "timestamp", "stamp", "elapsed", "seconds", "millis", "micros", "clock"),
    choosable=True,
)
THRUST = Role("thrust", "N", words=("thrust", "force", "load", "loadcell", "f"), choosable=True)
PRESSURE = Role("pressure", "Pa", words=("pressure", "press", "pc", "p"), choosable=True)
ROLES = {role.name: role for role in (TIME, THRUST, PRESSURE)}

_LARGEST, _MOST_FAILURES = 1e12, 3
"""In SI, above any reading or clock; loggers write such numbers for a sensor that has failed."""
_SIGNALS = {"v": "V", "volts": "V", "mv": "mV", "uv": "uV", "µv": "uV", "ma": "mA"}
_AMOUNT = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)?\s*([^\d\s]*)\s*")


def column_of(frame: pd.DataFrame, role: Role, choice: str) -> Header | None:
    """As `find_column`. Other roles' headers are passed over: their units would load Pint."""
    named = [text for text in frame if set(words_in(text)) & set(role.words)]
    return find_column(frame if choice else named, role, choice)


def read_time(frame: pd.DataFrame, choice: str) -> Floats:
    """The log's own clock [s]; for times of day, from its first row."""
    header = column_of(frame, TIME, choice)
    clocks = [name for name in frame if is_clock(frame[name])]
    if header and header.text not in clocks:
        return _readings(frame, header, TIME)
    if header or clocks:
        return clock_seconds(frame[header.text if header else clocks[0]])
    raise no_column(frame, "time", TIME)


def no_column(frame: pd.DataFrame, wanted: str, role: Role) -> InputError:
    example = argument(role.name, f"COLUMN [{role.unit}]")
    return InputError(
        f"none of its columns ({', '.join(frame):.200}) is named as {wanted}; choose one, like "
        f"{example}."
    )


def calibration_argument(name: str, value: str | None = None) -> str:
    return argument(f"{name}_calibration", value)


def read_sensor(frame: pd.DataFrame, header: Header, role: Role, calibration: str = "") -> Floats:
    """A sensor's column in SI, through its `calibration` if it holds volts or counts."""
    words = [header.stray, *reversed(words_in(header.text))]
    signal = next((_SIGNALS[word.lower()] for word in words if word.lower() in _SIGNALS), "")
    if calibration:
        with located(calibration_argument(role.name)):
            if header.unit:
                raise InputError(f"column {header.text!r} is in {header.unit} already.")
            slope, offset = _line(calibration, role, signal)
        return slope * numbers(frame[header.text]) + offset
    if signal and not header.unit:
        example = f"250 {'N' if role is THRUST else 'psi'}/{signal}"
        raise InputError(
            f"column {header.text!r} is in {signal}, which is no unit of {role.name}; give its "
            f"calibration, like {calibration_argument(role.name, example)}."
        )
    return _readings(frame, header, role)


def _readings(frame: pd.DataFrame, header: Header, role: Role) -> Floats:
    with np.errstate(over="ignore"):
        values = read_column(frame, header, role)
    failed = abs(values) > _LARGEST
    if failed.sum() > _MOST_FAILURES:
        row = frame.index[failed][0]
        cell = f"row {row}: {frame.at[row, header.text]}"
        raise InputError(f"column {header.text!r}: {cell} is no reading; empty such cells.")
    return np.where(failed, np.nan, values)


def _line(calibration: str, role: Role, signal: str) -> tuple[float, float]:
    """Slope and offset, from `250 N/mV`, `500 kg/20 mV` or `0.5 V = 0 psi, 4.5 V = 1600 psi`."""
    text = calibration[:200]
    if "=" in text:
        pairs = [point.partition("=")[::2] for point in re.split("[,;]", text)]
    else:
        load, _, reading = text.rpartition("/")
        pairs = [(reading, load)]
    if not all(load.strip() for _, load in pairs):
        raise InputError(f"write it like '250 {role.unit}/V', or '0.5 V = 0 {role.unit}, …'.")
    points = [(_signal(reading, signal), _load(load, role)) for reading, load in pairs]
    readings, loads = np.array(points if len(points) > 1 else [(0, 0), *points]).T
    if not np.ptp(readings) or not np.ptp(loads):
        raise InputError("it needs two different readings, of two different loads.")
    slope, offset = np.polyfit(readings, loads, 1)
    return float(slope), float(offset)


def _load(text: str, role: Role) -> float:
    amount = _AMOUNT.fullmatch(text)
    unit = amount and common_unit(amount[2], role.unit)
    return parse_quantity(f"{amount[1]} {unit}" if amount and unit else text, role.unit)


def _signal(text: str, column_unit: str) -> float:
    """In the column's unit, where both state one."""
    if not (amount := _AMOUNT.fullmatch(text)):
        raise InputError(f"{text!r} is not a reading, such as '4.5 V'.")
    unit = _SIGNALS.get(amount[2].lower())
    factor = conversion(unit, column_unit)[0] if unit and column_unit else 1.0
    return float(amount[1] or 1) * factor
