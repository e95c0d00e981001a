"""What chemistry the user's data hold."""

from dataclasses import replace

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.errors import InputError
from burnfront.surrogate.scope import COLD, Job, Scope
from burnfront.surrogate.states import split

_PRESENT = 1e-12
"""An element's amount [kmol/kg] that is more than a solver's floor for absent species."""
_FRESH = 1e-4
"""A mass fraction that makes a species a part of the unburnt gas."""
_FRINGE = 0.03
"""The share of the hot cells, those poorest in an element, that is too thin to learn from."""


def fresh_gas(states: Floats) -> Floats:
    """Mass fractions of the coldest cells, without the traces that have mixed into them."""
    T, _, Y = split(states)
    coldest = Y[max(np.quantile(T, 0.001), 1.1 * T.min()) >= T]
    fresh = coldest * (np.quantile(coldest, 0.9, axis=0) > _FRESH)
    fresh = fresh[fresh.any(axis=1)]
    return fresh / fresh.sum(axis=1, keepdims=True)


def _atoms(gas: Mechanism) -> Floats:
    return np.array([one.atoms for one in gas.kinetics.species])


def _elements(gas: Mechanism, Y: Floats) -> Floats:
    """[kmol/kg], (cells, elements)."""
    return Y @ (_atoms(gas) / gas.weights[:, None])


def scope_of(gas: Mechanism, job: Job, states: Floats, fresh: Floats) -> Scope:
    T, rho, Y = split(states)
    atoms, elements = _atoms(gas), _elements(gas, Y)
    known = set(np.flatnonzero(~atoms[:, elements.max(axis=0) < _PRESENT].any(axis=1)).tolist())
    changes = [{k for k, _ in reaction.change} for reaction in gas.kinetics.reactions]
    changing = set().union(*(change for change in changes if change <= known))
    if not changing:
        raise InputError(f"no reaction of {gas.name} can run on the elements in the data.")

    present = fresh.any(axis=0)
    mixed = present / present.sum()
    ended = gas.advance(COLD, 10 * rho.max(), mixed, job.steps[1], job.hold).Y
    inert = np.flatnonzero(present & (np.abs(ended - mixed).max() < 1e-10))
    return Scope(
        job,
        tuple(sorted(known)),
        tuple(sorted(changing)),
        tuple(inert.tolist()),
        tuple((1e-3 * elements[T.argmax()]).tolist()),
    )


def without_fringe(scope: Scope, gas: Mechanism, states: Floats) -> Scope:
    """The scope less the states that the data barely hold: the edge of a mixing layer, thin gas.

    The networks see enough of them to stay sane there, but not to burn them on time.
    """
    _, rho, Y = split(states[states[:, 0] >= COLD])
    fringe, usual = np.quantile(_elements(gas, Y), [_FRINGE, 0.5], axis=0)
    least = np.maximum(scope.least_elements, np.minimum(fringe, usual / 2))
    thinnest = float(min(rho.min(), np.quantile(rho, _FRINGE) / 1.25))
    return replace(scope, least_elements=tuple(least.tolist()), least_density=thinnest)
