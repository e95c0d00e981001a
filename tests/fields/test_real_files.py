"""Other people's files, against the values that their own tools give."""

import tarfile

import numpy as np
import pytest

from burnfront.fields import open_fields


@pytest.mark.parametrize(
    "name, options, cells, least, most",
    [
        ("of_deepflame_tgv_h2", ["--snapshots", "-1"], 16_384, 304.431, 1250.35),
        ("of_deepflame_sandiaD_fgm", [], 5_170, 307.936, 1996.517),
        ("of_detonationfoam_1d_flame", [], 1_500, 299.827, 2379.945),
        ("of_detonationfoam_1d_flame/Cantera/phi=1.0.csv", [], 1_424, 300, 2386.157),
        ("of_detonationfoam_1d_ic", [], 100_000, 300, 2000),
        ("amrex_pelelmex_3d", [], 32_768, 298, 1579.854),
        ("tecplot_pele_pmf/LiDryer_H2_p1_phi0_4000tu0300.dat", [], 921, 298, 1426.001),
        ("tecplot_pele_pmf/PMF_CH4_1bar_300K_DRM_MixAvg.dat", [], 464, 300, 2188.124),
        ("cantera/freeflame_legacy.h5", [], 9, 350, 2658.943),
        ("cantera/flame_lambda.h5", [], 6, 300, 3094.094),
        (
            "cantera/DiffusionFlameTest-h2-mix.csv",
            ["--columns", "x,u,spread,T,H2,H,O,O2,OH,H2O,HO2,H2O2,AR,N2", "--fractions", "mass"],
            120,
            300,
            2453.204,
        ),
        (
            "csv_openmore/turbo2D.csv",
            ["--columns", "T,@{flames}/csv_openmore/labels.csv", "--fractions", "mass"],
            10_613,
            291,
            2077.5,
        ),
    ],
)
def test_flames(burnfront, shared_data, name, options, cells, least, most):
    flames = shared_data / "flames"
    options = [option.format(flames=flames) for option in options]
    found = burnfront("inspect", flames / name, *options, "--json").json
    T = found["fields"]["T"]
    assert found["cells"] == cells
    assert (T["min"], T["max"]) == pytest.approx((least, most), abs=1e-3)
    if "p" in found["fields"] and "1d_ic" not in name and "cantera" not in name:
        assert found["fields"]["p"]["mean"] == pytest.approx(1e5, rel=0.1)


def test_mole_fractions_become_mass_fractions(shared_data):
    data = open_fields(shared_data / "flames/tecplot_pele_pmf/PMF_CH4_1bar_300K_DRM_MixAvg.dat")
    assert data["Y_CH4"].values[0] == pytest.approx(0.0552, abs=1e-4)  # stoichiometric, in air


def test_a_file_with_no_temperature_is_refused(burnfront, shared_data):
    assert "no temperature" in burnfront("inspect", shared_data / "flames/su2_flamelet").error


@pytest.mark.parametrize(
    "name, cells, mean_T, most_T, mean_p",
    [
        ("plt00200", 20_124, 1660.183, 3359.481, 927_964.7),
        ("plt00470", 53_760, 1844.393, 3236.632, 1_037_508.4),
        ("plt00542", 53_760, 2033.336, 3530.322, 1_153_902.6),
    ],
)
def test_pelec(burnfront, shared_data, tmp_path, name, cells, mean_T, most_T, mean_p):
    with tarfile.open(shared_data / "detonation" / f"{name}.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    found = burnfront("inspect", tmp_path / name, "--json").json
    T, p = found["fields"]["T"], found["fields"]["p"]
    assert (found["cells"], len(found["species"])) == (cells, 9)
    assert (T["mean"], T["max"], p["mean"]) == pytest.approx((mean_T, most_T, mean_p), rel=5e-7)
    if name == "plt00542":
        native = open_fields(tmp_path / name)
        converted = open_fields(shared_data / "detonation/injector.nc").isel(time=6)
        order = np.lexsort((native["x"].values.round(9), native["y"].values.round(9)))
        for field in ("rho", "Y_H2O", "u"):
            expected = converted[field].values.ravel()
            np.testing.assert_allclose(native[field].values[order], expected, 1e-6, 1e-20)
