"""What chemistry the user's data hold."""

import numpy as np
from scipy.optimize import nnls

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.chemistry.mixture import Mixture
from burnfront.errors import InputError
from burnfront.surrogate.jobs import SettledJob
from burnfront.surrogate.scope import COLD, Scope
from burnfront.surrogate.states import split

_PRESENT = 1e-12
"""An element's amount [kmol/kg] that is more than a solver's floor for absent species."""
_FRESH = 1e-4
"""A mass fraction that makes a species a part of the unburnt gas."""
_MOST_MAJOR = 16


def fresh_gas(states: Floats) -> Floats:
    """The coldest cells, without the traces that have mixed into them."""
    T = states[:, 0]
    fresh = states[max(np.quantile(T, 0.001), 1.1 * T.min()) >= T]
    fresh[:, 2:] *= np.quantile(fresh[:, 2:], 0.9, axis=0) > _FRESH
    fresh = fresh[fresh[:, 2:].any(axis=1)]
    fresh[:, 2:] /= fresh[:, 2:].sum(axis=1, keepdims=True)
    return fresh


def burning_mixture(gas: Mechanism, states: Floats, fresh: Floats) -> Mixture:
    """The unburnt gas that the hottest cells came from, even if fuel and air entered apart."""
    hottest = states[states[:, 0] >= np.quantile(states[:, 0], 0.98)]
    streams = fresh[:: 1 + len(fresh) // 500, 2:]
    shares, _ = nnls(_elements(gas, streams).T, _elements(gas, hottest[:, 2:]).mean(axis=0))
    moles = shares @ streams / gas.weights
    pressure = np.median(gas.properties(*split(fresh)).pressure)
    return Mixture(gas, moles / moles.sum(), float(pressure), float(np.median(fresh[:, 0])))


def _atoms(gas: Mechanism) -> Floats:
    return np.array([one.atoms for one in gas.kinetics.species])


def _elements(gas: Mechanism, Y: Floats) -> Floats:
    """[kmol/kg], (cells, elements)."""
    return Y @ (_atoms(gas) / gas.weights[:, None])


def scope_of(gas: Mechanism, job: SettledJob, states: Floats, fresh: Floats) -> Scope:
    T, rho, Y = split(states)
    atoms, elements = _atoms(gas), _elements(gas, Y)
    known = set(np.flatnonzero(~atoms[:, elements.max(axis=0) < _PRESENT].any(axis=1)).tolist())
    changes = [{k for k, _ in reaction.change} for reaction in gas.kinetics.reactions]
    changing = set().union(*(change for change in changes if change <= known))
    if not changing:
        raise InputError(f"no reaction of {gas.name} can run on the elements in the data.")

    in_flames = (job.target, job.hold) == ("step", "pressure")
    # Traces decide when gas ignites by itself, but not when a flame reaches it.
    ignites = not in_flames or fresh[:, 0].max() > COLD
    passes = 2 if ignites else 1
    present = fresh[:, 2:].any(axis=0)
    mixed = present / present.sum()
    ended = gas.advance(COLD, 10 * rho.max(), mixed, job.steps[1], job.hold).Y
    inert = np.flatnonzero(present & (np.abs(ended - mixed).max() < 1e-10))
    return Scope(
        job,
        tuple(sorted(known)),
        tuple(sorted(changing)),
        tuple(inert.tolist()),
        tuple((1e-3 * elements[T.argmax()]).tolist()),
        major=_major(gas, states, known),
        # Radicals diffuse ahead of a flame, and make its cold side as stiff as the rest.
        coldest=0.0 if in_flames else COLD,
        faint=Scope.faint if ignites else 1e-6,
        passes=passes if job.target == "step" else 0,
    )


def _major(gas: Mechanism, states: Floats, known: set[int]) -> tuple[int, ...]:
    """The species that burnt gas tends to, and then those that peak highest."""
    solution, hottest = gas.solution(), states[states[:, 0].argmax()]
    solution.TDY = *hottest[:2], hottest[2:]
    solution.equilibrate("TV")
    peaks = states[:, 2:].max(axis=0) / gas.weights
    ranked = [*np.argsort(-solution.X)[:10].tolist(), *np.argsort(-peaks).tolist()]
    return tuple(sorted([k for k in dict.fromkeys(ranked) if k in known][:_MOST_MAJOR]))
