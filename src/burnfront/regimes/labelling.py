"""Labelling whole data sets, a chunk at a time, into a file."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.fields import runs_of
from burnfront.fields.writers import Labelled, LabelWriter, label_writer
from burnfront.regimes.features import require_features
from burnfront.regimes.regime_map import RegimeMap
from burnfront.regimes.sizes import RegimeSizes, Totals, measured_fields
from burnfront.regimes.stream import Piece, masked, pieces_of
from burnfront.runtime.cluster import map_tasks
from burnfront.runtime.progress import task
from burnfront.store import PathLike

if TYPE_CHECKING:
    from burnfront.chemistry import Mechanism


def label_runs(
    regimes: RegimeMap,
    runs: xr.Dataset | Sequence[xr.Dataset],
    output: PathLike,
    mechanism: "Mechanism | None" = None,
) -> tuple[RegimeSizes, list[Path]]:
    """Write each cell's regime and distance, and return the regimes' sizes and the files written.

    Parameters
    ----------
    regimes : RegimeMap
    runs : xarray.Dataset, or several
    output : path
        Its ending picks the format. Several runs go to `NAME-1`, `NAME-2` and so on.
    mechanism : Mechanism, optional
        Gives the heat release of data that hold none.

    Examples
    --------
    >>> sizes, files = label_runs(regimes, data, "labels.nc")  # doctest: +SKIP
    """
    runs = [regimes.with_features(data, mechanism) for data in runs_of(runs)]
    require_features(runs, regimes.features)
    writers, files = label_writers(runs, Path(output))
    names = measured_fields(regimes, runs)
    pieces = pieces_of(runs, names)
    totals = []

    def labelled(own: Sequence[Piece]) -> Iterator[Labelled]:
        results = map_tasks(partial(_label, regimes, names), own)
        for piece, (fields, counts) in zip(own, results, strict=True):
            totals.append(counts)
            yield piece.chunk, fields
            advance(1)

    with task("Labelling", len(pieces)) as advance:
        for run, write in enumerate(writers):
            write(regimes.names, labelled([piece for piece in pieces if piece.run == run]))
    return RegimeSizes.of(regimes.names, runs, pieces, totals), files


def label_writers(runs: Sequence[xr.Dataset], output: Path) -> tuple[list[LabelWriter], list[Path]]:
    """A writer for each run, and all the files that they will write."""
    writers, files = [], []
    for number, data in enumerate(runs, 1):
        path = output.with_stem(f"{output.stem}-{number}") if len(runs) > 1 else output
        writer, own = label_writer(data, path)
        writers.append(writer)
        files += own
    return writers, files


def _label(
    regimes: RegimeMap, names: Sequence[str], piece: Piece
) -> tuple[Mapping[str, NDArray[Any]], Totals]:
    block = piece.read(names)
    totals, labels, distances = Totals.of(regimes, names, block)
    labels, distances = masked(labels, distances, block)
    return {"regime": labels.astype(np.int8), "distance": distances.astype(np.float32)}, totals
