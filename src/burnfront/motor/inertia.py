"""The moments of inertia of the propellant that is left, through a burn."""

from collections.abc import Sequence

import numpy as np

from burnfront.grain import Grain, GrainBurnBack, Section, burn_back, fronts
from burnfront.grain.arrays import Floats

_LAYERS, _SLICES = 48, 48


def case_radius(grain: Grain, z: Floats) -> Floats:
    """At distances `z` from the grain's forward end [m]."""
    radius = np.full(len(z), grain.outer_radius)
    for height, distance in ((grain.forward_dome, z), (grain.aft_dome, grain.length - z)):
        if height:
            radius *= np.sqrt(1 - np.clip(1 - distance / height, 0, 1) ** 2)
    return radius


def propellant_inertia(
    burns: Sequence[GrainBurnBack], depth: Floats, mass: Floats, centre: Floats
) -> tuple[Floats, Floats]:
    """Moments about a diameter through the propellant's `centre`, and about the axis [kg·m²].

    `depth` and `mass` are (grains, times). A port that is off the axis counts as spread around it.
    """
    shapes = {id(burn): _gyration(burn) for burn in {id(each): each for each in burns}.values()}
    across, about, front = np.zeros(len(centre)), np.zeros(len(centre)), 0.0
    for burn, own_depth, own_mass in zip(burns, depth, mass, strict=True):
        depths, radial, axial = shapes[id(burn)]
        polar = own_mass * np.interp(own_depth, depths, radial)
        arm = front + np.interp(own_depth, burn.depth, burn.centre_of_mass) - centre
        about += polar
        across += polar / 2 + own_mass * (np.interp(own_depth, depths, axial) + arm**2)
        front += burn.grain.length
    return across, about


def _gyration(burn: GrainBurnBack) -> tuple[Floats, Floats, Floats]:
    """Depths, and at each the mean square distance from the axis and along it [m²]."""
    grain, depths = burn.grain, np.linspace(0, burn.burnout, _LAYERS + 1)[:-1]
    stations = burn.sweep.stations(_SLICES, depths)
    z, length = stations.position[1:-1], np.ptp(stations.position, axis=0)
    if grain.is_prism and isinstance(grain.shape, Section):
        return depths, _radial_of_section(grain.shape, depths), length**2 / 12
    # Each slice of a port that changes is taken as a round one of its area.
    outer = case_radius(grain, z.ravel()).reshape(z.shape) ** 2
    inner = np.minimum(stations.port_area[1:-1] / np.pi, outer)
    weights = outer - inner + 1e-30
    middle = np.average(z, 0, weights)
    radial = np.average((outer + inner) / 2, 0, weights)
    return depths, radial, np.average((z - middle) ** 2, 0, weights) + (length / _SLICES) ** 2 / 12


def _radial_of_section(section: Section, depths: Floats) -> Floats:
    """What is left is all the layers yet to burn, and each lies along its front."""
    if not len(section.outline().port):
        return np.full(len(depths), section.outer_radius**2 / 2)
    burn = burn_back(section)
    edges = np.linspace(0, burn.burnout, _LAYERS + 1)
    areas = -np.diff(burn.at(edges).face_area) + 1e-30
    squares = [_mean_square(fronts(section, middle)) for middle in (edges[1:] + edges[:-1]) / 2]
    left = np.cumsum((areas * squares)[::-1]) / np.cumsum(areas[::-1])
    return np.interp(depths, edges[:-1], left[::-1])


def _mean_square(lines: list[Floats]) -> float:
    """Of the distance from the axis, along polylines."""
    moment = total = 1e-30
    for line in lines:
        start, stop = line[:-1], line[1:]
        lengths = np.linalg.norm(stop - start, axis=1)
        moment += lengths @ (start**2 + start * stop + stop**2).sum(1) / 3
        total += lengths.sum()
    return float(moment / total) if lines else 0.0
