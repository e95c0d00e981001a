"""What a data set holds, and how it was understood."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np
import xarray as xr

from burnfront.errors import InputError
from burnfront.fields.chunks import Chunk, chunks, chunks_across_time
from burnfront.fields.layout import Floats, axes_of, cell_counts, path_of, species_of, times_of
from burnfront.fields.names import STATE
from burnfront.results import Chart, Entry, Result, Series, Table, View
from burnfront.runtime.cluster import map_tasks
from burnfront.runtime.progress import track
from burnfront.units import Kind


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
class Summary(Result):
    """What a data set holds, and how it was understood.

    Attributes
    ----------
    cells : int
        In the largest snapshot.
    times : array [s], or None
    extent : dict
        The range of the cells' centres along each axis that they vary along [m].
    weighted : bool
        Whether cells count by their own volumes.
    fields : dict
        For the state and the composition: `units`, `origin`, `min`, `mean` and `max`, in SI.
    other_fields, unconverted_fields : tuple of str
        Those in SI, and those that are not understood and so keep the file's units.

    Examples
    --------
    >>> summarise(open_fields("run.nc")).fields["T"].max
    """

    path: str
    format: str
    cells: int
    snapshots: int
    cells_by_snapshot: list[int]
    times: Floats | None
    extent: Mapping[str, tuple[float, float]]
    weighted: bool
    species: tuple[str, ...]
    fields: Mapping[str, FieldSummary]
    other_fields: tuple[str, ...]
    unconverted_fields: tuple[str, ...]
    notes: tuple[str, ...]

    def view(self, units: str = "metric") -> View:
        fewest = min(self.cells_by_snapshot)
        figures = [
            Entry("snapshots", self.snapshots),
            Entry("cells", self.cells, note=f"(fewest {fewest:,})" if fewest < self.cells else ""),
            Entry("weighted", self.weighted, label="weighted by volume"),
        ]
        if self.times is not None:
            figures.append(Entry("time_range", np.unique(self.times[[0, -1]]), "time"))
        figures += [Entry(f"{axis}_range", ends, Kind("m")) for axis, ends in self.extent.items()]
        columns = [Entry("field", list(self.fields))] + [
            Entry(name, [getattr(one, name) for one in self.fields.values()], digits=7)
            for name in ("units", "min", "mean", "max", "origin")
        ]
        others = {"Also in SI": self.other_fields, "As in the file": self.unconverted_fields}
        notes = [f"{title}: {', '.join(names)}" for title, names in others.items() if names]
        T = self.fields["T"]
        spread = Entry("T", [T.min, T.mean, T.max], "temperature")
        chart = Chart([Series(Entry("cells", ["coldest", "mean", "hottest"]), spread, "bars")])
        return View(
            f"{self.path}: {self.format}",
            figures,
            tables=[Table(columns)],
            charts=[chart],
            notes=[*notes, *self.notes],
            details=asdict(self),
        )


def summarise(data: xr.Dataset) -> Summary:
    """Read, and so check, the state, the composition and the mesh of every snapshot.

    Parameters
    ----------
    data : xarray.Dataset
        From `open_fields`.

    Examples
    --------
    >>> summarise(open_fields("run.nc")).to_pandas()
    """
    understood = [str(name) for name in data.data_vars if "origin" in data[name].attrs]
    names = [name for name in STATE if name in data]
    names += [name for name in understood if name.startswith(("Y_", "X_"))]
    axes, weights = axes_of(data), ["volume"] if "volume" in data else []
    wanted = [*names, *axes, *weights]
    try:
        parts = _read(chunks_across_time(data, wanted))
    except InputError:
        if not data.attrs.get("in_memory"):
            raise
        parts = _read(chunks(data, wanted))  # which names the file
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


def _read(pieces: list[Chunk]) -> list[list[tuple[float, float, float, float]]]:
    return list(track(map_tasks(_ranges, pieces), "Reading", len(pieces)))


def _ranges(chunk: Chunk) -> list[tuple[float, float, float, float]]:
    """For each variable: the least value, the weighted sum, the weight, and the greatest."""
    weights = chunk.read("volume") if "volume" in chunk.variables else np.ones(chunk.size)
    total = weights.sum(dtype=float)
    columns = (chunk.read(name) for name in chunk.variables)
    return [(v.min(), np.einsum("i,i", v, weights, dtype=float), total, v.max()) for v in columns]
