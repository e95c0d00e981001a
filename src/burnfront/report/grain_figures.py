"""Pictures of a burn-back's fronts."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Circle, PathPatch
from matplotlib.path import Path

from burnfront.grain import GrainBurnBack, Section
from burnfront.grain.arrays import Floats
from burnfront.grain.burnback import Burn
from burnfront.grain.plane.fronts import front_paths, port_loops
from burnfront.grain.plane.outline import flatten
from burnfront.grain.plane.sweep import PlaneSweep
from burnfront.grain.space.cuts import cuts
from burnfront.grain.space.sweep import SpaceSweep
from burnfront.results.style import plot

FRONTS = 14
PROPELLANT, INK = "#f6ecd9", "#1d232a"


def _depth_colours(burn: Burn) -> ScalarMappable:
    return ScalarMappable(Normalize(0, burn.burnout * 1e3), colormaps["viridis"])


def _front_depths(burn: Burn) -> Floats:
    return np.linspace(0, burn.burnout, FRONTS + 1)[1:-1]


def patch(loops: list[Floats], colour: str) -> PathPatch:
    """Loops [m], filled and outlined in millimetres."""
    rings = [Path(np.vstack([loop, loop[:1]]) * 1e3, closed=True) for loop in loops]
    return PathPatch(Path.make_compound_path(*rings), facecolor=colour, edgecolor=INK, linewidth=1)


def draw_section(axes: Any, section: Section, depths: Floats, colours: ScalarMappable) -> None:
    """The case, the port, and the fronts at `depths` [m], in millimetres."""
    sweep, radius = PlaneSweep(section, use_symmetry=False), section.outer_radius * 1e3
    axes.add_patch(Circle((0, 0), radius, facecolor=PROPELLANT, edgecolor=INK))
    axes.add_patch(patch([flatten(loop) for loop in port_loops(section)], "white"))
    axes.add_patch(Circle((0, 0), sweep.outline.support_radius * 1e3, color="0.5", linewidth=0))
    for depth in depths:
        lines = [flatten(path, closed=False) * 1e3 for path in front_paths(sweep, depth)]
        axes.add_collection(LineCollection(lines, color=colours.to_rgba(depth * 1e3), linewidth=1))
    limits = (-1.03 * radius, 1.03 * radius)
    axes.set(aspect="equal", xlim=limits, ylim=limits, xlabel="x [mm]", ylabel="y [mm]")


def section_fronts(section: Section, burn: Burn) -> Figure:
    """A cross-section as it burns."""
    with plot(height=5.5) as (figure, axes):
        colours = _depth_colours(burn)
        draw_section(axes, section, _front_depths(burn), colours)
        figure.colorbar(colours, cax=axes.inset_axes((1.05, 0.1, 0.03, 0.8)), label="depth [mm]")
    return figure


def solid_fronts(burn: GrainBurnBack) -> Figure:
    """A grain as it burns: along its axis, and across it at three places."""
    grain, colours = burn.grain, _depth_colours(burn)
    sweep = burn.sweep if isinstance(burn.sweep, SpaceSweep) else SpaceSweep(grain)
    positions = [share * grain.length for share in (0.2, 0.5, 0.8)]
    tall = min(max(17 * grain.outer_radius / grain.length, 1.0), 4.5)
    with plot(2, 3, height=tall + 4.2, height_ratios=(tall, 2.8)) as (figure, grid):
        for axes in grid[0]:
            axes.remove()
        side = figure.add_subplot(grid[1, 0].get_gridspec()[0, :])
        for axes, cut in zip([side, *grid[1]], cuts(grain, sweep, positions), strict=True):
            solid = axes.add_patch(patch(cut.outline, PROPELLANT))
            lines = axes.contour(
                *(1e3 * values for values in (cut.x, cut.y, cut.arrival)),
                levels=_front_depths(burn) * 1e3,
                cmap=colours.cmap,
                norm=colours.norm,
                linewidths=0.9,
            )
            lines.set_clip_path(solid)
            axes.use_sticky_edges = False
            axes.margins(0.01)
            axes.set_aspect("equal")
        side.set(xlabel="z, from forward to aft [mm]", ylabel="x [mm]")
        for axes, z in zip(grid[1], positions, strict=True):
            axes.set(title=f"z = {z * 1e3:.4g} mm", xlabel="x [mm]")
        grid[1, 0].set_ylabel("y [mm]")
        figure.colorbar(colours, ax=[side, *grid[1]], label="depth [mm]", shrink=0.7)
    return figure
