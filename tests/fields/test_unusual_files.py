"""Files as other people's programs lay them out: each is read rightly, or refused by its cause."""

import shutil

import numpy as np
import pandas as pd
import pytest
import pyvista
import xarray as xr
from foamlib import FoamFieldFile

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.fields import ReadOptions, open_fields, snapshots
from burnfront.fields.raster import raster_of
from burnfront.regimes import fit_regimes, label_runs


@pytest.fixture
def opened(tmp_path):
    def save_and_open(data, **options):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.nc"
        if isinstance(data, pd.DataFrame):
            data.to_csv(path := path.with_suffix(".csv"), index=False)
        else:
            data.to_netcdf(path)
        return open_fields(path, ReadOptions(**options))

    return save_and_open


def test_warm_celsius_shows_in_the_gas_law(opened, table):
    warm = table.assign(T=table["T"] - 273.15)[10:]
    with pytest.raises(InputError, match="Celsius"):
        opened(warm)
    np.testing.assert_allclose(opened(warm, units={"T": "degC"})["T"], table["T"][10:])


@pytest.mark.parametrize("unit", ["degrees_C", "degrees Celsius", "Celsius", "degree_Celsius"])
def test_spellings_of_celsius(opened, grid, same_states, unit):
    same_states(opened(grid.assign(T=(grid["T"] - 273.15).assign_attrs(units=unit))))


def test_gauge_pressure_from_any_datum_but_not_a_real_gas(opened, table):
    with pytest.raises(InputError, match="operating_pressure"):
        opened(table.assign(p=table.p - 3e5)[10:])
    with pytest.warns(BurnfrontWarning, match="0.909 times"):
        opened(table.assign(p=1.1 * table.p))


def test_an_operating_pressure_is_not_added_to_an_absolute_one(opened, table):
    with pytest.raises(InputError, match="absolute already"):
        opened(table, operating_pressure=101325)


def test_sides_give_volumes_also_where_one_snapshot_is_even(opened, table):
    places = dict(zip("xyz", np.random.default_rng(0).random((3, 60)), strict=True))
    sides = [np.full(60, 2e-3), np.repeat([2e-3, 1e-3], 30)]
    shots = [table.assign(**places, time=t, dx=h, dy=h, dz=h) for t, h in enumerate(sides)]
    found = [cells["volume"] for cells in snapshots(opened(pd.concat(shots)), ["volume"])]
    np.testing.assert_allclose(found, np.power(sides, 3))


def test_repeated_points_share_their_volume(opened, table):
    line = table.assign(x=np.arange(60.0) ** 2)
    once, twice = (opened(own)["volume"].values for own in (line, pd.concat([line, line[5:6]])))
    np.testing.assert_allclose(twice, [*once[:5], once[5] / 2, *once[6:], once[5] / 2])


def test_volumes_are_not_dropped_for_a_snapshot_that_lacks_them(tmp_path, table):
    table.to_csv(tmp_path / "a1.csv", index=False)
    table.assign(volume=1.0 + table.index).to_csv(tmp_path / "a2.csv", index=False)
    with pytest.raises(InputError, match=r"a1\.csv: nothing gives the cells' sizes"):
        open_fields(tmp_path)


def test_cells_in_one_place_can_be_drawn(opened, table):
    assert raster_of(opened(table.assign(x=0.0, y=0.0))).cells.tolist() == list(range(60))


@pytest.mark.parametrize("name, labels", [("mass_fractions", "k"), ("Yk", "species_names")])
def test_species_along_a_dimension(opened, grid, states, same_states, name, labels):
    fractions = {name: (("y", "x", "k"), states.Y.reshape(6, 10, -1))}
    unnamed = grid[["T", "p", "rho"]].assign(fractions)
    same_states(opened(unnamed.assign({labels: ("k", states.species_names)})))
    assert name in opened(unnamed).attrs["notes"][0]


def test_snapshots_in_one_file_are_found_and_ordered(opened, grid):
    both = xr.concat([grid[["T"]] + 100, grid[["T"]]], "nt")
    assert opened(both).sizes["time"] == 2
    data = opened(both.assign(time=("nt", [2.0, 1.0])))
    assert [cells["T"][0] for cells in snapshots(data, ["T"])] == [300, 400]


def test_a_zarr_chunk_cut_short(burnfront, tmp_path, grid):
    store, plain = tmp_path / "run.zarr", {"T": {"compressors": None}}
    grid.to_zarr(store, zarr_format=2, encoding=plain, consolidated=False)
    (store / "T" / "0.0").write_bytes(bytes(16))
    assert "cut short" in burnfront("inspect", store).error


def test_probes_are_not_taken_for_the_results_beside_them(tmp_path, table, grid):
    grid.to_netcdf(tmp_path / "run.nc")
    for probe in (1, 2):
        table.to_csv(tmp_path / f"probe{probe}.csv")
    with pytest.raises(InputError, match="several data sets"):
        open_fields(tmp_path)


@pytest.fixture
def stretched():
    mesh = pyvista.RectilinearGrid(np.arange(5.0) ** 2, np.arange(3.0), [2.0])
    mesh.cell_data["T"] = np.repeat([300.0, 2400.0], 4)
    return mesh


def test_the_ranks_of_a_pvtu_are_no_snapshots(tmp_path, stretched):
    for rank in (0, 1):
        stretched.extract_cells(range(4 * rank, 4 * rank + 4)).save(tmp_path / f"a_{rank}.vtu")
    (tmp_path / "a.pvtu").write_text(
        '<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid>'
        '<PCellData><PDataArray type="Float64" Name="T"/></PCellData>'
        '<PPoints><PDataArray type="Float64" NumberOfComponents="3"/></PPoints>'
        '<Piece Source="a_0.vtu"/><Piece Source="a_1.vtu"/></PUnstructuredGrid></VTKFile>'
    )
    assert open_fields(tmp_path)["T"].shape == (8,)


def test_point_data_beside_more_cell_data(tmp_path, stretched):
    stretched.cell_data_to_point_data().compute_cell_sizes().save(tmp_path / "a.vtr")
    assert open_fields(tmp_path / "a.vtr")["T"].size == 15


def test_labels_lie_on_the_faces_of_a_vtk_grid(tmp_path, stretched):
    stretched.save(tmp_path / "a.vtr")
    data = open_fields(tmp_path / "a.vtr")
    label_runs(fit_regimes([data], 2), [data], tmp_path / "labels.vtr")
    labels = pyvista.read(tmp_path / "labels.vtr")
    np.testing.assert_array_equal(labels.points, stretched.points)
    assert labels["regime"].tolist() == [0] * 4 + [1] * 4


@pytest.mark.parametrize(
    "layout, shape",
    [
        ('VARIABLES = "x" "T"\nTITLE = "a flame"\nZONE I=3\n{0}', (3,)),
        ('VARIABLES = "x"\n"T"\n{0}', (3,)),
        ('VARIABLES = x, T\nZONE I=3\n{0}TEXT X=1, Y=2, T="late"\n', (3,)),
        ('VARIABLES = x, T\nZONE T="early" I=3\n{0}ZONE T="late" I=3\n{0}', (2, 3)),
    ],
)
def test_tecplot_as_small_programs_write_it(tmp_path, layout, shape):
    (tmp_path / "a.dat").write_text(layout.format("0 300\n1 400\n2 500\n"))
    expected = np.broadcast_to([300, 400, 500], shape)
    np.testing.assert_array_equal(open_fields(tmp_path / "a.dat")["T"], expected)
    assert open_fields(tmp_path / "a.dat")["T"].shape == shape


def test_a_field_lost_from_the_first_rank(burnfront, foam_case):
    case = foam_case("foam_decomposed")
    for file in case.glob("processor0/*/H2O"):
        file.unlink()
    assert "H2O is missing" in burnfront("inspect", case).error


def test_a_case_with_only_some_fields_reconstructed_is_read_by_rank(foam_case):
    case, whole = foam_case("foam_decomposed"), foam_case("foam_ascii")
    for time in ("0.001", "0.002"):
        (case / time).mkdir()
        shutil.copy(whole / time / "T", case / time)
    assert "Y_H2O" in open_fields(case)


def test_labels_in_a_case_name_every_patch_and_change_no_reading(foam_case):
    case = foam_case("foam_ascii")
    shutil.copytree(case / "0.001", case / "0")
    head = (case / "0.001" / "T").read_text().partition("boundaryField")[0]
    (case / "0.001" / "T").write_text(head + 'boundaryField { #includeEtc "patches"\n}\n')
    data = open_fields(case / "0.001")
    regimes = fit_regimes([data], 2)
    with pytest.raises(InputError, match="one time of the case"):
        label_runs(regimes, [data], case / "0.001")
    label_runs(regimes, [data], case)
    assert set(FoamFieldFile(case / "0.001" / "regime").boundary_field) == {"walls", "sides"}
    assert open_fields(case).sizes["time"] == 3


def test_a_column_named_as_our_count_of_cells(tmp_path, table):
    for rows in (20, 30):
        table[:rows].assign(cells=1).to_csv(tmp_path / f"a{rows}.csv", index=False)
    assert open_fields(tmp_path)["cells"].values.tolist() == [20, 30]
