"""A damaged drawing or mesh gives a sound burn or one line, and soon."""

import struct
from contextlib import suppress
from math import pi

import ezdxf
import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

from burnfront.errors import InputError
from burnfront.grain import burn_back, read_grain

pytestmark = pytest.mark.filterwarnings("ignore::burnfront.errors.BurnfrontWarning")

CASE = {"outer_radius": "40 mm"}
WORDS = st.sampled_from(["", "0", "-1", "7", "1e-300", "1e9", "1e308", "nan", "inf", "x", "1,5"])


def assert_sound(subject):
    """The surface, summed over depth, is the propellant."""
    burn = burn_back(subject)
    surface, left = burn.sweep.curves(depth := np.linspace(0, burn.burnout, 4001))[:2]
    assert np.trapezoid(surface, depth) == pytest.approx(left[0], rel=0.01)
    assert 0 < burn.loading <= 1 + 1e-9


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mangled")
    document = ezdxf.new("R2010", units=ezdxf.units.MM)
    space, block = document.modelspace(), document.blocks.new("hole")
    space.add_circle((0, 0), 40)
    space.add_lwpolyline([(10, -5, 0), (-10, -5, -1), (-10, 5, 0), (10, 5, 0)], format="xyb")
    space.add_arc((10, 0), 5, -90, 90)
    space.add_open_spline([(0, 15), (9, 15), (0, 30), (-9, 15), (0, 15)])
    block.add_ellipse((0, 0), (4, 0), 0.5)
    space.add_blockref("hole", (0, -20), {"rotation": 30, "xscale": 2, "yscale": 2})
    document.saveas(folder / "whole.dxf")
    box = trimesh.creation.box((20, 10, 50)).apply_translation((0, 0, 25))
    box.export(folder / "binary.stl")
    box.export(folder / "text.stl", "stl_ascii")
    return folder


@settings(max_examples=60)
@given(st.data())
def test_a_drawing_with_a_mangled_value_burns_or_is_refused(folder, data):
    lines = (folder / "whole.dxf").read_text().split("\n")
    first, last = lines.index("hole"), lines.index("OBJECTS")
    lines[data.draw(st.sampled_from(range(first, last, 2)))] = data.draw(WORDS)
    (folder / "port.dxf").write_text("\n".join(lines))
    with suppress(InputError):
        assert_sound(read_grain(folder / "port.dxf"))


@settings(max_examples=20)
@given(st.sampled_from(["whole.dxf", "binary.stl", "text.stl"]), st.floats(0, 0.999))
def test_a_file_cut_short_is_whole_or_refused(folder, name, share):
    content = (folder / name).read_bytes()
    (folder / f"cut-{name}").write_bytes(content[: int(share * len(content))])
    more = CASE | {"length": "50 mm", "unit": "mm"}
    with suppress(InputError):
        cut = burn_back(read_grain(folder / f"cut-{name}", more))
        assert cut.volume[0] == burn_back(read_grain(folder / name, more)).volume[0]


@settings(max_examples=40)
@given(st.sampled_from(["binary.stl", "text.stl"]), st.data())
def test_a_mesh_with_a_mangled_value_is_the_same_box_or_is_refused(folder, name, data):
    """One corner of one triangle cannot move without opening the mesh."""
    content = bytearray((folder / name).read_bytes())
    if name == "binary.stl":
        place = data.draw(st.integers(0, len(content) - 4))
        content[place : place + 4] = struct.pack("<f", data.draw(st.floats(width=32)))
    else:
        words = content.split(b" ")
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(WORDS).encode()
        content = b" ".join(words)
    (folder / "port.stl").write_bytes(content)
    with suppress(InputError):
        grain = read_grain(folder / "port.stl", CASE | {"length": "50 mm", "unit": "mm"})
        assert burn_back(grain, 0).volume[0] == pytest.approx(0.05 * (pi * 0.04**2 - 2e-4), 1e-3)


def blocks_in_blocks(document):
    for level in range(12):
        block = document.blocks.new(f"b{level}")
        for _ in range(10):
            block.add_blockref(f"b{level + 1}", (0, 0))
    document.blocks.new("b12").add_line((0, 0), (1, 1))
    document.modelspace().add_blockref("b0", (0, 0))


def many_splines(document):
    document.blocks.new("b").add_open_spline([(x % 7, x % 11) for x in range(60)])
    document.modelspace().add_blockref("b", (0, 0)).grid((100, 100), (1, 1))


def many_arcs(document):
    document.modelspace().add_lwpolyline(
        [(x / 1e3, x % 2, 50) for x in range(20_000)], "xyb", close=True
    )


@pytest.mark.parametrize("draw", [blocks_in_blocks, many_splines, many_arcs])
def test_a_drawing_past_a_limit_is_refused_soon(refused_under_caps, tmp_path, draw):
    draw(document := ezdxf.new(units=ezdxf.units.MM))
    document.saveas(tmp_path / "port.dxf")
    assert "limit" in refused_under_caps("grain", "burnback", tmp_path / "port.dxf")


@pytest.mark.parametrize("triangles", [2_600_000, 10**8])
def test_a_mesh_past_a_limit_is_refused_soon(refused_under_caps, tmp_path, triangles):
    with (tmp_path / "port.stl").open("wb") as file:
        file.write(struct.pack("<80xI", triangles))
        file.truncate(84 + 50 * triangles)
    sizes = "--unit", "mm", "--outer-radius", "40mm", "--length", "1m"
    assert "the limit" in refused_under_caps("grain", "burnback", tmp_path / "port.stl", *sizes)
