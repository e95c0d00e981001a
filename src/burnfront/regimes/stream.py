"""From data sets to weighted cells, and the first pass over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import add, call

import numpy as np
import xarray as xr

from burnfront.errors import InputError
from burnfront.fields import Chunk, chunks
from burnfront.regimes.cells import Block, Cells
from burnfront.regimes.scaling import Moments
from burnfront.runtime.cluster import keep_tasks
from burnfront.runtime.progress import task

KEPT_BYTES = 2**29
"""Cells that take no more than this stay in memory between passes; more are read each time."""
SAMPLE_CELLS = 2**16


def weighted_chunks(data: xr.Dataset, features: Sequence[str]) -> list[Chunk]:
    return chunks(data, [*features, *(["volume"] if "volume" in data else [])])


def read_block(chunk: Chunk, features: Sequence[str], weight: float = 1.0) -> Block:
    """The cells of a chunk, each weighing `weight` times its volume, if it has one."""
    volume = chunk.read("volume") if "volume" in chunk.variables else 1.0
    if np.min(volume) <= 0:
        raise InputError(f"{chunk.path}: a cell's volume is {np.min(volume):g}; repair the mesh.")
    return Block.of([chunk.read(name) for name in features], weight * volume)


def cells_of(datasets: Sequence[xr.Dataset], features: Sequence[str]) -> Cells:
    """Every cell of every snapshot, weighted by its volume."""
    pieces = [chunk for data in datasets for chunk in weighted_chunks(data, features)]
    readers = [partial(read_block, chunk, features) for chunk in pieces]
    size = sum(field.dtype.itemsize * c.size for c in pieces for field in c.variables.values())
    count = sum(chunk.size for chunk in pieces)
    return Cells(keep_tasks(call, readers) if size <= KEPT_BYTES else readers, count)


@dataclass(frozen=True)
class Survey:
    moments: Moments
    sample: Block
    """About `SAMPLE_CELLS` cells drawn evenly, with their weights; or all, if there are fewer."""


def survey(cells: Cells) -> Survey:
    """One pass over the cells."""
    with task("Reading", len(cells.parts)) as advance:
        parts = []
        for part in cells.map(partial(_survey_block, share=SAMPLE_CELLS / cells.count)):
            parts.append(part)
            advance(1)
    return Survey(
        reduce(add, (part.moments for part in parts)), Block.joined([p.sample for p in parts])
    )


def _survey_block(block: Block, share: float) -> Survey:
    moments, size = Moments.of(block.values, block.weights), len(block.weights)
    if share >= 1:
        return Survey(moments, block)
    # Seeded by content, so that snapshots of one grid are sampled in different places.
    random = np.random.default_rng(moments.mean.astype(np.float32).view(np.uint32))
    drawn = random.choice(size, random.binomial(size, share), replace=False, shuffle=False)
    return Survey(moments, block.take(np.sort(drawn)))
