import subprocess
import sys
from math import pi
from pathlib import Path

import numpy as np
import pytest

from burnfront.grain import SHAPES

SAMPLE = Path(__file__).parent / "samples" / "finocyl.toml"


@pytest.fixture
def tube(tmp_path):
    path = tmp_path / "tube.toml"
    path.write_text('[grain]\nshape = "tube"\nouter_radius = "40 mm"\ncore_radius = "1 cm"\n')
    return path


def test_a_section_gives_perimeters_and_a_grain_areas(burnfront, tube):
    section = burnfront("grain", "burnback", tube, "--json").json
    assert section["perimeter"] == pytest.approx(2 * pi * (0.01 + np.array(section["depth"])))
    assert (section["web"], section["loading"]) == pytest.approx((0.03, 15 / 16))
    more = ("--length", "1m", "--inhibited", "both", "--depth", "5mm", "--json")
    grain = burnfront("grain", "burnback", tube, *more).json
    assert grain["area"] == pytest.approx([0.03 * pi])
    assert grain["stations"]["port_area"][5] == pytest.approx([pi * 0.015**2], rel=1e-5)
    assert "93.75 % of the case" in burnfront("grain", "burnback", tube).out


def test_exports_and_a_report(burnfront, tmp_path, read_report):
    names = ("out.csv", "out.DXF", "out.svg", "out.stl")
    exports = [word for name in names for word in ("--export", tmp_path / name)]
    result = burnfront(
        "grain", "burnback", SAMPLE, *exports, "--report", tmp_path / "r.html", "--json"
    ).json
    table = np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1)
    assert table[:, 1] == pytest.approx(result["area"])
    assert "area [m2]" in (tmp_path / "out.csv").read_text()
    assert all((tmp_path / name).stat().st_size > 500 for name in names)
    page = read_report(tmp_path / "r.html")
    assert (len(page.images), page.page.count("<canvas"), page.page.count("://")) == (3, 1, 0)
    assert page.numbers("web") == pytest.approx([1e3 * result["web"]], rel=1e-4)
    assert page.numbers("0")[:2] == pytest.approx(
        [1e4 * result["area"][0], 1e6 * result["volume"][0]], rel=1e-4
    )
    (depth, area), _ = page.plotted("area")
    assert area[:50] == pytest.approx(
        1e4 * np.interp(depth[:50] / 1e3, result["depth"], result["area"]), rel=1e-3
    )
    more = ("--length", "300mm", "--inhibited", "forward", "--json")
    drawn = burnfront("grain", "burnback", tmp_path / "out.DXF", *more).json
    assert drawn["neutrality"] == pytest.approx(result["neutrality"], rel=1e-3)


def test_the_report_of_a_solid_keeps_its_name_as_text(burnfront, tube, tmp_path):
    path = tmp_path / "<b>.toml"
    path.write_text(tube.read_text() + 'length = "150 mm"\nforward_dome = "20 mm"\n')
    assert burnfront("grain", "burnback", path, "--report", tmp_path / "r.html").code == 0
    assert "Burn-back of &lt;b&gt;.toml" in (tmp_path / "r.html").read_text()


def test_bad_input_gets_one_line_and_loses_nothing(burnfront, tube, tmp_path):
    (tmp_path / "junk.dxf").write_text("junk")
    for arguments, message in (
        ((tmp_path / "absent.dxf",), "No such file"),
        ((tmp_path / "junk.dxf",), "not a DXF drawing"),
        ((tube, "--depth", "5"), "--depth: 5 has no unit"),
        ((tube, "--outer-radius", "5mm"), "core_radius (10 mm) leaves no propellant"),
        ((tube, "--export", tmp_path / "a.stl"), "give the section a length"),
        ((tube, "--export", tube), "is also an input"),
        ((tube, "--metric", "flat"), "unknown neutrality measure"),
    ):
        assert message in burnfront("grain", "burnback", *arguments).error


def test_an_export_cannot_replace_the_drawing_that_a_file_names(burnfront, tube, tmp_path):
    drawing, path = tmp_path / "core.dxf", tmp_path / "custom.toml"
    assert burnfront("grain", "burnback", tube, "--export", drawing).code == 0
    path.write_text('[grain]\nshape = "custom"\ndrawing = "core.dxf"\n')
    assert "is also an input" in burnfront("grain", "burnback", path, "--export", drawing).error


@pytest.mark.parametrize(
    ("flag", "name"), [("--export", "a.csv"), ("--export", "a.dxf"), ("--report", "a.html")]
)
def test_only_the_commands_own_output_is_replaced(burnfront, tube, tmp_path, flag, name):
    path = tmp_path / name
    path.write_text("a user's work")
    command = ("grain", "burnback", tube, flag, path)
    assert "--force" in burnfront(*command).error
    assert path.read_text() == "a user's work"
    assert (burnfront(*command, "--force").code, burnfront(*command).code) == (0, 0)
    assert "also an input" in burnfront("grain", "burnback", tube, flag, tube, "--force").error


def test_every_shape_is_listed(burnfront):
    assert set(burnfront("grain", "shapes", "--json").json["shapes"]) == set(SHAPES)
    assert "fin_width" in burnfront("grain", "shapes").out


def test_the_package_loads_no_geometry_library_until_one_is_needed():
    script = "import sys, burnfront.grain; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"shapely", "ezdxf", "trimesh", "manifold3d", "matplotlib"} & set(loaded)
