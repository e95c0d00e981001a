"""Cells to cluster, in blocks that may be in memory, on disk or on a cluster's workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import add
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.regimes.kernels import Space, nearest
from burnfront.regimes.scaling import Floats, Moments, Scaling
from burnfront.runtime.cluster import Held, map_tasks
from burnfront.runtime.threads import map_blocks

Result = TypeVar("Result")
Labels = NDArray[np.int32]

_CELLS_PER_CALL = 2**17
_CELLS_PER_COPY = 2**14
"""Few enough that rows being turned into columns stay in the cache."""


def precision(kinds: Iterable[np.dtype[Any]]) -> np.dtype[Any]:
    """A block is float32 only if all its features are."""
    return np.dtype(np.float32 if all(kind == np.float32 for kind in kinds) else np.float64)


@dataclass(frozen=True)
class Block:
    """Cells in memory."""

    values: NDArray[Any]
    """Unscaled, `(features, cells)`, C-contiguous, float32 or float64."""
    weights: NDArray[Any]
    """`(cells,)`, of the same type."""

    def __post_init__(self) -> None:
        # The kernels index these by address.
        assert self.values.flags.c_contiguous and self.weights.flags.c_contiguous
        assert self.weights.shape == self.values.shape[1:]

    @classmethod
    def of(cls, columns: Sequence[NDArray[Any]], weights: NDArray[Any] | float = 1.0) -> "Block":
        """Copy one array per feature into a block."""
        kind = precision(column.dtype for column in columns)
        values = np.empty((len(columns), len(columns[0])), kind)
        spread = np.empty(values.shape[1], values.dtype)
        given = np.broadcast_to(weights, spread.shape)

        def copy(start: int, stop: int) -> None:
            for row, column in zip(values, columns, strict=True):
                row[start:stop] = column[start:stop]
            spread[start:stop] = given[start:stop]

        map_blocks(copy, len(spread), _CELLS_PER_COPY)
        return cls(values, spread)

    @classmethod
    def joined(cls, blocks: Sequence["Block"]) -> "Block":
        values = np.concatenate([block.values for block in blocks], axis=1)
        return cls(values, np.concatenate([block.weights for block in blocks], dtype=values.dtype))

    def take(self, cells: NDArray[np.integer[Any]]) -> "Block":
        return Block(self.values.take(cells, axis=1), self.weights[cells])

    def select(self, rows: list[int]) -> "Block":
        """These cells with only some of their features."""
        is_leading = rows == list(range(len(rows)))  # and so needs no copy
        return Block(self.values[: len(rows)] if is_leading else self.values[rows], self.weights)

    def scaled(self, cells: NDArray[np.integer[Any]], scaling: Scaling) -> Floats:
        """Some cells as `(cells, features)`, rounded as the kernels round them."""
        offset, gain = self._typed(scaling.offset, 1 / scaling.scale)
        return ((self.values[:, cells].T - offset) * gain).astype(float)

    def nearest(self, scaling: Scaling, centroids: Floats) -> tuple[Labels, NDArray[Any]]:
        """Each cell's nearest centroid, and the squared distance to it in scaled units."""
        visit, size = self._visitor(scaling, centroids), len(self.weights)
        out, no_sums = (np.empty(size, np.int32), np.empty_like(self.weights)), np.empty(0)
        map_blocks(lambda *cells: visit(cells, out, no_sums), size, _CELLS_PER_CALL)
        return out

    def sums(self, scaling: Scaling, centroids: Floats) -> Floats:
        """Of the cells nearest each centroid: weighted sums of the scaled features, then weight."""
        visit = self._visitor(scaling, centroids)
        no_labels = np.empty(0, np.int32), np.empty(0, self.values.dtype)

        def part(*cells: int) -> Floats:
            sums = np.zeros((len(centroids), len(self.values) + 1))
            visit(cells, no_labels, sums.ravel())
            return sums

        return reduce(add, map_blocks(part, len(self.weights), _CELLS_PER_CALL))

    def weighted_sum(self, values: NDArray[Any]) -> float:
        """Of one value for each cell."""

        def part(start: int, stop: int) -> float:
            return float((self.weights[start:stop] * values[start:stop]).sum())

        return sum(map_blocks(part, len(self.weights), _CELLS_PER_CALL))

    def moments(self) -> Moments:
        def part(start: int, stop: int) -> Moments:
            return Moments.of(self.values[:, start:stop], self.weights[start:stop])

        return reduce(add, map_blocks(part, len(self.weights), _CELLS_PER_CALL))

    def map(self, work: Callable[["Block"], Result]) -> Iterator[Result]:
        """As `Cells.map`, so that one block can stand wherever many can."""
        yield work(self)

    def space(self, scaling: Scaling, centroids: Floats) -> Space:
        """A scaling and a copy of the centroids, as the kernels take them."""
        offset, gain, centres = self._typed(scaling.offset, 1 / scaling.scale, centroids)
        if {len(offset), len(gain), centres.shape[1]} != {len(self.values)}:
            raise InputError(f"the centroids do not have the cells' {len(self.values)} features.")
        return offset, gain, centres

    def _typed(self, *arrays: Floats) -> list[NDArray[Any]]:
        return [np.array(array, self.values.dtype, order="C") for array in arrays]

    def _visitor(self, scaling: Scaling, centroids: Floats) -> Callable[..., None]:
        space = self.space(scaling, centroids)
        metrics = None if scaling.metrics is None else self._typed(scaling.metrics)[0]
        return lambda cells, out, sums: nearest(
            self.values, self.weights, cells, space, metrics, out, sums
        )


@dataclass(frozen=True)
class Cells:
    """Any number of cells, visited a block at a time."""

    parts: Sequence[Block | Callable[[], Block]] | Held
    """Blocks, or functions that read one."""

    def map(self, work: Callable[[Block], Result]) -> Iterator[Result]:
        """`work(block)` for each block, in order."""
        return map_tasks(partial(_visit, work), self.parts)


def _visit(work: Callable[[Block], Result], part: Block | Callable[[], Block]) -> Result:
    return work(part if isinstance(part, Block) else part())
