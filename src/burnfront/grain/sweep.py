"""What the engines share: a solved burn, which can be read at any depth."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats
from burnfront.grain.lazy import lazy
from burnfront.grain.neutrality import DEPTH_STEP
from burnfront.grain.stations import Stations
from burnfront.units import to_si

DEFAULT_DEPTHS = 401
_MOST_SAMPLES = 20_001
"""Neutrality samples a web of over 200 mm more coarsely than `DEPTH_STEP`."""
_ROUNDING = 1e-10
"""A smaller share of the propellant is rounding error, not a sliver."""
_RATED_SHARE = 0.95


class Sweep(ABC):
    """A section's or a grain's whole burn. Its surface is a perimeter [m] or an area [m²]."""

    web: lazy[float]
    """Depth of first contact with the case [m]."""
    burnout: lazy[float]
    """The last depth [m]."""
    jumps: lazy[Floats]
    """Depths before burn-out at which part of the surface vanishes at once [m]."""

    @abstractmethod
    def ascending_curves(self, depth: Floats) -> tuple[Floats, ...]:
        """The burning surface, the propellant left, and any further curves, at sorted depths."""

    @property
    def jump_width(self) -> float:
        """How far past its depth a jump is over [m]."""
        return 1e-6 * self.burnout

    def steps(self) -> Floats:
        """Depths from 0 to just short of burn-out, close enough to follow a smooth curve [m]."""
        return self.burnout / (DEFAULT_DEPTHS - 1) * np.arange(DEFAULT_DEPTHS - 1.0)

    def curves(self, depth: Floats) -> tuple[Floats, ...]:
        """`ascending_curves` for depths in any order."""
        if not (depth[1:] < depth[:-1]).any():
            return self.ascending_curves(depth)
        distinct, position = np.unique(depth, return_inverse=True)
        return tuple(curve[position] for curve in self.ascending_curves(distinct))

    def depths(self, depth: ArrayLike | None) -> Floats:
        """A user's depths, checked; by default even steps, the web and both sides of each jump."""
        if depth is None:
            step = self.burnout / (DEFAULT_DEPTHS - 1)
            marks = np.concatenate([[self.web], self.jumps, self.jumps + self.jump_width])
            every = np.sort(np.append(self.steps(), marks))
            every = np.append(every[every < self.burnout - 1e-6 * step], self.burnout)
            return every[np.append(True, every[1:] - every[:-1] > 1e-6 * step)]
        if isinstance(depth, list | tuple):
            depth = [to_si(each, "m", "depth") for each in depth]
        depth = to_si(depth, "m", "depth")
        try:
            depths = np.array(depth, dtype=float, ndmin=1)
        except (TypeError, ValueError) as error:
            raise InputError("depths must be numbers in metres, or text with units.") from error
        if depths.ndim > 1 or not ((depths >= 0) & (depths < np.inf)).all():
            raise InputError("depths must be a flat list of finite distances, none below zero.")
        return depths

    @lazy
    def sliver_fraction(self) -> float:
        start, left = self.ascending_curves(np.array([0.0, self.web]))[1]
        return float(left / start) if left > _ROUNDING * start else 0.0

    @lazy
    def spread(self) -> tuple[float, float]:
        """The surface's mean and deviation: over the web or, without one, 95 % of the burn."""
        end = self.web
        if not end:
            depth = np.linspace(0, self.burnout, 2001)
            left = self.ascending_curves(depth)[1]
            end = float(np.interp(_RATED_SHARE, 1 - left / left[0], depth))
        samples = min(max(round(end / DEPTH_STEP), 1) + 1, _MOST_SAMPLES)
        surface = self.ascending_curves(np.linspace(0, end, samples))[0]
        return float(surface.mean()), float(surface.std())


class GrainSweep(Sweep):
    """Its curves are the burning area [m²], the volume [m³] and the centre of mass [m]."""

    @abstractmethod
    def stations(self, count: int, depth: Floats) -> Stations:
        """The two faces and `count` stations between them, at ascending depths."""
