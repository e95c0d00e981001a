"""From data sets to weighted cells, and the first pass over them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.fields import Chunk, chunks
from burnfront.fields.layout import axes_of, cell_counts, cell_size
from burnfront.regimes.cells import Block, Cells, Labels, precision
from burnfront.regimes.features import require_features
from burnfront.regimes.scaling import Moments
from burnfront.runtime.cluster import keep_tasks
from burnfront.runtime.progress import task

KEPT_BYTES = 2**29
"""By default, cells that take no more than this stay in memory between passes."""
SAMPLE_CELLS = 2**16


@dataclass(frozen=True)
class Piece:
    """A chunk of one of several runs."""

    run: int
    chunk: Chunk
    weight: float
    """What a cell weighs, per unit of its volume if it has one."""

    def read(self, names: Sequence[str]) -> Block:
        """A field at a time, so that each reuses the memory of the last."""
        fields = self.chunk.variables
        kind = precision(fields[name].dtype for name in names)
        values = np.empty((len(names), self.chunk.size), kind)
        for row, name in zip(values, names, strict=True):
            row[:] = self.chunk.read(name)
        volume = self.chunk.read("volume") if "volume" in fields else 1.0
        return Block(values, np.full(self.chunk.size, self.weight * volume, kind))


def pieces_of(runs: Sequence[xr.Dataset], names: Sequence[str]) -> list[Piece]:
    """Every cell of every snapshot, with weights near 1 that are proportional to volume."""
    sizes = [_mean_volume(data) if "volume" in data else cell_size(data) for data in runs]
    # Runs whose cells cannot be compared in size count cell for cell.
    comparable = all(sizes) and len({len(axes_of(data)) for data in runs}) == 1
    pieces = []
    for run, (data, size) in enumerate(zip(runs, sizes, strict=True)):
        unit = (sizes[0] if comparable else size) or 1.0
        weight = (1.0 if "volume" in data else size or 1.0) / unit
        wanted = [*names, "volume"] if "volume" in data else names
        pieces += [Piece(run, chunk, weight) for chunk in chunks(data, wanted)]
    return pieces


def map_cells(
    assign: Callable[[Block], tuple[Labels, NDArray[Any]]], data: xr.Dataset, names: Sequence[str]
) -> tuple[xr.DataArray, xr.DataArray]:
    """Each cell's regime and distance on the data's coordinates; −1 and NaN where no cell is."""
    require_features([data], names)
    like = max((data[name] for name in names), key=lambda field: field.ndim)
    regime = xr.DataArray(np.full(like.shape, -1, np.int32), like.coords, like.dims, "regime")
    distance = xr.DataArray(np.full(like.shape, np.nan), like.coords, like.dims, "distance")
    for piece in pieces_of([data], names):
        chunk = piece.chunk
        where = {"time": chunk.snapshot, **chunk.window} if "time" in like.dims else chunk.window
        for field, values in zip((regime, distance), assign(piece.read(names)), strict=True):
            field.variable[where] = xr.Variable(list(chunk.window), values.reshape(chunk.shape))
    return regime, distance


def _mean_volume(data: xr.Dataset) -> float:
    total = sum(chunk.read("volume").sum(dtype=float) for chunk in chunks(data, ["volume"], 0))
    return total / cell_counts(data)[0]


@dataclass(frozen=True)
class Survey:
    """Some fields of some runs, after one pass over them."""

    names: tuple[str, ...]
    pieces: Sequence[Piece]
    cells: Cells
    """One block for each piece."""
    kept: bool
    """Whether the blocks are in memory, here or on workers, or are read on each pass."""
    moments: Moments
    sample: Block
    """About `SAMPLE_CELLS` cells drawn evenly, with their weights; or all, if there are fewer."""

    @property
    def count(self) -> int:
        return sum(piece.chunk.size for piece in self.pieces)

    def select(self, names: Sequence[str]) -> "Survey":
        """The same cells with only some of the fields."""
        if tuple(names) == self.names:
            return self
        rows = [self.names.index(name) for name in names]
        if self.kept:
            parts = keep_tasks(partial(Block.select, rows=rows), self.cells.parts)
        else:
            parts = keep_tasks(partial(_reader, names), self.pieces)
        moments, sample = self.moments.select(rows), self.sample.select(rows)
        return replace(self, names=tuple(names), cells=Cells(parts), moments=moments, sample=sample)


def survey(runs: Sequence[xr.Dataset], names: Sequence[str], memory: float = KEPT_BYTES) -> Survey:
    """Read the named fields once. They stay in memory if they fit in `memory` [bytes]."""
    pieces = pieces_of(runs, names)
    count = sum(piece.chunk.size for piece in pieces)
    width = precision(data[name].dtype for data in runs for name in names).itemsize
    kept = count * (len(names) + 1) * width <= memory
    cells = Cells(
        keep_tasks(partial(Piece.read, names=names) if kept else partial(_reader, names), pieces)
    )
    parts = []
    with task("Reading", len(pieces)) as advance:
        for part in cells.map(partial(_survey_block, share=SAMPLE_CELLS / count)):
            parts.append(part)
            advance(1)
    moments, samples = zip(*parts, strict=True)
    return Survey(tuple(names), pieces, cells, kept, reduce(add, moments), Block.joined(samples))


def _reader(names: Sequence[str], piece: Piece) -> Callable[[], Block]:
    """Kept on a worker, so that the piece need not be sent there on each pass."""
    return partial(piece.read, names)


def _survey_block(block: Block, share: float) -> tuple[Moments, Block]:
    moments, size = block.moments(), len(block.weights)
    if share >= 1:
        return moments, block
    # Seeded by content, so that snapshots of one grid are sampled in different places.
    random = np.random.default_rng(moments.mean.astype(np.float32).view(np.uint32))
    drawn = random.choice(size, random.binomial(size, share), replace=False, shuffle=False)
    return moments, block.take(np.sort(drawn))
