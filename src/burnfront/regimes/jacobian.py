"""Jacobian-scaled k-means, after Barwey and Raman (arXiv 2305.01539).

A distance vector counts for more along the directions in which the rates change, so regimes
shrink where the chemistry is sensitive. The Jacobian alone would hand every cell to the cold
regime, where it is zero; here it adds to the plain distance: d² = |δ|² + |γ J δ|².
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from burnfront.errors import InputError
from burnfront.regimes.cells import Block
from burnfront.regimes.kmeans import lloyd
from burnfront.regimes.scaling import Floats, Scaling

if TYPE_CHECKING:
    from burnfront.chemistry import Mechanism

STRETCH = 10.0
"""γ makes the largest gain of any regime's scaled Jacobian this much."""
_ROUNDS = 10
"""How often the Jacobians follow the centroids before they are frozen."""


def state_fields(mechanism: "Mechanism", fields: Sequence[str]) -> dict[str, int]:
    """The fields that the Jacobian depends on, each with its column there."""
    columns = {f"Y_{name.upper()}": 2 + place for place, name in enumerate(mechanism.species)}
    species = [name for name in fields if name.startswith("Y_")]
    if not species or "rho" not in fields:
        raise InputError("Jacobian scaling needs T, density and mass fractions in the data.")
    for name in species:
        if name.upper() not in columns:
            raise InputError(f"{mechanism.name} lacks the species {name[2:]}, which the data hold.")
    return {"T": 0, "rho": 1} | {name: columns[name.upper()] for name in species}


def jacobian_scaled(
    mechanism: "Mechanism",
    sample: dict[str, Floats],
    weights: Floats,
    features: Sequence[str],
    scaling: Scaling,
    centroids: Floats,
) -> tuple[Scaling, Floats]:
    """From plain centroids to Jacobian-scaled ones, and their scaling with its metrics."""
    columns = state_fields(mechanism, list(sample))
    state = np.zeros((2 + len(mechanism.species), len(weights)))
    state[list(columns.values())] = [sample[name] for name in columns]
    if abs(np.median(total := state[2:].sum(axis=0)) - 1) > 0.01:
        raise InputError(
            f"the mass fractions sum to {np.median(total):.2f}; Jacobian scaling needs all species."
        )
    block = Block.of([sample[name] for name in features], weights)
    # From scaled features to the state; a feature outside it, such as p, changes no rate.
    units = np.zeros((len(state), len(features)))
    for place, name in enumerate(features):
        if name in columns:
            units[columns[name], place] = scaling.scale[place]
    rates = mechanism.production_rates(state[0], state[1], state[2:].T)
    spreads = np.maximum(rates.std(axis=0), 1e-6 * rates.std(axis=0).max() or 1)
    for _ in range(_ROUNDS):
        labels = block.nearest(scaling, centroids)[0]
        present = np.unique(labels)
        means = np.array([np.average(state, 1, weights * (labels == own)) for own in present])
        jacobians = mechanism.jacobian(means[:, 0], means[:, 1], means[:, 2:])
        scaling = replace(scaling, metrics=_metrics(jacobians @ units / spreads[:, None]))
        centroids = lloyd(block, scaling, centroids[present], 20, 1e-8).centroids
    return scaling, centroids


def _metrics(jacobians: Floats) -> Floats:
    """Upper triangles M with |M δ|² = |δ|² + |γ J δ|²."""
    gained = STRETCH * jacobians / (np.linalg.matrix_norm(jacobians, ord=2).max() or 1)
    return np.linalg.cholesky(np.eye(gained.shape[2]) + gained.mT @ gained).mT
