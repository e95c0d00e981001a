"""From a network's outputs to a cell that has kept its elements and energy, and gained entropy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from burnfront.chemistry import thermo
from burnfront.chemistry.cell import Cell
from burnfront.chemistry.codegen.expressions import (
    Real,
    absolute,
    dot,
    log,
    maximum,
    total,
    where_less,
)
from burnfront.chemistry.conservation import density_at, elements_in, held_by, with_elements_of
from burnfront.chemistry.drivers import Floats
from burnfront.chemistry.kinetics import Kinetics
from burnfront.chemistry.thermo import GAS_CONSTANT, Hold, Properties, Species
from burnfront.surrogate.inference.features import TRACE
from burnfront.surrogate.scope import Scope

_MOST_GAIN = 1.0
"""[J/kg]: under a millikelvin, which allows for the seams in species' polynomials."""
_MOST_DEFECT = 0.004
"""A network that misplaces this share of the atoms may be some 15 K off."""
_MOST_ENTROPY_LOST = 1e-4
"""[J/kg/K]: less than the exact step's own tolerance allows, and about 1e-8 of the whole."""
_NEWTON_STEPS = 4


def moved(amount: Real, change: Real) -> Real:
    """`change` is relative, in the amount's fourth root."""
    ratio = maximum(1 + change, 0.0)
    return amount + (amount + TRACE) * ((ratio * ratio) * (ratio * ratio) - 1)


def step_changes(before: Floats, after: Floats) -> Floats:
    """The inverse of `moved`."""
    return np.expm1(np.log1p((after - before) / (before + TRACE)) / 4)


@dataclass(frozen=True)
class _Gas:
    """A mixture of fixed composition, whose species' polynomials are added up once."""

    species: Sequence[Species]
    amounts: Sequence[Real]
    hold: Hold

    def _per_mole(self, T: Real) -> Properties:
        sums = []
        for borders in dict.fromkeys(one.borders for one in self.species):
            members = [k for k, one in enumerate(self.species) if one.borders == borders]
            amounts = [self.amounts[k] for k in members]
            chosen, *hotter = (
                [dot(amounts, column) for column in zip(*rows, strict=True)]
                for rows in zip(*(self.species[k].ranges for k in members), strict=True)
            )
            for border, hot in zip(borders, hotter, strict=True):
                chosen = [where_less(T, border, *pair) for pair in zip(chosen, hot, strict=True)]
            sums.append(chosen)
        mean = tuple(total(column) * (1 / self.moles) for column in zip(*sums, strict=True))
        return thermo.properties([replace(self.species[0], ranges=(mean,), borders=())], T)

    @property
    def moles(self) -> Real:
        return total(self.amounts)

    def energy(self, T: Real) -> Real:
        return thermo.energy(self._per_mole(T), T, [self.moles], self.hold)

    def heat_capacity(self, T: Real) -> Real:
        return thermo.heat_capacity(self._per_mole(T), [self.moles], self.hold)

    def entropy(self, T: Real, rho: Real, mixing: Real, reference_pressure: float) -> Real:
        """[J/kg/K], given Σ n·ln n as `mixing`."""
        state = self._per_mole(T)
        squeeze = log(rho * T) + math.log(GAS_CONSTANT / reference_pressure)
        return (self.moles * (state.enthalpy[0] - state.gibbs[0] - squeeze) - mixing) * GAS_CONSTANT


def stepped(
    kinetics: Kinetics, scope: Scope, cell: Cell, mixing: Real, proposed: Sequence[Real]
) -> tuple[Cell, Real, Real]:
    """The cell after its step to amounts near those `proposed`, and two flags.

    The first says that it came out with its elements and energy. The second says that the answer
    is plausible: it lost no entropy, and needed little correction.
    """
    species, hold = kinetics.species, scope.job.hold
    before = _Gas(species, thermo.amounts_of(species, cell.Y), hold)
    after = _Gas(species, with_elements_of(species, proposed, before.amounts), hold)
    energy, T = before.energy(cell.T), cell.T
    for _ in range(_NEWTON_STEPS):
        T = T - (after.energy(T) - energy) / after.heat_capacity(T)
    density = density_at(held_by(species, cell, hold), after.moles, T, hold)

    sound = where_less(absolute(after.energy(T) - energy), _MOST_GAIN, 1.0, 0.0)
    # Far above their range the fits turn over, and the same energy has a second, false root.
    sound = where_less(0.0, T, where_less(0.0, after.heat_capacity(T), sound, 0.0), 0.0)
    elements = elements_in(species, before.amounts)
    for old, new in zip(elements, elements_in(species, after.amounts), strict=True):
        sound = where_less(1e-13 * old, absolute(new - old), 0.0, sound)

    mixed = total(after.amounts[k] * log(after.amounts[k] + TRACE) for k in scope.known)
    reference = kinetics.reference_pressure
    lost = before.entropy(cell.T, cell.rho, mixing, reference)
    lost = lost - after.entropy(T, density, mixed, reference)
    pairs = zip(elements, elements_in(species, proposed), strict=True)
    defect = total(absolute(old - new) for old, new in pairs) / total(elements)
    plausible = where_less(
        lost, _MOST_ENTROPY_LOST, where_less(defect, _MOST_DEFECT, 1.0, 0.0), 0.0
    )
    return Cell(T, density, thermo.fractions_of(species, after.amounts)), sound, plausible
