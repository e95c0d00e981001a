"""Stretches of boundary whose reach is a rising or falling parabola, and the curves they sum to.

At depth y a strip is `length + y·turn` long, times the share of it that is still travelling.
"""

import math

import numpy as np

from burnfront.grain.arrays import Floats, Records, as_variable
from burnfront.grain.plane.pieces import Piece
from burnfront.runtime.jit import kernel

STRIP = np.dtype(
    [
        ("source", np.int64),  # its index
        ("shares", float, 2),  # where on that source it begins and ends
        ("reaches", float, 2),
        ("bow", float),  # how far the reach half way lies above the mean of those
        ("length", float),
        ("turn", float),
    ]
)
SLACK = 1e-9
"""A front still burns this far past its reach, so that at a jump the value is the one before."""


@kernel(_nrt=False)
def count_up_to(ascending: Floats, limit: float, guess: int) -> int:
    """How many values are at most `limit`."""
    low, high = 0, len(ascending)
    if (guess == 0 or ascending[guess - 1] <= limit) and (
        guess == high or ascending[guess] > limit
    ):
        return guess
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ascending[middle] <= limit else (low, middle)
    return low


@kernel(inline="always")
def _fall(strip: Piece) -> tuple[float, float]:
    """At a share v from the strip's higher end, the reach is lower by `p·v + q·v²`."""
    return abs(strip.reaches[1] - strip.reaches[0]) - 4 * strip.bow, 4 * strip.bow


@kernel(inline="always")
def travelling(strip: Piece, to_go: float) -> float:
    """The share of a strip that still burns when its higher end has `to_go` left."""
    p, q = _fall(strip)
    return min(2 * to_go / (p + math.sqrt(max(p * p + 4 * q * to_go, 0.0)) + 1e-300), 1.0)


@kernel(inline="always")
def _unburnt(strip: Piece, depth: float, to_go: float, share: float) -> float:
    """The area ahead of that share."""
    p, q = _fall(strip)
    p, q = p * share, q * share * share
    mean = p * (1 / 2) + q * (1 / 3)
    square = to_go * (to_go - 2 * mean) + p * p * (1 / 3) + p * q * (1 / 2) + q * q * (1 / 5)
    return share * ((to_go - mean) * (strip.length + depth * strip.turn) + square * strip.turn / 2)


@kernel
def furthest(strips: Records) -> float:
    """The greatest reach."""
    most = 0.0
    for strip in strips:
        most = max(most, strip.reaches[0], strip.reaches[1])
    return most


@kernel
def swept_area(strips: Records) -> float:
    """From ignition to burn-out."""
    total = 0.0
    for strip in strips:
        total += _unburnt(strip, 0.0, max(strip.reaches[0], strip.reaches[1]), 1.0)
    return total


@kernel
def flat_reaches(strips: Records) -> Floats:
    """The reaches of those strips that are wide, and stop all at once."""
    found, count = np.empty(len(strips)), 0
    for strip in strips:
        first, last = strip.reaches[0], strip.reaches[1]
        if abs(first - last) < SLACK / 10 and strip.length + first * strip.turn > 1e-4:
            found[count], count = first, count + 1
    return found[:count]


@kernel
def curves(strips: Records, depth: Floats) -> tuple[Floats, Floats]:
    """The perimeter, and the area still to burn, at each of the ascending depths."""
    perimeter, area = np.zeros(len(depth)), np.zeros(len(depth))
    whole = np.zeros((len(depth) + 1, 3))  # sums over strips, by how many depths they outlast
    first = last = as_variable(0)
    for strip in strips:
        low = min(strip.reaches[0], strip.reaches[1])
        high = max(strip.reaches[0], strip.reaches[1])
        first = count_up_to(depth, low + SLACK, last)
        last = count_up_to(depth, high, first)
        whole[first, 0] += strip.length
        whole[first, 1] += strip.turn
        whole[first, 2] += _unburnt(strip, 0.0, high, 1.0)
        for i in range(first, last):
            share = travelling(strip, high - depth[i])
            perimeter[i] += share * (strip.length + depth[i] * strip.turn)
            area[i] += _unburnt(strip, depth[i], high - depth[i], share)
    length = turn = swept = 0.0
    for i in range(len(depth) - 1, -1, -1):
        length, turn, swept = (
            length + whole[i + 1, 0],
            turn + whole[i + 1, 1],
            swept + whole[i + 1, 2],
        )
        perimeter[i] = max(perimeter[i] + length + depth[i] * turn, 0.0)
        area[i] = max(area[i] + swept - depth[i] * (length + depth[i] * turn / 2), 0.0)
    return perimeter, area
