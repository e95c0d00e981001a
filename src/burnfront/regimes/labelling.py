"""Labelling whole data sets, a chunk at a time, into a file."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.fields.writers import Labelled, label_writer
from burnfront.regimes.census import Census, tally
from burnfront.regimes.features import require_features
from burnfront.regimes.regime_map import RegimeMap
from burnfront.regimes.scaling import Floats
from burnfront.regimes.stream import Piece, pieces_of
from burnfront.runtime.cluster import map_tasks
from burnfront.runtime.progress import task
from burnfront.store import PathLike


def label_runs(
    regimes: RegimeMap, runs: Sequence[xr.Dataset], output: PathLike
) -> tuple[Census, list[Path]]:
    """Write each cell's regime and distance, and return the regimes' sizes and the files written.

    The ending of `output` picks the format. Several runs go to `NAME-1`, `NAME-2` and so on.
    """
    require_features(runs, regimes.features)
    output = Path(output)
    numbered = (output.with_stem(f"{output.stem}-{run + 1}") for run in range(len(runs)))
    writers, files = zip(*map(label_writer, runs, numbered if runs[1:] else [output]), strict=True)
    pieces = pieces_of(runs, regimes.features)
    tallies = []

    def labelled(own: Sequence[Piece]) -> Iterator[Labelled]:
        results = map_tasks(partial(_label, regimes), own)
        for piece, (fields, counts) in zip(own, results, strict=True):
            tallies.append(counts)
            yield piece.chunk, fields
            advance(1)

    with task("Labelling", len(pieces)) as advance:
        for run, write in enumerate(writers):
            write(regimes.names, labelled([piece for piece in pieces if piece.run == run]))
    return Census.of(pieces, tallies), [file for own in files for file in own]


def _label(regimes: RegimeMap, piece: Piece) -> tuple[Mapping[str, NDArray[Any]], Floats]:
    block = piece.read(regimes.features)
    labels, distances = regimes.assign(block)
    fields: dict[str, NDArray[Any]] = {
        "regime": labels.astype(np.int8),
        "distance": distances.astype(np.float32, copy=False),
    }
    return fields, tally(regimes, labels, distances, block.weights)
