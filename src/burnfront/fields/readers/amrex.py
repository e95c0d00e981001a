"""AMReX plotfiles. yt lays out the boxes; their values are read raw, since yt assumes CGS."""

import math
import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.fields.layout import AXES, Floats
from burnfront.fields.lazy import in_pieces
from burnfront.fields.options import ReadOptions
from burnfront.runtime.extras import require

_FLUID_SHARES = ("vfrac", "volFrac")
"""Where a solid is embedded in the mesh, the share of each cell that is not in it."""


@dataclass(frozen=True)
class _Box:
    file: Path
    offset: int
    """Of its first value [bytes]. Fields follow one another, each with x running fastest."""
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    corner: Floats
    spacing: Floats
    leaves: NDArray[np.uint8] | None
    """A bit for each cell that counts; None if all do."""

    def kept(self, values: Floats) -> Floats:
        if self.leaves is None:
            return values
        return values[np.unpackbits(self.leaves, count=len(values)).view(bool)]

    def field(self, index: int) -> Floats:
        count = math.prod(self.shape)
        start = self.offset + index * count * self.dtype.itemsize
        return self.kept(np.fromfile(self.file, self.dtype, count, offset=start))

    def centres(self, axis: int) -> Floats:
        indices = np.indices(self.shape)[axis].ravel(order="F")
        return self.kept(self.corner[axis] + (indices + 0.5) * self.spacing[axis])

    def uniform(self, value: float) -> Floats:
        return self.kept(np.full(math.prod(self.shape), value))

    def volumes(self, cylindrical: bool, fluid: int | None) -> Floats:
        volumes = self.uniform(self.spacing.prod())
        volumes *= 2 * np.pi * self.centres(0) if cylindrical else 1
        return volumes if fluid is None else volumes * self.field(fluid)


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    plotfile = _index(path)
    names = [name for _, name in plotfile.index.field_order]
    fluid = next((names.index(name) for name in _FLUID_SHARES if name in names), None)
    counted = [_box(grid, plotfile, len(names), fluid) for grid in plotfile.index.grids]
    boxes, sizes = zip(*(pair for pair in counted if pair[1]), strict=True)

    def over_boxes(values: Any) -> xr.Variable:
        return in_pieces(sizes, lambda box: values(boxes[box]))

    fields = {name: over_boxes(partial(_Box.field, index=i)) for i, name in enumerate(names)}
    dimensions, cylindrical = plotfile.dimensionality, plotfile.geometry == "cylindrical"
    for place, axis in enumerate(AXES[:dimensions]):
        fields[axis] = over_boxes(partial(_Box.centres, axis=place))
        fields[f"d{axis}"] = over_boxes(lambda box, place=place: box.uniform(box.spacing[place]))
    fields["volume"] = over_boxes(partial(_Box.volumes, cylindrical=cylindrical, fluid=fluid))
    fields["volume"].attrs["dimensions"] = dimensions + cylindrical
    attrs: dict[str, Any] = {"format": "AMReX plotfile"}
    if {"rho_E", "Temp"} <= set(names):  # PeleC
        attrs["unit_system"] = "cgs"
    if (levels := plotfile.index.max_level + 1) > 1:
        total = sum(math.prod(box.shape) for box, _ in counted)
        attrs["notes"] = [f"{sum(sizes):,} of the {total:,} cells on {levels} levels are leaves."]
    elif fluid is None:
        attrs["mesh"] = str(hash(tuple((*box.shape, *box.corner, *box.spacing) for box in boxes)))
    return [xr.Dataset(fields, {"time": float(plotfile.current_time)}, attrs)]


def _index(path: Path) -> Any:
    require("yt", extra="amrex").set_log_level("critical")
    frontend = require("yt.frontends.amrex.api", extra="amrex")
    try:
        with warnings.catch_warnings(action="ignore"):
            plotfile = frontend.BoxlibDataset(str(path.resolve()))
            plotfile.index  # noqa: B018  (built on first use)
    except OSError as error:
        raise InputError(f"this plotfile is incomplete ({error}).") from error
    except Exception as error:  # yt's parser raises many unrelated types
        raise InputError(f"this plotfile's headers are damaged ({error!r}).") from error
    return plotfile


def _box(grid: Any, plotfile: Any, fields: int, fluid: int | None) -> tuple[_Box, int]:
    """A grid of yt's as plain values that can go to another process, and its count of leaves."""
    file, dimensions = Path(grid.filename), plotfile.dimensionality
    shape, dtype = tuple(grid.ActiveDimensions[:dimensions].tolist()), plotfile.index._dtype
    if not file.is_file():
        raise InputError(f"{file.parent.name}/{file.name} is missing from this plotfile.")
    with file.open("rb") as stream:
        stream.seek(grid._base_offset)
        header, offset = stream.readline(1000), stream.tell()
    end = offset + fields * math.prod(shape) * dtype.itemsize
    if not header.startswith(b"FAB") or file.stat().st_size < end:
        raise InputError(f"{file.parent.name}/{file.name} is cut short or damaged.")
    layout = (file, offset, dtype, shape, grid.LeftEdge.d[:dimensions], grid.dds.d[:dimensions])
    leaves = grid.child_mask.ravel(order="F")
    if fluid is not None:
        leaves = leaves & (_Box(*layout, None).field(fluid) > 0)
    return _Box(*layout, None if leaves.all() else np.packbits(leaves)), int(leaves.sum())
