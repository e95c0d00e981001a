"""What the networks are told about a cell. Thermodynamics goes in; no rate constant does."""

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
from burnfront.chemistry.kinetics import Kinetics, potentials
from burnfront.surrogate.scope import Scope

TRACE = 1e-12
"""Amounts [kmol/kg] count by their logarithm above this, and linearly below."""
_LINEAR, _FAR = 0.01, 0.5
"""Distances from equilibrium, in the amounts' fourth roots: a relative one, and an absolute."""


@dataclass(frozen=True)
class Features:
    guarded: list[Real]
    """Temperature, density, elements and species: the space in which the guard is drawn."""
    others: list[Real]
    gate: Real
    """The factor on every output: zero at equilibrium, and one far from it."""
    mixing: Real
    """Σ n·ln n over the amounts, which is the dear part of the cell's entropy."""


def feature_counts(scope: Scope) -> tuple[int, int]:
    """How many features are guarded, and how many there are in all."""
    guarded = 2 + len(scope.least_elements) + len(scope.watched)
    others = len(scope.changing) + 1 + len(scope.gauged)
    return guarded, guarded + others + (scope.job.target == "step")


def _fourth_root(x: Real) -> Real:
    return sqrt(sqrt(x))


def describe(kinetics: Kinetics, scope: Scope, cell: Cell, dt: Real) -> Features:
    """Every feature is of order one."""
    every = thermo.amounts_of(kinetics.species, cell.Y)
    species = [kinetics.species[k] for k in scope.watched]
    logs = {k: log(every[k] + TRACE) for k in scope.known}
    roots = {k: _fourth_root(every[k] + TRACE) for k in scope.watched}
    log_rho = log(cell.rho)

    # At equilibrium, each species' chemical potential is the sum of its atoms' potentials.
    standard = potentials(kinetics, cell.T)
    weights = [every[k] for k in scope.watched]
    weighted = [every[k] * (standard[k] + log_rho + logs[k]) for k in scope.watched]
    fitted = element_shares(species, weights, elements_in(species, weighted))
    implied = {
        k: _fourth_root(exp(minimum(potential - standard[k] - log_rho, 0.0)) + TRACE)
        for k, potential in zip(scope.watched, fitted, strict=True)
    }
    gate, bearing = _nearness([roots[k] for k in scope.gauged], [implied[k] for k in scope.gauged])

    elements = [_fourth_root(x + TRACE) for x in elements_in(kinetics.species, every)]
    others = [*(logs[k] / 10 for k in scope.changing), *bearing]
    if scope.job.target == "step":
        shortest, longest = scope.job.steps
        others.append(log(minimum(maximum(dt, shortest), longest)) - math.log(longest))
    mixing = total(every[k] * logs[k] for k in scope.known)
    return Features([1000 / cell.T, log_rho, *elements, *roots.values()], others, gate, mixing)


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
