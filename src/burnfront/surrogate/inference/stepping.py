"""From a network's outputs to a cell that has kept its elements and energy, and gained entropy."""

from collections.abc import Sequence
from dataclasses import replace

from burnfront.chemistry import thermo
from burnfront.chemistry.cell import Cell
from burnfront.chemistry.codegen.expressions import (
    Real,
    absolute,
    dot,
    log,
    maximum,
    minimum,
    total,
    where_less,
)
from burnfront.chemistry.conservation import density_at, elements_in, held_by, with_elements_of
from burnfront.chemistry.kinetics import Kinetics
from burnfront.chemistry.thermo import GAS_CONSTANT, Species
from burnfront.surrogate.inference.features import TRACE
from burnfront.surrogate.scope import Scope

_MOST_GAIN = 1.0
"""[J/kg]: under a millikelvin, which allows for the seams in species' polynomials."""
_MOST_DEFECT = 0.004
"""A network that misplaces this share of the atoms may be some 15 K off."""
_MOST_ENTROPY_LOST = 1e-4
"""[J/kg/K]: less than the exact step's own tolerance allows, and about 1e-8 of the whole."""


def moved(amount: Real, change: Real) -> Real:
    """As a model of format 1 steps: `change` is relative, in the amount's fourth root."""
    ratio = maximum(1 + change, 0.0)
    return amount + (amount + TRACE) * ((ratio * ratio) * (ratio * ratio) - 1)


def _average(species: Sequence[Species], amounts: Sequence[Real], T: Real) -> list[Species]:
    """The mixture as one species, whose one polynomial holds near `T`."""
    sums = []
    for borders in dict.fromkeys(one.borders for one in species):
        members = [k for k, one in enumerate(species) if one.borders == borders]
        own = [amounts[k] for k in members]
        chosen, *hotter = (
            [dot(own, column) for column in zip(*rows, strict=True)]
            for rows in zip(*(species[k].ranges for k in members), strict=True)
        )
        for border, hot in zip(borders, hotter, strict=True):
            chosen = [where_less(T, border, *pair) for pair in zip(chosen, hot, strict=True)]
        sums.append(chosen)
    mean = tuple(total(column) * (1 / total(amounts)) for column in zip(*sums, strict=True))
    return [replace(species[0], ranges=(mean,), borders=())]


def stepped(
    kinetics: Kinetics,
    scope: Scope,
    cell: Cell,
    energy: Real,
    entropy: Real,
    proposed: Sequence[Real],
) -> tuple[Cell, Real, Real]:
    """The cell of that energy and entropy after its step to amounts near those `proposed`.

    Two flags follow. The first says that it came out with its elements and energy. The second says
    that the answer is plausible: it lost no entropy, and needed little correction.
    """
    species, hold = kinetics.species, scope.job.hold
    old = thermo.amounts_of(species, cell.Y)
    new = with_elements_of(species, proposed, old)
    moles = [total(new)]

    def newton_step(gas: list[Species], T: Real) -> Real:
        state = thermo.properties(gas, T)
        excess = thermo.energy(state, T, moles, hold) - energy
        return T - excess / thermo.heat_capacity(state, moles, hold)

    gas = _average(species, new, cell.T)
    T = newton_step(gas, newton_step(gas, cell.T))
    gas = _average(species, new, T)
    T = newton_step(gas, T)
    state = thermo.properties(gas, T)
    density = density_at(held_by(species, cell, hold), total(new), T, hold)

    gain = thermo.energy(state, T, moles, hold) - energy
    sound = where_less(absolute(gain), _MOST_GAIN, 1.0, 0.0)
    # Far above their range the fits turn over, and the same energy has a second, false root.
    sound = where_less(0.0, minimum(T, thermo.heat_capacity(state, moles, hold)), sound, 0.0)
    elements = elements_in(species, old)
    for held, kept in zip(elements, elements_in(species, new), strict=True):
        sound = where_less(1e-13 * held, absolute(kept - held), 0.0, sound)

    mixed = total(new[k] * log(new[k] + TRACE) for k in scope.known)
    compression = density * T * (GAS_CONSTANT / kinetics.reference_pressure)
    lost = entropy - thermo.entropy(state, moles, compression, mixed)
    pairs = zip(elements, elements_in(species, proposed), strict=True)
    defect = total(absolute(held - placed) for held, placed in pairs) / total(elements)
    plausible = where_less(
        lost, _MOST_ENTROPY_LOST, where_less(defect, _MOST_DEFECT, 1.0, 0.0), 0.0
    )
    return Cell(T, density, thermo.fractions_of(species, new)), sound, plausible
