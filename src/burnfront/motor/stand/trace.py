"""One sensor's readings, cleaned: where the burn is, and what the sensor read at rest."""

import math
from dataclasses import dataclass

import numpy as np

from burnfront.errors import argument
from burnfront.grain.arrays import Floats, Ints
from burnfront.motor.figures import ACTION_LEVEL, CURVES
from burnfront.motor.stand import filters
from burnfront.motor.stand.flat_top import flat_top
from burnfront.motor.stand.notes import Note

_BURNING, _AT_REST, _WORTH_A_NOTE, _MOST_SHIFT = 0.15, 0.002, 0.003, 0.1
"""Shares of the burn's height."""


@dataclass(frozen=True, eq=False)
class Trace:
    values: Floats
    """At every time of the log, over the sensor's zero."""
    burn: slice
    peak: float
    ceiling: float | None
    """The level at which the sensor saturated."""
    is_whole: bool
    is_zeroed: bool
    """Whether the log shows the sensor at rest."""
    notes: list[Note]


def clean(
    name: str,
    time: Floats,
    readings: Floats,
    rows: Ints,
    near: slice | None = None,
    other: Floats | None = None,
) -> Trace | None:
    """The burn in readings of thrust or of pressure over the ambient; None if they show none.

    `near` holds the samples in which another sensor saw the burn, and `other` its readings.
    """
    kind, notes = CURVES[name], []
    values = readings.copy()
    if len(odd := filters.glitches(values)):
        calm = np.delete(np.arange(len(values)), odd)
        values[odd] = np.interp(time[odd], time[calm], values[calm])
        notes.append(_glitch_note(name, rows[odd], readings[odd], values[odd]))
    if (smooth := _smooth(values)) is None:
        return None
    if _points_down(smooth):
        values, smooth = -values, -smooth
        notes.append(Note(f"{name} falls during the burn, so its sign is flipped."))
    start, stop = _strongest(time, smooth, near)
    before, after = _zeros(values, start, stop)
    is_zeroed = before is not None or after is not None
    before = (after or 0.0) if before is None else before
    after = before if after is None else after
    height = smooth[start:stop].max() - before
    if height <= 0:
        return None
    first = np.flatnonzero(smooth[:start] <= before + _AT_REST * height).max(initial=0)
    late = np.flatnonzero(smooth[stop:] <= after + _AT_REST * height)
    burn = slice(int(first), stop + int(late[0]) + 1 if len(late) else len(values))
    if abs(before) > _WORTH_A_NOTE * height:
        notes.append(Note(f"{name} reads {{}} at rest; that tare is removed.", (before,), kind))
    if abs(after - before) > _WORTH_A_NOTE * height:
        text = f"the zero of {name} shifts by {{}} over the burn; that is removed as it burns."
        notes.append(Note(text, (after - before,), kind))
    zero = _moving_zero(time, values, burn, before, after)
    idle = np.delete(values, burn)
    is_top = filters.saturated(values[burn], float(np.ptp(idle)) if len(idle) > 3 else 0.0)
    flat = None if is_top.any() else flat_top(values[burn], None if other is None else other[burn])
    values, smooth = values - zero, smooth - zero
    if flat and flat.is_ceiling:
        is_top[flat.samples] = True
    elif flat:
        notes.append(_level_note(name, time[burn][flat.samples], values[burn][flat.samples]))
    notes += _other_loads(name, time, smooth, burn, height)
    peak, ceiling = filters.true_peak(values[burn]), None
    if is_top.any():
        peak = ceiling = float(values[burn][is_top].mean())
        spent = np.trapezoid(is_top.astype(float), time[burn])
        text = f"the {name} sensor is saturated at {{}} for {spent:.3g} s, so its figures are "
        notes.append(Note(text + "too low. The flat top is not fitted.", (ceiling,), kind, True))
    elif (highest := values[burn].max()) > 1.02 * peak:
        text = f"{name} is noisy, so its peak is an average; the highest sample is {{}}."
        notes.append(Note(text, (highest,), kind))
    notes += _lone_peak(name, values[burn], rows[burn], peak)
    is_whole = burn.stop < len(values) or min(values[-1], smooth[-1]) < ACTION_LEVEL * peak
    return Trace(values, burn, peak, ceiling, bool(is_whole), is_zeroed, notes)


def _glitch_note(name: str, rows: Ints, readings: Floats, mended: Floats) -> Note:
    listed = ", ".join(map(str, rows[:5])) + (
        f" and {len(rows) - 5:,} more" if rows[5:].size else ""
    )
    where = f"a glitch in row {listed}" if len(rows) == 1 else f"glitches in rows {listed}"
    worst = readings[abs(readings - mended).argmax()]
    return Note(f"{name} has {where}, reaching {{}}; that is removed.", (worst,), CURVES[name])


def _level_note(name: str, time: Floats, values: Floats) -> Note:
    text = (
        f"{name} is level at {{}} for {np.ptp(time):.3g} s; if that is the sensor's limit, its "
        "figures are too low."
    )
    return Note(text, (float(values.mean()),), CURVES[name], is_fault=True)


def _smooth(values: Floats) -> Floats | None:
    """With noise brought down to 0.4 % of the span, if the burn has samples enough."""
    deviation, span = filters.noise(values), np.ptp(values)
    if span == 0:
        return None
    high = int(np.count_nonzero(values > values.min() + span / 2))
    widest = min(high, len(values) - high) // 20
    smooth = filters.smoothed(values, max(min(int((deviation / 0.004 / span) ** 2), widest), 1))
    return smooth if np.ptp(smooth) > 7 * deviation else None


def _points_down(smooth: Floats) -> bool:
    """A whole burn leaves its level and comes back. Otherwise, the end nearer zero is at rest."""
    low, high = sorted((smooth[0], smooth[-1]))
    rise, fall, span = smooth.max() - high, low - smooth.min(), np.ptp(smooth)
    if max(rise, fall) > span / 2 and high - low < span / 4:
        return bool(fall > rise)
    return bool(-smooth.min() > smooth.max())


def _strongest(time: Floats, smooth: Floats, near: slice | None) -> tuple[int, int]:
    """Of the stretches under load, the likeliest burn. A dead weight is flat, and a knock brief."""
    low, high = sorted((smooth[0], smooth[-1]))
    base = high if smooth.max() - high > np.ptp(smooth) / 2 else low
    load = smooth - base
    stretches = filters.runs(load >= _BURNING * load.max())
    if near and (meets := (stretches[:, 0] < near.stop) & (stretches[:, 1] > near.start)).any():
        stretches = stretches[meets]
    total = np.append(0, np.cumsum(load * np.gradient(time)))
    areas = total[stretches[:, 1]] - total[stretches[:, 0]]

    def score(place: int) -> float:
        part = load[slice(*stretches[place])]
        tenths = filters.block_means(part, max(len(part) // 10, 1))
        wobble = 0.02 * part.max() + 0.01 * load.max()
        is_flat = len(tenths) > 2 and np.ptp(tenths[1:-1]) < wobble
        return float(areas[place] * part.max() * (0.05 if is_flat else 1))

    start, stop = stretches[max(np.argsort(-areas)[:10], key=score)]
    return int(start), int(stop)


def _steady_levels(side: Floats, width: int, height: float, noise: float) -> list[float]:
    """The level of each stretch at rest, from the burn outward."""
    width = min(width, len(side) // 3)
    if width < 2:
        return []
    means = filters.block_means(side, width)
    noise = filters.noise(side) if len(side) >= filters.FEWEST_FOR_NOISE else noise
    deviation = max(noise / math.sqrt(width), filters.noise(means))
    tolerance = 4 * deviation + _AT_REST * height
    is_steady = np.ptp([means[:-2], means[1:-1], means[2:]], axis=0) <= tolerance
    levels = []
    for start, stop in filters.runs(is_steady)[:100]:
        # The first block may hold the last of the tail-off, and far ones may have drifted.
        levels.append(float(np.median(means[start + 1 : min(stop + 2, start + 30)])))
    if levels and side[-1] < levels[-1] - 6 * noise:  # at rest too briefly to count as steady
        levels.append(float(side[-1]))
    return levels


def _zeros(values: Floats, start: int, stop: int) -> tuple[float | None, float | None]:
    """The readings at rest before and after the burn, where the log has them."""
    width, height = max((stop - start) // 20, 3), float(np.ptp(values))
    noise = filters.noise(values)
    before = _steady_levels(values[:start][::-1], width, height, noise)
    after = _steady_levels(values[stop:], width, height, noise)
    if not before or not after:
        only = _past_a_sustain(before or after, 0.0, height) if before or after else None
        return (only, None) if before else (None, only)
    first, last = (
        _past_a_sustain(before, after[0], height),
        _past_a_sustain(after, before[0], height),
    )
    counts = np.minimum([start, len(values) - stop], 20 * width)
    if abs(last - first) < 4 * noise * math.sqrt((1 / counts).sum()):  # no more than chance
        first = last = float(np.average([first, last], weights=counts))
    return first, (last if last - first < _MOST_SHIFT * height else None)


def _past_a_sustain(levels: list[float], other: float, height: float) -> float:
    """A low, level burn looks like rest, but the reading then falls to that of the other side."""
    excess = levels[0] - other
    if excess < 0.02 * height:
        return levels[0]
    return next((level for level in levels if abs(level - other) < excess / 2), levels[0])


def _moving_zero(time: Floats, values: Floats, burn: slice, before: float, after: float) -> Floats:
    """From one zero to the other in step with the burn, as the propellant's weight goes."""
    burnt = filters.running_integral(time[burn], (values[burn] - before).clip(0))
    return before + (after - before) * np.interp(time, time[burn], burnt / max(burnt[-1], 1e-300))


def _other_loads(name: str, time: Floats, smooth: Floats, burn: slice, height: float) -> list[Note]:
    notes = []
    for side, part in (("before", slice(burn.start)), ("after", slice(burn.stop, None))):
        size = abs(smooth[part])
        loaded = time[part][size > ACTION_LEVEL * height + 6 * filters.noise(smooth[part])]
        if len(loaded):
            when = f"from {loaded[0]:.6g} to {loaded[-1]:.6g} s"
            text = f"a load of {{}} in {name} {side} the burn, {when}, is left out."
            if size.max() > height / 2:
                text += (
                    f" If that is the burn, say so with {argument('start')} and {argument('end')}."
                )
            notes.append(Note(text, (smooth[part][size.argmax()],), CURVES[name]))
    return notes


def _lone_peak(name: str, values: Floats, rows: Ints, peak: float) -> list[Note]:
    """At ignition a glitch cannot be told from a hard start, so it stays."""
    if len(values) < 100 or peak < 1.015 * np.partition(values, -3)[-3]:
        return []
    row = rows[values.argmax()]
    return [Note(f"the peak of {name} rests on row {row}, and is kept; it may be a glitch.")]
