"""A motor from the side, as the outlines that the report and the workbench both draw.

Each is the half above the axis, as rows of z and radius [m].
"""

from itertools import accumulate

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from burnfront.grain import Grain, GrainBurnBack
from burnfront.grain.arrays import Floats
from burnfront.motor import Firing, Motor
from burnfront.motor.inertia import case_radius
from burnfront.results.style import plot
from burnfront.units import display_unit

_STATIONS, _POINTS = 24, 49
_PROPELLANT, _INK = "#d9b77e", "#1d232a"


def fronts(motor: Motor) -> list[float]:
    """Where each grain begins, and where the last one ends [m]."""
    return list(accumulate((grain.length for grain in motor.grains), initial=0.0))


def wall(motor: Motor) -> Floats:
    """The case and the nozzle. A cone that would be too long to draw is made steeper."""
    widest, nozzle = max(grain.outer_radius for grain in motor.grains), motor.nozzle
    throat, outlet = nozzle.throat_diameter / 2, nozzle.exit_diameter / 2
    runs = [
        max(widest - throat, 0) / np.tan(np.clip(nozzle.convergence_angle, 0.3, 1.5)),
        nozzle.throat_length,
        (outlet - throat) / np.tan(np.clip(nozzle.divergence_angle, 0.1, 1.5)),
    ]
    z = np.r_[0, 0, fronts(motor)[-1] + np.cumsum([0, *runs])]
    return np.column_stack([z, [0, widest, widest, throat, throat, outlet]])


def room(grain: Grain) -> Floats:
    """The space that a grain was cast in, from its own forward end."""
    z = _between(0, grain.length, grain)
    return np.column_stack([np.r_[0, z, grain.length], np.r_[0, case_radius(grain, z), 0]])


def propellant(burn: GrainBurnBack, depth: ArrayLike) -> Floats:
    """(depths, points, 2): a loop about what is left, its port drawn as a round one of its area.

    The points of successive loops correspond, so that they can be blended.
    """
    grain, loops = burn.grain, []
    stations = burn.sweep.stations(1 if grain.is_prism else _STATIONS, np.asarray(depth, float))
    for position, area in zip(stations.position.T, stations.port_area.T, strict=True):
        z = _between(position[0], position[-1], grain)
        outer = case_radius(grain, z)
        inner = np.minimum(np.sqrt(np.interp(z, position, area).round(12).clip(0) / np.pi), outer)
        loops.append(np.column_stack([np.r_[z, z[::-1]], np.r_[inner, outer[::-1]]]))
    return np.array(loops)


def draw(firing: Firing, system: str = "metric") -> Figure:
    """The stack and the nozzle at ignition, with each port drawn as a round one of its area."""
    (unit, size), case = display_unit("length", system), wall(firing.motor)
    slender = case[:, 1].max() / case[-1, 0]
    with plot(height=float(np.clip(19 * slender, 0.7, 4)) + 0.8) as (figure, axes):
        for front, burn in zip(fronts(firing.motor), firing.burns, strict=False):
            z, radius = ((propellant(burn, [0])[0] + (front, 0)) / size).T
            inner, outer = np.split(radius, 2)
            for side in (radius, -radius) if inner.any() else [np.r_[-outer[::-1], outer]]:
                axes.fill(z, side, facecolor=_PROPELLANT, edgecolor=_INK, linewidth=0.6)
        axes.plot(case[:, 0] / size, np.outer(case[:, 1] / size, (1, -1)), color=_INK)
        axes.set(aspect="equal", xlabel=f"from the forward end [{unit}]", ylabel=f"radius [{unit}]")
    return figure


def _between(front: float, back: float, grain: Grain) -> Floats:
    """Positions that crowd towards the ends, where domes curve."""
    angles = np.linspace(0, np.pi, 2 if grain.is_prism else _POINTS)
    return front + (back - front) * (1 - np.cos(angles)) / 2
