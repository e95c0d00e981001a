"""Telling a sensor's noise, glitches and ceiling from what it measured."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from burnfront.grain.arrays import Flags, Floats, Ints

FEWEST_FOR_NOISE = 16
_LONGEST_GLITCH = 3
_LEAST_GLITCH = 0.015
"""As a share of the curve's span."""


def running_integral(time: Floats, curve: Floats) -> Floats:
    """By trapezoids, from the first time. SciPy's would cost a plain comparison 0.3 s to load."""
    return np.append(0, np.cumsum(np.diff(time) * (curve[1:] + curve[:-1]) / 2))


def noise(values: Floats) -> float:
    """The standard deviation of white noise, from second differences. Edges do not count."""
    if len(values) < FEWEST_FOR_NOISE:
        return 0.0
    bends = abs(np.diff(values, 2))[:: len(values) // 50_000 + 1]
    return float(np.quantile(bends, 0.683)) / math.sqrt(6)


def block_means(values: Floats, width: int) -> Floats:
    """The mean of each whole block of `width` samples."""
    return values[: len(values) // width * width].reshape(-1, width).mean(1)


def moving_mean(values: Floats, width: int) -> Floats:
    """Of each run of `width` samples, so `width` − 1 fewer than the values."""
    if width == 1:
        return values
    total = np.append(0, np.cumsum(values - values[0]))
    return (total[width:] - total[:-width]) / width + values[0]


def smoothed(values: Floats, width: int) -> Floats:
    """A centred moving mean, with one value for each sample."""
    return moving_mean(np.pad(values, (width // 2, (width - 1) // 2), "reflect"), width)


def runs(flags: Flags) -> Ints:
    """(runs, 2): where each run of true flags starts, and where it has ended."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def glitches(values: Floats) -> Ints:
    """Samples that leave the curve, up to three in a row, where it is calm on both sides."""
    if len(values) < 3 * FEWEST_FOR_NOISE:
        return np.zeros(0, np.int64)
    padded = np.pad(values, _LONGEST_GLITCH, "reflect")
    median = np.sort(sliding_window_view(padded, 2 * _LONGEST_GLITCH + 1))[:, _LONGEST_GLITCH]
    is_high = median > (median.min() + median.max()) / 2
    deviation = max(noise(values[is_high]), noise(values[~is_high]))  # a burn shakes the stand
    least = max(6 * deviation, _LEAST_GLITCH * np.ptp(median))
    is_odd = abs(values - median) > least
    odd, calm = np.flatnonzero(is_odd), np.flatnonzero(~is_odd)
    after = np.searchsorted(calm, odd)
    sides = values[calm[np.clip([after - 1, after], 0, len(calm) - 1)]]
    beyond = np.maximum(values[odd] - sides.max(0), sides.min(0) - values[odd])
    is_lone = beyond > np.maximum(3 * np.ptp(sides, axis=0), least / 2)
    is_lone |= beyond > np.ptp(median) / 2 + least  # even at ignition
    # A log's first and last samples may be all that it has of the motor at rest.
    at_end = (after == 0) | (after == len(calm))
    is_large = abs(values[odd]) - abs(median[odd]) > abs(median).max() / 4
    return odd[np.where(at_end, is_large, is_lone)]


def true_peak(values: Floats) -> float:
    """The peak, averaged over as many samples as its noise calls for.

    Of all widths of moving mean, it takes the one whose peak is surely the highest once noise is
    allowed for. So a real spike stays, and a noisy plateau is averaged.
    """
    white, deviation, candidates = noise(values), 0.0, []
    for power in range(int(math.log2(max(len(values) // 4, 1))), -1, -1):
        width = 2**power
        deviation = max(deviation, white / math.sqrt(width))
        if len(values) >= 64 * width:  # hum and ringing do not average out as white noise does
            deviation = max(deviation, noise(block_means(values, width)))
        means = moving_mean(values, width)
        allowance = (math.sqrt(2 * math.log(len(values) / width)) + 1.6) * deviation
        candidates.append((means.max() - allowance, width, int(means.argmax()), deviation))
    _, width, start, deviation = max(candidates)
    top = values[start : start + width]
    if len(top) < 4:
        return float(top.mean())
    # A mean rounds a corner off. A parabola restores what is more than noise.
    places = np.linspace(-1, 1, len(top))
    corner = np.polyval(np.polyfit(places, top, 2), places).max() - 3 * deviation
    return float(min(max(top.mean(), corner), top.max()))


def saturated(values: Floats, idle_noise: float) -> Flags:
    """The samples of a burn that lie on a sensor's ceiling; usually none.

    A ceiling holds many more samples than the readings just under it. With no noise, a burn that
    is simply level does so too, but it is not approached along a slope.
    """
    top, span = values.max(), np.ptp(values)
    is_top = values >= top - 1e-9 * span
    _, counts = np.unique(values[~is_top & (values > top - span / 4)], return_counts=True)
    fewest = max(4, 0.01 * len(values), 4 * counts[-3:].max(initial=0))
    is_flat = is_top.sum() >= fewest
    shoulder = np.count_nonzero((values < top - 1e-3 * span) & (values > top - span / 10))
    return is_top & (is_flat and (idle_noise > 0 or shoulder > 0.03 * len(values)))


def envelope(values: Floats, most: int) -> Ints:
    """At most about `most` samples that draw the same as all of them."""
    width = 2 * len(values) // most
    if width < 3:
        return np.arange(len(values))
    blocks = values[: len(values) // width * width].reshape(-1, width)
    starts = width * np.arange(len(blocks))
    return np.unique(np.r_[starts + blocks.argmin(1), starts + blocks.argmax(1), len(values) - 1])
