"""`KMeans` and `feature_importance`, against scikit-learn and SciPy."""

from itertools import product

import numpy as np
import pytest
import sklearn.cluster
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import wasserstein_distance
from sklearn.utils.estimator_checks import check_estimator

from burnfront.errors import InputError
from burnfront.regimes import KMeans, feature_importance
from burnfront.runtime.threads import use_threads


def cloud(seed, cells, features):
    random = np.random.default_rng(seed)
    centres = random.uniform(-3, 3, (5, features))
    return centres[random.integers(5, size=cells)] + random.standard_normal((cells, features))


@given(st.integers(0, 999), st.integers(20, 1500), st.integers(1, 10), st.integers(1, 7))
def test_ends_where_scikit_learn_does(seed, cells, features, clusters):
    X = cloud(seed, cells, features)
    settings = {"n_clusters": clusters, "init": X[:clusters], "n_init": 1, "tol": 0}
    ours, theirs = KMeans(**settings).fit(X), sklearn.cluster.KMeans(**settings).fit(X)
    np.testing.assert_array_equal(ours.labels_, theirs.labels_)
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-10)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert ours.n_iter_ == theirs.n_iter_


def test_float32_far_from_the_origin():
    X = cloud(1, 5000, 4) + 1e4
    ours = KMeans(5, init=X[:5], tol=0).fit(X.astype(np.float32))
    theirs = sklearn.cluster.KMeans(5, init=X[:5], tol=0).fit(X)
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=0.02)


def test_an_empty_cluster_is_refilled():
    X = cloud(2, 300, 2)
    start = np.vstack([X[:2], [[1e3, 1e3]]])
    ours, theirs = (kind(3, init=start, tol=0).fit(X) for kind in (KMeans, sklearn.cluster.KMeans))
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)


@given(st.integers(0, 999))
def test_whole_weights_equal_repeated_rows(seed):
    X, weights = cloud(seed, 200, 3), np.random.default_rng(seed).integers(0, 5, 200)
    start = X[weights > 0][:4]
    weighted = KMeans(4, init=start).fit(X, sample_weight=weights)
    repeated = KMeans(4, init=start).fit(X.repeat(weights, axis=0))
    np.testing.assert_allclose(weighted.cluster_centers_, repeated.cluster_centers_, atol=1e-12)
    assert weighted.inertia_ == pytest.approx(repeated.inertia_)


def test_threads_change_nothing():
    X, ends = cloud(3, 200_000, 3).astype(np.float32), []
    for threads in (1, 3):
        with use_threads(threads):
            ends.append(KMeans(5).fit(X).cluster_centers_)
    np.testing.assert_array_equal(*ends)


@pytest.mark.filterwarnings("ignore")
def test_passes_the_estimator_checks_that_scikit_learns_own_passes():
    def failures(estimator):
        results = check_estimator(estimator, on_fail=None)
        assert len(results) > 40
        return {result["check_name"] for result in results if result["status"] == "failed"}

    assert failures(KMeans(n_init=2)) <= failures(sklearn.cluster.KMeans(6, n_init=2))


@given(
    st.integers(0, 999),
    st.integers(1, 5),
    st.sampled_from([9, 80, 6000]),
    st.booleans(),
    st.booleans(),
)
def test_importance_equals_scipys_pairs(seed, clusters, cells, weighted, ties):
    random = np.random.default_rng(seed)
    X, labels = cloud(seed, cells, 2).round(0 if ties else 12), np.arange(cells) % clusters
    X[:, 0] += 3 * labels  # apart in one feature, and crossing again and again in the other
    weights = random.uniform(0.1, 3, cells) if weighted else np.ones(cells)
    expected = np.zeros((2, clusters))
    for feature, one, other in product(range(2), range(clusters), range(clusters)):
        u, v = labels == one, labels == other
        expected[feature, one] += wasserstein_distance(
            X[u, feature], X[v, feature], weights[u], weights[v]
        )
    found = feature_importance(X, labels, weights if weighted else None)
    np.testing.assert_allclose(found, expected, atol=1e-11)


def test_importance_refuses_bad_input():
    with pytest.raises(InputError, match="NaN"):
        feature_importance([[1.0], [np.nan]], [0, 1])
    with pytest.raises(InputError, match="one label"):
        feature_importance([[1.0], [2.0]], [0])


def test_values_whose_squares_overflow_are_refused():
    with pytest.raises(InputError, match="overflow float32"):
        KMeans(3).fit((1e20 * cloud(0, 20, 2)).astype(np.float32))


@pytest.mark.filterwarnings("ignore:X holds 2 distinct")
def test_random_starts_with_fewer_weighted_rows_than_clusters():
    model = KMeans(3, init="random").fit(cloud(0, 20, 2), sample_weight=[1, 1] + [0] * 18)
    assert model.inertia_ == pytest.approx(0)
