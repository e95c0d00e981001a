"""What the networks are told about a cell.

Those of a step are shown a predicted step. Those of rates get thermodynamics, but no rate constant.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from burnfront.chemistry import thermo
from burnfront.chemistry.cell import Cell
from burnfront.chemistry.codegen.expressions import (
    Real,
    absolute,
    dot,
    exp,
    log,
    maximum,
    minimum,
    sqrt,
    total,
)
from burnfront.chemistry.conservation import element_shares, elements_in
from burnfront.chemistry.kinetics import Kinetics, bounded, potentials
from burnfront.surrogate.inference.predictor import predict
from burnfront.surrogate.scope import Scope

TRACE = 1e-12
"""Amounts [kmol/kg] count by their logarithm above this, and linearly below."""
CALM = 1e-6
"""Predicted steps with less activity than this all look alike to the networks."""
_LINEAR, _FAR = 0.01, 0.5
"""Distances from equilibrium, in the amounts' fourth roots: a relative one, and an absolute."""


@dataclass(frozen=True)
class Features:
    inputs: list[Real]
    """Temperature, density, elements and major species come first: the guard is drawn in them."""
    gate: Real
    """The factor on every output, which is zero at equilibrium."""
    energy: Real
    entropy: Real
    """The cell's, per kilogram: they cost least here, beside the rates and the logarithms."""
    prediction: list[Real]
    """The predicted step's changes and then its turnovers, if the networks correct one."""


def feature_counts(scope: Scope) -> tuple[int, int]:
    """How many inputs are guarded, and how many there are in all."""
    guarded = 2 + len(scope.least_elements) + len(scope.watched)
    others = len(scope.changing) + 1
    if not scope.corrects:
        others += len(scope.gauged)
    elif scope.ignites:
        others += len(scope.changing)
    return guarded, guarded + others + (scope.job.target == "step")


def _fourth_root(x: Real) -> Real:
    return sqrt(sqrt(x))


def describe(kinetics: Kinetics, scope: Scope, cell: Cell, dt: Real) -> Features:
    """Every input is of order one."""
    amounts = thermo.amounts_of(kinetics.species, cell.Y)
    logs = {k: log(amounts[k] + TRACE) for k in scope.known}
    T = bounded(cell.T)
    state = thermo.properties(kinetics.species, T)
    compression = cell.rho * T * (thermo.GAS_CONSTANT / kinetics.reference_pressure)
    mixing = total(amounts[k] * logs[k] for k in scope.known)
    energy = thermo.energy(state, T, amounts, scope.job.hold)
    entropy = thermo.entropy(state, amounts, compression, mixing)

    elements = elements_in(kinetics.species, amounts)
    inputs = [1000 / cell.T, log(cell.rho)]
    inputs += [_fourth_root(x + TRACE) for x in (*elements, *(amounts[k] for k in scope.watched))]
    prediction = []
    if scope.corrects:
        step = predict(kinetics, scope, cell, dt)
        gate, prediction = step.activity, [*step.changes, *step.turnovers]
        inputs += [change * (1 / (gate + CALM)) for change in step.relative]
        inputs.append(log(gate + CALM))
        if scope.ignites:
            inputs += [logs[k] / 10 for k in scope.changing]
    else:
        roots = [_fourth_root(amounts[k] + TRACE) for k in scope.gauged]
        gate, bearing = _nearness(roots, _equilibrium_roots(kinetics, scope, cell, logs))
        inputs += [*(logs[k] / 10 for k in scope.changing), *bearing]
    if scope.job.target == "step":
        shortest, longest = scope.job.steps
        inputs.append(log(minimum(maximum(dt, shortest), longest)) - math.log(longest))
    return Features(inputs, gate, energy, entropy, prediction)


def _equilibrium_roots(
    kinetics: Kinetics, scope: Scope, cell: Cell, logs: dict[int, Real]
) -> list[Real]:
    """The gauged species' roots at the equilibrium that the cell's chemical potentials imply.

    At equilibrium, each species' potential is the sum of its atoms' potentials.
    """
    amounts, log_rho = thermo.amounts_of(kinetics.species, cell.Y), log(cell.rho)
    species = [kinetics.species[k] for k in scope.watched]
    standard = potentials(kinetics, cell.T)
    weights = [amounts[k] for k in scope.watched]
    weighted = [amounts[k] * (standard[k] + log_rho + logs[k]) for k in scope.watched]
    fitted = element_shares(species, weights, elements_in(species, weighted))
    return [
        _fourth_root(exp(minimum(potential - standard[k] - log_rho, 0.0)) + TRACE)
        for k, potential in zip(scope.watched, fitted, strict=True)
        if k in scope.gauged
    ]


def _nearness(roots: Sequence[Real], implied: Sequence[Real]) -> tuple[Real, list[Real]]:
    """The gate, and how each species stands to equilibrium, which says nothing far from it.

    Close to equilibrium the change is linear in the offsets. There the network is shown them
    enlarged, and the gate shrinks its answer back: it has no small numbers to learn.
    """
    gaps = [goal - root for root, goal in zip(roots, implied, strict=True)]
    offsets = [gap / (root + goal) for gap, root, goal in zip(gaps, roots, implied, strict=True)]
    gate = minimum(sqrt(dot(offsets, offsets) / len(offsets) + 1e-32) / _LINEAR, 1.0)
    slack = 1 - minimum(sqrt(dot(gaps, gaps)) / _FAR, 1.0)
    enlarged = [offset * (1 / gate) for offset in offsets]
    shown = [slack * x / sqrt(absolute(x) + _LINEAR / 4) for x in enlarged]
    return gate, [gate, *shown]
