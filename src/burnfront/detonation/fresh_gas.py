"""The gas ahead of the wave, as a function of place, so that a moving window can draw on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from burnfront.chemistry.mixture import Floats, Mixture, oxygen_demand
from burnfront.detonation.case import Case, Columns, Length, Strata
from burnfront.detonation.solver import Gas, Grid
from burnfront.detonation.znd import ZndProfile, znd_profile
from burnfront.errors import InputError

_RUN_UP = 10.0
"""Induction lengths of uniform gas between the first front and any columns or strata."""
_MODES = 64


@dataclass(frozen=True)
class FreshGas:
    case: Case
    mixture: Mixture

    @cached_property
    def profile(self) -> ZndProfile:
        """Found only on demand: a shock tube's gas need not be able to detonate."""
        return znd_profile(self.mixture, self.case.overdrive)

    @cached_property
    def induction_length(self) -> float:
        """As a unit for the case's sizes [m]."""
        if not self.profile.induction_length:
            raise InputError(
                f"{self.mixture} burns fastest at the shock, so it has no induction length to "
                "measure by; give the sizes in units such as mm, with a cell_size."
            )
        return self.profile.induction_length

    def metres(self, length: Length) -> float:
        return length.value * self.induction_length if length.relative else length.value

    def at(self, x: Floats, grid: Grid) -> Gas:
        """The gas in columns whose centres are `x` [m]."""
        shape = (grid.rows, len(x))
        moles = self.mixture.X
        if pattern := self.case.columns or self.case.strata:
            is_fuel = oxygen_demand(self.mixture.mechanism) > 0
            if not (moles[is_fuel].any() and moles[~is_fuel].any()):
                raise InputError("columns and strata need a mixture of fuel and other gas.")
            moles = moles * np.where(is_fuel, self._fuel_scale(pattern, x, grid)[..., None], 1)
        rho, Y = self.mixture.with_moles(moles)
        T, at_rest = np.full(shape, self.mixture.temperature), np.zeros(shape)
        return Gas(T, rho + at_rest, at_rest, at_rest, Y + at_rest[..., None])

    def _fuel_scale(self, pattern: Columns | Strata, x: Floats, grid: Grid) -> Floats:
        """The local equivalence ratio over the mixture's own, (rows, columns)."""
        induction = self.induction_length
        begin = (self.case.front or 0) * grid.columns * grid.dx + _RUN_UP * induction
        along, y = x - begin, grid.y[:, None]
        if isinstance(pattern, Strata):
            noise = _noise(along, y, self.metres(pattern.size), self.case.seed)
            return 1 + pattern.spread * np.tanh(noise) * _smooth_step(along / (3 * induction))
        pitch, gap, edge = self.metres(pattern.pitch), self.metres(pattern.gap), induction / 2
        if gap >= pitch:
            raise InputError("columns: the gap leaves no column; make it less than the pitch.")
        from_gap = np.abs((along + pitch / 2) % pitch - pitch / 2) - gap / 2
        inside = _smooth_step(from_gap / edge) * np.ones_like(y)
        if grid.rows > 1 and pattern.height < 1:
            inside *= _smooth_step((pattern.height * grid.rows * grid.dy - y) / edge)
        return 1 + (inside - 1) * _smooth_step((along + gap) / edge)


def _smooth_step(position: Floats) -> Floats:
    """From exactly zero at -1 to exactly one at 1."""
    return (1 + np.sin(np.clip(position, -1, 1) * np.pi / 2)) / 2


def _noise(x: Floats, y: Floats, size: float, seed: int) -> Floats:
    """A smooth random field of unit variance, with patches about `size` across."""
    random = np.random.default_rng(seed)
    waves = random.normal(0, np.pi / size, (_MODES, 2))
    phases = random.uniform(0, 2 * np.pi, _MODES)
    along = np.exp(1j * (np.outer(waves[:, 0], x) + phases[:, None]))
    across = np.exp(1j * y * waves[:, 1])
    return np.einsum("ym,mx->yx", across, along).real * np.sqrt(2 / _MODES)
