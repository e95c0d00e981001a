"""Starts on coresets must end as well as many starts on all the cells."""

import numpy as np
import pytest
import sklearn.cluster

from burnfront.regimes.cells import Block
from burnfront.regimes.coresets import coresets
from burnfront.regimes.kmeans import inertia, lloyd, plus_plus, settled
from burnfront.regimes.scaling import Scaling
from burnfront.regimes.selection import best_start

UNSCALED = Scaling(np.zeros(3), np.ones(3))


@pytest.fixture(scope="module")
def block():
    """Uneven groups with uneven weights; the last is 20 cells of 30,000, and far away."""
    random = np.random.default_rng(0)
    centres = np.vstack([random.uniform(-4, 4, (7, 3)), [[60, 0, 0]]])
    X = centres.repeat([15_000, 8000, 4000, 2000, 600, 300, 80, 20], axis=0)
    X += random.standard_normal(X.shape)
    return Block.of(X.T, random.uniform(0.2, 2, len(X)))


def test_coresets_cost_on_average_what_the_cells_do(block):
    random = np.random.default_rng(1)
    centroids = random.uniform(-4, 4, (6, 3))
    drawn = list(coresets(block, UNSCALED, 6, 100, random))
    assert all(len(few.weights) < len(block.weights) / 10 for few in drawn)
    costs = [inertia(few, UNSCALED, centroids) for few in drawn]
    assert np.mean(costs) == pytest.approx(inertia(block, UNSCALED, centroids), rel=0.01)


def test_the_quick_iteration_ends_where_the_full_one_does(block):
    start = plus_plus(block, UNSCALED, 6, np.random.default_rng(2))
    wanted = lloyd(block, UNSCALED, start, 300, 0.0).centroids
    np.testing.assert_allclose(settled(block, UNSCALED, start, 0.0), wanted, atol=1e-12)


def test_every_seed_ends_as_well_as_twenty_starts_of_scikit_learn(block):
    peer = sklearn.cluster.KMeans(6, n_init=20, random_state=0)
    theirs = peer.fit(block.values.T, sample_weight=block.weights).inertia_
    for seed in range(5):
        centroids = best_start(block, UNSCALED, 6, seed).centroids
        assert inertia(block, UNSCALED, centroids) < 1.002 * theirs
        assert centroids[:, 0].max() == pytest.approx(60, abs=1)
