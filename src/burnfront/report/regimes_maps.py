"""Pictures of regimes in space."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from burnfront.errors import InputError
from burnfront.fields.chunks import chunks
from burnfront.fields.layout import path_of, snapshot_count, times_of
from burnfront.fields.lazy import computed
from burnfront.fields.raster import Plane, Raster, rasters
from burnfront.regimes import RegimeMap
from burnfront.regimes.scaling import Floats
from burnfront.regimes.triple_points import TriplePoints
from burnfront.report.fields import aspect_of, draw_raster, length_unit
from burnfront.results.style import plot, regime_colours

_MOST_PANELS = 4


def add_legend(figure: Figure, names: Sequence[str]) -> None:
    colours = regime_colours(len(names))
    keys = [Patch(color=colours[i], label=f"{i} {name}") for i, name in enumerate(names)]
    columns = len(keys) if sum(len(name) + 10 for name in names) < 145 else 3
    figure.legend(handles=keys, loc="outside lower center", ncols=columns)


def time_unit(span: float) -> tuple[float, str]:
    """A unit that suits times up to `span` [s], and how many of it make a second."""
    return (1.0, "s") if span >= 1 or not span else (1e3, "ms") if span >= 1e-3 else (1e6, "µs")


@dataclass(frozen=True)
class View:
    """A run, seen in one plane."""

    data: xr.Dataset
    plane: Plane | None = None

    @cached_property
    def raster(self) -> Callable[[int], Raster]:
        unmasked = computed(partial(np.nan_to_num, nan=300.0), self.data["T"].variable)
        return rasters(self.data.assign(T=unmasked), self.plane)  # T picks a plane

    @property
    def late(self) -> int:
        """A snapshot in which the flow has developed, and a wave has not yet left."""
        return round(0.8 * (snapshot_count(self.data) - 1))

    @property
    def some_snapshots(self) -> list[int]:
        count = snapshot_count(self.data)
        return np.linspace(0, count - 1, min(count, _MOST_PANELS)).round().astype(int).tolist()

    @property
    def name(self) -> str:
        return Path(path_of(self.data)).name

    def moment(self, snapshot: int) -> str:
        if (times := times_of(self.data)) is None:
            return f"snapshot {snapshot}"
        factor, unit = time_unit(np.abs(times).max())
        return f"t = {times[snapshot] * factor:.4g} {unit}"

    def locate(self, regimes: RegimeMap, snapshot: int) -> dict[str, Floats]:
        """`regime`, `distance` and `T` in the raster's shape, NaN outside the mesh."""
        names = list(dict.fromkeys([*regimes.features, "T"]))
        data, raster = regimes.with_features(self.data), self.raster(snapshot)
        try:
            shown = raster.read(data, names, snapshot)
        except InputError:  # masked cells stay blank, and `locate` refuses any other NaN
            parts = chunks(data, names, snapshot)
            shown = {n: raster.show(np.concatenate([c.load(n) for c in parts])) for n in names}
        inside = np.isfinite(shown["T"])
        found = np.full((2, *inside.shape), np.nan)
        found[:, inside] = regimes.locate({name: shown[name][inside] for name in names})
        return {"regime": found[0], "distance": found[1], "T": shown["T"]}


def draw_regimes(axes: Axes, raster: Raster, found: Mapping[str, Floats], count: int) -> None:
    """A plane is filled with the regimes' colours; a line shows its temperature in them."""
    style: dict[str, Any] = {"cmap": ListedColormap(regime_colours(count)), "vmin": -0.5}
    draw_raster(axes, raster, found["regime"], heights=found["T"], vmax=count - 0.5, **style)
    if len(raster.axes) == 1:
        axes.set_ylabel("T (K)")


def _layout(raster: Raster, panels: int) -> tuple[int, int, float]:
    """Rows, columns and the figure's height in inches."""
    aspect = aspect_of(raster) if len(raster.axes) == 2 else 0.4
    columns = min(panels, 2 if aspect < 0.7 else 4)
    rows = math.ceil(panels / columns)
    return rows, columns, rows * (min(aspect * 8.8 / columns, 5) + 0.55) + 0.7


def regimes_at(regimes: RegimeMap, view: View, shown: Sequence[int]) -> Figure:
    rows, columns, height = _layout(view.raster(shown[-1]), len(shown))
    with plot(rows, columns, height=height, squeeze=False) as (figure, panels):
        for axes, snapshot in zip(panels.flat, shown, strict=False):
            found = view.locate(regimes, snapshot)
            draw_regimes(axes, view.raster(snapshot), found, len(regimes.names))
            axes.set_title(view.moment(snapshot))
            axes.label_outer()
        for axes in panels.flat[len(shown) :]:
            axes.remove()
        add_legend(figure, regimes.names)
    return figure


def regimes_and_distances(maps: Mapping[str, RegimeMap], view: View) -> Figure:
    """A late snapshot by each map in turn: its regimes beside its distance field."""
    snapshot = view.late
    raster, first = view.raster(snapshot), next(iter(maps.values()))
    founds = {title: view.locate(regimes, snapshot) for title, regimes in maps.items()}
    farthest = max(np.nanmax(found["distance"]) for found in founds.values())
    height = len(maps) * (_layout(raster, 2)[2] - 0.7) + 0.7
    with plot(len(maps), 2, height=height, squeeze=False) as (figure, panels):
        for (left, right), (title, found) in zip(panels, founds.items(), strict=True):
            draw_regimes(left, raster, found, len(first.names))
            image = draw_raster(right, raster, found["distance"], vmin=0, vmax=farthest)
            left.set_title(f"Regimes, {title}, {view.moment(snapshot)}")
            right.set_title(f"Distance, {title}")
        figure.colorbar(image, ax=panels[:, 1], label="scaled distance", shrink=0.8)
        add_legend(figure, first.names)
    return figure


def triple_point_tracks(found: TriplePoints, view: View) -> Figure:
    factor, unit = length_unit(view.raster(0))
    with plot(height=min(8.5 * aspect_of(view.raster(0)), 5) + 0.8) as (figure, axes):
        for front in found.fronts[:: math.ceil(len(found.fronts) / 30)]:
            axes.plot(*(factor * front.outline.T), ".", color="0.7", markersize=1)
        for track in found.tracks:
            axes.plot(*(factor * np.array(track).T), "-", color="0.2", linewidth=1)
        peaks = factor * np.concatenate([front.peaks for front in found.fronts])
        pressures = np.concatenate([front.pressures for front in found.fronts]) / 1e6
        points = axes.scatter(*peaks.T, c=pressures, s=36, zorder=3, edgecolors="k", linewidths=0.5)
        figure.colorbar(points, label="peak pressure (MPa)")
        axes.set(xlabel=f"{found.axes[0]} ({unit})", ylabel=f"{found.axes[1]} ({unit})")
    return figure
