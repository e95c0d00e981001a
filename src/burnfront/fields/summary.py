"""What a data set holds, and how it was understood."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import xarray as xr

from burnfront.fields.chunks import Chunk, chunks
from burnfront.fields.layout import Floats, axes_of, cell_counts, path_of, species_of, times_of
from burnfront.fields.names import STATE
from burnfront.runtime.cluster import map_tasks
from burnfront.runtime.progress import task


@dataclass(frozen=True)
class FieldSummary:
    units: str
    origin: str
    """The file's field, or how this one was derived."""
    min: float
    mean: float
    """Weighted by volume."""
    max: float


@dataclass(frozen=True)
class Summary:
    path: str
    format: str
    cells: int
    """In the largest snapshot."""
    snapshots: int
    cells_by_snapshot: list[int]
    times: Floats | None
    """[s]"""
    extent: Mapping[str, tuple[float, float]]
    """The range of the cells' centres along each axis that they vary along [m]."""
    weighted: bool
    """Whether cells count by their own volumes."""
    species: tuple[str, ...]
    fields: Mapping[str, FieldSummary]
    """The state and the composition, over all snapshots."""
    other_fields: tuple[str, ...]
    """Understood, and in SI."""
    unconverted_fields: tuple[str, ...]
    """Not understood, so left in the file's units."""
    notes: tuple[str, ...]


def summarise(data: xr.Dataset) -> Summary:
    """Read, and so check, the state, the composition and the mesh of every snapshot."""
    understood = [str(name) for name in data.data_vars if "origin" in data[name].attrs]
    names = [name for name in STATE if name in data]
    names += [name for name in understood if name.startswith(("Y_", "X_"))]
    axes, weights = axes_of(data), ["volume"] if "volume" in data else []
    pieces = chunks(data, [*names, *axes, *weights])
    parts = []
    with task("Reading", len(pieces)) as advance:
        for part in map_tasks(_ranges, pieces):
            parts.append(part)
            advance(1)
    least, total, weight, most = np.moveaxis(np.array(parts), 2, 0)
    ranges = np.array([least.min(0), total.sum(0) / weight.sum(0), most.max(0)]).T.tolist()
    found = dict(zip([*names, *axes], ranges, strict=False))
    extent = {axis: (found[axis][0], found[axis][2]) for axis in axes}
    longest = max((high - low for low, high in extent.values()), default=0)
    return Summary(
        path=path_of(data),
        format=data.attrs["format"],
        cells=max(cell_counts(data)),
        snapshots=len(cell_counts(data)),
        cells_by_snapshot=cell_counts(data),
        times=times_of(data),
        extent={axis: ends for axis, ends in extent.items() if np.ptp(ends) > 1e-6 * longest},
        weighted=bool(weights),
        species=species_of(data),
        fields={
            name: FieldSummary(data[name].attrs["units"], data[name].attrs["origin"], *found[name])
            for name in names
        },
        other_fields=tuple(name for name in understood if name not in names),
        unconverted_fields=tuple(str(name) for name in data.data_vars if name not in understood),
        notes=tuple(data.attrs["notes"]),
    )


def _ranges(chunk: Chunk) -> list[tuple[float, float, float, float]]:
    """For each variable: the least value, the weighted sum, the weight, and the greatest."""
    weights = chunk.read("volume") if "volume" in chunk.variables else np.ones(chunk.size)
    total = weights.sum(dtype=float)
    columns = (chunk.read(name) for name in chunk.variables)
    return [(v.min(), np.einsum("i,i", v, weights, dtype=float), total, v.max()) for v in columns]
