"""Vectors of space: as tuples inside kernels, and as the last axis of arrays outside."""

import numpy as np

from burnfront.grain.arrays import Floats
from burnfront.runtime.jit import kernel

Vector = tuple[float, float, float]


@kernel
def row(table: Floats, index: int) -> Vector:
    return table[index, 0], table[index, 1], table[index, 2]


@kernel
def inner(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def outer(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def moved(point: Vector, distance: float, along: Vector) -> Vector:
    return (
        point[0] + distance * along[0],
        point[1] + distance * along[1],
        point[2] + distance * along[2],
    )


def dots(a: Floats, b: Floats) -> Floats:
    return np.einsum("...i,...i", a, b)


def norms(vectors: Floats) -> Floats:
    return np.sqrt(dots(vectors, vectors))


def units(vectors: Floats) -> Floats:
    return vectors / np.maximum(norms(vectors), 1e-300)[..., None]
