"""The arithmetic before and after the networks, written once for Python, C and ONNX.

`prepare` reads a cell and leaves the features in the network's slots. `conclude` reads the cell
again, with the network's outputs in those slots. Each leaves a result in the cell's slots (rates
take the place of Y): `prepare` leaves that of a cell in which nothing happens.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from burnfront.chemistry import thermo
from burnfront.chemistry.cell import Cell, cleaned, is_valid
from burnfront.chemistry.codegen.expressions import (
    Real,
    absolute,
    exp,
    maximum,
    minimum,
    total,
    where_less,
)
from burnfront.chemistry.codegen.program import Program, Routine, Workspace, assemble
from burnfront.chemistry.conservation import (
    conserving,
    element_shares,
    elements_in,
    with_elements_of,
)
from burnfront.chemistry.drivers import Floats
from burnfront.chemistry.kinetics import Kinetics
from burnfront.surrogate.inference.features import TRACE, describe
from burnfront.surrogate.inference.routing import Routing
from burnfront.surrogate.scope import COLD, Scope

DT, REGIME, TRUSTED, GATE, NETWORK = range(5)
"""Slots, counted from the end of the cell's. A cold cell's regime is -1."""

_NONE = 1e-14
"""A mass fraction that counts as absent."""
_ROUNDING = 1e-9
_LARGEST_OUTPUT = 20.0
_MOST_GAIN = 1.0
"""[J/kg]: under a millikelvin, which allows for the seams in species' polynomials."""
_MOST_DEFECT = 0.04
"""A network that is this far from conserving atoms by itself is not trusted."""


@dataclass(frozen=True)
class _Slots:
    workspace: Workspace
    valid: Real
    cell: Cell
    dt: Real
    regime: Real
    trusted: Real
    gate: Real

    @classmethod
    def reserve(cls, species: int) -> "_Slots":
        workspace = Workspace()
        (valid,) = workspace.slots(1)
        return cls(workspace, valid, Cell.reserve(workspace, species), *workspace.slots(NETWORK))


def prepare(kinetics: Kinetics, scope: Scope, routing: Routing) -> tuple[Workspace, Routine]:
    slots = _Slots.reserve(len(kinetics.species))
    cell = cleaned(slots.cell)
    features = describe(kinetics, scope, cell, slots.dt)
    inputs = [*features.guarded, *features.others]
    regime = where_less(cell.T, COLD, -1.0, routing.regime_of(kinetics, cell))
    trusted = where_less(
        cell.T, COLD, _holds_only(scope.inert, cell), _in_scope(kinetics, scope, cell, slots.dt)
    )
    if scope.job.target == "step":  # even cold gas is known to be inert only for this long
        trusted = where_less(scope.job.steps[1] * (1 + _ROUNDING), slots.dt, 0.0, trusted)
    return slots.workspace, Routine(
        ([slots.valid, slots.regime], [is_valid(slots.cell), regime]),
        ([slots.trusted, slots.gate], [trusted, features.gate]),
        (slots.workspace.slots(len(inputs)), inputs),
        (slots.cell.Y, cell.Y if scope.job.target == "step" else [0.0] * len(cell.Y)),
    )


def _holds_only(species: Sequence[int], cell: Cell) -> Real:
    others = total(fraction for k, fraction in enumerate(cell.Y) if k not in species)
    return where_less(others, _NONE, 1.0, 0.0)


def _in_scope(kinetics: Kinetics, scope: Scope, cell: Cell, dt: Real) -> Real:
    elements = elements_in(kinetics.species, thermo.amounts_of(kinetics.species, cell.Y))
    ordered: list[tuple[Real, Real]] = list(zip(scope.least_elements, elements, strict=True))
    ordered.append((scope.least_density, cell.rho))
    if scope.job.target == "step":
        ordered.append((scope.job.steps[0] * (1 - _ROUNDING), dt))
    inside = _holds_only(scope.known, cell)
    for lower, upper in ordered:
        inside = where_less(upper, lower, 0.0, inside)
    return inside


def conclude(
    kinetics: Kinetics, scope: Scope, scales: Sequence[float]
) -> tuple[Workspace, Routine]:
    slots = _Slots.reserve(len(kinetics.species))
    cell = cleaned(slots.cell)
    changes = {}
    for k, scale, output in zip(
        scope.changing, scales, slots.workspace.slots(len(scales)), strict=True
    ):
        growth = exp(minimum(maximum(output, -_LARGEST_OUTPUT), _LARGEST_OUTPUT))
        changes[k] = (growth - 1 / growth) * (scale / 2) * slots.gate
    if scope.job.target == "rates":
        rates = _rates(kinetics, cell, changes)
        return slots.workspace, Routine((slots.cell.Y, rates), ([slots.trusted], [1.0]))
    share = slots.dt / scope.job.steps[1]
    before = thermo.amounts_of(kinetics.species, cell.Y)
    amounts = [_moved(x, changes[k] * share) if k in changes else x for k, x in enumerate(before)]
    ended, sound = _conserving(kinetics, scope, cell, amounts)
    pairs = zip(ended.values(), cell.values(), strict=True)
    return slots.workspace, Routine(
        (slots.cell.values(), [where_less(0.0, sound, *pair) for pair in pairs]),
        (
            [slots.trusted],
            [where_less(_defect(kinetics, before, amounts), _MOST_DEFECT, sound, 0.0)],
        ),
    )


def _rates(kinetics: Kinetics, cell: Cell, changes: dict[int, Real]) -> list[Real]:
    """Rates that make no element, each corrected in proportion to its size."""
    species = kinetics.species
    rates = [changes.get(k, 0.0) * (cell.rho * cell.rho) for k in range(len(species))]
    sizes = [absolute(rate) for rate in rates]
    shares = element_shares(species, sizes, elements_in(species, rates))
    balanced = [rate - size * share for rate, size, share in zip(rates, sizes, shares, strict=True)]
    return thermo.fractions_of(species, balanced)


def _moved(amount: Real, change: Real) -> Real:
    """`change` is relative, in the amount's fourth root."""
    ratio = maximum(1 + change, 0.0)
    return amount + (amount + TRACE) * ((ratio * ratio) * (ratio * ratio) - 1)


def step_changes(before: Floats, after: Floats) -> Floats:
    """The inverse of `_moved`."""
    return np.expm1(np.log1p((after - before) / (before + TRACE)) / 4)


def _defect(kinetics: Kinetics, before: Sequence[Real], after: Sequence[Real]) -> Real:
    """The share of the atoms that a step has made or lost."""
    old, new = (elements_in(kinetics.species, amounts) for amounts in (before, after))
    return total(absolute(a - b) for a, b in zip(old, new, strict=True)) / total(old)


def _conserving(
    kinetics: Kinetics, scope: Scope, cell: Cell, amounts: Sequence[Real]
) -> tuple[Cell, Real]:
    """The cell after its step, and whether it came out with its elements and energy."""
    species, hold = kinetics.species, scope.job.hold
    before = thermo.amounts_of(species, cell.Y)
    # A correction that empties a species leaves a remainder, which `conserving` removes.
    amounts = with_elements_of(species, amounts, before)
    ended = conserving(species, cell, amounts, cell.T, hold, iterations=4)
    after = thermo.amounts_of(species, ended.Y)
    gained = thermo.energy_at(species, ended.T, after, hold) - thermo.energy_at(
        species, cell.T, before, hold
    )
    sound = where_less(absolute(gained), _MOST_GAIN, where_less(0.0, ended.T, 1.0, 0.0), 0.0)
    # Far above their range the fits turn over, and the same energy has a second, false root.
    capacity = thermo.heat_capacity(thermo.properties(species, ended.T), after, hold)
    sound = where_less(0.0, capacity, sound, 0.0)
    for old, new in zip(elements_in(species, before), elements_in(species, after), strict=True):
        sound = where_less(1e-13 * old, absolute(new - old), 0.0, sound)
    return ended, sound


def prepare_program(kinetics: Kinetics, scope: Scope, routing: Routing) -> Program:
    workspace, routine = prepare(kinetics, scope, routing)
    return assemble(workspace, {"prepare": [routine]})


def conclude_program(kinetics: Kinetics, scope: Scope, scales: Sequence[float]) -> Program:
    workspace, routine = conclude(kinetics, scope, scales)
    return assemble(workspace, {"conclude": [routine]})
