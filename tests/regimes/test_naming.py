"""Names, on real flows and on flames that Cantera makes."""

import cantera
import numpy as np
import pytest
import xarray as xr

from burnfront.regimes import fit_regimes

DETONATION = {"detonation front", "shocked unburnt", "triple point", "deflagration", "shocked gas"}


def kinds(names):
    return {name.partition(" (")[0] for name in names}


def as_data(flame):
    fields = {"T": flame.T, "p": flame.P + 0 * flame.T, "rho": flame.density}
    fields |= {f"Y_{name}": Y for name, Y in zip(flame.gas.species_names, flame.Y, strict=True)}
    return xr.Dataset({name: ("x", values) for name, values in fields.items()}, {"x": flame.grid})


@pytest.mark.parametrize(
    ("path", "options", "present"),
    [
        (
            "flames/csv_openmore/turbo2D.csv",
            ["--columns", "T,@{data}/flames/csv_openmore/labels.csv", "--fractions", "mass"],
            {"oxidiser", "fuel", "diffusion flame", "products", "diluted products"},
        ),
        (
            "flames/of_deepflame_tgv_h2",
            [],
            {"oxidiser", "fuel", "diffusion flame", "products in fuel", "partly burnt"},
        ),
        (
            "flames/counterflow_gri.nc",
            [],
            {"oxidiser", "fuel", "diffusion flame", "hot unburnt gas"} | {"diluted products"},
        ),
        ("flames/amrex_pelelmex_3d", [], {"premixed gas", "premixed flame", "products"}),
        (
            "detonation/stratified.nc",
            [],
            {"premixed gas", "detonation front", "diluted products", "products"},
        ),
        ("flames/of_deepflame_sandiaD_fgm", [], {"gas"}),  # its oxygen and fuel are zero
    ],
)
def test_real_flows(burnfront, shared_data, tmp_path, path, options, present):
    options = [option.format(data=shared_data) for option in options]
    run = burnfront("regimes", "fit", shared_data / path, *options, "-o", tmp_path / "m", "--json")
    assert kinds(run.json["names"]) == present and len(set(run.json["names"])) == 6


def test_a_rich_premixed_flame_has_no_fuel_stream():
    gas = cantera.Solution("h2o2.yaml")
    gas.TPX = 300, 1e5, "H2:6,O2:1,N2:3.76"
    flame = cantera.FreeFlame(gas, width=0.01)
    flame.set_refine_criteria(ratio=4, slope=0.15, curve=0.3)
    flame.solve(loglevel=0)
    found = kinds(fit_regimes(as_data(flame)).names)
    assert {"premixed gas", "premixed flame"} <= found
    assert not found & {"fuel", "oxidiser", "diffusion flame", "products in fuel", *DETONATION}


def test_a_counterflow_flame_has_both_streams():
    flame = cantera.CounterflowDiffusionFlame(cantera.Solution("h2o2.yaml"), width=0.01)
    for inlet, X in ((flame.fuel_inlet, "H2:1,AR:1"), (flame.oxidizer_inlet, "O2:1,AR:3")):
        inlet.mdot, inlet.X, inlet.T = 0.6, X, 300
    flame.set_refine_criteria(ratio=3, slope=0.15, curve=0.3)
    flame.solve(loglevel=0, auto=True)
    found = kinds(fit_regimes(as_data(flame)).names)
    assert {"fuel", "oxidiser", "diffusion flame"} <= found
    assert not found & {"premixed gas", "premixed flame", *DETONATION}


@pytest.mark.parametrize("scattered", [False, True])
def test_high_pressure_is_a_detonation_only_behind_a_jump(wave, scattered):
    smooth = wave.assign(p=(3e6 * np.exp(-wave["x"] / 3e-3)).broadcast_like(wave["T"]))
    for data, has_shock in ((wave, True), (smooth, False)):
        if scattered:
            data = data.stack(cell=("y", "x")).reset_index("cell")
        assert bool(kinds(fit_regimes(data, 4).names) & DETONATION) == has_shock


def test_two_of_a_kind_are_told_apart_by_what_differs(wave):
    T = wave["T"].where(wave["truth"] < 3, wave["T"] + 10 * (wave["y"] > 1e-3))
    richer = (wave["truth"] == 3) & (wave["y"] > 1e-3)
    names = fit_regimes(wave.assign(T=T, Y_OH=wave["Y_OH"].where(~richer, 0.004)), 5).names
    assert names[3:] == ("products (OH 0.015)", "products (OH 0.004)")


def test_a_front_at_far_higher_pressure_is_a_triple_point(wave):
    peak = (wave["truth"] == 2) & (wave["y"] < 3e-4)
    assert "triple point" in fit_regimes(wave.assign(p=wave["p"].where(~peak, 7e6)), 5).names


def test_temperature_alone_is_only_described():
    data = xr.Dataset({"T": ("cell", [300.0, 300, 2000, 2000])})
    assert fit_regimes(data, 2).names == ("gas (300 K)", "gas (2000 K)")
