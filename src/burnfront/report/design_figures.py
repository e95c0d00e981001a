"""Figures of design tables, models and redesigns."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from burnfront.design import DesignModel, DesignTable, StackFamily
from burnfront.grain import Grain, Section, Shape, burn_back
from burnfront.grain.arrays import Floats
from burnfront.grain.space.cuts import cuts
from burnfront.grain.space.sweep import SpaceSweep
from burnfront.report.grain_figures import draw_section
from burnfront.results import Chart, Entry, Series
from burnfront.results.charts import draw_charts
from burnfront.results.style import COLOURS, plot

NEUTRAL, OTHER = COLOURS[0], COLOURS[3]
_CONTOUR_POINTS = 91
_FRONTS, _CURVES = 9, 6
_SURFACES = ("perimeter [mm]", "burning area [cm²]")
_MARGIN_LEVELS = np.linspace(-2, 2, 17)


def margin_contours(
    model: DesignModel,
    through: Floats,
    pairs: list[tuple[str, str]] | None = None,
    table: DesignTable | None = None,
) -> Figure:
    """The margin over pairs of variables, the others as in the design `through`.

    The model's border is drawn against burn-back's, with the table's designs in each slice.
    """
    names = model.space.family.names
    pairs = pairs or _telling_pairs(model)
    with plot(1, len(pairs), height=3.7, squeeze=False) as (figure, row):
        for axes, pair in zip(row[0], pairs, strict=True):
            places = [names.index(name) for name in pair]
            shading = _draw_slice(axes, model, through, places)
            if table is not None:
                others = np.delete(np.isclose(table.designs, through), places, axis=1).all(axis=1)
                _draw_designs(axes, table.rows(others).valid, places)
        figure.colorbar(shading, ax=row[0], label="margin", ticks=range(-2, 3))
        keys = [Line2D([], [], color="red"), Line2D([], [], color="black", linestyle="--")]
        labels = ["margin = 0", f"burn-back: σ = {model.requirement.limit:g}"]
        shown = 2 if _shows_truth(model) else 1
        figure.legend(keys[:shown], labels[:shown], loc="outside lower center", ncols=2)
    return figure


def _telling_pairs(model: DesignModel) -> list[tuple[str, str]]:
    """Pairs among the variables along which the margin changes fastest."""
    space = model.space
    names = np.array(space.family.names)
    gamma = np.resize(next(iter(model.estimators.values())).svm.settings.gamma, space.dimensions)
    ranked = names[space.free][np.argsort(-gamma, kind="stable")].tolist()
    return [(ranked[0], name) for name in ranked[1:4]]


def _shows_truth(model: DesignModel) -> bool:
    """Burn-back's border takes thousands of designs, too many for solids or motors."""
    is_slow = model.space.has_solids or isinstance(model.space.family, StackFamily)
    return not model.wanted and not is_slow


def _draw_slice(axes: Any, model: DesignModel, through: Floats, places: list[int]) -> Any:
    space = model.space
    variables = [space.family.variables[place] for place in places]
    lines = np.linspace(space.low[places], space.high[places], _CONTOUR_POINTS).T
    designs = np.tile(through, (_CONTOUR_POINTS**2, 1))
    designs[:, places] = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2)
    designs[:, space.whole] = designs[:, space.whole].round()
    across, up = (Entry(v.name, line, v.kind) for v, line in zip(variables, lines, strict=True))
    x, y = across.in_units(), up.in_units()
    margin = model.margin_of(designs).reshape(len(y), len(x))
    shading = axes.contourf(x, y, margin, _MARGIN_LEVELS, cmap="RdBu", extend="both", alpha=0.75)
    axes.contour(x, y, margin, [0], colors="red", linewidths=1.5)
    if _shows_truth(model):
        coarse = designs.reshape(len(y), len(x), -1)[::2, ::2].reshape(-1, len(through))
        truth = DesignTable.evaluate(space.family, coarse, model.requirement).ratio
        truth = truth.reshape(len(y[::2]), -1)
        axes.contour(x[::2], y[::2], truth, [1], colors="black", linestyles="--", linewidths=1)
    axes.set(xlabel=across.heading(), ylabel=up.heading())
    return shading


def _draw_designs(axes: Any, table: DesignTable, places: list[int]) -> None:
    x, y = (
        Entry("", table.designs[:, p], table.family.variables[p].kind).in_units() for p in places
    )
    colours = np.where(table.ratio < 1, NEUTRAL, OTHER)
    axes.scatter(x, y, 14, colours, edgecolors="white", linewidths=0.5, clip_on=False, zorder=3)


def estimated_curves(model: DesignModel) -> Figure:
    """A model's curves for a few random designs, against their burn-back."""
    space = model.space
    designs = space.from_unit(np.random.default_rng(1).random((4 * _CURVES, space.dimensions)))
    table = DesignTable.evaluate(space.family, designs, model.requirement, curves=True).valid
    table, series = table.rows(slice(_CURVES)), []
    for label, curves in (("burn-back", table.curves), ("model", model.curves(table.frame))):
        _, depth, perimeter = curves.view().curves
        series.append(Series(depth, perimeter, "points", label))
    return draw_charts([Chart(series, from_zero=True)])


def burning_grains(grains: Mapping[str, Shape | Grain], measure: str) -> Figure:
    """Each grain as it burns and, below it, its burning surface against depth."""
    with plot(2, len(grains), height=4.8, squeeze=False, height_ratios=(3, 2)) as (figure, axes):
        for (title, grain), drawing, curve in zip(grains.items(), *axes, strict=True):
            burn: Any = burn_back(grain)
            draw_grain(drawing, grain, burn.burnout)
            drawing.set_title(
                f"{title}\nσ = {burn.neutrality(measure):.3f}, slivers {burn.sliver_fraction:.0%}"
            )
            is_whole = isinstance(grain, Grain)
            curve.plot(1e3 * burn.depth, 1e4 * burn.area if is_whole else 1e3 * burn.perimeter)
            curve.axvspan(1e3 * burn.web, 1e3 * burn.burnout, color="0.92", label="slivers")
            curve.set(xlabel="depth [mm]", ylim=(0, None))
        axes[1, 0].set_ylabel(_SURFACES[is_whole])
        axes[1, 0].legend(loc="lower left")
    return figure


def draw_grain(axes: Any, grain: Shape | Grain, burnout: float) -> None:
    """A section with its fronts or, for a solid, a cut along its axis at ignition."""
    shape = grain.shape if isinstance(grain, Grain) else grain
    if isinstance(shape, Section):
        depths = np.linspace(0, burnout, _FRONTS + 2)[1:-1]
        draw_section(axes, shape, depths, ScalarMappable(Normalize(0, 1e3 * burnout), "viridis"))
    elif isinstance(grain, Grain):
        for loop in cuts(grain, SpaceSweep(grain), [])[0].outline:
            axes.fill(*loop.T, facecolor="#f6ecd9", edgecolor="black", linewidth=1)
        axes.set_aspect("equal")
    axes.set_axis_off()
