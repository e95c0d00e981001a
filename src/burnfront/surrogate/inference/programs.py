"""The arithmetic before and after the networks, written once for Python, C and ONNX.

`route` gives a cell's regime, and leaves the result of a cell in which nothing happens. `prepare`
leaves the features in the network's slots. `conclude` goes on in its workspace, with the network's
outputs in those slots, and leaves the result in the cell's slots; rates take the place of Y.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from burnfront.chemistry import thermo
from burnfront.chemistry.cell import Cell, cleaned, is_valid
from burnfront.chemistry.codegen.expressions import (
    Real,
    absolute,
    dot,
    exp,
    log,
    maximum,
    minimum,
    total,
    where_less,
)
from burnfront.chemistry.codegen.program import Program, Routine, Workspace, assemble
from burnfront.chemistry.conservation import element_shares, elements_in
from burnfront.chemistry.kinetics import Kinetics, potentials
from burnfront.chemistry.rate_laws import COLDEST
from burnfront.surrogate.inference.features import TRACE, describe, feature_counts
from burnfront.surrogate.inference.routing import Routing
from burnfront.surrogate.inference.stepping import moved, stepped
from burnfront.surrogate.scope import COLD, Scope

DT, REGIME, STATUS, GATE, ENERGY, ENTROPY, NETWORK = range(7)
"""Slots, counted from the end of the cell's. A cell that no network sees has a regime of -1."""
UNSOUND, REFUSED, TRUSTED = range(3)
"""A cell's status: the networks' answer is no real gas, or the guard refuses it, or accepts it."""

_NONE = 1e-14
"""A mass fraction that counts as absent."""
_ROUNDING = 1e-9
_LARGEST_OUTPUT = 20.0


@dataclass(frozen=True)
class _Slots:
    workspace: Workspace
    valid: Real
    cell: Cell
    dt: Real
    regime: Real
    status: Real
    gate: Real
    energy: Real
    entropy: Real
    network: list[Real]
    """Its inputs, which its outputs then replace."""
    prediction: list[Real]

    @classmethod
    def reserve(cls, kinetics: Kinetics, scope: Scope) -> "_Slots":
        workspace = Workspace()
        (valid,) = workspace.slots(1)
        cell = Cell.reserve(workspace, len(kinetics.species))
        dt, regime, status, gate, energy, entropy = workspace.slots(NETWORK)
        network = workspace.slots(feature_counts(scope)[1])
        prediction = workspace.slots(2 * len(scope.changing) if scope.corrects else 0)
        return cls(
            workspace, valid, cell, dt, regime, status, gate, energy, entropy, network, prediction
        )


def route(kinetics: Kinetics, scope: Scope, routing: Routing) -> Routine:
    slots = _Slots.reserve(kinetics, scope)
    cell, dt = cleaned(slots.cell), slots.dt
    valid = where_less(dt, 0.0, 0.0, where_less(dt, math.inf, is_valid(slots.cell), 0.0))
    idle = where_less(cell.T, COLD, _holds_only(scope.inert, cell), 0.0)
    coldest = max(scope.coldest, COLDEST)
    inside = where_less(cell.T, coldest, 0.0, _in_scope(kinetics, scope, cell, dt))
    trusted, unchanged = maximum(idle, inside), list(cell.Y)
    if scope.job.target == "step":  # even cold gas is known to be inert only for this long
        trusted = where_less(scope.job.steps[1] * (1 + _ROUNDING), dt, 0.0, trusted)
        trusted, idle = where_less(0.0, dt, trusted, 1.0), where_less(0.0, dt, idle, 1.0)
    regime = where_less(cell.T, coldest, -1.0, routing.regime_of(kinetics, cell))
    found = [valid, where_less(0.0, idle, -1.0, regime), REFUSED + trusted]
    if scope.job.target == "rates":  # for training, `prepare` follows in the same workspace
        unchanged = [where_less(found[1], 0.0, 0.0, fraction) for fraction in cell.Y]
    return Routine(([slots.valid, slots.regime, slots.status], found), (slots.cell.Y, unchanged))


def prepare(kinetics: Kinetics, scope: Scope) -> tuple[Workspace, Routine]:
    slots = _Slots.reserve(kinetics, scope)
    cell = cleaned(slots.cell)
    features = describe(kinetics, scope, cell, slots.dt)
    is_step = scope.job.target == "step"
    return slots.workspace, Routine(
        (slots.cell.Y, cell.Y),
        ([slots.gate], [features.gate]),
        ([slots.energy, slots.entropy], [features.energy, features.entropy] if is_step else [0, 0]),
        (slots.network, features.inputs),
        (slots.prediction, features.prediction),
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
    """The last output is the logarithm of the estimated error over its bound."""
    slots = _Slots.reserve(kinetics, scope)
    cell, changes = slots.cell, {}
    *outputs, estimate = slots.network[: len(scales) + 1]
    for k, scale, output in zip(scope.changing, scales, outputs, strict=True):
        changes[k] = _expanded(scope, output) * scale * slots.gate
    if scope.job.target == "rates":
        rates, plausible = _rates(kinetics, cell, changes)
        return slots.workspace, Routine((cell.Y, rates), ([slots.status], [REFUSED + plausible]))
    proposed = _proposed(kinetics, scope, slots, changes)
    ended, sound, plausible = stepped(kinetics, scope, cell, slots.energy, slots.entropy, proposed)
    status = where_less(0.0, sound, REFUSED + where_less(estimate, 0.0, plausible, 0.0), UNSOUND)
    return slots.workspace, Routine((cell.values(), ended.values()), ([slots.status], [status]))


def _expanded(scope: Scope, output: Real) -> Real:
    """Outputs stand for values that span decades, though corrections span few."""
    if scope.corrects:
        return output + output * absolute(output)
    growth = exp(minimum(maximum(output, -_LARGEST_OUTPUT), _LARGEST_OUTPUT))
    return (growth - 1 / growth) / 2


def _proposed(
    kinetics: Kinetics, scope: Scope, slots: _Slots, changes: dict[int, Real]
) -> list[Real]:
    """The amounts after the step, before their elements are restored."""
    amounts, count = thermo.amounts_of(kinetics.species, slots.cell.Y), len(changes)
    for place, (k, change) in enumerate(changes.items()):
        if scope.corrects:
            predicted, turnover = slots.prediction[place], slots.prediction[count + place]
            amounts[k] = amounts[k] + (predicted + turnover * change)
        else:
            amounts[k] = moved(amounts[k], change * (slots.dt / scope.job.steps[1]))
    return amounts


def _rates(kinetics: Kinetics, cell: Cell, changes: dict[int, Real]) -> tuple[list[Real], Real]:
    """Rates that make no element, and whether they make entropy.

    Each is corrected in proportion to its size.
    """
    species = kinetics.species
    rates = [changes.get(k, 0.0) * (cell.rho * cell.rho) for k in range(len(species))]
    sizes = [absolute(rate) for rate in rates]
    shares = element_shares(species, sizes, elements_in(species, rates))
    balanced = [rate - size * share for rate, size, share in zip(rates, sizes, shares, strict=True)]
    pairs = zip(potentials(kinetics, cell.T), thermo.amounts_of(species, cell.Y), strict=True)
    lost = dot(balanced, (standard + log(cell.rho * (x + TRACE)) for standard, x in pairs))
    return thermo.fractions_of(species, balanced), where_less(0.0, lost, 0.0, 1.0)


def prepare_program(kinetics: Kinetics, scope: Scope, routing: Routing) -> Program:
    workspace, routine = prepare(kinetics, scope)
    return assemble(workspace, {"route": [route(kinetics, scope, routing)], "prepare": [routine]})


def conclude_program(kinetics: Kinetics, scope: Scope, scales: Sequence[float]) -> Program:
    workspace, routine = conclude(kinetics, scope, scales)
    return assemble(workspace, {"conclude": [routine]})
