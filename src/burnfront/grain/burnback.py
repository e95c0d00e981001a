"""How a cross-section burns."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats
from burnfront.grain.shapes.star import Star
from burnfront.grain.star_formula import star_curves
from burnfront.grain.summary import summarize


@dataclass(frozen=True, eq=False)
class BurnBack:
    """How a cross-section's burning surface changes as it burns."""

    section: Star
    depth: Floats
    """Distance burnt [m]."""
    perimeter: Floats
    """Burning perimeter at each depth [m]."""
    port_area: Floats
    """Open area at each depth [m²]."""
    web: float
    """Depth of first contact with the case [m]."""
    sliver_fraction: float
    """Share of the propellant that burns after the web."""
    mean_perimeter: float
    """Over the same depths as neutrality [m]."""

    def neutrality(self, measure: str = "relative") -> float:
        """The `relative` or `published` measure over the web, whatever `depth` holds."""
        return float(summarize(Star, self.section.values(), measure).neutrality[0])


def burn_back(section: Star, depth: ArrayLike | None = None) -> BurnBack:
    """Burn a section to each `depth` [m]; by default 201 depths from ignition to the web."""
    summary = summarize(Star, section.values())
    if summary.reason[0]:
        raise InputError(f"this star cannot be burnt back: {summary.reason[0]}.")
    depths = np.linspace(0, section.web, 201) if depth is None else np.array(depth, float, ndmin=1)
    if not np.all((depths >= 0) & (depths <= section.web * (1 + 1e-12))):
        raise InputError(f"depths must lie between 0 and the web ({section.web * 1e3:g} mm).")
    perimeter, port_area = star_curves(np.array(list(section.values().values())), depths)
    sliver_fraction, mean = float(summary.sliver_fraction[0]), float(summary.mean_perimeter[0])
    return BurnBack(section, depths, perimeter, port_area, section.web, sliver_fraction, mean)


def fronts(section: Star, depth: float = 0.0) -> list[Floats]:
    """The burning front at a depth, as (points, 2) polylines [m]."""
    burn_back(section, depth)
    radius, r = section.outer_radius - section.web - section.fillet, section.fillet + depth
    sector = math.pi / section.points
    a = sector * section.angle_fraction
    corner = radius * np.exp(1j * a)
    theta = np.angle(corner - section.inner_radius)
    straight = r * math.cos(theta) <= corner.imag
    start = theta - math.pi / 2 if straight else -math.asin(corner.imag / r)
    tip = [section.inner_radius + r / math.sin(theta)] if straight else []
    fan = corner + r * np.exp(1j * np.linspace(start, a, 24))
    half = np.concatenate([tip, fan, (radius + r) * np.exp(1j * np.linspace(a, sector, 24))])
    turns = np.exp(2j * sector * np.arange(section.points))
    ring = np.outer(turns, np.concatenate([half[::-1].conj(), half])).ravel()
    return [np.column_stack([ring.real, ring.imag])]
