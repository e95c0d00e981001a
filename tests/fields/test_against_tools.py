"""Files that OpenFOAM, VTK and Cantera write, across their options, against their own reading."""

import itertools
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import cantera
import h5py
import numpy as np
import pytest
import pyvista
from foamlib import FoamFieldFile
from vtkmodules import vtkCommonDataModel, vtkFiltersSources, vtkIOHDF, vtkIOXML
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase

from burnfront.errors import InputError
from burnfront.fields import ReadOptions, open_fields, snapshots
from burnfront.regimes import fit_regimes, label_runs

SLOW = pytest.mark.slow
HEAD = "FoamFile { version 2.0; format ascii; class %s; object %s; }\n"
WEDGE = """scale 0.001; vertices ((0 0 0)(8 0 0)(8 3 -0.1)(0 3 -0.1)(8 3 0.1)(0 3 0.1));
blocks (hex (0 1 2 3 0 1 4 5) (6 4 1) simpleGrading (4 2 1));
boundary (walls {type wall; faces ((0 5 3 0)(1 2 4 1)(3 5 4 2));}
axis {type empty; faces ((0 1 1 0));}
back {type wedge; faces ((0 3 2 1));} front {type wedge; faces ((0 1 4 5));});"""
TWO_ZONES = """scale 0.001;
vertices ((0 0 0)(4 0 0)(5 3 0)(0 2 0)(0 0 1)(4 0 1)(5 3 2)(0 2 1)(9 0 0)(9 3 0)(9 0 1)(9 3 2));
blocks (hex (0 1 2 3 4 5 6 7) gas (4 3 2) simpleGrading (3 1 1)
hex (1 8 9 2 5 10 11 6) wall (2 3 2) simpleGrading (1 1 1));
defaultPatch {name walls; type wall;}"""
MOTION = """dynamicFvMesh dynamicMotionSolverFvMesh; motionSolverLibs (fvMotionSolvers);
motionSolver velocityComponentLaplacian; component y; diffusivity uniform;"""
STRETCH = """dimensions [0 1 -1 0 0 0 0]; internalField uniform 0; boundaryField
{walls {type fixedValue; value uniform 0;}
top {type fixedValue; value uniform 1e-3;} sides {type empty;}}"""
BOX = """scale 0.001; vertices ((0 0 0)(8 0 0)(9 4 0)(0 3 0)(0 0 1)(8 0 1)(9 4 1)(0 3 1));
blocks (hex (0 1 2 3 4 5 6 7) (6 4 1) simpleGrading (4 2 1)); defaultPatch {name sides; type empty;}
boundary (walls {type wall; faces ((0 4 7 3)(1 2 6 5)(0 1 5 4));}
top {type wall; faces ((3 7 6 2));});"""


class Case:
    """An OpenFOAM case, made by the OpenFOAM whose environment is active."""

    def __init__(self, folder, mesh=None, **control):
        self.folder = folder
        shutil.copytree(Path(__file__).parent / "samples/foam_ascii/system", folder / "system")
        (folder / "constant").mkdir()
        self.control(**control)
        if mesh:
            self.write("system/blockMeshDict", mesh)
        self.run("blockMesh")

    def control(self, **settings):
        with (self.folder / "system/controlDict").open("a") as file:
            file.writelines(f"{key} {value};\n" for key, value in settings.items())

    def write(self, name, text, kind="dictionary"):
        (file := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(HEAD % (kind, file.name) + text)

    def temperature(self, name, cells):
        values = " ".join(str(300 + 10 * cell) for cell in range(cells))
        text = (
            f"dimensions [0 0 0 1 0 0 0]; internalField nonuniform List<scalar> {cells}({values});"
        )
        patches = '#includeEtc "caseDicts/setConstraintTypes"\n".*" {type zeroGradient;}'
        self.write(name, f"{text} boundaryField {{\n{patches}}}", "volScalarField")

    def run(self, line):
        done = subprocess.run(line.split(), cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-600:] + done.stderr

    def assert_same_cells(self, data, times, region=""):
        """As `postProcess` gives them, in any order."""
        self.control(writeFormat="binary", writeCompression="off")
        option = f"-region {region}" if region else ""
        for function in ("writeCellVolumes", "writeCellCentres"):
            self.run(f"postProcess -func {function} {option}")
        names = {"T": "T", "volume": "V", "x": "Cx", "y": "Cy"}
        for time, cells in zip(times, data, strict=True):
            order = cells["T"].argsort()
            for ours, theirs in names.items():
                expected = FoamFieldFile(self.folder / time / region / theirs).internal_field
                np.testing.assert_allclose(cells[ours][order], expected, 1e-9, err_msg=ours)


@pytest.fixture
def case(tmp_path):
    if "WM_PROJECT_DIR" not in os.environ or not shutil.which("blockMesh"):
        pytest.skip("needs OpenFOAM's environment")
    return lambda *arguments, **control: Case(tmp_path / "case", *arguments, **control)


def cells_of(folder, **options):
    return list(snapshots(open_fields(folder, ReadOptions(**options)), ["T", "volume", "x", "y"]))


def test_openfoam_wedge(case):
    wedge = case(WEDGE)
    wedge.temperature("1/T", 24)
    wedge.assert_same_cells(cells_of(wedge.folder), ["1"])


def test_openfoam_moving_mesh(case):
    moving = case(BOX, endTime=2)
    moving.write("0/pointMotionUy", STRETCH, "pointScalarField")
    schemes = "ddtSchemes {default Euler;} gradSchemes {default Gauss linear;} divSchemes {}"
    schemes += "laplacianSchemes {default Gauss linear corrected;} snGradSchemes {}"
    moving.write("system/fvSchemes", schemes + "interpolationSchemes {default linear;}")
    solver = '".*" {solver PCG; preconditioner DIC; tolerance 1e-8;}'
    moving.write("system/fvSolution", f"solvers {{{solver}}} PIMPLE {{}}")
    moving.write("constant/dynamicMeshDict", MOTION)
    moving.run("moveDynamicMesh")
    for time in "12":
        moving.temperature(f"{time}/T", 24)
    shutil.rmtree(moving.folder / "0")
    first, second = cells_of(moving.folder)
    assert not np.allclose(first["volume"], second["volume"], rtol=0.01, atol=0)
    moving.assert_same_cells([first, second], ["1", "2"])


def test_openfoam_regions(case):
    both = case(TWO_ZONES)
    both.run("splitMeshRegions -cellZones -overwrite")
    shutil.rmtree(both.folder / "0")
    for region, cells in (("gas", 24), ("wall", 12)):
        both.temperature(f"1/{region}/T", cells)
    with pytest.raises(InputError, match=r"regions \(gas, wall\)"):
        open_fields(both.folder)
    for region in ("gas", "wall"):
        for name in ("fvSchemes", "fvSolution"):
            shutil.copy(both.folder / "system" / name, both.folder / "system" / region)
        both.assert_same_cells(cells_of(both.folder, group=region), ["1"], region)


@pytest.mark.parametrize("layout", ["whole", "uncollated", "collated", "ioRanks", "mixed"])
@pytest.mark.parametrize(
    "form, compression",
    [
        ("binary", "off"),
        pytest.param("ascii", "off", marks=SLOW),
        pytest.param("ascii", "on", marks=SLOW),
    ],
)
def test_openfoam_formats_and_layouts(case, tmp_path, monkeypatch, form, compression, layout):
    own = case(TWO_ZONES, writeFormat=form, writeCompression=compression, writePrecision=17)
    own.temperature("1/T", 36)
    own.write("system/decomposeParDict", "numberOfSubdomains 4; method simple; coeffs {n (2 2 1);}")
    with monkeypatch.context() as patch:
        if layout == "ioRanks":
            patch.setenv("FOAM_IORANKS", "(0 2)")
        if layout == "whole":
            own.run("foamFormatConvert")
        else:
            handler = "uncollated" if layout == "uncollated" else "collated"
            own.run(f"decomposePar -time 1 -fileHandler {handler}")
    if layout == "mixed":  # decomposed one way, and run the other
        shutil.move(own.folder / "processors4", tmp_path)
        own.run("decomposePar -time 1")
        for folder in [*own.folder.glob("processor[0-9]/1"), tmp_path / "processors4/constant"]:
            shutil.rmtree(folder)
        shutil.move(tmp_path / "processors4", own.folder)
    assert (own.folder / "processors4_2-3").is_dir() == (layout == "ioRanks")
    assert bool(list(own.folder.glob("processors4*"))) == (layout not in ("whole", "uncollated"))
    copy = shutil.copytree(own.folder, tmp_path / "copy")
    if layout != "whole":
        shutil.rmtree(copy / "1")
    own.temperature("1/T", 36)
    for folder in [*own.folder.glob("processor*")]:
        shutil.rmtree(folder)
    own.assert_same_cells(cells_of(copy), ["1"])
    if layout in ("collated", "uncollated"):
        data = open_fields(copy)
        label_runs(fit_regimes([data], 2), [data], copy)
        own.folder = copy
        own.run(f"reconstructPar -fileHandler {layout}")
        regime = FoamFieldFile(min(copy.glob("1/regime*"))).internal_field
        assert sorted(regime) == list(regime) and set(regime) == {0, 1}


def block(kind, shift=0.0):
    grid = pyvista.ImageData(dimensions=(5, 4, 3), spacing=(0.5, 1, 2), origin=(shift, 0, 0))
    mesh = {
        "image": grid,
        "rectilinear": grid.cast_to_rectilinear_grid(),
        "structured": grid.cast_to_structured_grid(),
        "unstructured": grid.cast_to_unstructured_grid(),
        "tetrahedra": grid.cast_to_rectilinear_grid().to_tetrahedra(pass_cell_ids=False),
        "surface": pyvista.Plane(center=(shift, 0, 0), i_resolution=3, j_resolution=2),
    }[kind]
    mesh.clear_data()
    mesh.cell_data["T"] = 400 + mesh.cell_centers().points @ [100, 10, 1]
    return mesh


def assert_cells_of(meshes, data):
    """One mesh for each snapshot."""
    for mesh, cells in zip(meshes, snapshots(data, ["T", "x", "y"]), strict=True):
        np.testing.assert_allclose(np.sort(cells["T"]), np.sort(mesh.cell_data["T"]), 1e-6)
        order = cells["T"].argsort(), mesh.cell_data["T"].argsort()
        centres = mesh.cell_centers().points[order[1]]
        np.testing.assert_allclose(cells["x"][order[0]], centres[:, 0], atol=1e-6)


XML = {
    "image": "vti",
    "rectilinear": "vtr",
    "structured": "vts",
    "tetrahedra": "vtu",
    "surface": "vtp",
}


@pytest.mark.parametrize("kind", XML)
def test_vtk_xml_in_every_encoding(tmp_path, kind):
    mesh = block(kind)
    options = itertools.product(range(3), range(4), (0, 1), (32, 64))
    for number, (mode, compressor, order, header) in enumerate(list(options)[::5]):
        writer = vtkIOXML.vtkXMLDataSetWriter(
            data_mode=mode, compressor_type=compressor, byte_order=order, header_type=header
        )
        writer.SetEncodeAppendedData(number % 2)
        writer.SetFileName(str(file := tmp_path / f"{number}.{XML[kind]}"))
        writer.SetInputData(mesh)
        writer.Write()
        assert_cells_of([mesh], open_fields(file))


class Steps(VTKPythonAlgorithmBase):
    """A source of one data object for each time."""

    def __init__(self, objects):
        kind = next(iter(objects.values())).GetClassName()
        super().__init__(nInputPorts=0, nOutputPorts=1, outputType=kind)
        self.objects = objects

    def RequestInformation(self, request, inputs, outputs):
        about, times = outputs.GetInformationObject(0), list(self.objects)
        about.Set(self.GetExecutive().TIME_STEPS(), times, len(times))
        about.Set(self.GetExecutive().TIME_RANGE(), [times[0], times[-1]], 2)
        if (first := self.objects[times[0]]).IsA("vtkImageData"):
            about.Set(self.GetExecutive().WHOLE_EXTENT(), first.GetExtent(), 6)
        return 1

    def RequestData(self, request, inputs, outputs):
        time = outputs.GetInformationObject(0).Get(self.GetExecutive().UPDATE_TIME_STEP())
        self.GetOutputData(outputs, 0).DeepCopy(self.objects.get(time, self.objects[0]))
        return 1


def nested(nest, meshes):
    if nest == "multiblock":
        return pyvista.MultiBlock([meshes[0], pyvista.MultiBlock(meshes[1:])])
    if nest == "plain":
        return meshes[0]
    parts = pyvista.PartitionedDataSet(meshes)
    if nest == "partitions":
        return parts
    collection = vtkCommonDataModel.vtkPartitionedDataSetCollection()
    collection.SetPartitionedDataSet(0, parts)
    assembly = vtkCommonDataModel.vtkDataAssembly()
    assembly.AddDataSetIndex(assembly.AddNode("gas"), 0)
    collection.SetDataAssembly(assembly)
    return collection


@pytest.mark.parametrize("steps", [1, 3])
@pytest.mark.parametrize("nest", ["plain", "partitions", "multiblock", "collection"])
@pytest.mark.parametrize("kind", ["tetrahedra", "surface"])
def test_vtkhdf_steps_and_partitions(tmp_path, kind, nest, steps):
    count = 1 if nest == "plain" else 2
    meshes = {t / 2: [block(kind, t + 3 * n) for n in range(count)] for t in range(steps)}
    source = Steps({time: nested(nest, own) for time, own in meshes.items()})
    writer = vtkIOHDF.vtkHDFWriter(file_name=str(tmp_path / "a.vtkhdf"), compression_level=steps)
    if steps > 1:
        writer.SetInputConnection(source.GetOutputPort())
    else:
        writer.SetInputData(source.objects[0])
    writer.Write()
    data = open_fields(tmp_path / "a.vtkhdf")
    assert_cells_of([pyvista.MultiBlock(own).combine() for own in meshes.values()], data)
    if steps > 1:
        assert data["time"].values.tolist() == list(meshes)
        label_runs(fit_regimes([data], 2), [data], tmp_path / "labels.pvd")
        last = pyvista.read(tmp_path / "labels_0002.vtu")
        assert last.bounds == pytest.approx(pyvista.MultiBlock(meshes[1]).bounds)


@pytest.mark.parametrize("side", ["CellData", "PointData"])
def test_vtkhdf_levels_count_only_their_leaves(tmp_path, side):
    """VTK writes no AMR, so this follows its specification: a cube, an eighth of it refined."""
    with h5py.File(tmp_path / "a.vtkhdf", "w") as file:
        root = file.create_group("VTKHDF")
        root.attrs.update(Version=[2, 0], Origin=[0.0, 0, 0], Type=np.bytes_("OverlappingAMR"))
        for level in range(2):
            own = root.create_group(f"Level{level}")
            own.attrs["Spacing"] = [1 / 2**level] * 3
            own["AMRBox"] = [[0, 3] * 3]
            for name in ("CellData", "PointData", "FieldData"):
                own.create_group(name)
            own[f"{side}/T"] = np.full(64 if side == "CellData" else 125, 300.0 + 800 * level)
    data = open_fields(tmp_path / "a.vtkhdf")
    assert data["volume"].values.sum() == pytest.approx(64)
    assert np.average(data["T"], weights=data["volume"]) == pytest.approx(400)
    assert side == "PointData" or data.sizes["cell"] == 56 + 64


def test_vtkhdf_hyper_tree_grid(tmp_path):
    source = vtkFiltersSources.vtkHyperTreeGridSource(dimensions=(3, 2, 1), branch_factor=2)
    source.SetMaxDepth(2)
    source.SetDescriptor("R.|....")
    source.Update()
    tree = source.GetOutput()
    tree.GetCellData().AddArray(pyvista.convert_array(300.0 + np.arange(6), "T"))
    writer = vtkIOHDF.vtkHDFWriter(file_name=str(tmp_path / "a.vtkhdf"))
    writer.SetInputData(tree)
    writer.Write()
    assert sorted(open_fields(tmp_path / "a.vtkhdf")["volume"].values) == [0.25] * 4 + [1]


@pytest.mark.parametrize(
    "ending, settings",
    [
        ("csv", {"basis": "mass"}),
        ("csv", {"basis": "mole"}),
        ("h5", {"name": "run"}),
        ("h5", {"name": "a/b", "compression": 5}),
    ],
)
@pytest.mark.parametrize("kind", ["states", "flame"])
def test_canteras_own_files(tmp_path, states, kind, ending, settings):
    saved = expected = states
    if kind == "flame":
        gas = cantera.Solution("h2o2.yaml")
        gas.TPX = 300, 2e5, "H2:2,O2:1,N2:3.76"
        saved = cantera.FreeFlame(gas, width=0.02)
        saved.set_initial_guess()
        expected = saved.to_array()
    saved.save(tmp_path / f"a.{ending}", **settings)
    data = open_fields(tmp_path / f"a.{ending}")
    for name, values in {"T": expected.T, "p": expected.P, "Y_OH": expected("OH").Y[:, 0]}.items():
        np.testing.assert_allclose(data[name].values.ravel(), values, 1e-6, 1e-12, err_msg=name)


@pytest.mark.parametrize("packing", ["POINT", "BLOCK"])
@pytest.mark.parametrize("kind", ["TRIANGLE", "QUADRILATERAL", "TETRAHEDRON", "BRICK", "wedges"])
def test_tecplot_sizes_equal_vtks(tmp_path, kind, packing):
    """Tecplot itself is not free, so VTK's meshes are written out here and measured by VTK."""
    is_plane = kind in ("TRIANGLE", "QUADRILATERAL")
    grid = pyvista.RectilinearGrid([0.0, 1, 3], [0.0, 2, 3], [0.0] if is_plane else [0.0, 1, 5])
    mesh = grid.cast_to_structured_grid().cast_to_unstructured_grid()
    mesh = mesh.triangulate() if kind.startswith("T") else mesh
    mesh.points = mesh.points @ [[1, 0.3, 0], [0.2, 1, 0], [0.1, 0.4, 1]]
    links = mesh.cell_connectivity.reshape(mesh.n_cells, -1)
    sizes = np.abs(mesh.compute_cell_sizes()["Area" if is_plane else "Volume"])
    if kind == "wedges":  # half of each brick, written as a brick with repeated corners
        kind, links, sizes = "BRICK", links[:, [0, 1, 2, 2, 4, 5, 6, 6]], sizes / 2
    columns = [*mesh.points.T, 300 + mesh.points[:, 0]]
    zone = f"ZONE N={mesh.n_points} E={mesh.n_cells} ZONETYPE=FE{kind} DATAPACKING={packing}"
    if packing == "BLOCK":
        zone, columns[3] = f"{zone} VARLOCATION=([4]=CELLCENTERED)", np.full(mesh.n_cells, 300)
    rows = [*(columns if packing == "BLOCK" else np.transpose(columns)), *(links + 1)]
    lines = ["VARIABLES = x y z T", zone, *(" ".join(map(str, row)) for row in rows)]
    (tmp_path / "a.dat").write_text("\n".join(lines))
    volumes = open_fields(tmp_path / "a.dat")["volume"].values
    assert volumes.sum() == pytest.approx(sizes.sum())
    assert packing == "POINT" or volumes == pytest.approx(sizes)


@SLOW
@pytest.mark.parametrize("name", ["flames/amrex_pelelmex_3d", "detonation/plt00542.tar.gz"])
def test_amrex_equals_yt(shared_data, tmp_path, name):
    frontend = pytest.importorskip("yt.frontends.amrex.api")
    folder, field, metre = shared_data / name, "temp", 1
    if folder.is_file():
        with tarfile.open(folder) as archive:
            archive.extractall(tmp_path, filter="data")
        (folder,), field, metre = tmp_path.iterdir(), "Temp", 100
    leaves = frontend.BoxlibDataset(str(folder)).all_data()
    x, y, T = (leaves[key].d for key in (("index", "x"), ("index", "y"), ("boxlib", field)))
    (cells,) = snapshots(open_fields(folder), ["x", "y", "T"])
    ours, theirs = (
        np.array(rows)[:, np.lexsort(np.round(rows, 9))]
        for rows in ((metre * cells["x"], metre * cells["y"], cells["T"]), (x, y, T))
    )
    np.testing.assert_allclose(ours, theirs, 1e-9)
