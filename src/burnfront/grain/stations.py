"""A grain's burn, divided along the axis so that each part can have its own depth."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from burnfront.grain.arrays import Floats

DEFAULT_STATIONS = 32


def station_positions(count: int, front: Floats, length: Floats) -> Floats:
    """(count + 2, depths): the two faces, and between them equal shares of the length left."""
    return front + np.concatenate([[0], (np.arange(count) + 0.5) / count, [1]])[:, None] * length


@dataclass(frozen=True, eq=False)
class Stations:
    """Tables of shape (stations, depths), forward station first.

    The first and last stations are the end faces, with no area if inhibited; the others share
    the port. Each owns a part of the surface for the whole burn, and its `volume` falls by its
    own `area`. So each may be read at its own depth and mass is conserved; at one common depth
    they sum to the grain's area and volume.
    """

    depth: Floats
    """(depths,), ascending from 0 to burn-out [m]. Interpolate linearly between them."""
    area: Floats
    """Burning area [m²]."""
    volume: Floats
    """Propellant that the station has yet to burn [m³]."""
    port_area: Floats
    """Open cross-section, through which earlier stations' gas flows [m²]; 0 where none is open."""
    perimeter: Floats
    """Burning perimeter of that cross-section [m]; for a solid, area over the station's length."""
    position: Floats
    """Distance from the grain's forward end at ignition [m]."""

    def at(self, depth: ArrayLike) -> "Stations":
        """Each station at its own depth [m], as (stations,) arrays. Past burn-out nothing burns."""
        rows = np.arange(len(self.area))
        depths = np.broadcast_to(np.asarray(depth, dtype=float), rows.shape)
        place = np.interp(depths, self.depth, np.arange(len(self.depth)))
        before = np.minimum(place.astype(int), len(self.depth) - 2)
        share = place - before
        tables = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        read = {
            name: (1 - share) * table[rows, before] + share * table[rows, before + 1]
            for name, table in tables.items()
        }
        for name in ("area", "perimeter"):
            read[name][depths > self.depth[-1]] = 0
        return Stations(depths, **read)
