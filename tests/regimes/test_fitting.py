"""Fitting, statistics and motion, on a wave whose regimes are known."""

from pathlib import Path

import cantera
import numpy as np
import pytest
import xarray as xr
from scipy.stats import wasserstein_distance

from burnfront.chemistry import Mechanism
from burnfront.errors import BurnfrontWarning, InputError
from burnfront.regimes import FitSettings, RegimeMap, analyse_regimes, fit_regimes, reduce_features
from burnfront.regimes import statistics as statistics_module
from burnfront.regimes.transitions import transitions
from burnfront.regimes.triple_points import triple_points


@pytest.mark.parametrize("seed, scaling", [(0, "minmax"), (1, "minmax"), (2, "standard")])
def test_layers_are_found_numbered_and_named_whatever_the_seed(wave, seed, scaling):
    regimes = fit_regimes([wave], 4, seed=seed, scaling=scaling)
    np.testing.assert_array_equal(regimes.label(wave), wave["truth"])
    assert regimes.names == ("unburnt gas", "shocked unburnt", "detonation front", "products")


def test_one_data_set_needs_no_list_and_its_labels_keep_its_coordinates(wave, small_chunks):
    turned = wave.transpose("x", "time", "y")
    labels = fit_regimes(wave, 4, memory="1 MiB").label(turned)
    xr.testing.assert_equal(labels, turned["truth"])


def test_the_number_of_layers_is_found(wave):
    analysis = analyse_regimes([wave], settings=FitSettings("auto"))
    assert len(analysis.regimes.names) == analysis.evidence.choice == 4
    assert analysis.stability.overall == pytest.approx(1)
    history = analysis.splits[0].statistics.sizes.history[0]
    np.testing.assert_allclose(history[:, 0], [0.6, 0.5, 0.4, 0.3])
    assert reduce_features(analysis).agreements[0].overall == pytest.approx(1)


def test_default_features_follow_the_fuel_and_skip_a_steady_pressure():
    progress = xr.Variable("cell", np.linspace(0, 1, 50))
    fields = {"T": 300 + 1800 * progress, "p": 1e5 - 5 * progress, "Y_N2": 0.7 + 0 * progress}
    fields |= {"Y_C3H8": 0.06 * (1 - progress), "Y_C2H4": 0.01 * progress, "Y_CO2": 0.18 * progress}
    assert fit_regimes([xr.Dataset(fields)], 2).features == ("T", "Y_CO2", "Y_C3H8")


def test_volume_counts_like_repeated_cells():
    random = np.random.default_rng(0)
    T, volume = random.normal(np.repeat([400, 1500, 2500], 100), 60), random.integers(1, 6, 300)
    sized = xr.Dataset({"T": ("cell", T), "volume": ("cell", 1e-12 * volume)})
    repeated = xr.Dataset({"T": ("cell", T.repeat(volume))})
    one, other = (analyse_regimes([data], settings=FitSettings(3)) for data in (sized, repeated))
    np.testing.assert_allclose(one.regimes.states, other.regimes.states)
    ours, theirs = one.splits[0].statistics, other.splits[0].statistics
    np.testing.assert_allclose(ours.sizes.sizes, theirs.sizes.sizes)
    np.testing.assert_allclose(ours.importance, theirs.importance)
    np.testing.assert_allclose(ours.densities()[1], theirs.densities()[1], atol=1e-12)


def test_a_coarser_run_weighs_more_for_each_cell(wave):
    coarse = wave.isel(time=[0], x=slice(0, None, 2))
    sizes = analyse_regimes([coarse, wave.isel(time=[3])], settings=FitSettings(4)).to_dict()[
        "sizes"
    ]
    assert sizes[0] == pytest.approx((0.6 + 0.3) / 2)


def test_streaming_gives_the_same_fit_and_importance_within_its_bound(wave, request, monkeypatch):
    exact = analyse_regimes([wave], settings=FitSettings(4))
    request.getfixturevalue("small_chunks")
    monkeypatch.setattr(statistics_module, "EXACT_VALUES", 0)
    streamed = analyse_regimes([wave], settings=FitSettings(4, memory=0))
    assert len(streamed.splits[0].seen.pieces) > 8 and not streamed.splits[0].seen.kept
    np.testing.assert_allclose(streamed.regimes.centroids, exact.regimes.centroids, atol=1e-12)
    T = (wave["T"] - wave["T"].min()) / np.ptp(wave["T"].values)
    layers = [T.values[wave["truth"] == layer] for layer in range(4)]
    expected = sum(wasserstein_distance(u, v) for u in layers for v in layers)
    assert exact.to_dict()["importance"]["T"] == pytest.approx(expected, abs=1e-9)
    bound = streamed.to_dict()["importance_error"]
    assert abs(streamed.to_dict()["importance"]["T"] - expected) <= bound < 0.01


def test_fewer_states_than_regimes_even_if_the_sample_misses_one():
    T = np.full(1_000_000, 300, np.float32)
    T[:1000], T[-1] = 2000, 900
    with pytest.warns(BurnfrontWarning, match="only 3 of the 6"):
        regimes = fit_regimes([xr.Dataset({"T": ("cell", T)})])
    np.testing.assert_allclose(regimes.states[:, 0], [300, 900, 2000], 1e-6)


def test_far_data_get_a_notice(wave):
    with pytest.warns(BurnfrontWarning, match="far from the training data"):
        analyse_regimes([wave], [wave.assign(T=wave["T"] + 900)], FitSettings(4))


def test_jacobian_scaling_tightens_the_reacting_regimes():
    gas = cantera.Solution("h2o2.yaml")
    path = cantera.SolutionArray(gas)
    for T in (600, 1300, 1500):
        gas.TPX = T, 1e6, "H2:2,O2:1,N2:3.76"
        network = cantera.ReactorNet([reactor := cantera.IdealGasReactor(gas, clone=True)])
        for time in np.linspace(1e-8, 4e-6, 150):
            network.advance(time)
            path.append(reactor.phase.state)
    fields = {"T": path.T, "p": path.P, "rho": path.density}
    fields |= {f"Y_{name}": path(name).Y[:, 0] for name in gas.species_names}
    data = xr.Dataset({name: ("cell", values) for name, values in fields.items()})
    regimes = fit_regimes([data], 4, jacobian=Mechanism.load("h2o2.yaml"))
    stretch = np.linalg.matrix_norm(regimes.metrics, ord=2)
    assert stretch.max() == pytest.approx(10, rel=0.01) and stretch[0] < stretch.max() / 2
    scaled = regimes.scaling.apply(np.column_stack([fields[name] for name in regimes.features]))
    offsets = np.einsum("kij,ckj->cki", regimes.metrics, scaled[:, None] - regimes.centroids)
    labels, distances = regimes.locate(fields)
    np.testing.assert_array_equal(labels, np.linalg.norm(offsets, axis=2).argmin(axis=1))
    np.testing.assert_allclose(distances, np.linalg.norm(offsets, axis=2).min(axis=1), atol=1e-12)


def test_transitions_on_a_fixed_and_on_a_reordered_mesh(wave, small_chunks):
    regimes = fit_regimes([wave], 4)
    expected = [[0.8, 0.1, 0.1, 0], [0, 0, 0, 1], [0, 0, 0, 1], [0, 0, 0, 1]]
    np.testing.assert_allclose(transitions(regimes, wave), expected)
    cells = wave.stack(cell=("y", "x")).reset_index("cell")
    shuffled = [
        cells.isel(time=t, cell=np.random.default_rng(t).permutation(2000)) for t in range(4)
    ]
    moving = xr.concat(shuffled, "time", coords="all")
    np.testing.assert_allclose(transitions(regimes, moving), expected)


def test_triple_points_are_followed_along_the_front():
    axes = {"time": np.arange(5.0), "y": np.arange(100.0), "x": np.arange(200.0)}
    t, y, x = (xr.DataArray(values, {name: values}, name) for name, values in axes.items())
    front = 50 + 20 * t
    peaks = sum(np.exp(-((x - front) ** 2 + (y - at) ** 2) / 9) for at in (10 + 8 * t, 90 - 8 * t))
    inside = np.exp(-((x - 15) ** 2 + (y - 50) ** 2) / 9)  # a peak far behind the front is none
    p = xr.where(x <= front, 2e6 + 3e6 * (peaks + inside), 1e5).transpose(*axes)
    tracks = triple_points(xr.Dataset({"T": p, "p": p})).tracks
    expected = [
        [(50 + 20 * i, start + step * i) for i in range(5)] for start, step in ((10, 8), (90, -8))
    ]
    np.testing.assert_array_equal(tracks, expected)
    assert triple_points(xr.Dataset({"T": p, "p": 0 * p + 1e5})) is None


def test_the_stored_format_still_opens(wave):
    regimes = RegimeMap.load(Path(__file__).parent / "samples" / "version1.regimes")
    np.testing.assert_array_equal(regimes.label(wave), wave["truth"])


def test_a_species_that_only_jitters_is_no_default_feature(wave):
    humid = wave.assign(
        Y_H2O=0.01 + 1e-8 * np.random.default_rng(0).random(wave["T"].shape) * (wave["T"] > 0)
    )
    assert "Y_H2O" not in fit_regimes([humid], 4).features


def test_test_data_that_lack_a_feature_are_told_so(wave):
    with pytest.raises(InputError, match="lacks 'Y_OH', which the regimes were fitted on"):
        analyse_regimes([wave], [wave.drop_vars("Y_OH")], FitSettings(4))


def test_slips_in_a_call_are_named(wave):
    for arguments, message in [
        (([],), "one or more"),
        (([wave], 4, "rho"), "a list of names"),
        (([wave[["p"]]],), "unknown field 'T'"),
    ]:
        with pytest.raises(InputError, match=message):
            fit_regimes(*arguments)
