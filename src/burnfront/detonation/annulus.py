"""An unwrapped annulus: its plenum, the wave that it starts with, and the waves that go round."""

import math
from array import array
from typing import NamedTuple

import numpy as np

from burnfront.chemistry.mixture import Floats, Mixture
from burnfront.detonation.cj import chapman_jouguet
from burnfront.detonation.solver import Flow, Gas, Grid, Reservoirs

_START = 0.25
"""Where the first wave stands, as a share of the way round."""
_OPEN = 0.7
"""The share of the inlet that a steady wave leaves unblocked."""
_FILL = 0.4
"""The first fresh layer's height, as a share of what a lap of sonic inflow would fill. A taller
one blocks the inlet for longer, and the layer then rises and falls for many laps."""
_PRODUCTS_GAMMA = 1.2
_JUMP_CELLS, _JUMP = 2, 2.5
"""A wave raises the wall's pressure by this factor from so many cells ahead to so many behind."""
_AHEAD = 0.03
"""How far ahead of a wave its fresh gas is measured, as a share of the way round."""
_UNBURNT = 300.0
"""Fresh gas is less than this much hotter than the plenum [K]."""


def reservoirs_of(plenum: Mixture, back_pressure: float) -> Reservoirs:
    gas = plenum.solution()
    return Reservoirs(plenum.state, gas.cp / gas.cv, back_pressure)


def one_wave(plenum: Mixture, reservoirs: Reservoirs, grid: Grid) -> Gas:
    """A sketch of the steady flow: a wedge of fresh gas, with CJ products that expand behind it.

    The wedge ends well short of the wave's back, so no second wave can start the other way.
    """
    length, p_fresh = grid.columns * grid.dx, reservoirs.choking_pressure
    fresh = reservoirs.injected(np.full(grid.shape, p_fresh))
    cj = chapman_jouguet(Mixture(plenum.mechanism, plenum.X, p_fresh, float(fresh.T[0, 0])))
    height = _FILL * fresh.v[0, 0] * length / cj.speed
    ahead, y = (grid.x / length - _START) % 1, grid.y[:, None]
    strength = np.where(y < height, np.exp(-2 * (1 - ahead) * length / height), 0)
    ratio = strength + (1 - strength) * p_fresh / cj.burnt.p
    cooling = ratio ** (1 - 1 / _PRODUCTS_GAMMA)
    T, rho = cj.burnt.T * cooling, cj.burnt.rho * ratio / cooling
    products = Gas(T, rho, cj.burnt.u * strength, fresh.v * (1 - strength), cj.burnt.Y)
    return products.where(y < height * (1 - ahead / _OPEN), fresh)


def find_waves(p: Floats, plenum_pressure: float) -> tuple[Floats, Floats]:
    """Where waves stand on a periodic wall, in cells, and their directions, ±1. Strongest first."""
    behind, ahead = np.roll(p, _JUMP_CELLS), np.roll(p, -_JUMP_CELLS)
    fall = np.log(behind / ahead)
    is_wave = (abs(fall) > math.log(_JUMP)) & (np.maximum(behind, ahead) > 2 * plenum_pressure)
    jump, cells = np.where(is_wave, abs(fall), 0), np.arange(len(p), dtype=float)
    places, directions = [], []
    while jump.any():
        peak = int(jump.argmax())
        gaps = _wrapped(cells - peak, len(p))
        is_near = abs(gaps) <= 3 * _JUMP_CELLS
        steepness = np.maximum(np.sign(fall[peak]) * fall[is_near], 0) ** 2
        places.append(peak + 0.5 + np.average(gaps[is_near], weights=steepness))
        directions.append(np.sign(fall[peak]))
        jump[is_near] = 0
    return np.array(places), np.array(directions)


def _wrapped(gap: Floats, period: float) -> Floats:
    return (gap + period / 2) % period - period / 2


class Moment(NamedTuple):
    """What is noted of an annulus at each step. Where there is no wave, its figures are NaN."""

    time: float
    position: float
    """Of the wave that is followed [m], counting on from lap to lap."""
    direction: float
    laps: float
    """How far waves have been followed."""
    waves: float
    fresh_height: float
    """Ahead of the wave [m]; `fresh_p` [Pa] and `fresh_T` [K] are that gas's means."""
    fresh_p: float
    fresh_T: float
    anchored: float
    """The share of the unblocked inlet at which gas burns in the first cell."""
    mass_in: float
    """Since the start [kg/m]."""
    mass_out: float


class WaveLog:
    """The waves on the inlet's wall, step by step."""

    width = len(Moment._fields)

    def __init__(self, reservoirs: Reservoirs) -> None:
        self.plenum = reservoirs.plenum
        self.entries = array("d")
        self.foil = np.zeros((0, 0), np.float32)

    @property
    def last(self) -> Moment:
        return Moment(*self.entries[-self.width :])

    def record(self, flow: Flow) -> float:
        """Note the flow as it is now. Gives NaN, since no window follows these waves."""
        grid, clock, wall = flow.grid, flow.clock, flow["p"][0]
        places, directions = find_waves(wall, self.plenum.p)
        position, direction, laps = self._followed(places * grid.dx, directions, grid)
        is_fresh = flow["T"] < self.plenum.T + _UNBURNT
        height, p, T = 0.0, math.nan, math.nan
        if len(places):
            lead = direction * max(_AHEAD * grid.columns, 3 * _JUMP_CELLS)
            column = math.floor(position / grid.dx + lead) % grid.columns
            if (rows := is_fresh[:, column]).any():
                height = rows.sum() * grid.dy
                p, T = flow["p"][rows, column].mean(), flow["T"][rows, column].mean()
        is_open = wall < self.plenum.p
        anchored = np.count_nonzero(is_open & ~is_fresh[0]) / max(is_open.sum(), 1)
        wave = position, direction, laps, len(places), height, p, T
        self.entries.extend(Moment(clock.time, *wave, anchored, clock.mass_in, clock.mass_out))
        return math.nan

    def _followed(
        self, places: Floats, directions: Floats, grid: Grid
    ) -> tuple[float, float, float]:
        """The last step's wave if it is still there, or else the strongest; and the laps so far."""
        length, laps = grid.columns * grid.dx, self.last.laps if self.entries else 0.0
        if not len(places):
            return math.nan, math.nan, laps
        if self.entries:
            last = self.last
            moves = _wrapped(places - last.position, length)
            moves = moves[(directions == last.direction) & (abs(moves) < 3 * _JUMP_CELLS * grid.dx)]
            if len(moves):
                laps += last.direction * moves[0] / length
                return last.position + moves[0], last.direction, laps
        return places[0], directions[0], laps
