"""Data sets as the page names them, and their snapshots at the size of a screen."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from pydantic import BaseModel

from burnfront.errors import InputError
from burnfront.fields import ReadOptions, open_fields
from burnfront.fields.finding import family, members
from burnfront.fields.raster import Plane, Raster, rasters
from burnfront.report.regimes_maps import View
from burnfront.web.folder import Folder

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
        return _opened(self, folder)


@lru_cache(maxsize=4)
def _opened(source: Source, folder: Folder) -> xr.Dataset:
    source.check(folder)
    options = ReadOptions(
        units=dict(source.unit),
        rename=dict(source.rename),
        **source.model_dump(exclude={"path", "unit", "rename"}),
    )
    return open_fields(folder.path(source.path), options)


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
