"""Cells to cluster, in blocks that may be in memory, on disk or on a cluster's workers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from burnfront.regimes.kernels import nearest
from burnfront.regimes.scaling import Floats, Scaling
from burnfront.runtime.cluster import map_tasks
from burnfront.runtime.threads import map_blocks

Result = TypeVar("Result")
Labels = NDArray[np.int32]

_CELLS_PER_CALL = 2**16


@dataclass(frozen=True)
class Block:
    """Cells in memory."""

    values: NDArray[Any]
    """Unscaled, `(features, cells)`, C-contiguous, float32 or float64."""
    weights: NDArray[Any]
    """`(cells,)`, of the same type."""

    @classmethod
    def of(cls, columns: Sequence[NDArray[Any]], weights: NDArray[Any] | float = 1.0) -> "Block":
        """Copy one array per feature into a block; it is float32 only if they all are."""
        single = all(column.dtype == np.float32 for column in columns)
        values = np.empty((len(columns), len(columns[0])), np.float32 if single else np.float64)
        spread = np.empty(values.shape[1], values.dtype)

        def copy(start: int, stop: int) -> None:
            for row, column in zip(values, columns, strict=True):
                row[start:stop] = column[start:stop]

        map_blocks(copy, len(spread), _CELLS_PER_CALL)
        spread[:] = weights
        return cls(values, spread)

    @classmethod
    def joined(cls, blocks: Sequence["Block"]) -> "Block":
        values = np.concatenate([block.values for block in blocks], axis=1)
        return cls(values, np.concatenate([block.weights for block in blocks], dtype=values.dtype))

    def take(self, cells: NDArray[np.integer[Any]]) -> "Block":
        return Block(self.values.take(cells, axis=1), self.weights[cells])

    def select(self, rows: list[int]) -> "Block":
        """These cells with only some of their features."""
        return Block(self.values[rows], self.weights)

    def scaled(self, cells: NDArray[np.integer[Any]], scaling: Scaling) -> Floats:
        """Some cells as `(cells, features)`, rounded as the kernels round them."""
        offset, gain = self._typed(scaling.offset, 1 / scaling.scale)
        return ((self.values[:, cells].T - offset) * gain).astype(float)

    def nearest(self, scaling: Scaling, centroids: Floats) -> tuple[Labels, NDArray[Any]]:
        """Each cell's nearest centroid, and the squared distance to it in scaled units."""
        assign = self._assigner(scaling, centroids)
        labels, squares = np.empty(len(self.weights), np.int32), np.empty_like(self.weights)
        no_sums = np.empty((0, 0))
        map_blocks(
            lambda start, stop: assign(start, labels[start:stop], squares[start:stop], no_sums),
            len(labels),
            _CELLS_PER_CALL,
        )
        return labels, squares

    def sums(self, scaling: Scaling, centroids: Floats) -> Floats:
        """Of the cells nearest each centroid: weighted sums of the scaled features, then weight."""
        assign = self._assigner(scaling, centroids)

        def part(start: int, stop: int) -> Floats:
            sums = np.zeros((len(centroids), len(self.values) + 1))
            count = stop - start
            assign(start, np.empty(count, np.int32), np.empty(count, self.values.dtype), sums)
            return sums

        return np.sum(map_blocks(part, len(self.weights), _CELLS_PER_CALL), axis=0)

    def map(self, work: Callable[["Block"], Result]) -> Iterator[Result]:
        """As `Cells.map`, so that one block can stand wherever many can."""
        yield work(self)

    def _typed(self, *arrays: Floats) -> list[NDArray[Any]]:
        return [np.array(array, self.values.dtype, order="C") for array in arrays]

    def _assigner(self, scaling: Scaling, centroids: Floats) -> Callable[..., None]:
        offset, gain, centres = self._typed(scaling.offset, 1 / scaling.scale, centroids)
        metrics = None if scaling.metrics is None else self._typed(scaling.metrics)[0]
        space = (offset, gain, centres, metrics)
        return lambda start, labels, squares, sums: nearest(
            self.values, start, *space, labels, squares, self.weights[start:], sums
        )


@dataclass(frozen=True)
class Cells:
    """Any number of cells, visited a block at a time."""

    parts: Sequence[Any]
    """Blocks, functions that read one, or the handles of `keep_tasks`."""

    def map(self, work: Callable[[Block], Result]) -> Iterator[Result]:
        """`work(block)` for each block, in order."""
        return map_tasks(partial(_visit, work), self.parts)


def _visit(work: Callable[[Block], Result], part: Block | Callable[[], Block]) -> Result:
    return work(part if isinstance(part, Block) else part())
