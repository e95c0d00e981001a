"""OpenFOAM, AMReX, VTK and Tecplot."""

import gzip
import shutil

import numpy as np
import pytest
import pyvista
from foamlib import FoamFieldFile

from burnfront.errors import InputError
from burnfront.fields import open_fields, snapshots
from burnfront.fields.raster import Plane, raster_of


def test_foam_geometry_equals_openfoams_own(foam_case):
    case = foam_case("foam_ascii")
    data = open_fields(case)
    for ours, theirs in {"x": "Cx", "y": "Cy", "volume": "V"}.items():
        expected = FoamFieldFile(case / "exact" / theirs).internal_field
        np.testing.assert_allclose(data[ours], expected, 1e-9)


def test_foam_binary_decomposed_and_gzipped_agree(foam_case):
    case, parts = foam_case("foam_ascii"), foam_case("foam_decomposed")
    for file in [*case.glob("0*/*"), *case.glob("constant/polyMesh/*")]:
        file.with_name(f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
        file.unlink()
    whole, split = open_fields(case), open_fields(parts)
    addresses = sorted(parts.glob("processor*/constant/polyMesh/cellProcAddressing"))
    order = np.concatenate([FoamFieldFile(file)[None] for file in addresses])
    assert whole["time"].values.tolist() == [0.001, 0.002]
    for name in ("T", "p", "rho", "Y_H2O", "x", "volume"):
        np.testing.assert_allclose(split[name], whole[name].values[..., order], 1e-9)


def test_foam_time_zero_counts_only_if_it_is_complete(foam_case):
    case = foam_case("foam_ascii")
    shutil.copytree(case / "0.001", case / "0")
    assert open_fields(case).sizes["time"] == 3
    (case / "0" / "H2O").unlink()
    assert open_fields(case).sizes["time"] == 2
    assert "time" not in open_fields(case / "0.002").dims


def cut(path, keep=0.8):
    path.write_bytes(path.read_bytes()[: int(keep * path.stat().st_size)])


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda case: shutil.rmtree(case / "processor1"), "processor1 is missing"),
        (lambda case: shutil.rmtree(case / "processor0"), "processor0 is missing"),
        (lambda case: shutil.rmtree(case / "processor1/0.002"), "processor1 lacks time 0.002"),
        (lambda case: (case / "processor1/0.001/H2").unlink(), "0.001/H2 is missing"),
        (lambda case: cut(case / "processor1/0.001/T", 0.72), "cut short"),
        (lambda case: cut(case / "processor0/constant/polyMesh/faces"), "cut short"),
    ],
)
def test_foam_damage_is_never_fewer_cells(burnfront, foam_case, damage, message):
    damage(case := foam_case("foam_decomposed"))
    assert message in burnfront("inspect", case).error


@pytest.mark.parametrize("ending", ["", " oops );\nboundaryField {}"])
def test_a_long_foam_list_that_breaks_off_is_refused_at_once(burnfront, foam_case, ending):
    field = foam_case("foam_ascii") / "0.002" / "H2"
    head = field.read_text().partition("24(")[0]
    field.write_text(f"{head}999\n(\n" + "0.12345678\n" * 500 + ending)
    assert "cut short" in burnfront("inspect", field.parents[1]).error


def write_plotfile(folder, time, boxes, solid=False):
    """A plane of 8 × 4 cm; `boxes` holds each level's one box, as its first and last cell."""
    names = ["temp", "density", "RhoRT", *["volFrac"] * solid]
    steps = [0.01 / 2**level for level in range(len(boxes))]
    domains = [f"((0,0) ({8 * 2**i - 1},{4 * 2**i - 1}) (0,0))" for i in range(len(boxes))]
    lines = ["HyperCLaw-V1.1", len(names), *names, 2, time, len(boxes) - 1, "0 0", "0.08 0.04"]
    lines += [" ".join("2" * (len(boxes) - 1)), " ".join(domains), " ".join("1" * len(boxes))]
    lines += [*(f"{step} {step}" for step in steps), 0, 0]
    for level, ((low, high), step) in enumerate(zip(boxes, steps, strict=True)):
        lines += [f"{level} 1 {time}", 1]
        lines += [f"{a * step} {(b + 1) * step}" for a, b in zip(low, high, strict=True)]
        lines.append(f"Level_{level}/Cell")
        x, y = np.meshgrid(
            *((np.arange(a, b + 1) + 0.5) * step for a, b in zip(low, high, strict=True))
        )
        T = 300 + 1e4 * x + 1e3 * y
        box = f"(({low[0]},{low[1]}) ({high[0]},{high[1]}) (0,0))"
        own = folder / f"Level_{level}"
        own.mkdir(parents=True)
        (own / "Cell_H").write_text(
            f"1\n1\n{len(names)}\n0\n(1 0\n{box}\n)\n1\nFabOnDisk: Cell_D_00000 0\n"
        )
        head = f"FAB ((8, (64 11 52 0 1 12 0 1023)),(8, (8 7 6 5 4 3 2 1))){box} {len(names)}\n"
        values = [T, 350 / T, np.full_like(T, 1e5), *[x > 0.01] * solid]
        (own / "Cell_D_00000").write_bytes(head.encode() + np.array(values, "<f8").tobytes())
    (folder / "Header").write_text("\n".join(map(str, lines)) + "\n")


COARSE, FINE = ((0, 0), (7, 3)), ((4, 2), (9, 5))


def test_amrex_series_counts_only_leaves(burnfront, tmp_path):
    write_plotfile(tmp_path / "plt00010", 0.1, [COARSE])
    write_plotfile(tmp_path / "plt00020", 0.2, [COARSE, FINE])
    for cells in snapshots(open_fields(tmp_path), ["T", "x", "y", "volume"]):
        np.testing.assert_allclose(cells["T"], 300 + 1e4 * cells["x"] + 1e3 * cells["y"])
        assert cells["volume"].sum() == pytest.approx(0.08 * 0.04)
    found = burnfront("inspect", tmp_path, "--json").json
    assert found["cells_by_snapshot"] == [32, 32 - 6 + 24]
    assert found["fields"]["T"]["mean"] == pytest.approx(720)
    cut(tmp_path / "plt00020/Level_1/Cell_D_00000", 0.99)
    assert "cut short" in burnfront("inspect", tmp_path).error


def test_amrex_cells_inside_a_solid_do_not_count(tmp_path):
    write_plotfile(tmp_path, 0, [COARSE], solid=True)
    assert open_fields(tmp_path).sizes["cell"] == 28


@pytest.fixture
def mesh(table):
    mesh = pyvista.RectilinearGrid(np.arange(6.0) ** 2, np.arange(5.0), np.arange(4.0))
    mesh.cell_data.update({name: own.to_numpy() for name, own in table.items()})
    return mesh


@pytest.mark.parametrize("name", ["a.vtr", "a.vts", "a.vtu", "a.vtk", "a.vtm"])
def test_vtk(tmp_path, mesh, same_states, name):
    cells = mesh.cast_to_unstructured_grid()
    forms = {"a.vtr": mesh, "a.vts": mesh.cast_to_structured_grid()}
    forms["a.vtm"] = pyvista.MultiBlock([cells, pyvista.Plane()])
    forms.get(name, cells).save(tmp_path / name)
    data = open_fields(tmp_path / name)
    same_states(data)
    assert data["volume"].broadcast_like(data["T"]).sum() == pytest.approx(25 * 4 * 3)
    raster = raster_of(data, plane=Plane("y", 2.4))
    assert list(raster.axes) == ["x", "z"]
    assert np.unique(raster.read(data, ["y"], 0)["y"]).tolist() == [2.5]


def test_vtk_points_share_their_cells_and_ghosts_do_not_count(tmp_path, mesh):
    cells = mesh.cast_to_unstructured_grid()
    points = cells.copy()
    points.clear_data()
    points["T"] = 300 + points.points[:, 0]
    points.save(tmp_path / "points.vtu")
    data = open_fields(tmp_path / "points.vtu")
    assert np.average(data["T"], weights=data["volume"]) == pytest.approx(312.5)
    cells["vtkGhostType"] = (np.arange(60) < 7).astype(np.uint8)
    cells.save(tmp_path / "ghosts.vtu")
    assert open_fields(tmp_path / "ghosts.vtu").sizes["cell"] == 53


@pytest.mark.parametrize("name, binary", [("a.vtu", True), ("a.vtk", True), ("a.vtk", False)])
def test_truncated_vtk(burnfront, tmp_path, mesh, name, binary):
    mesh.cast_to_unstructured_grid().save(tmp_path / name, binary=binary)
    cut(tmp_path / name, 0.9)
    assert "cut short" in burnfront("inspect", tmp_path / name).error


def test_vtk_series_and_a_missing_piece(tmp_path, mesh, same_states):
    pyvista.MultiBlock([mesh, mesh.translate((25, 0, 0))]).save(tmp_path / "two.vtm")
    mesh.save(tmp_path / "one.vtr")
    sets = '<DataSet timestep="0.2" file="two.vtm"/><DataSet timestep="0.1" file="one.vtr"/>'
    (tmp_path / "run.pvd").write_text(f"<VTKFile><Collection>{sets}</Collection></VTKFile>")
    assert open_fields(tmp_path)["cells"].values.tolist() == [60, 120]
    next((tmp_path / "two").iterdir()).unlink()
    with pytest.raises(InputError, match="missing a piece"):
        open_fields(tmp_path)


TECPLOT = 'TITLE = "made up"\nVARIABLES = "X [mm]", "Y [mm]"\n"T"\n'


@pytest.mark.parametrize(
    "zones, cells, area, mean",
    [
        ("ZONE I=3, J=2, F=POINT\n0 0 300\n1 0 400\n3 0 600\n0 2 300\n1 2 400\n3 2 6D2", 6, 6, 450),
        (
            'ZONE T="a, b" I=3 J=2 DATAPACKING=BLOCK\nVARLOCATION=([3]=CELLCENTERED)\n'
            "0 1 3 0 1 3\n3*0 3*2\n300 600",
            2,
            6,
            500,
        ),
        (
            "ZONE N=4, E=2, DATAPACKING=POINT, ZONETYPE=FETRIANGLE\n"
            "0 0 300\n2 0 500\n2 1 500\n0 1 300\n1 2 3\n1 3 4\nZONE I=2\n0 0 999\n2 0 999",
            4,
            2,
            400,
        ),
    ],
)
def test_tecplot(tmp_path, zones, cells, area, mean):
    (tmp_path / "a.dat").write_text(TECPLOT + zones)
    data = open_fields(tmp_path / "a.dat")
    assert (data.sizes["cell"], data["volume"].values.sum()) == pytest.approx((cells, area * 1e-6))
    assert np.average(data["T"], weights=data["volume"]) == pytest.approx(mean, rel=0.01)
    (tmp_path / "a.dat").write_text(TECPLOT + zones[:-4])
    with pytest.raises(InputError, match="cut short"):
        open_fields(tmp_path / "a.dat")


def test_tecplot_zones_at_several_times(tmp_path):
    zones = [f"ZONE I=2 SOLUTIONTIME={t}\n0 0 {T}\n1 0 {T}\n" for t, T in ((2, 500), (1, 400))]
    (tmp_path / "a.dat").write_text(TECPLOT + "".join(zones))
    assert open_fields(tmp_path / "a.dat")["T"].values.tolist() == [[400, 400], [500, 500]]
