"""netCDF, Zarr, Cantera's HDF, BLASTNet and tables, alone and in series."""

import json

import cantera
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from burnfront.errors import InputError
from burnfront.fields import ReadOptions, open_fields, open_runs, snapshots
from burnfront.fields.lazy import in_pieces


def test_netcdf_with_its_own_names_dimensions_and_units(tmp_path, grid, states, same_states):
    xr.Dataset(
        {
            "Temp": (("nt", "j", "i"), [grid["T"].values] * 2),
            "pressure": (("nt", "j", "i"), [grid["p"].values / 1e3] * 2, {"units": "kPa"}),
            "Y": (("j", "i", "species"), states.Y.reshape(6, 10, -1)),
            "X_coord": ("i", 1e3 * grid["x"].values, {"units": "mm"}),
            "Y_coord": ("j", 1e3 * grid["y"].values, {"units": "mm"}),
            "Time": ("nt", [1, 2], {"units": "us"}),
        },
        {"species": states.species_names},
    ).to_netcdf(tmp_path / "run.nc")
    data = open_fields(tmp_path / "run.nc")
    same_states(data.isel(time=1))
    assert data["T"].dims == ("time", "y", "x") and "volume" not in data
    np.testing.assert_allclose([*data["time"], *data["x"]], [1e-6, 2e-6, *grid["x"]])


def test_zarr(tmp_path, grid, same_states):
    grid.to_zarr(tmp_path / "run.zarr", consolidated=False)
    same_states(open_fields(tmp_path / "run.zarr"))


@pytest.mark.parametrize("format", ["NETCDF4", "NETCDF3_64BIT"])
def test_truncated_netcdf(burnfront, tmp_path, grid, format):
    grid.to_netcdf(path := tmp_path / "run.nc", format=format)
    path.write_bytes(path.read_bytes()[:-40])
    assert "cut short" in burnfront("inspect", path).error


def test_a_nan_is_reported_with_its_place(burnfront, tmp_path, grid):
    grid["Y_OH"] = grid["Y_OH"].where((grid.x != grid.x[7]) | (grid.y != grid.y[2]))
    grid.to_netcdf(tmp_path / "run.nc")
    message = burnfront("inspect", tmp_path / "run.nc").error
    assert "Y_OH is NaN in snapshot 0, y index 2, x index 7" in message


def test_stretched_and_curved_grids_get_volumes(tmp_path, grid):
    x = np.arange(1.0, 11) ** 2
    grid.assign_coords(x=x).to_netcdf(tmp_path / "stretched.nc")
    volume = open_fields(tmp_path / "stretched.nc")["volume"].transpose("y", "x")
    np.testing.assert_allclose(volume[3, 1:-1], 2e-3 * np.sqrt(x[1:-1]))
    r, angle = np.meshgrid(np.linspace(1, 2, 10), np.linspace(0, 0.05, 6))
    polar = grid.drop_vars(["x", "y"]).rename(x="i", y="j")
    polar.assign(x=(("j", "i"), r * np.cos(angle)), y=(("j", "i"), r * np.sin(angle))).to_netcdf(
        tmp_path / "polar.nc"
    )
    volume = open_fields(tmp_path / "polar.nc")["volume"]
    np.testing.assert_allclose(volume[2:, 3:5], (r / 9 * 0.01)[2:, 3:5], 1e-3)


def test_canteras_hdf_and_csv(tmp_path, states, same_states):
    states.save(tmp_path / "states.csv", basis="mole")
    same_states(open_fields(tmp_path / "states.csv"), rtol=1e-7)
    if "native" not in cantera.hdf_support():
        pytest.skip("this Cantera cannot write HDF")
    for name in ("first", "second"):
        states.save(tmp_path / "states.h5", name=name)
    with pytest.raises(InputError, match="choose with group"):
        open_fields(tmp_path / "states.h5")
    same_states(open_fields(tmp_path / "states.h5", ReadOptions(group="second")))


def test_blastnet(tmp_path, table, same_states):
    names = {"T": "T_K", "p": "P_Pa", "rho": "RHO_kgm-3"}
    files = {names.get(name, name.replace("_", "")): own for name, own in table.items()}
    axes = np.meshgrid(np.arange(3), np.arange(4) ** 2, np.arange(5), indexing="ij")
    for name, values in (files | dict(zip("xyz", axes, strict=True))).items():
        np.asarray(values, "<f4").tofile(tmp_path / f"{name}.dat")
    local = [{"time [s]": t, **{f"{n} filename": f"./{n}.dat" for n in files}} for t in (1, 2)]
    overall = {"Nxyz": [3, 4, 5], "grid": {axis: f"./{axis}.dat" for axis in "xyz"}}
    (tmp_path / "info.json").write_text(json.dumps({"global": overall, "local": local}))
    data = open_fields(tmp_path)
    same_states(data.isel(time=1), rtol=1e-6)
    assert dict(data["T"].sizes) == {"time": 2, "x": 3, "y": 4, "z": 5} and "volume" in data
    (tmp_path / "T_K.dat").write_bytes(bytes(236))
    with pytest.raises(InputError, match="cut short"):
        open_fields(tmp_path)


@pytest.mark.parametrize(
    "variant",
    [
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t"),
        lambda text: "Run 7, exported on Monday\n\n" + text,
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: "\ufeff" + text,
        str.upper,
        str.lower,
    ],
)
def test_csv_as_people_save_it(tmp_path, table, same_states, variant):
    (tmp_path / "cells.csv").write_text(variant(table.to_csv(index=False)), encoding="utf-8")
    same_states(open_fields(tmp_path / "cells.csv"))


def test_table_without_a_header_keeps_its_first_row(burnfront, tmp_path, table):
    table.to_csv(path := tmp_path / "cells.csv", index=False, header=False)
    assert "--columns" in burnfront("inspect", path).error
    (tmp_path / "names.txt").write_text("\n".join(table.columns[1:]))
    found = burnfront("inspect", path, "--columns", f"T,@{tmp_path}/names.txt", "--json").json
    assert (found["cells"], found["fields"]["T"]["min"]) == (60, 300)


def test_table_cut_within_a_row(burnfront, tmp_path, table):
    (tmp_path / "cells.csv").write_text(table.to_csv(index=False)[:-60])
    assert "cut short" in burnfront("inspect", tmp_path / "cells.csv").error


def test_units_in_cells_and_gaps_in_a_table(burnfront, tmp_path, table, same_states):
    table.assign(p=[f"{p / 1e5} bar" for p in table["p"]], run="a").to_csv(tmp_path / "a.csv")
    same_states(open_fields(tmp_path / "a.csv"))
    table.loc[3, "Y_OH"] = np.nan
    table.to_csv(tmp_path / "b.csv", index=False)
    assert "'Y_OH', row 5" in burnfront("inspect", tmp_path / "b.csv").error


def test_parquet_in_row_groups_with_a_column_of_times(tmp_path, table, same_states):
    pd.concat([table.assign(time=t) for t in (0.5, 1.5)]).to_parquet(
        tmp_path / "cells.parquet", row_group_size=25, index=False
    )
    data = open_fields(tmp_path / "cells.parquet")
    assert data["time"].values.tolist() == [0.5, 1.5]
    same_states(data.isel(time=1))


def test_folder_pattern_and_listed_files_are_one_series(tmp_path, table):
    for step in (2, 10, 1):
        table[: 20 + step].to_csv(tmp_path / f"flow-{step}.csv", index=False)
    (listed,) = open_runs(sorted(tmp_path.iterdir()))
    for data in (open_fields(tmp_path), open_fields(tmp_path / "flow-*.csv"), listed):
        assert [len(cells["T"]) for cells in snapshots(data, ["T"])] == [21, 22, 30]
        assert np.isnan(data["T"].values).sum() == 9 + 8
    assert open_fields(tmp_path, ReadOptions(snapshots=slice(1, 2)))["T"].shape == (22,)


def test_series_of_different_grids_counts_by_volume(tmp_path, grid):
    grid.assign_coords(time=2.0).to_netcdf(tmp_path / "a1.nc")
    grid.isel(x=slice(0, None, 2)).assign_coords(time=1.0).to_netcdf(tmp_path / "a2.nc")
    volumes = [cells["volume"] for cells in snapshots(open_fields(tmp_path), ["volume"])]
    assert [len(own) for own in volumes] == [30, 60]
    assert [own.sum() for own in volumes] == pytest.approx([60e-6, 60e-6])


def test_a_field_missing_from_one_snapshot(burnfront, tmp_path, grid):
    grid.to_netcdf(tmp_path / "a1.nc")
    grid.drop_vars("Y_OH").to_netcdf(tmp_path / "a2.nc")
    assert "a2.nc: Y_OH is missing" in burnfront("inspect", tmp_path).error


@given(st.lists(st.integers(0, 6), min_size=1, max_size=5), st.data())
def test_lazy_pieces_index_like_an_array(sizes, data):
    whole = np.arange(float(sum(sizes)))
    pieces = np.split(whole, np.cumsum(sizes)[:-1])
    part = data.draw(st.slices(len(whole)).filter(lambda own: own.step is None or own.step > 0))
    np.testing.assert_array_equal(in_pieces(sizes, pieces.__getitem__)[part].values, whole[part])
