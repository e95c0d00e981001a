"""Derived features, heat by regime, and masked data."""

import cantera
import numpy as np
import pytest
import xarray as xr
from pytest import approx

from burnfront.chemistry import Mechanism
from burnfront.errors import InputError
from burnfront.fields import derive, open_fields
from burnfront.fields.derived import derived_names
from burnfront.regimes import FitSettings, RegimeMap, analyse_regimes, fit_regimes
from burnfront.report.regimes import regime_blocks


def as_data(states):
    fields = {"T": states.T, "p": states.P, "rho": states.density}
    fields |= {f"Y_{name}": states(name).Y[:, 0] for name in states.species_names}
    return xr.Dataset({name: ("cell", values) for name, values in fields.items()})


def mixing_line(mechanism, fuel, oxidiser, seed=0):
    """Random blends of two streams, each part of the way to equilibrium."""
    gas, random = cantera.Solution(mechanism), np.random.default_rng(seed)
    states = cantera.SolutionArray(gas)
    for Z, progress in [(0, 0), (1, 0), *random.random((40, 2))]:
        gas.set_mixture_fraction(Z**3, fuel, oxidiser)
        gas.TP = 300, 1e5
        fresh, enthalpy = gas.Y, gas.h
        gas.equilibrate("HP")
        gas.HPY = enthalpy, 1e5, fresh + progress * (gas.Y - fresh)
        states.append(gas.state)
    return states


@pytest.mark.parametrize(
    ("mechanism", "fuel", "oxidiser", "given"),
    [
        ("gri30.yaml", "CH4:1", "O2:1,N2:3.76", False),
        ("h2o2.yaml", "H2:1", "O2:1,AR:1", False),
        ("gri30.yaml", "CH4:1,O2:0.63,N2:2.37", "O2:1,N2:3,H2O:0.5,CO2:0.2", True),
    ],
)
def test_mixture_fraction_is_canteras(mechanism, fuel, oxidiser, given):
    states = mixing_line(mechanism, fuel, oxidiser)
    streams = {"fuel": fuel, "oxidiser": oxidiser} if given else {}
    expected, cell = [], cantera.Solution(mechanism)
    for Y in states.Y:
        cell.Y = Y
        expected.append(cell.mixture_fraction(fuel, oxidiser))
    for gas in (None, Mechanism.load(mechanism)):
        found = derive(as_data(states), "mixture_fraction", gas, **streams)["mixture_fraction"]
        np.testing.assert_allclose(found, expected, atol=1e-12)


def test_heat_release_is_canteras_unless_the_data_hold_their_own():
    states, gas = mixing_line("h2o2.yaml", "H2:1", "O2:1,N2:3.76"), Mechanism.load("h2o2.yaml")
    data, cold = as_data(states), cantera.Solution("h2o2.yaml")
    cold.TP = 298.15, 1e5
    expected = -states.net_production_rates @ cold.partial_molar_enthalpies
    found = derive(data, "heat_release", gas)["heat_release"]
    np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-9 * abs(expected).max())
    own = derive(data.assign(Qdot=data["T"]), "heat_release", gas)
    np.testing.assert_array_equal(own["heat_release"], data["T"])
    with pytest.raises(InputError, match="name their mechanism"):
        derive(data, "log(heat_release)")
    with pytest.raises(InputError, match="needs all species"):
        derive(data.drop_vars("Y_N2"), "Qdot", gas)["Qdot"].load()


@pytest.mark.parametrize("scattered", [False, True])
def test_flame_index_is_the_cosine_between_the_gradients(scattered):
    axes = {
        "time": np.array([0, 1, 3.0]),
        "y": np.linspace(0, 1, 9) ** 2,
        "x": np.linspace(0, 1, 7),
    }
    angle, y, x = (xr.DataArray(values, {name: values}, name) for name, values in axes.items())
    oxygen = 0.5 + 0.1 * (np.cos(angle) * x + np.sin(angle) * y)
    fuel = (0.1 + 0.1 * x).broadcast_like(oxygen)
    data = xr.Dataset({"Y_CH4": fuel, "Y_O2": oxygen}).transpose(*axes)
    if scattered:
        data = data.stack(cell=("y", "x")).reset_index("cell")
    found = derive(data, "flame_index")["flame_index"].compute()
    np.testing.assert_allclose(found - np.cos(angle), 0, atol=1e-9)


def test_derived_features_mean_the_same_when_a_stored_map_labels(burnfront, tmp_path):
    data = as_data(mixing_line("h2o2.yaml", "H2:1,N2:1", "O2:1,N2:3.76"))
    data.to_netcdf(run := tmp_path / "run.nc")
    features = ("--features", "mixture_fraction,progress_variable,log(oh)", "--fuel", "H2:1,N2:1")
    files = ("-o", tmp_path / "m", "--report", tmp_path / "r.html", "--json")
    found = burnfront("regimes", "fit", run, "-m", "h2o2.yaml", *features, *files).json
    assert found["features"][2] == "log(Y_OH)" and np.max(found["centroids"], axis=0)[0] > 0.5
    page = (tmp_path / "r.html").read_text()
    assert "on mixture fraction" in page and "specific volume" not in page
    regimes = RegimeMap.load(tmp_path / "m")
    assert derived_names(data) == ["mixture_fraction", "progress_variable"]
    labels, lean = regimes.label(data), data["Y_H2"] < 0.01
    np.testing.assert_array_equal(regimes.label(data.isel(cell=lean)), labels[lean])
    heat = derive(data, "Qdot", Mechanism.load("h2o2.yaml"))["Qdot"].values
    assert found["heat_shares"] == approx(np.bincount(labels, heat) / heat.sum())
    label = ("regimes", "label", tmp_path / "m", run, "-o", tmp_path / "l.csv", "--json")
    assert burnfront(*label).json["heat_shares"] is None
    assert burnfront(*label, "-m", "h2o2.yaml").json["heat_shares"] == approx(found["heat_shares"])


def test_heat_is_shared_out_by_volume_and_through_time(wave, small_chunks):
    heat = xr.where(wave["truth"] == 2, 9.0, 0) + (wave["truth"] == 3)
    sizes = (
        analyse_regimes(wave.assign(Qdot=heat), settings=FitSettings(4)).splits[0].statistics.sizes
    )
    assert sizes.heat_shares == approx([0, 0, 0.5, 0.5])
    assert sizes.heat_history[0][:, 2] == approx([45 / (45 + burnt) for burnt in (30, 40, 50, 60)])


def test_a_mask_means_these_cells_only(wave, small_chunks):
    keep = (wave["truth"] > 0) & (wave["time"] > 0)
    picked = xr.Dataset({name: ("cell", own.values[keep]) for name, own in wave.items()})
    masked, only = (analyse_regimes(d, settings=FitSettings(3)) for d in (wave.where(keep), picked))
    np.testing.assert_allclose(masked.regimes.states, only.regimes.states)
    for key in ("cells", "sizes", "importance"):
        assert masked.to_dict()[key] == approx(only.to_dict()[key])
    labels = masked.regimes.label(wave.where(keep))
    np.testing.assert_array_equal(labels, xr.where(keep, wave["truth"] - 1, -1))
    assert "4,400 cells are masked" in regime_blocks(masked)[0].text
    with pytest.raises(InputError, match="every cell is masked"):
        fit_regimes(wave.where(wave["T"] < 0))
    with pytest.raises(InputError, match="p is NaN"):
        fit_regimes(wave.where(keep).assign(p=wave["p"].where(keep & (wave["truth"] > 1))))


def test_openfoams_own_heat_release_is_near_ours(shared_data):
    case = shared_data / "flames/of_deepflame_tgv_h2"
    data = open_fields(case).isel(time=-1)
    gas = Mechanism.load(next(case.glob("*.yaml")))
    ours = derive(data.drop_vars("Qdot"), "Qdot", gas)["Qdot"]
    assert float(ours.sum()) == approx(float(data["Qdot"].sum()), rel=0.05)
