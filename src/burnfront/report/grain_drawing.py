"""A grain at ignition, drawn with its dimensions."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from burnfront.grain import Grain, Section, Shape
from burnfront.grain.arrays import Floats
from burnfront.grain.plane.fronts import port_loops
from burnfront.grain.plane.outline import circle, corners, flatten
from burnfront.report.grain_figures import INK, PROPELLANT, patch
from burnfront.results.style import plot
from burnfront.units import shown

_ARROW = {"arrowstyle": "<|-|>", "color": INK, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 0}
_ON_A_CIRCLE = 30
"""So many points at one radius are a round core, and not a few corners."""
_PLACES = 25
"""At which a solid is cut, to find where its port is widest."""


def dimension_rows(subject: Shape | Grain, system: str = "metric") -> list[tuple[str, str]]:
    """The name and value of each variable that is not at its default."""
    rows = []
    for variable in subject.variables():
        value = getattr(subject, variable.name)
        if value != variable.default:
            text = shown(value, variable.kind, system, 6) if variable.unit else variable.show(value)
            rows.append((variable.name, text))
    if isinstance(subject, Grain):
        return [*dimension_rows(subject.shape, system), *rows, ("inhibited", subject.inhibited)]
    return rows


def dimensioned(grain: Grain, system: str = "metric") -> Figure:
    """The cross-section and its variables; and, unless the grain is a prism, a cut along it."""
    if grain.is_prism:
        with plot(height=3.6) as (figure, axes):
            draw_dimensioned(axes, grain, system)
        return figure
    with plot(1, 2, height=3.6) as (figure, (across, along)):
        draw_dimensioned(across, grain, system)
        _draw_lengthwise(along, grain, system)
    return figure


def draw_dimensioned(axes: Any, grain: Grain, system: str = "metric") -> None:
    """The cross-section with its diameters and web, and the grain's variables beside it.

    A grain that changes along its axis is cut where its port is widest.
    """
    radius, title = grain.outer_radius, grain.shape.name.replace("_", " ")
    if grain.is_prism and isinstance(grain.shape, Section):
        outline = grain.shape.outline()
        port = [flatten(loop) for loop in port_loops(grain.shape)] if len(outline.port) else []
        support = [flatten(circle(outline.support_radius))] if outline.support_radius else []
        layers = [([flatten(circle(radius))], PROPELLANT), (port, "white"), (support, "0.5")]
    else:
        z, loops = _widest_cut(grain)
        port = [loop for loop in loops if abs(corners(loop)).min() < 0.99 * radius]
        layers, title = [(loops, PROPELLANT)], f"{title}, at z = {shown(z, 'length', system)}"
    for loops, colour in layers:
        if loops:
            axes.add_patch(patch(loops, colour))
    below = -1.15j * radius
    axes.vlines([-1e3 * radius, 1e3 * radius], 0, 1.2e3 * -radius, INK, linewidth=0.4)
    _measure(axes, below - radius, below + radius, "⌀ ", system)
    if port:
        _measure_port(axes, np.concatenate([corners(loop) for loop in port]), radius, system)
    lines = [f"{name.replace('_', ' ')}: {text}" for name, text in dimension_rows(grain, system)]
    axes.text(1.3e3 * radius, 0, "\n".join(lines), va="center", linespacing=1.5)
    axes.set(xlim=(-1.1e3 * radius, 3.3e3 * radius), ylim=(-1.3e3 * radius, 1.1e3 * radius))
    axes.set_title(title, loc="left")
    axes.set_aspect("equal")
    axes.set_axis_off()


def _measure_port(axes: Any, points: Any, radius: float, system: str) -> None:
    """The least propellant between port and case; and a round core's diameter."""
    radii = abs(points)
    furthest = np.flatnonzero(radii > radii.max() - 1e-9 * radius)
    tip = points[furthest[points[furthest].imag.argmax()]]
    if abs(tip) < 0.99 * radius:
        _measure(axes, tip, tip / abs(tip) * radius, "", system)
    core = radii.min()
    if (radii < 1.0002 * core).sum() >= _ON_A_CIRCLE and core < 0.99 * radius:
        _measure(axes, complex(-core), complex(core), "⌀ ", system)


def _measure(axes: Any, start: complex, stop: complex, symbol: str, system: str) -> None:
    """An arrow between two points [m], with its length written by it."""
    ends = [(1e3 * point.real, 1e3 * point.imag) for point in (start, stop)]
    axes.annotate("", *ends, arrowprops=_ARROW | {"mutation_scale": 7}, annotation_clip=False)
    is_level = abs((stop - start).real) > 3 * abs((stop - start).imag)
    axes.annotate(
        symbol + shown(abs(stop - start), "length", system),
        np.mean(ends, axis=0),
        (0, -4) if is_level else (5, 0),
        textcoords="offset points",
        ha="center" if is_level else "left",
        va="top" if is_level else "center",
        fontsize="small",
        bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 0.5},
        annotation_clip=False,
    )


def _widest_cut(grain: Grain) -> tuple[float, list[Floats]]:
    """Its z [m], and the loops about the propellant there [m]."""
    from burnfront.grain.space.bodies import whole_propellant  # which prisms need not load

    body, radius = whole_propellant(grain), grain.outer_radius
    places = np.linspace(grain.forward_dome, grain.length - grain.aft_dome, _PLACES + 2)[1:-1]
    cuts = [body.slice(z / radius) for z in places]
    widest = int(np.argmin([cut.area() or np.inf for cut in cuts]))
    return places[widest], [np.array(loop) * radius for loop in cuts[widest].to_polygons()]


def _draw_lengthwise(axes: Any, grain: Grain, system: str) -> None:
    from burnfront.grain.space.cuts import lengthwise

    radius, length = grain.outer_radius, grain.length
    if loops := lengthwise(grain):
        axes.add_patch(patch(loops, PROPELLANT))
    axes.plot([0, 1e3 * length], [0, 0], "-.", color=INK, linewidth=0.5)
    below = -1.3j * radius
    _measure(axes, below, below + length, "", system)
    axes.set(ylim=(-1.8e3 * radius, 1.2e3 * radius), aspect="equal")
    axes.set_title("along the axis, forward end at the left", loc="left")
    axes.set_axis_off()
