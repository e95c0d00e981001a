"""A log's time: times of day as seconds, and all sensors on one ascending clock."""

import re
import warnings

import numpy as np
import pandas as pd

from burnfront.errors import InputError, argument
from burnfront.grain.arrays import Floats, Ints
from burnfront.motor.stand.notes import Note

_TIME_OF_DAY = r"(?:(?P<h>\d+):)?(?P<m>\d\d?):(?P<s>\d\d(?:[.,]\d+)?)"
_DAY = 86_400.0


def is_clock(column: pd.Series) -> bool:
    """Whether a column holds times of day, with or without dates."""
    if column.dtype.kind in "Mm":
        return True
    cells = column.dropna() if column.dtype.kind == "O" else column[:0]
    return bool(len(cells) and re.search(_TIME_OF_DAY, str(cells.iloc[0])))


def clock_seconds(column: pd.Series) -> Floats:
    """Seconds from the first row. A firing may pass midnight, but does not last half a day."""
    if column.dtype.kind == "O":
        with warnings.catch_warnings(action="ignore"):
            stamps = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True)
        column = stamps if stamps.count() == column.count() else column
    if column.dtype.kind in "Mm":
        return np.array((column - column.dropna().iloc[0]).dt.total_seconds(), float)
    parts = column.str.extract(_TIME_OF_DAY)
    if (faulty := parts["s"].isna() & column.notna()).any():
        row = column.index[faulty][0]
        raise InputError(f"column {column.name!r}: row {row}: {column[row]!r:.40} is no time.")
    seconds = 3600 * parts["h"].astype(float).fillna(0) + 60 * parts["m"].astype(float)
    values = np.array(seconds + parts["s"].str.replace(",", ".").astype(float), float)
    timed = np.isfinite(values)
    # Half a day serves clocks of 12 and of 24 hours alike.
    period = _DAY / 2 if parts["h"].notna().any() else 3600.0
    values[timed] = np.unwrap(values[timed], period=period) - values[timed][0]
    return values


def on_one_clock(
    clock: Floats, curves: dict[str, Floats], rows: Ints
) -> tuple[Floats, dict[str, Floats], Ints, list[Note]]:
    """Ascending times, the curves at them, and their rows. A sensor's gaps are bridged."""
    if (np.diff(clock) > 0).all() and all(np.isfinite(each).all() for each in curves.values()):
        return clock, curves, rows, []
    notes, kept = [], np.flatnonzero(np.isfinite(clock))
    if len(kept) < 2:
        raise InputError("its time column is empty.")
    steps = np.diff(clock[kept])
    if (steps > 0).any() and (steps < 0).any():
        is_falling = np.count_nonzero(steps < 0) > np.count_nonzero(steps > 0)
        row = rows[kept][1:][np.argmax(steps > 0 if is_falling else steps < 0)]
        raise InputError(f"row {row}: time runs backward; keep one firing in a file, in order.")
    kept = kept[::-1] if (steps < 0).any() else kept
    time = clock[kept]
    firsts = np.flatnonzero(np.diff(time, prepend=-np.inf))
    if 2 < len(firsts) < len(time) / 2.5:
        time = _spread(time, firsts)
        firsts = np.arange(len(time))
        notes.append(Note("the clock ticks slower than the samples, which are spread evenly."))
    found = {}
    for name, curve in curves.items():
        is_read = np.isfinite(curve[kept])
        if not is_read.any():
            advice = f"leave it out with {argument(name, 'none')}"
            raise InputError(f"its {name} column is empty; {advice}.")
        counts = np.add.reduceat(is_read.astype(int), firsts)
        sums = np.add.reduceat(np.where(is_read, curve[kept], 0), firsts)
        known = counts > 0
        found[name] = sums / counts.clip(1)
        if gaps := np.count_nonzero(~known):
            found[name] = np.interp(time[firsts], time[firsts][known], found[name][known])
            first = rows[kept][firsts][~known][0]
            more = f" and {gaps - 1:,} more" if gaps > 1 else ""
            notes.append(Note(f"{name} has no reading in row {first}{more}; that is bridged."))
    return time[firsts], found, rows[kept][firsts], notes


def _spread(time: Floats, firsts: Ints) -> Floats:
    """The first and the last tick may be partly logged, so they take the mean pace."""
    ticks, samples = firsts[1:], np.arange(len(time))
    pace = (time[ticks[-1]] - time[ticks[0]]) / (ticks[-1] - ticks[0])
    return np.interp(samples, ticks, time[ticks] - pace * ticks) + pace * samples
