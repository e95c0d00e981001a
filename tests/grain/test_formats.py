"""Grain files, drawings and meshes, in and out."""

from math import pi
from pathlib import Path
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
import shapely
import tomli_w
import trimesh
from ezdxf.render import forms

from burnfront.errors import InputError
from burnfront.grain import (
    Custom,
    Grain,
    MeshPort,
    MultiPort,
    Revolved,
    Tube,
    burn_back,
    grain_from_table,
    read_grain,
    write_grain,
)  # fmt: skip
from burnfront.grain.formats import export

R = 0.04
SLOT = (200 + 25 * pi, 40 + 10 * pi)


def read_dxf(path, radius=None, **more):
    return read_grain(path, {"outer_radius": f"{radius} m"} if radius else {}, **more)


def at_ignition(section):
    """Port area [mm²] and perimeter [mm]."""
    burn = burn_back(section, 0.0)
    return burn.port_area[0] * 1e6, burn.perimeter[0] * 1e3


@pytest.fixture
def drawn(tmp_path):
    def draw(add, units=ezdxf.units.MM, version="R2010"):
        document = ezdxf.new(version, setup=["linetypes"], units=units)
        add(document.modelspace())
        document.saveas(tmp_path / "port.dxf")
        return tmp_path / "port.dxf"

    return draw


def loose_slot(space):
    space.add_arc((10, 0), 5, -90, 90)
    space.add_line((-10, 5), (10, 5.0001))
    space.add_line((-10, -5), (10, -5))
    space.add_arc((10, 0), 5, -90, 90, dxfattribs={"extrusion": (0, 0, -1)})


def annotated_slot(space):
    loose_slot(space)
    space.add_line((10, -5), (-10, -5))
    space.add_line((-30, 0), (30, 0), dxfattribs={"linetype": "CENTER"})
    space.doc.layers.add("sketch").off()
    space.add_line((0, 0), (9, 9), dxfattribs={"layer": "sketch"})
    space.add_text("core")


def bulged_slot(space):
    space.add_lwpolyline([(-10, 5, 0), (10, 5, -1), (10, -5, 0), (-10, -5, -1)], "xyb", close=True)


def slot_in_nested_blocks(space):
    bulged_slot(space.doc.blocks.new("slot"))
    space.doc.blocks.new("outer").add_blockref("slot", (1, 0), {"xscale": -2, "yscale": 2})
    space.add_blockref("outer", (0, 3), {"xscale": 0.5, "yscale": 0.5, "rotation": 30})


def stretched_circle(space):
    space.doc.blocks.new("round").add_circle((0, 0), 3)
    space.add_blockref("round", (0, 0), {"xscale": 5, "yscale": 3})


def spline_circle(space):
    points = [
        (10, 0),
        (10, 10),
        (0, 10),
        (-10, 10),
        (-10, 0),
        (-10, -10),
        (0, -10),
        (10, -10),
        (10, 0),
    ]
    weights = [1, 0.5**0.5] * 4 + [1]
    space.add_rational_spline(points, weights, 2, [0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4])


def rings(space):
    for radius in (5, 40, 20, 10):
        space.add_circle((100, 50), radius)


@pytest.mark.parametrize(
    ("add", "expected"),
    [
        (loose_slot, SLOT),
        (annotated_slot, SLOT),
        (bulged_slot, SLOT),
        (slot_in_nested_blocks, SLOT),
        (stretched_circle, (135 * pi, 76.58098)),
        (spline_circle, (100 * pi, 20 * pi)),
        (rings, (325 * pi, 70 * pi)),
    ],
)
def test_a_drawing_gives_the_drawn_shape(drawn, add, expected):
    assert at_ignition(read_dxf(drawn(add), R)) == pytest.approx(expected, rel=2e-5)


@pytest.mark.parametrize(
    ("name", "area"),
    [
        ("slot-lines-arcs", 278.54), ("slot-bulge", 278.54), ("circle-r10", 314.16),
        ("circle-r10-with-case", 314.16), ("ellipse-15x9", 424.12), ("square-polyline", 256),
        ("om-custom-core-inch", 502.96),
    ],
)  # fmt: skip
def test_the_shared_drawings(shared_data, name, area):
    path = shared_data / "motors" / "drawings" / f"{name}.dxf"
    section = read_dxf(path, None if "case" in name else 0.033325)
    assert section.outer_radius == pytest.approx(0.033325, rel=1e-4)
    assert at_ignition(section)[0] == pytest.approx(area, abs=0.01)
    if "slot" in name:
        assert at_ignition(section)[1] == pytest.approx(71.42, abs=0.005)


def test_units_come_from_the_drawing_or_the_user(drawn, tmp_path):
    inches = drawn(lambda space: space.add_circle((0, 0), 0.5), ezdxf.units.IN)
    assert at_ignition(read_dxf(inches, R))[1] == pytest.approx(25.4 * pi)
    bare = tmp_path / "bare.dxf"
    bare.write_text(
        "\n".join(
            [
                "0",
                "SECTION",
                "2",
                "ENTITIES",
                "0",
                "CIRCLE",
                "10",
                "0",
                "20",
                "0",
                "40",
                "5",
                "0",
                "ENDSEC",
                "0",
                "EOF",
            ]
        )
    )
    for path in (bare, drawn(lambda space: space.add_circle((0, 0), 5), 0)):
        with pytest.raises(InputError, match=r"\.dxf: the drawing states no units"):
            read_dxf(path, R)
        assert at_ignition(read_dxf(path, R, unit="mm"))[1] == pytest.approx(10 * pi)


def test_an_outer_circle_that_may_be_a_port_is_not_guessed_at(drawn):
    path = drawn(lambda space: [space.add_circle((0, 0), radius) for radius in (10, 20)])
    assert read_dxf(path).outer_radius == pytest.approx(0.02)
    with pytest.raises(InputError, match="outer circle has a radius of 20 mm"):
        read_dxf(path, R)
    assert at_ignition(read_dxf(path, R, outer_circle="port"))[0] == pytest.approx(300 * pi)


def framed(space):
    space.add_lwpolyline([(-99, -70), (99, -70), (99, 70), (-99, 70)], close=True)


@pytest.mark.parametrize(
    "add",
    [
        lambda s: s.add_ellipse((0, 0), (40, 0), 1),
        lambda s: s.add_lwpolyline(shapely.Point(0, 0).buffer(40).exterior.coords),
        lambda s: (s.add_circle((0, 0), 40), s.add_circle((0, 0), 43), framed(s)),
        lambda s: s.add_circle((0, 0), 25, {"linetype": "DASHED"}),
        lambda s: s.add_circle((0, 0), 25, {"layer": "Defpoints"}),
    ],
    ids=["elliptical case", "polygonal case", "casing and frame", "bolt circle", "unprinted"],
)
def test_what_surrounds_the_port_does_not_turn_it_inside_out(drawn, add):
    path = drawn(lambda space: (space.add_circle((0, 0), 10), add(space)))
    assert at_ignition(read_dxf(path, R)) == pytest.approx((100 * pi, 20 * pi))


def block_within_itself(space):
    space.doc.blocks.new("loop").add_blockref("loop", (0, 0))
    space.add_blockref("loop", (0, 0))


@pytest.mark.parametrize(
    ("add", "message"),
    [
        (
            lambda s: s.add_lwpolyline([(1, 2), (9, 0), (9, 9), (1, 5)]),
            r"open at \(1, 2\) mm.* 3 mm away",
        ),
        (
            lambda s: s.add_lwpolyline([(0, 0), (8, 8), (8, 0), (0, 8)], close=True),
            r"crosses .* \(4, 4\)",
        ),
        (lambda s: [s.add_circle((x, 0), 5) for x in (-3, 3)], r"crosses .* at \(0, -?[34]"),
        (lambda s: s.add_circle((100, 0), 5), r"port at \(100, 0\) mm lies outside the case"),
        (lambda s: (loose_slot(s), s.add_line((10, 5), (10, -5))), r"branches at \(10, -?5"),
        (lambda s: s.add_circle((0, 0), 5, {"extrusion": (0, 1, 0)}), "CIRCLE is tilted"),
        (lambda s: s.add_polyline3d([(0, 0, 0), (9, 0, 0), (9, 9, 9)], close=True), "is tilted"),
        (lambda s: (loose_slot(s), forms.cube().render_mesh(s)), "MESH cannot be read"),
        (lambda s: (loose_slot(s), framed(s)), "takes in most of the case's wall"),
        (lambda s: s.add_text("empty"), "holds no outline"),
        (block_within_itself, "nested over 16 deep"),
    ],
)
def test_a_faulty_drawing_says_what_and_where(drawn, add, message):
    with pytest.raises(InputError, match=message):
        read_dxf(drawn(add), R)


def test_every_section_survives_dxf_and_a_grain_file(section, tmp_path):
    export(tmp_path / "out.dxf", section)
    export(tmp_path / "out.toml", read_grain(tmp_path / "out.dxf"))
    burn = burn_back(section, ())
    burn = burn.at(np.linspace(0, 0.99, 29) * burn.burnout)
    again = burn_back(read_grain(tmp_path / "out.toml"), burn.depth)
    np.testing.assert_allclose(again.perimeter, burn.perimeter, atol=2e-4 * burn.perimeter.max())
    write_grain(tmp_path / "own.toml", section)
    assert read_grain(tmp_path / "own.toml").values() == pytest.approx(section.values())


def test_svg_is_at_true_size(sections, tmp_path):
    export(tmp_path / "x.svg", sections["x"])
    picture = ElementTree.parse(tmp_path / "x.svg").getroot()
    assert picture.get("width") == picture.get("viewBox").split()[2] + "mm"
    corners = picture.find("*[@id='port']").get("d")[1:].split("L")
    assert shapely.Polygon([corner.split() for corner in corners]).area == pytest.approx(475)


def test_stl_holds_the_propellant(sections, tmp_path):
    grain = Grain(shape=sections["finocyl"], length=0.1, taper=1.2, forward_dome=0.02)
    export(tmp_path / "grain.stl", grain)
    mesh = trimesh.load_mesh(tmp_path / "grain.stl")
    assert mesh.is_watertight
    assert mesh.volume == pytest.approx(burn_back(grain, 0).volume[0] * 1e9, rel=1e-4)


@pytest.fixture
def meshed(tmp_path):
    def grain(mesh, length=0.1, inhibited="both", **more):
        mesh.export(tmp_path / "port.stl")
        port = MeshPort(outer_radius=R, file=tmp_path / "port.stl", unit="mm", **more)
        return Grain(shape=port, length=length, inhibited=inhibited)

    return grain


@pytest.mark.filterwarnings("ignore:.*not open at the aft end")
def test_a_meshed_box_follows_steiners_formula(meshed):
    box = trimesh.creation.box((10, 20, 30), trimesh.transformations.euler_matrix(0.3, 0.2, 0.1))
    box.invert()
    burn = burn_back(meshed(box.apply_translation((0, 0, 50))), np.linspace(0, 0.02, 20))
    y = burn.depth * 1e3
    np.testing.assert_allclose(burn.area * 1e6, 2200 + 2 * pi * 60 * y + 4 * pi * y * y, rtol=2e-4)


@pytest.mark.parametrize("overhang", [0, 20])
def test_a_meshed_bore_along_x_burns_like_its_section(meshed, overhang):
    bore = trimesh.creation.box((100.1 + overhang, 20, 10)).apply_translation((50.05, 0, 0))
    grain = meshed(bore, 0.1001, "neither", axis="x")
    section = Custom(port=shapely.box(-0.01, -0.005, 0.01, 0.005), outer_radius=R)
    exact = burn_back(Grain(shape=section, length=0.1001))
    found = burn_back(grain, exact.depth)
    np.testing.assert_allclose(found.area, exact.area, atol=2e-3 * exact.area.max())


@pytest.mark.filterwarnings("ignore:.*not open at the aft end")
def test_a_faulty_mesh_says_what_and_where(meshed, tmp_path):
    box = trimesh.creation.box((10, 10, 10))
    leaking = trimesh.Trimesh(box.vertices, box.faces[1:])
    flipped = trimesh.Trimesh(box.vertices, [box.faces[0, ::-1], *box.faces[1:]])
    for mesh, message in (
        (leaking, r"port.stl: the mesh leaks at the edge from \(-5, .*one of 3"),
        (flipped, "facing the wrong way"),
        (box.copy().apply_translation((90, 0, 50)), r"from \(85, -5, 45\) mm .* outside the case"),
    ):
        with pytest.raises(InputError, match=message):
            burn_back(meshed(mesh))
    grain = meshed(box)
    (tmp_path / "port.stl").write_text("not a mesh")
    with pytest.raises(InputError, match="not an STL mesh"):
        burn_back(grain)


def test_the_sample_grain_file():
    grain = read_grain(Path(__file__).parent / "samples" / "finocyl.toml")
    assert (grain.length, grain.inhibited, grain.shape.fins) == (0.3, "forward", 6)
    assert grain.shape.fin_length == pytest.approx(0.0127)


def test_solids_survive_a_grain_file(meshed, tmp_path):
    cavity = Revolved(outer_radius=R, wall=[(0.04, 0, -1), (0.06, 0)])
    tapered = Grain(
        shape=Tube(outer_radius=R, core_radius=0.01), length=0.5, taper=2, aft_dome=0.25
    )
    for grain in (Grain(shape=cavity, length=0.1), tapered, meshed(trimesh.creation.box())):
        write_grain(tmp_path / "grain.toml", grain)
        assert read_grain(tmp_path / "grain.toml") == grain


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2\n[grain]", "format is 2, and this burnfront reads up to 1"),
        ("length = '1 m'\n[grain]", r"length stands above \[grain\]"),
        (
            "[grain]\nshape = 'cone'\nouter_radius = '4 cm'",
            "needs forward_radius, aft_radius, length",
        ),
        ("[grain]\nshape = 'tube'\ncore_radus = '1 cm'", "did you mean 'core_radius'"),
        ("[grain]\nshape = 'custom'\nloops = [[[0, 0], [1, 1], [1, 0]]]", "no unit is given"),
        ("[grain]\nshape = 'custom'\nunit = 'mm'\nloops = [[[0, 0], [1]]]", "loop 1: point 2"),
    ],
)
def test_a_faulty_grain_file_says_what_and_where(tmp_path, text, message):
    (tmp_path / "grain.toml").write_text(text)
    with pytest.raises(InputError, match=f"grain.toml: .*{message}"):
        read_grain(tmp_path / "grain.toml")


def test_a_table_from_no_file_cannot_name_files():
    with pytest.raises(InputError, match="only a grain file may name another file"):
        grain_from_table({"shape": "custom", "drawing": "core.dxf"})


def test_a_file_takes_diameters_fractions_of_an_inch_and_numbers_in_quotes(tmp_path):
    table = {"shape": "BATES", "Outer_Diameter": "3 1/4 in", "core_diameter": '3/4"'}
    expected = {"outer_radius": 0.041275, "core_radius": 0.009525}
    assert grain_from_table(table).values() == pytest.approx(expected)
    finned = {"shape": "partial_finocyl", "fin_width": "3 mm", "fin_length": "9 mm"}
    quoted = {"fins": "6", "fin_fraction": "40 %", "ramp_fraction": "0.5", "fins_forward": "true"}
    shape = grain_from_table(table | finned | quoted | {"length": "1 m"}).shape
    assert [getattr(shape, name) for name in quoted] == [6, 0.4, 0.5, True]
    (tmp_path / "tube.toml").write_text(tomli_w.dumps({"grain": table}))
    assert read_grain(tmp_path / "tube.toml", {"outer_radius": "5 cm"}).outer_radius == 0.05
    for more, message in (
        ({"core_radius": "8 mm"}, "core_radius and core_diameter are both given"),
        ({"core_diameter": 16}, "core_diameter: 16 has no unit"),
        ({"taper": "some", "length": "1 m"}, r"taper \('some'\) must be from"),
    ):
        with pytest.raises(InputError, match=message):
            grain_from_table(table | more)


def test_an_island_that_touches_its_port_survives_a_grain_file(tmp_path):
    island = [(0.01, 0), (0, 0.003), (0, -0.003)]
    port = shapely.Polygon(shapely.box(-0.01, -0.01, 0.01, 0.01).exterior, [island])
    write_grain(tmp_path / "own.toml", Custom(port=port, outer_radius=R))
    assert at_ignition(read_grain(tmp_path / "own.toml"))[0] == pytest.approx(370)


def test_ports_that_touch_at_a_point_survive_dxf(tmp_path):
    squares = shapely.box(0, 0, 0.01, 0.01) | shapely.box(-0.01, -0.01, 0, 0)
    tangent = {"ports": 5, "port_radius": 0.005, "ring_radius": 0.015, "core_radius": 0.01}
    for section, area in (
        (Custom(port=squares, outer_radius=R), 200),
        (MultiPort(outer_radius=R, **tangent), 225 * pi),
    ):
        export(tmp_path / "out.dxf", section)
        assert at_ignition(read_grain(tmp_path / "out.dxf"))[0] == pytest.approx(area)


def test_equal_drawings_make_equal_grains():
    one, same, other = (
        Custom(port=shapely.box(-size, -0.01, 0.01, 0.01), outer_radius=0.04)
        for size in (0.01, 0.01, 0.011)
    )
    assert len({one, same, other}) == 2 and one == same
