"""Pictures of a motor and of its firings."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.figure import Figure

from burnfront.motor import CURVES, FIGURES, Firing, display_unit
from burnfront.motor.digest import title
from burnfront.report import side_view as outlines
from burnfront.results.style import COLOURS, plot

if TYPE_CHECKING:
    from burnfront.motor.monte_carlo import Scatter
    from burnfront.motor.stand.comparison import Comparison

_PROPELLANT, _INK, _LIMIT = "#d9b77e", "#1d232a", COLOURS[3]
_KINDS = CURVES | FIGURES


def label(name: str, system: str) -> str:
    """A curve's or a figure's name and unit, for an axis."""
    unit = display_unit(_KINDS[name], system).name.replace("^2", "²")
    return f"{title(name)} [{unit}]" if unit else title(name)


def _size(name: str, system: str) -> float:
    return display_unit(_KINDS[name], system).size


def _frame(axes: Any, name: str, system: str, end: float) -> None:
    axes.set(xlabel="time [s]", ylabel=label(name, system), xlim=(-0.01 * end, end), ylim=(0, None))
    axes.grid(color="0.93")
    axes.set_axisbelow(True)


def _mark_limit(axes: Any, limit: float, peak: float) -> None:
    """A limit far above the curve would only flatten it."""
    if limit < 1.6 * peak:
        axes.axhline(limit, color=_LIMIT, linestyle="--", linewidth=1)
        place = axes.get_yaxis_transform()
        axes.text(0.99, limit, "limit", color=_LIMIT, ha="right", va="bottom", transform=place)


def firing_curves(firing: Firing, system: str = "metric") -> Figure:
    """Pressure, thrust, Kn, mass flux, mass and centre of mass against time."""
    limits = firing.motor.limits
    ceilings = {"pressure": limits.max_pressure, "mass_flux": limits.max_mass_flux}
    names = ("pressure", "thrust", "kn", "mass_flux", "mass", "centre_of_mass")
    end = 1.03 * min(firing.time[-1], 1.3 * firing.burn_time)
    with plot(3, 2, height=8, height_ratios=(1.4, 1, 1)) as (figure, grid):
        for axes, name in zip(grid.flat, names, strict=True):
            curve = getattr(firing, name) / _size(name, system)
            axes.plot(firing.time, curve, label="head end")
            if name in ceilings:
                _mark_limit(axes, ceilings[name] / _size(name, system), curve.max())
            if name == "pressure" and firing.motor.options.erosive:
                axes.plot(firing.time, firing.nozzle_pressure / _size(name, system), label="nozzle")
                axes.legend()
            _frame(axes, name, system, end)
        stack = sum(grain.length for grain in firing.motor.grains)
        grid[2, 1].set_ylim(0, stack / _size("centre_of_mass", system))
    return figure


def side_view(firing: Firing, system: str = "metric") -> Figure:
    """The stack and the nozzle at ignition, with each port drawn as a round one of its area."""
    (unit, size), wall = display_unit("length", system), outlines.wall(firing.motor)
    slender = wall[:, 1].max() / wall[-1, 0]
    with plot(height=float(np.clip(19 * slender, 0.7, 4)) + 0.8) as (figure, axes):
        for front, burn in zip(outlines.fronts(firing.motor), firing.burns, strict=False):
            z, radius = ((outlines.propellant(burn, [0])[0] + (front, 0)) / size).T
            inner, outer = np.split(radius, 2)
            for side in (radius, -radius) if inner.any() else [np.r_[-outer[::-1], outer]]:
                axes.fill(z, side, facecolor=_PROPELLANT, edgecolor=_INK, linewidth=0.6)
        axes.plot(wall[:, 0] / size, np.outer(wall[:, 1] / size, (1, -1)), color=_INK)
        axes.set(aspect="equal", xlabel=f"from the forward end [{unit}]", ylabel=f"radius [{unit}]")
    return figure


def comparison_curves(
    before: "Comparison", after: "Comparison | None" = None, system: str = "metric"
) -> Figure:
    """Each measured curve, under the prediction and the fit."""
    burn, ambient = before.burn, before.firing.motor.options.ambient_pressure
    shown = {"predicted": before, **({"fitted": after} if after else {})}
    end = 1.04 * max(burn.time[-1], *(c.firing.burn_time + c.delay for c in shown.values()))
    with plot(1, len(burn.curves), height=3.8, squeeze=False) as (figure, grid):
        for axes, name in zip(grid.flat, sorted(burn.curves), strict=True):
            size, rest = _size(name, system), ambient * (name == "pressure")
            axes.plot(burn.time, (burn.curves[name] + rest) / size, color=_INK, label="measured")
            for (heading, each), dashes in zip(shown.items(), ("--", "-"), strict=False):
                time, curve = np.r_[0, each.firing.time], np.r_[rest, getattr(each.firing, name)]
                axes.plot(time + each.delay, curve / size, dashes, label=heading)
            _frame(axes, name, system, end)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def scatter_bands(result: "Scatter", system: str = "metric") -> Figure:
    """Bands on pressure and thrust, over histograms of three figures."""
    nominal = result.nominal
    with plot(2, 6, height=6.2, height_ratios=(1.7, 1)) as (figure, grid):
        cells = grid[0, 0].get_gridspec()
        figure.clear()
        for i, (name, band) in enumerate(result.bands.items()):
            axes, size = figure.add_subplot(cells[0, 3 * i : 3 * i + 3]), _size(name, system)
            for rows, colour, share in (([0, 4], "#cfe3f1", 99), ([1, 3], "#8bbcdd", 90)):
                edges = band[rows] / size
                axes.fill_between(result.time, *edges, facecolor=colour, label=f"{share} % of runs")
            axes.plot(nominal.time, getattr(nominal, name) / size, color=_INK, label="nominal")
            if name == "pressure":
                _mark_limit(axes, nominal.motor.limits.max_pressure / size, band.max() / size)
            _frame(axes, name, system, result.time[-1])
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
        for i, name in enumerate(("peak_pressure", "total_impulse", "burn_time")):
            axes, size = figure.add_subplot(cells[1, 2 * i : 2 * i + 2]), _size(name, system)
            axes.hist(result.figures[name].round(9) / size, bins=30, color="#8bbcdd")
            axes.axvline(getattr(nominal, name) / size, color=_INK)
            axes.set(xlabel=label(name, system), ylabel="runs")
    return figure
