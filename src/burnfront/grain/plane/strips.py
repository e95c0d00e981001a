"""Stretches of boundary along which the reach is linear, and the curves that they sum to.

At depth y a strip is `length + y·turn` long, times the share of it that is still travelling.
"""

import numpy as np

from burnfront.grain.arrays import Floats, Records, as_variable
from burnfront.runtime.jit import kernel

STRIP = np.dtype(
    [
        ("source", np.int64),  # its piece's index; the fans follow the pieces
        ("shares", float, 2),  # where on that piece it begins and ends
        ("reaches", float, 2),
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
        tip = strip.length + high * strip.turn
        whole[first, 0] += strip.length
        whole[first, 1] += strip.turn
        whole[first, 2] += low * (strip.length + low * strip.turn / 2)
        whole[first, 2] += (high - low) * (tip / 2 - strip.turn * (high - low) / 3)
        for i in range(first, last):
            to_go = high - depth[i]
            share = to_go / (high - low)
            perimeter[i] += share * (tip - to_go * strip.turn)
            area[i] += share * to_go * (tip / 2 - strip.turn * to_go / 3)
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
