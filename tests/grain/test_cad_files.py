"""Drawings and meshes as CAD programs export them."""

from dataclasses import replace
from math import pi
from pathlib import Path

import ezdxf
import numpy as np
import pytest
import shapely
import trimesh
from trimesh.creation import annulus, box, cylinder

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain import (
    Cone,
    Custom,
    Grain,
    RodAndTube,
    Tube,
    burn_back,
    read_grain,
    write_grain,
)
from burnfront.grain.formats import export
from burnfront.grain.space.bodies import arrays_of, body_of

CASES = Path(__file__).parent / "cases"
SIZES = {"outer_radius": "40 mm", "length": "100 mm"}
TUBE = Tube(outer_radius=0.04, core_radius=0.01)


@pytest.fixture
def drawing():
    document = ezdxf.new(units=ezdxf.units.MM)
    for radius in (10, 40):
        document.modelspace().add_circle((0, 0), radius)
    return document


@pytest.fixture
def read(tmp_path):
    def read(drawn, **more):
        if isinstance(drawn, trimesh.Trimesh):
            drawn.export(tmp_path / "a.stl")
            return read_grain(tmp_path / "a.stl", unit="mm", **more)
        drawn.saveas(tmp_path / "a.dxf")
        return read_grain(tmp_path / "a.dxf", **more)

    return read


def assert_burns_like(found, grain, share=3e-3):
    exact = burn_back(grain, ())
    exact = exact.at(np.linspace(0, 0.97, 37) * exact.burnout)
    burn = burn_back(found, exact.depth)
    assert burn.area == pytest.approx(exact.area, abs=share * exact.area.max())
    assert (burn.web, burn.loading) == pytest.approx((exact.web, exact.loading), rel=share)


def test_an_iso_bolt_circle_is_no_wall():
    assert burn_back(read_grain(CASES / "iso-dashes.dxf")).web == pytest.approx(0.03)


@pytest.mark.parametrize("by", ["entity", "layer", "block", "block's layer"])
@pytest.mark.parametrize(
    ("name", "pattern", "is_wall"),
    [("Strichlinie", [3, 2, -1], False), ("CENTER_BORE", [0], True), ("ACAD_ISO10W100", [], False)],
)
def test_a_line_types_pattern_says_whether_it_is_broken(drawing, read, by, name, pattern, is_wall):
    if pattern:
        drawing.linetypes.add(name, pattern)
    drawing.layers.add("aids", linetype=name)
    looks = {"layer": "aids"} if "layer" in by else {"linetype": name}
    if "block" in by:
        inner = {"linetype": "BYBLOCK"} if by == "block" else {}
        drawing.blocks.new("hole").add_circle((25, 0), 5, inner)
        drawing.modelspace().add_blockref("hole", (0, 0), looks)
    else:
        drawing.modelspace().add_circle((25, 0), 5, looks)
    assert burn_back(read(drawing)).web == pytest.approx(0.01 if is_wall else 0.03)


def test_a_liner_gets_a_question_whose_answer_gives_the_grain(burnfront):
    command = ("grain", "burnback", CASES / "with-liner.dxf", "--json")
    assert "radius 43 or 45 mm" in (question := burnfront(*command).error)
    assert "give --outer-radius 43mm" in question
    assert burnfront(*command, "--outer-radius", "43mm").json["web"] == pytest.approx(0.031)
    assert "inside of a liner" in burnfront(*command, "--outer-diameter", "90mm").err


@pytest.mark.parametrize("rings", [(42, 46), (55,), (41, 43, 50)])
@pytest.mark.parametrize("has_holes", [False, True])
def test_any_casing_gets_the_question(drawing, read, rings, has_holes):
    for radius in rings:
        drawing.modelspace().add_circle((0, 0), radius)
    if has_holes:
        drawing.modelspace().add_circle((25, 0), 5)
    with pytest.raises(InputError, match="give outer_radius='40mm'"):
        read(drawing)
    web = burn_back(read(drawing, outer_radius="40mm")).web
    assert web == pytest.approx(0.01 if has_holes else 0.03)


def test_a_rod_in_a_thin_tube_is_read_back_from_its_own_export(tmp_path):
    section = RodAndTube(outer_radius=0.045, core_radius=0.043, rod_radius=0.012)
    export(tmp_path / "rod.dxf", section)
    assert burn_back(read_grain(tmp_path / "rod.dxf")).web == pytest.approx(0.002)


@pytest.mark.parametrize(
    ("code", "metres"),
    [(8, 2.54e-8), (9, 2.54e-5), (13, 1e-6), (21, 0.30480061), (22, 0.02540005), (23, 0.91440183)],
)
def test_rare_units_of_a_drawing(read, code, metres):
    drawing = ezdxf.new(units=code)
    for radius in (0.01, 0.04):
        drawing.modelspace().add_circle((0, 0), radius / metres)
    assert burn_back(read(drawing)).web == pytest.approx(0.03, rel=1e-6)


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("grain.STEP", b"ISO-10303-21;\nHEADER;", "as STL"),
        ("motor.ric", b"data:\n  grains: []", "burnfront motor simulate"),
        ("core.dwg", b"AC1032\x00\xff", "as DXF"),
        ("grain.bin", b"\xff\xfe", "none of them"),
    ],
)
def test_a_file_of_another_kind_is_told_what_is_read(burnfront, tmp_path, name, text, advice):
    (tmp_path / name).write_bytes(text)
    message = burnfront("grain", "burnback", tmp_path / name).error
    assert advice in message and "TOML" not in message


def test_a_port_that_was_moved_to_positive_coordinates_is_centred(burnfront):
    sizes = ("--unit", "mm", "--outer-radius", "43mm", "--length", "150mm", "--json")
    command = ("grain", "burnback", CASES / "off-origin.stl", *sizes)
    run = burnfront(*command)
    assert run.json["web"] == pytest.approx(0.031, rel=1e-3) and "(12, 12) mm" in run.err
    moon = burnfront(*command, "--origin", "0,0,0")
    assert moon.json["web"] == pytest.approx(0.014, rel=1e-2) and not moon.err


def test_a_five_pointed_port_is_centred_on_its_axis_and_not_on_its_box(read):
    prism = cylinder(15, 100, sections=5)
    with pytest.warns(BurnfrontWarning, match="moved to positive coordinates"):
        burn = burn_back(read(prism.apply_translation(-prism.bounds[0]), **SIZES))
    assert burn.web == pytest.approx(0.025, rel=2e-3)


@pytest.mark.parametrize(
    ("shift", "web"), [((0, 0, 0), 0.03), ((0, 0, -50), 0.03), ((20, 0, 300), 0.01)]
)
def test_a_port_as_long_as_the_grain_runs_from_end_to_end(read, shift, web):
    burn = burn_back(read(cylinder(10, 100, sections=90).apply_translation(shift), **SIZES))
    assert (burn.web, burn.loading) == pytest.approx((web, 15 / 16), rel=1e-3)


def test_a_port_whose_place_is_in_doubt_gets_a_question(read, tmp_path):
    bore = cylinder(10, 100, sections=90)
    lying = bore.copy().apply_transform(trimesh.transformations.euler_matrix(pi / 2, 0, 0))
    keyed = trimesh.util.concatenate(bore, box((14, 6, 100)).apply_translation((12, 0, 0)))
    for mesh, question, answer in (
        (bore.copy().apply_translation((15, 15, 55)), r"\(15, 15\) mm", {"origin": "15,15,5"}),
        (keyed.apply_translation((10, 10, 50)), "moved on export", {"origin": [10, 10, 0]}),
        (cylinder(10, 120, sections=90), "from -60 to 60 mm", {"origin": (0, 0, -50)}),
        (lying, "give axis='y'", {"axis": "y"}),
        (lying.copy().apply_translation((30, 50, 20)), "axis", {"axis": "y", "origin": "30,0,20"}),
    ):
        with pytest.raises(InputError, match=question):
            burn_back(read(mesh, **SIZES))
        grain = read(mesh, **SIZES, **answer)
        assert burn_back(grain).burnout == pytest.approx(0.03, rel=2e-3)
        write_grain(tmp_path / "grain.toml", grain)
        assert read_grain(tmp_path / "grain.toml") == grain


def test_a_port_that_stops_short_is_noticed(read):
    with pytest.warns(BurnfrontWarning, match="from 0 to 60 mm along its axis, so it is not open"):
        burn_back(read(box((10, 10, 60)).apply_translation((0, 0, 30)), **SIZES))


@pytest.mark.parametrize("sections", [16, 61, 360])
@pytest.mark.parametrize("inhibited", ["neither", "both"])
def test_a_mesh_of_the_propellant_needs_only_its_unit(read, sections, inhibited):
    """Its outer facets lie inside the case, and the gaps behind them must not burn."""
    outside = cylinder(40, 100, sections=sections)
    solid = _less(outside, box((20, 10, 120))).apply_translation(-outside.bounds[0])
    grain = read(solid, inhibited=inhibited)
    assert (grain.outer_radius, grain.length) == pytest.approx((0.04, 0.1), rel=1e-5)
    slot = Custom(port=shapely.box(-0.01, -0.005, 0.01, 0.005), outer_radius=0.04)
    assert_burns_like(grain, Grain(shape=slot, length=0.1, inhibited=inhibited))


def _less(mesh, other):
    left = arrays_of(body_of(mesh.vertices, mesh.faces) - body_of(other.vertices, other.faces))
    return trimesh.Trimesh(*left)


@pytest.mark.parametrize("name", ["finocyl", "c", "d", "slotted_tube", "rod_and_tube", "cone"])
def test_an_exported_grain_is_read_back(sections, tmp_path, name):
    cone = Cone(outer_radius=0.04, forward_radius=0.006, aft_radius=0.02)
    grain = Grain(shape=sections.get(name, cone), length=0.1, inhibited="forward")
    export(tmp_path / "a.stl", grain)
    assert_burns_like(read_grain(tmp_path / "a.stl", SIZES, unit="mm", inhibited="forward"), grain)


def test_a_mesh_of_propellant_in_a_dome_needs_the_dome(tmp_path):
    grain = Grain(shape=TUBE, length=0.1, forward_dome=0.02, inhibited="forward")
    export(tmp_path / "a.stl", grain)
    found = read_grain(tmp_path / "a.stl", SIZES, unit="mm", inhibited="forward")
    with pytest.raises(InputError, match="check its length"):
        burn_back(found)
    with pytest.raises(InputError, match="give its height as forward_dome"):
        burn_back(read_grain(tmp_path / "a.stl", unit="mm", inhibited="forward"))
    assert_burns_like(replace(found, forward_dome=0.02), grain)


def test_propellant_that_does_not_fit_its_case_is_not_burnt_as_a_port(read):
    def ring(inner, outer, length=100):
        return annulus(inner, outer, length, sections=180).apply_translation((0, 0, 50))

    assert_burns_like(read(ring(10, 39.6), **SIZES), Grain(shape=TUBE, length=0.1))
    for mesh, more, message in (
        (ring(10, 35), {}, "its radius is 35 mm and outer_radius is 40 mm"),
        (ring(10, 45), {}, "its radius is 45 mm"),
        (ring(10, 35), {"holds": "propellant"}, "reaches 35 mm from the axis"),
        (ring(10, 40, 80), {}, "runs from 10 to 90 mm"),
    ):
        with pytest.raises(InputError, match=message):
            burn_back(read(mesh, **SIZES, **more))
    rod = burn_back(read(ring(10, 35), **SIZES, holds="port", inhibited="both"), 0.002)
    assert rod.area[0] == pytest.approx(2 * pi * 0.045 * 0.1, rel=1e-3)
    gap = burn_back(read(ring(30, 45, 120), **SIZES, inhibited="both"), 0.01)
    assert gap.area[0] == pytest.approx(2 * pi * 0.02 * 0.1, rel=1e-3)


@pytest.mark.parametrize(
    "saved",
    [
        lambda mesh: b"solid, though binary".ljust(80) + mesh.export(file_type="stl")[80:],
        lambda mesh: mesh.export(file_type="stl_ascii").encode(),
        lambda mesh: mesh.export(file_type="stl_ascii").upper().replace("\n", "\r\n\t").encode(),
        lambda mesh: b"\xef\xbb\xbf" + mesh.export(file_type="stl_ascii").encode() + b" Kern \xe4",
    ],
)
def test_each_way_of_saving_a_mesh_gives_the_same_port(tmp_path, saved):
    (tmp_path / "a.stl").write_bytes(saved(box((20, 10, 100)).apply_translation((0, 0, 50))))
    burn = burn_back(read_grain(tmp_path / "a.stl", SIZES, unit="mm", inhibited="both"), 0.0)
    assert burn.area == pytest.approx([0.06 * 0.1])
