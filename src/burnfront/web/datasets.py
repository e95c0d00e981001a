"""Data sets as the page names them, and their snapshots at the size of a screen."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from pydantic import BaseModel

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.fields import ReadOptions, open_fields
from burnfront.fields.derived import derive, derived_names
from burnfront.fields.finding import family, members
from burnfront.fields.layout import axes_of, cell_counts, snapshot_count
from burnfront.fields.raster import Plane, Raster, rasters
from burnfront.regimes.features import usual_features
from burnfront.report.regimes_maps import View
from burnfront.web.folder import Folder

if TYPE_CHECKING:
    from burnfront.chemistry import Mechanism

_MOST_PIXELS, _MOST_ALONG_A_SIDE = 300_000, 2000


class Source(BaseModel, frozen=True, extra="forbid"):
    """A data set's path, and the options for files that do not explain themselves."""

    path: str
    fractions: Literal["mass", "mole"] | None = None
    unit_system: Literal["si", "cgs"] | None = None
    operating_pressure: str | None = None
    unit: tuple[tuple[str, str], ...] = ()
    rename: tuple[tuple[str, str], ...] = ()
    group: str | None = None
    sheet: str | None = None
    columns: str | None = None
    snapshots: str | None = None
    mechanism: str | None = None

    def check(self, folder: Folder) -> None:
        """Refuse data that draw on anything outside the folder."""
        place = folder.path(self.path)
        for member in members(place):
            folder.readable(member)
            # One time of an OpenFOAM case is read with the case's mesh, from the folder above.
            if member.is_dir() and family(member).name == "*":
                folder.readable(member.parent)
        if self.group and ".." in Path(self.group).parts:
            raise InputError(f"{self.group!r} is no name of a group or a region.")

    def open(self, folder: Folder, *, afresh: bool = False) -> xr.Dataset:
        """The same object each time, until it is opened `afresh` to see what a solver has added."""
        if afresh:
            _opened.cache_clear()
            _with_derived.cache_clear()
        return _opened(self, folder)

    def shown(self, folder: Folder) -> xr.Dataset:
        """As `open`, with every field that can be derived; none is computed until it is read."""
        return _with_derived(self, folder)

    def gas(self, folder: Folder) -> "Mechanism | None":
        return mechanism_in(folder, self.mechanism) if self.mechanism else None


@lru_cache(maxsize=4)
def _with_derived(source: Source, folder: Folder) -> xr.Dataset:
    data, gas = source.open(folder), source.gas(folder)
    radicals = [f"log({name})" for name in ("Y_OH", "Y_HO2") if name in data]
    return derive(data, [*derived_names(data, gas), *radicals], gas)


@lru_cache(maxsize=4)
def _opened(source: Source, folder: Folder) -> xr.Dataset:
    source.check(folder)
    options = ReadOptions(
        mechanism=source.gas(folder),
        units=dict(source.unit),
        rename=dict(source.rename),
        columns=[name.strip() for name in source.columns.split(",")] if source.columns else (),
        **source.model_dump(exclude={"path", "unit", "rename", "columns", "mechanism"}),
    )
    return open_fields(folder.path(source.path), options)


def description(folder: Folder, source: Source) -> dict[str, Any]:
    """What the page needs to know of a data set before it asks for pictures."""
    data = source.shown(folder)
    if folder.path(f"{source.path}.resume").exists():
        notice = f"{source.path} is an unfinished run; run its case again to finish it."
        warnings.warn(notice, BurnfrontWarning, stacklevel=1)
    view, cells = View(data), set(data["T"].dims) - {"time"}
    fields = {str(name): f for name, f in data.data_vars.items() if cells <= set(f.dims)}
    axes = axes_of(data)
    extent = {axis: [float(data[axis].min()), float(data[axis].max())] for axis in axes}
    return {
        "source": source.model_dump(exclude_defaults=True),
        "cells": max(cell_counts(data)),
        "moments": [view.moment(snapshot) for snapshot in range(snapshot_count(data))],
        "fields": {name: field.attrs.get("units", "") for name, field in fields.items()},
        "usual": usual_features([source.open(folder)]),
        "extent": extent if sum(high > low for low, high in extent.values()) == 3 else None,
        "mechanism": source.mechanism or str(data.attrs.get("mechanism", "")),
        "notes": data.attrs["notes"],
    }


def mechanism_in(folder: Folder, name: str) -> "Mechanism":
    """A file under the folder or, by its bare name, one that ships with Cantera."""
    from burnfront.chemistry import Mechanism

    is_own = Path(name).name != name or folder.path(name).exists()
    return Mechanism.load(folder.readable(name) if is_own else name)


Window = tuple[tuple[float, float], ...]
"""A part of a picture: across and, for a plane, up, each from and to a share of the whole."""


@dataclass(frozen=True)
class ScreenView(View):
    """A `window` of a report's view, on even pixels that are no more than a screen can show."""

    whole: Callable[[int], Raster] = field(kw_only=True)
    window: Window = ()

    @cached_property
    def raster(self) -> Callable[[int], Raster]:
        return cache(lambda snapshot: _evenly(self.whole(snapshot), self.window))


def _evenly(raster: Raster, window: Window) -> Raster:
    inside = {
        name: _within(positions, *shares)
        for (name, positions), shares in zip(
            raster.axes.items(), (*window, (0, 1), (0, 1)), strict=False
        )
    }
    shrink = min(1.0, math.sqrt(_MOST_PIXELS / math.prod(map(len, inside.values()))))
    axes, picks = {}, []
    for name, order in inside.items():
        ascending = raster.axes[name][order]
        steps = np.diff(ascending)
        is_even = np.allclose(steps, steps[:1], rtol=0.01, atol=0)
        count = min(math.ceil(len(order) * shrink * (1 if is_even else 1.5)), _MOST_ALONG_A_SIDE)
        axes[name] = np.linspace(ascending[0], ascending[-1], count)
        nearest = np.interp(axes[name], ascending, np.arange(len(order))).round().astype(int)
        picks.append(order[nearest])
    return Raster(raster.cells[np.ix_(*picks[::-1])], axes, raster.cut)


def _within(positions: NDArray[np.float64], start: float, stop: float) -> NDArray[np.intp]:
    """The indices, by position, of those that span two shares of the extent; two at least."""
    order = np.argsort(positions)
    ends = np.interp([start, stop], [0, 1], positions[order[[0, -1]]])
    first, last = np.interp(ends, positions[order], np.arange(len(order))).round().astype(int)
    first = max(min(first, len(order) - 2), 0)
    return order[first : max(last + 1, first + 2)]


_layouts: dict[tuple[int, Plane | None], tuple[xr.Dataset, Callable[[int], Raster]]] = {}


def view_of(data: xr.Dataset, plane: Plane | None = None, window: Window = ()) -> ScreenView:
    """The last layout of a mesh is kept, with its data, so that their `id` stays their own."""
    key = id(data), plane
    if (kept := _layouts.get(key)) is None:
        _layouts.clear()
        kept = _layouts[key] = data, rasters(data, plane)
    return ScreenView(data, plane, window, whole=kept[1])
