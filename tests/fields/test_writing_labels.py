"""Labels in each format, read back by that format's own library."""

import sys

import numpy as np
import pandas as pd
import pytest
import pyvista
import xarray as xr
from foamlib import FoamFieldFile

from burnfront.fields import open_fields
from burnfront.regimes import RegimeMap


@pytest.fixture
def model(tmp_path):
    """Cold below 1000 K, hot above; a distance is in hundreds of kelvin."""
    centroids = np.array([[5.0], [15.0]])
    RegimeMap(("T",), np.zeros(1), np.full(1, 100.0), centroids, ("cold", 'hot "µ"')).save(
        tmp_path / "model.bf"
    )
    return tmp_path / "model.bf"


def check(regime, distance, T):
    np.testing.assert_array_equal(regime, T > 1000)
    np.testing.assert_allclose(
        distance, np.abs(T - np.where(T > 1000, 1500, 500)) / 100, 1e-5, 1e-5
    )


@pytest.fixture
def series(tmp_path, grid):
    data = xr.concat([grid[["T"]], grid[["T"]] + 200], pd.Index([0.1, 0.2], name="time"))
    data.transpose("time", "x", "y").to_netcdf(tmp_path / "run.nc")
    return data


def test_netcdf_and_tables(burnfront, tmp_path, model, series, monkeypatch):
    monkeypatch.setattr(sys.modules["burnfront.fields.chunks"], "CHUNK_VALUES", 8 * 4)
    for name in ("out.nc", "out.csv", "out.parquet") * 2:  # our own files may be replaced
        run = burnfront(
            "regimes", "label", model, tmp_path / "run.nc", "-o", tmp_path / name, "--json"
        )
        assert run.json["sizes"][1] == pytest.approx(float((series["T"] > 1000).mean()))
    written = xr.load_dataset(tmp_path / "out.nc").transpose("time", "y", "x")
    check(written["regime"], written["distance"], series["T"])
    for rows in (pd.read_csv(tmp_path / "out.csv"), pd.read_parquet(tmp_path / "out.parquet")):
        places = {
            dim: xr.DataArray(rows[f"{dim} [{unit}]"]) for dim, unit in (("time", "s"), "xm", "ym")
        }
        assert len(rows) == 120
        check(rows["regime"], rows["distance"], series["T"].sel(places, method="nearest").values)


@pytest.mark.parametrize("name", ["out.pvd", "out.vtu", "out.vti"])
def test_vtk_series_on_a_grid(burnfront, tmp_path, model, series, name):
    for _ in range(2):
        assert (
            burnfront("regimes", "label", model, tmp_path / "run.nc", "-o", tmp_path / name).code
            == 0
        )
    reader = pyvista.get_reader(tmp_path / "out.pvd")
    reader.set_active_time_value(0.2)
    mesh = reader.read()[0]
    x, y, _ = map(xr.DataArray, mesh.cell_centers().points.T)
    check(mesh["regime"], mesh["distance"], series["T"][1].sel(x=x, y=y, method="nearest").values)
    assert mesh.bounds[:4] == pytest.approx((0, 0.01, 0, 0.006))


@pytest.mark.parametrize("name", ["foam_ascii", "foam_decomposed"])
def test_openfoam_fields_and_its_mesh_for_paraview(burnfront, tmp_path, model, foam_case, name):
    case = foam_case(name)
    data, before = open_fields(case), {f: f.read_bytes() for f in case.rglob("*") if f.is_file()}
    for output in (case, case, tmp_path / "out.pvd"):
        assert burnfront("regimes", "label", model, case, "-o", output).code == 0
    assert all(file.read_bytes() == content for file, content in before.items())
    regime, distance = (
        np.concatenate(
            [FoamFieldFile(f).internal_field for f in sorted(case.rglob(f"0.002/{field}"))]
        )
        for field in ("regime", "regimeDistance")
    )
    check(regime, distance, data["T"][1].values)
    assert FoamFieldFile(next(case.rglob("regime"))).boundary_field["sides"].type == "empty"
    mesh = pyvista.read(tmp_path / "out_0001.vtu")
    check(mesh["regime"], mesh["distance"], data["T"][1].values)
    np.testing.assert_allclose(mesh.compute_cell_sizes()["Volume"], data["volume"], 1e-4)


def test_changing_meshes_and_several_runs(burnfront, tmp_path, model, table):
    for name, rows in {"a1.csv": 40, "a2.csv": 60, "b.csv": 30}.items():
        table[["T"]][:rows].assign(x=np.arange(rows)).to_csv(tmp_path / name, index=False)
    inputs = [tmp_path / name for name in ("a1.csv", "a2.csv", "b.csv")]
    assert burnfront("regimes", "label", model, *inputs, "-o", tmp_path / "out.nc").code == 0
    first, second = (xr.load_dataset(tmp_path / f"out-{run}.nc") for run in (1, 2))
    assert first["regime"].count("cell").values.tolist() == [40, 60]
    check(second["regime"], second["distance"], table["T"][:30])


def test_the_users_files_are_never_replaced(burnfront, tmp_path, model, series, foam_case):
    case = foam_case("foam_ascii")
    theirs = [tmp_path / "other.nc", tmp_path / "out_0001.vtr", case / "0.002" / "regime"]
    for file in theirs:
        file.write_bytes((case / "0.002" / "T").read_bytes())
    label = ("regimes", "label", model)
    assert "input" in burnfront(*label, tmp_path / "run.nc", "-o", tmp_path / "run.nc").error
    assert "input" in burnfront(*label, tmp_path / "run*", "-o", tmp_path / "run.nc").error
    assert "exists" in burnfront(*label, tmp_path / "run.nc", "-o", theirs[0]).error
    assert "exists" in burnfront(*label, tmp_path / "run.nc", "-o", tmp_path / "out.pvd").error
    assert "exists" in burnfront(*label, case, "-o", case).error
    assert "exists" in burnfront("regimes", "fit", case, "-o", case / "0.002" / "T").error
    assert {file.read_bytes() for file in theirs} == {(case / "0.002" / "T").read_bytes()}
