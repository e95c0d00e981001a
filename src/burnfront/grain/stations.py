"""A grain's burn, divided along the axis so that each part can have its own depth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from burnfront.grain.arrays import Floats
from burnfront.results import Chart, Entry, Result, Series, View
from burnfront.units import shown, to_si

DEFAULT_STATIONS = 32
_KINDS = {
    "position": "length",
    "area": "area",
    "volume": "volume",
    "port_area": "area",
    "perimeter": "length",
}


def station_positions(count: int, front: Floats, length: Floats) -> Floats:
    """(count + 2, depths): the two faces, and between them equal shares of the length left."""
    return front + np.concatenate([[0], (np.arange(count) + 0.5) / count, [1]])[:, None] * length


@dataclass(frozen=True, eq=False)
class Stations(Result):
    """A grain's burn along its axis, as tables of (stations, depths), forward station first.

    The first and last stations are the end faces, with no area if inhibited; the others share
    the port. Each owns a part of the surface for the whole burn, and its `volume` falls by its
    own `area`. So each may be read at its own depth and mass is conserved; at one common depth
    they sum to the grain's area and volume. `GrainBurnBack.stations` makes them.

    Attributes
    ----------
    depth : (depths,) array
        Ascending from 0 to burn-out [m]. Interpolate linearly between them.
    area : array
        Burning area [m²].
    volume : array
        Propellant that the station has yet to burn [m³].
    port_area : array
        Open cross-section, through which earlier stations' gas flows [m²]; 0 where none is open.
    perimeter : array
        Burning perimeter of that cross-section [m]; for a solid, area over the station's length.
    position : array
        Distance from the grain's forward end at ignition [m].

    Examples
    --------
    >>> from burnfront.grain import Grain, Tube, burn_back
    >>> grain = Grain(shape=Tube(outer_radius="40 mm", core_radius="10 mm"), length="0.2 m")
    >>> burn_back(grain).stations(2).at("5 mm").position.round(4)
    array([0.005 , 0.0525, 0.1475, 0.195 ])
    """

    depth: Floats
    area: Floats
    volume: Floats
    port_area: Floats
    perimeter: Floats
    position: Floats

    def at(self, depth: ArrayLike) -> "Stations":
        """Each station at its own depth [m], as (stations,) arrays. Past burn-out nothing burns."""
        rows = np.arange(len(self.area))
        depths = np.broadcast_to(np.asarray(to_si(depth, "m", "depth"), float), rows.shape)
        place = np.interp(depths, self.depth, np.arange(len(self.depth)))
        before = np.minimum(place.astype(int), len(self.depth) - 2)
        share = place - before
        tables = {name: getattr(self, name) for name in _KINDS}
        read = {
            name: (1 - share) * table[rows, before] + share * table[rows, before + 1]
            for name, table in tables.items()
        }
        for name in ("area", "perimeter"):
            read[name][depths > self.depth[-1]] = 0
        return Stations(depths, **read)

    def view(self, units: str = "metric") -> View:
        """A row for each station at each depth, and a chart of the port along the axis."""
        number = np.indices(self.area.shape)[0]
        curves = [
            Entry("station", number.ravel()),
            Entry("depth", np.broadcast_to(self.depth, number.shape).ravel(), "length"),
            *(Entry(name, getattr(self, name).ravel(), kind) for name, kind in _KINDS.items()),
        ]
        moments = [self]
        if self.area.ndim > 1:
            moments = [self.at(depth) for depth in np.arange(5) / 5 * self.depth[-1]]
        series = [
            Series(
                Entry("position", moment.position, "length"),
                Entry("port_area", moment.port_area, "area"),
                label=f"{shown(moment.depth[0], 'length', units, 3)} burnt",
            )
            for moment in moments
        ]
        figures = [
            Entry("stations", len(self.area), note="with the two faces"),
            Entry("least_port_area", self.port_area.min(), "area"),
        ]
        return View("Stations", figures, curves, charts=[Chart(series, from_zero=True)])
