"""The symmetry of a drawn outline, which spares the engine all but one half sector of it."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from burnfront.grain.arrays import Floats, Ints
from burnfront.grain.plane.outline import Loop
from burnfront.grain.plane.pieces import dot, rotation
from burnfront.grain.variables import MAX_COUNT
from burnfront.runtime.jit import kernel


def folds_of(loops: Sequence[Loop], size: float) -> int:
    """`Outline.folds` for loops about `size` across; only symmetry to within rounding counts."""
    vertices, ends = np.concatenate(loops), np.cumsum([len(loop) for loop in loops])
    vertices[:, :2] /= size
    own = _fingerprint(vertices, ends, 1 + 0j, False)

    def keeps(turn: complex, mirrored: bool) -> bool:
        return abs(_fingerprint(vertices, ends, turn, mirrored) - own) < 1e-7

    if not keeps(1 + 0j, True):
        return 0
    radii = np.hypot(vertices[:, 0], vertices[:, 1])
    furthest = int(np.count_nonzero(radii > radii.max() - 1e-10))
    candidates = (n for n in range(min(furthest, MAX_COUNT), 1, -1) if furthest % n == 0)
    return next((n for n in candidates if keeps(cmath.exp(2j * math.pi / n), False)), 1)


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
