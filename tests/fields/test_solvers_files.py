"""Files as solvers write them, which were once misread, and others of their kinds."""

import shutil
import tarfile
from pathlib import Path

import cantera
import h5py
import numpy as np
import pandas as pd
import pytest

from burnfront.errors import InputError
from burnfront.fields import ReadOptions, open_fields, snapshots, summarise
from burnfront.fields.formulas import molar_mass

SAMPLES = Path(__file__).with_name("samples")
HEXANE = "example_data/n-hexane-NUIG-2015.yaml"


@pytest.mark.parametrize(
    "name, count, cells, hottest",
    [
        ("transient.vtkhdf", 3, 2, 2510),
        ("partitioned.vtkhdf", 1, 4, 1510),
        ("static-zones.dat", 2, 3, 2020),
        ("fluent-repeated-x.csv", 1, 6, 2200),
    ],
)
def test_snapshots_and_cells(burnfront, name, count, cells, hottest):
    found = burnfront("inspect", SAMPLES / name, "--json").json
    assert (found["snapshots"], found["cells"]) == (count, cells)
    assert found["fields"]["T"]["max"] == hottest


@pytest.mark.parametrize("name", ["run.hdf", "run.h5", "run"])
def test_vtkhdf_is_known_by_its_content(tmp_path, name):
    data = open_fields(shutil.copy(SAMPLES / "transient.vtkhdf", tmp_path / name))
    assert data["time"].values.tolist() == [0, 0.001, 0.002]
    assert data["T"].values.tolist() == [[300, 310], [1500, 1510], [2500, 2510]]


def test_pelec_is_in_cgs_with_no_density_to_show_it(tmp_path):
    data = open_fields(SAMPLES / "pelec-no-density")
    np.testing.assert_allclose(data["p"], 101325)
    assert data["x"].values.max() == pytest.approx(0.0075)
    header = shutil.copytree(SAMPLES / "pelec-no-density", tmp_path / "plt") / "Header"
    header.write_text(header.read_text().replace("Temp", "temperature"))
    with pytest.raises(InputError, match="unit_system"):
        open_fields(header.parent)
    header.with_name("job_info").write_text("=====\n PeleC Job Information\n")
    np.testing.assert_allclose(open_fields(header.parent)["p"], 101325)


@pytest.mark.parametrize("name", ["foam-label64", "foam-coded", "foam-spray"])
def test_openfoam_cases_equal_the_plain_one(tmp_path, name):
    with tarfile.open(SAMPLES / "foam-cases.tar.gz") as archive:
        if any(":" in member for member in archive.getnames() if member.startswith(name)):
            pytest.importorskip("posix")
        archive.extractall(tmp_path, [m for m in archive if m.name.startswith(name)], filter="data")
    data, plain = open_fields(tmp_path / name), open_fields(SAMPLES / "foam_ascii")
    for field in ("T", "Y_H2O", "x", "volume"):
        np.testing.assert_allclose(data[field], plain[field], 1e-9)
    if name == "foam-spray":
        assert next(snapshots(data, ["cloud:hsTrans"]))["cloud:hsTrans"].tolist() == [0] * 24


@pytest.mark.parametrize(
    "entry",
    [
        "internalField uniform 7e2;",
        "// internalField uniform 1;\n/* internalField uniform 2; */ internalField uniform 700;",
        "internalField uniform 1; internalField nonuniform List<scalar> 24{700};",
        "other { internalField uniform 1; } internalField nonuniform (" + " 700" * 24 + ");",
        "internalField nonuniform List<scalar> // cells\n24\n(" + "700 /* K */\n" * 24 + ")\n;",
    ],
)
def test_spellings_of_an_internal_field(foam_case, entry):
    field = foam_case("foam_ascii") / "0.002" / "T"
    field.write_text(field.read_text().partition("internalField")[0] + entry + "boundaryField {}")
    assert open_fields(field.parent)["T"].values.tolist() == [700] * 24


def test_a_kinematic_pressure_is_not_taken_for_pascals(foam_case):
    field = foam_case("foam_ascii") / "0.002" / "p"
    field.write_text(field.read_text().replace("[1 -1 -2", "[0 2 -2"))
    assert "p" not in open_fields(field.parent)


def test_butene_needs_its_mechanism(burnfront):
    assert "C4H81; give --mechanism" in burnfront("inspect", SAMPLES / "butene.csv").error
    renamed = open_fields(SAMPLES / "butene.csv", ReadOptions(rename={"X_C4H81": "X_C4H8-1"}))
    np.testing.assert_allclose(renamed["Y_C4H8-1"], 0.0192, atol=5e-5)


def test_a_mechanism_overrules_names(burnfront, tmp_path):
    gas = cantera.Solution("h2o2.yaml")
    text = gas.write_yaml().replace("H2O2", "C4H81").replace("HO2", "CO2").replace("AR", "inert")
    (tmp_path / "odd.yaml").write_text(text)
    odd = cantera.Solution(tmp_path / "odd.yaml", transport_model=None)
    odd.TPX = 900, 1e5, np.arange(1, 11)
    row = {"T": 900, "p": 1e5} | dict(zip(odd.species_names, odd.X, strict=True))
    pd.DataFrame([row, row]).to_csv(file := tmp_path / "cells.csv", index=False)
    options = ("--fractions", "mole", "-m", tmp_path / "odd.yaml", "--json")
    found = burnfront("inspect", file, *options).json["fields"]
    assert [found[f"Y_{name}"]["max"] for name in odd.species_names] == pytest.approx(odd.Y)
    assert found["rho"]["max"] == pytest.approx(odd.density)
    data = open_fields(file, ReadOptions(fractions="mole", mechanism=tmp_path / "odd.yaml"))
    np.testing.assert_allclose(data["rho"], odd.density)


def test_no_density_is_derived_from_a_guessed_weight(tmp_path):
    (tmp_path / "a.csv").write_text("T,p,Y_N2,Y_FUEL\n300,1e5,0.995,0.005\n400,1e5,0.995,0.005\n")
    data = open_fields(tmp_path / "a.csv")
    assert "rho" not in data
    assert "FUEL; give mechanism" in " ".join(data.attrs["notes"])


@pytest.mark.parametrize("mechanism", [HEXANE, "example_data/ammonia-CO-H2-Alzueta-2023.yaml"])
def test_no_name_in_a_large_mechanism_is_weighed_wrongly(mechanism):
    weights = {one.name: one.molecular_weight for one in cantera.Species.list_from_file(mechanism)}
    weighed = {name: molar_mass(name) for name in weights if molar_mass(name)}
    assert len(weighed) > 0.25 * len(weights)
    assert weighed == pytest.approx({name: weights[name] for name in weighed})


def test_names_that_were_weighed_wrongly():
    assert molar_mass("S-CH2") == molar_mass("SXCH2") == molar_mass("CH2")
    assert {molar_mass(name) for name in ("C4H81", "C3H6OOH1-2O2", "C4H8O2-3", "H9")} == {None}


def test_fluents_spellings_of_species(tmp_path):
    assert "Y_CH2(S)" in open_fields(SAMPLES / "fluent-singlet.csv")
    cells = pd.read_csv(SAMPLES / "fluent-singlet.csv", skipinitialspace=True)
    names = {name: f"Mass fraction of {name}" for name in cells.columns[8:]}
    cells.rename(columns=names).to_csv(tmp_path / "a.csv", index=False)
    np.testing.assert_allclose(open_fields(tmp_path / "a.csv")["Y_CH2(S)"], cells["ch2<s>"])


def test_what_has_no_unit_gets_a_note():
    notes = " ".join(summarise(open_fields(SAMPLES / "static-zones.dat")).notes)
    assert "Lengths (x) have no unit" in notes and "read in Pa" in notes
    stated = open_fields(SAMPLES / "static-zones.dat", ReadOptions(units={"x": "mm", "p": "Pa"}))
    assert not stated.attrs["notes"]


def write_fluent(case, results, T):
    """A row of cells of 1, 2, 3 mm² and so on, in the layout that VTK's reader takes."""
    n = len(T)
    x = np.cumsum(np.arange(n + 1)) * 1e-3
    points = np.array([(at, y) for y in (0, 1e-3) for at in x])
    inner = [(i + 1, i + n + 2, i, i + 1) for i in range(1, n)]
    outer = [(n + 2, 1, 1, 0), (n + 1, 2 * n + 2, n, 0)]
    outer += [
        face for i in range(1, n + 1) for face in ((i, i + 1, i, 0), (i + n + 2, i + n + 1, i, 0))
    ]
    faces = np.array(inner + outer)

    def section(parent, name, values, last):
        item = (
            parent.create_group(name)
            if values is None
            else parent.create_dataset(name, data=values)
        )
        item.attrs.update(minId=1, maxId=last)
        item.parent.attrs["nSections"] = 1
        return item

    with h5py.File(case, "w") as file:
        file.create_group("settings")
        mesh = file.create_group("meshes/1")
        mesh.attrs["dimension"] = 2
        for part, count in (("node", len(points)), ("cell", n), ("face", len(faces))):
            mesh.attrs.update({f"{part}Offset": 0, f"{part}Count": count})
            zones = mesh.create_group(f"{part}s/zoneTopology")
            zones.attrs["nZones"] = 1
            about = {"minId": 1, "maxId": count, "id": 1, "dimension": 2, "cellType": 3}
            about |= {"childZoneId": 0, "zoneType": 2, "faceType": 2, "shadowZoneId": 0, "flags": 0}
            zones.update({key: [value] for key, value in about.items()})
            zones["name"] = np.array([part.encode()], "S32")
        section(mesh, "nodes/coords/1", points, len(points))
        nodes = section(mesh, "faces/nodes/1", None, len(faces))
        nodes.update(nnodes=np.full(len(faces), 2), nodes=faces[:, :2].ravel())
        section(mesh, "faces/c0/1", faces[:, 2], len(faces))
        section(mesh, "faces/c1/1", faces[: n - 1, 3], n - 1)
    with h5py.File(results, "w") as file:
        cells = file.create_group("results/1/phase-1/cells")
        fields = {"SV_T": T, "SV_P": np.full(n, 40.0), "SV_Y": np.tile([0.23, 0.77], (n, 1))}
        cells["fields"] = np.array(["".join(f"{name};" for name in fields).encode()], "S64")
        for name, values in fields.items():
            section(cells, f"{name}/1", values, n)


def test_fluents_case_and_results(burnfront, tmp_path):
    T = np.linspace(300, 2200, 6)
    for step in (1, 2):
        write_fluent(tmp_path / "run.cas.h5", tmp_path / f"run-1-000{step}.dat.h5", T + step)
    assert "--operating-pressure" in burnfront("inspect", tmp_path).error
    names = {"SV_Y:0": "Y_O2", "SV_Y:1": "Y_N2"}
    data = open_fields(tmp_path, ReadOptions(operating_pressure="1 atm", rename=names))
    np.testing.assert_allclose(data["T"], [T + 1, T + 2])
    np.testing.assert_allclose(data["p"], 101365)
    np.testing.assert_allclose(data["Y_O2"], 0.23)
    np.testing.assert_allclose(data["volume"], np.arange(1, 7) * 1e-6, 1e-5)
    assert "only the mesh" in burnfront("inspect", tmp_path / "run.cas.h5").error


def test_fluents_results_alone_are_refused_by_name(burnfront):
    message = burnfront("inspect", SAMPLES / "fluent.dat.h5").error
    assert "Fluent" in message and "fluent.cas.h5" in message


@pytest.mark.parametrize(
    "name, content, known",
    [
        ("a.plt", b"#!TDV112\1\0", "binary Tecplot"),
        ("a.cgns", b"\x89HDF", "CGNS"),
        ("a.case", b"FORMAT\ntype: ensight gold\n", "EnSight"),
        ("a.dat", b'(0 "fluent23.1.0")\n', "Fluent"),
        ("a.cas.gz", b"\x1f\x8b", "Fluent"),
        ("a.e", b"CDF\2", "Exodus"),
        ("jet0.f00001", b"#std 4", "Nek5000"),
        ("a.npy", b"\x93NUMPY", "NumPy"),
    ],
)
def test_known_formats_are_refused_by_name(burnfront, tmp_path, name, content, known):
    (tmp_path / name).write_bytes(content)
    for path in (tmp_path / name, tmp_path):
        assert known in burnfront("inspect", path).error


def test_what_only_resembles_an_unread_format_is_read(tmp_path):
    (tmp_path / "flame.res").write_text("x T\n0 300\n1 400\n")
    assert open_fields(tmp_path / "flame.res")["T"].values.tolist() == [300, 400]
    with h5py.File(tmp_path / "post000001.h5", "w") as file:
        file["STREAM_00/CELL_CENTER_DATA/TEMPERATURE"] = [300.0, 400.0]
    assert open_fields(tmp_path / "post000001.h5")["T"].values.tolist() == [300, 400]


def test_degenerate_elements():
    data = open_fields(SAMPLES / "degenerate-brick.dat")
    np.testing.assert_allclose(data["volume"], [1, 1])
    np.testing.assert_allclose(data["z"], [0.5, 1.5])


def test_packing_that_is_not_named(tmp_path):
    assert open_fields(SAMPLES / "no-packing.dat")["T"].values.tolist() == [300, 400, 500, 600]
    for numbers in ("300 400\n500 600\n1e5 1e5\n1e5 1e5", "300 1e5\n400 1e5\n500 1e5\n600 1e5"):
        (tmp_path / "a.dat").write_text(f'VARIABLES="T" "p"\nZONE I=4\n{numbers}')
        assert open_fields(tmp_path / "a.dat")["T"].values.tolist() == [300, 400, 500, 600]
    (tmp_path / "a.dat").write_text('VARIABLES="T" "Tv"\nZONE I=2\n300 400\n410 500')
    with pytest.raises(InputError, match="DATAPACKING=POINT or"):
        open_fields(tmp_path / "a.dat")


@pytest.mark.parametrize(
    "sharing, numbers",
    [
        ("VARSHARELIST=([1-2]=1), CONNECTIVITYSHAREZONE=1, PASSIVEVARLIST=[4]", "500 600 700"),
        ("VARSHARELIST=([1,2], [4]=1)", "500 600 700\n1 2 3"),
        ("D=(1,2,FECONNECT)", "500 0\n600 0\n700 0"),
    ],
)
def test_zones_that_share_variables(tmp_path, sharing, numbers):
    zone = "ZONE N=3 E=1 ZONETYPE=FETRIANGLE DATAPACKING=POINT STRANDID=1 SOLUTIONTIME="
    first = "0 0 300 0\n2 0 300 0\n0 1 300 0\n1 2 3"
    text = f"VARIABLES = x y T k\n{zone}1\n{first}\n{zone}2 {sharing}\n{numbers}\n"
    (tmp_path / "a.dat").write_text(text)
    data = open_fields(tmp_path / "a.dat")
    assert data["T"].values.tolist() == [[300, 300, 300], [500, 600, 700]]
    np.testing.assert_allclose(data["volume"], 1 / 3)
    assert not data["k"].values.any()


def test_a_static_zone_is_part_of_every_time(tmp_path):
    zones = [(0, 0, 0), (1, 1, 5), (1, 2, 5)]
    text = "".join(
        f"ZONE I=2 F=POINT STRANDID={strand} SOLUTIONTIME={t}\n{x} {300 + t}\n{x + 1} {300 + t}\n"
        for strand, t, x in zones
    )
    (tmp_path / "a.dat").write_text(f"VARIABLES = x T\n{text}")
    T = open_fields(tmp_path / "a.dat")["T"]
    assert T.values.tolist() == [[300, 300, 301, 301], [300, 300, 302, 302]]
