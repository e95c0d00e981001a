"""The symmetry of a drawn outline, which spares the engine all but one half sector of it."""

import cmath
import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from burnfront.grain.arrays import Floats, Ints
from burnfront.grain.plane.outline import Loop
from burnfront.grain.plane.pieces import dot, rotation
from burnfront.grain.variables import MAX_COUNT
from burnfront.runtime.jit import kernel

_MOST_TRIED = 8


def symmetry_of(loops: Sequence[Loop], size: float) -> tuple[int, float]:
    """`Outline.folds` and `mirror_angle` of loops about `size` across, to within rounding."""
    vertices, ends = np.concatenate(loops), np.array([*accumulate(map(len, loops))])
    furthest = sorted(_scale(vertices, size).tolist())
    own = _fingerprint(vertices, ends, 1 + 0j, False)

    def keeps(angle: float, mirrored: bool) -> bool:
        return abs(_fingerprint(vertices, ends, cmath.exp(1j * angle), mirrored) - own) < 1e-7

    # A mirror takes the first of the furthest vertices to itself or to another of them.
    lines = [0.0, *((furthest[0] + other) / 2 for other in furthest[:_MOST_TRIED])]
    mirror = next((angle for angle in lines if keeps(-2 * angle, True)), None)
    if mirror is None:
        return 0, 0.0
    counts = (n for n in range(min(len(furthest), MAX_COUNT), 1, -1) if len(furthest) % n == 0)
    return next((n for n in counts if keeps(2 * math.pi / n, False)), 1), mirror


@kernel
def _scale(vertices: Floats, size: float) -> Floats:
    """Divide the points by `size`, and give the angles of the furthest."""
    radii, angles, count, most = np.empty(len(vertices)), np.empty(len(vertices)), 0, 0.0
    for i in range(len(vertices)):
        x, y = vertices[i, 0] / size, vertices[i, 1] / size
        vertices[i, 0], vertices[i, 1], radii[i] = x, y, math.sqrt(x * x + y * y)
        most = max(most, radii[i])
    for i in range(len(vertices)):
        if radii[i] > most - 1e-10:
            angles[count], count = math.atan2(vertices[i, 1], vertices[i, 0]), count + 1
    return angles[:count]


@kernel
def _fingerprint(vertices: Floats, loop_ends: Ints, turn: complex, mirrored: bool) -> complex:
    """A sum of short waves over the moved edges: their order does not matter, but all else does."""
    total, first = 0j, 0
    for last in loop_ends:
        for i in range(first, last):
            j = i + 1 if i + 1 < last else first
            start = complex(vertices[i, 0], vertices[i, 1]) * turn
            end = complex(vertices[j, 0], vertices[j, 1]) * turn
            if mirrored:
                start, end = end.conjugate(), start.conjugate()
            phase = dot(start, 7001 + 3109j) + dot(end, 1877 - 5303j) + 4447 * vertices[i, 2]
            total += rotation(phase)
        first = last
    return total
