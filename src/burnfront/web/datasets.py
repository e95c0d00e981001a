"""Data sets as the page names them, and their snapshots at the size of a screen."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
import xarray as xr
from pydantic import BaseModel

from burnfront.errors import InputError, located
from burnfront.fields import ReadOptions, open_fields
from burnfront.fields.finding import family, members
from burnfront.fields.raster import Plane, Raster, rasters
from burnfront.report.regimes_maps import View
from burnfront.units import parse_quantity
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

    def check(self, folder: Folder) -> None:
        """Refuse data that draw on anything outside the folder."""
        place = folder.path(self.path)
        for member in members(place):
            folder.readable(folder.name(folder.path(member)))
            # One time of an OpenFOAM case is read with the case's mesh, from the folder above.
            if member.is_dir() and family(member).name == "*":
                folder.readable(str(member.parent))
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
    with located("operating pressure"):
        pressure = source.operating_pressure
        options = ReadOptions(
            fractions=source.fractions,
            unit_system=source.unit_system,
            units=dict(source.unit),
            operating_pressure=parse_quantity(pressure, "Pa") if pressure else None,
            rename=dict(source.rename),
            group=source.group,
        )
    return open_fields(folder.path(source.path), options)


class ScreenView(View):
    """A report's view, on evenly spaced pixels that are no more than a screen can show."""

    @cached_property
    def raster(self) -> Callable[[int], Raster]:
        whole = rasters(self.data, self.plane)
        return lru_cache(maxsize=2)(lambda snapshot: _evenly(whole(snapshot)))


def _evenly(raster: Raster) -> Raster:
    shrink = min(1.0, math.sqrt(_MOST_PIXELS / raster.cells.size))
    axes, picks = {}, []
    for name, positions in raster.axes.items():
        order = np.argsort(positions)
        ascending = positions[order]
        steps = np.diff(ascending)
        is_even = np.allclose(steps, steps[:1], rtol=0.01, atol=0)
        count = min(math.ceil(len(order) * shrink * (1 if is_even else 1.5)), _MOST_ALONG_A_SIDE)
        axes[name] = np.linspace(ascending[0], ascending[-1], count)
        nearest = np.interp(axes[name], ascending, np.arange(len(order))).round().astype(int)
        picks.append(order[nearest])
    return Raster(raster.cells[np.ix_(*picks[::-1])], axes, raster.cut)


_views: dict[tuple[int, Plane | None], ScreenView] = {}


def view_of(data: xr.Dataset, plane: Plane | None) -> ScreenView:
    """The last view is kept, with its layout of the mesh."""
    key = id(data), plane
    if (view := _views.get(key)) is None:
        _views.clear()
        view = _views[key] = ScreenView(data, plane)
    return view
