"""From data sets to weighted cells, and the first pass over them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from operator import add
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.fields import Chunk, chunks
from burnfront.fields.layout import axes_of, cell_counts, cell_size, path_of
from burnfront.regimes.cells import Block, Cells, Labels, precision
from burnfront.regimes.features import require_features
from burnfront.regimes.scaling import Moments
from burnfront.runtime.cluster import keep_tasks
from burnfront.runtime.progress import track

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
        """Cells where every field is NaN, as `Dataset.where` leaves them, weigh nothing."""
        try:
            return self._read(self.chunk, names)
        except InputError:
            chunk, is_masked = without_mask(self.chunk)
            if not is_masked.any():
                raise
        block = self._read(chunk, names)
        block.weights[is_masked] = 0
        return block

    def _read(self, chunk: Chunk, names: Sequence[str]) -> Block:
        """A field at a time, so that each reuses the memory of the last."""
        kind = precision(chunk.variables[name].dtype for name in names)
        values = np.empty((len(names), chunk.size), kind)
        for row, name in zip(values, names, strict=True):
            row[:] = chunk.read(name)
        volume = chunk.read("volume") if "volume" in chunk.variables else 1.0
        return Block(values, np.full(chunk.size, self.weight * volume, kind))


def without_mask(chunk: Chunk) -> tuple[Chunk, NDArray[np.bool_]]:
    """The chunk with ones in its masked cells, and which those are. Any other NaN stays a fault."""
    fields = {name: chunk.load(name) for name in chunk.variables}
    is_masked = np.all([np.isnan(own) for name, own in fields.items() if name != "volume"], axis=0)
    filled = {
        name: xr.Variable(list(chunk.window), np.where(is_masked, 1, own).reshape(chunk.shape))
        for name, own in fields.items()
    }
    return replace(chunk, variables=filled), is_masked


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
        block = piece.read(names)
        for field, values in zip((regime, distance), masked(*assign(block), block), strict=True):
            field.variable[where] = xr.Variable(list(chunk.window), values.reshape(chunk.shape))
    return regime, distance


def masked(labels: Labels, distances: NDArray[Any], block: Block) -> tuple[Labels, NDArray[Any]]:
    """With −1 and NaN in the cells that weigh nothing."""
    if block.weights.all():
        return labels, distances
    return np.where(block.weights > 0, labels, -1), np.where(block.weights > 0, distances, np.nan)


def _mean_volume(data: xr.Dataset) -> float:
    total = sum(
        np.nansum(chunk.load("volume"), dtype=float) for chunk in chunks(data, ["volume"], 0)
    )
    return total / cell_counts(data)[0] or 1.0


@dataclass(frozen=True)
class Survey:
    """Some fields of some runs, after one pass over them."""

    runs: Sequence[xr.Dataset]
    names: tuple[str, ...]
    pieces: Sequence[Piece]
    cells: Cells
    """One block for each piece."""
    kept: bool
    """Whether the blocks are in memory, here or on workers, or are read on each pass."""
    piece_moments: Sequence[Moments | None]
    """None for a piece that is wholly masked."""
    sample: Block
    """About `SAMPLE_CELLS` cells drawn evenly, with their weights; or all, if there are fewer."""
    count: int
    """Of the cells that are not masked."""

    @cached_property
    def moments(self) -> Moments:
        return reduce(add, filter(None, self.piece_moments))

    @property
    def columns(self) -> dict[str, NDArray[Any]]:
        """The sample, by field."""
        return dict(zip(self.names, self.sample.values, strict=True))

    def select(self, names: Sequence[str]) -> "Survey":
        """The same cells with only some of the fields."""
        if tuple(names) == self.names:
            return self
        rows = [self.names.index(name) for name in names]
        if self.kept:
            parts = keep_tasks(partial(Block.select, rows=rows), self.cells.parts)
        else:
            parts = keep_tasks(partial(_reader, names), self.pieces)
        moments = [own and own.select(rows) for own in self.piece_moments]
        sample = self.sample.select(rows)
        return replace(
            self, names=tuple(names), cells=Cells(parts), piece_moments=moments, sample=sample
        )

    def reweighed(self, weigh: Callable[[Block], Block], names: Sequence[str]) -> "Survey":
        """As `select`, with the weights that `weigh` finds from all the fields."""
        change = partial(_reweighed, weigh, [self.names.index(name) for name in names])
        parts = keep_tasks(change if self.kept else partial(_after, change), self.cells.parts)
        return replace(self.select(names), cells=Cells(parts), sample=change(self.sample))


def survey(runs: Sequence[xr.Dataset], names: Sequence[str], memory: float = KEPT_BYTES) -> Survey:
    """Read the named fields once. They stay in memory if they fit in `memory` [bytes]."""
    pieces = pieces_of(runs, names)
    total = sum(piece.chunk.size for piece in pieces)
    width = precision(data[name].dtype for data in runs for name in names).itemsize
    kept = total * (len(names) + 1) * width <= memory
    cells = Cells(
        keep_tasks(partial(Piece.read, names=names) if kept else partial(_reader, names), pieces)
    )
    moments, sample, count = _scan(cells, len(pieces), SAMPLE_CELLS / total)
    if not count:
        raise InputError(f"{path_of(runs[0])}: every cell is masked, or NaN; keep some.")
    if len(sample.weights) < min(count, SAMPLE_CELLS / 2):  # most cells are masked
        moments, sample, count = _scan(cells, len(pieces), SAMPLE_CELLS / count)
    return Survey(runs, tuple(names), pieces, cells, kept, moments, sample, count)


def _scan(cells: Cells, pieces: int, share: float) -> tuple[Sequence[Moments | None], Block, int]:
    parts = track(cells.map(partial(_scan_block, share=share)), "Reading", pieces)
    moments, samples, counts = zip(*parts, strict=True)
    return moments, Block.joined(samples), sum(counts)


def _reader(names: Sequence[str], piece: Piece) -> Callable[[], Block]:
    """Kept on a worker, so that the piece need not be sent there on each pass."""
    return partial(piece.read, names)


def _reweighed(weigh: Callable[[Block], Block], rows: list[int], block: Block) -> Block:
    return weigh(block).select(rows)


def _after(change: Callable[[Block], Block], read: Callable[[], Block]) -> Callable[[], Block]:
    return lambda: change(read())


def _scan_block(block: Block, share: float) -> tuple[Moments | None, Block, int]:
    if not block.weights.all():
        block = block.take(np.flatnonzero(block.weights))
    if not (size := len(block.weights)):
        return None, block, 0
    moments = block.moments()
    if share >= 1:
        return moments, block, size
    # Seeded by content, so that snapshots of one grid are sampled in different places.
    random = np.random.default_rng(moments.mean.astype(np.float32).view(np.uint32))
    drawn = random.choice(size, random.binomial(size, share), replace=False, shuffle=False)
    return moments, block.take(np.sort(drawn)), size
