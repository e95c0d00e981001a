from pathlib import Path

import numpy as np
import pytest

from burnfront.design import Limit, read_brief, read_design_table
from burnfront.grain import Grain, Tube, burn_back, read_grain, write_grain

EXAMPLES = Path(__file__).parents[2] / "examples"
BRIEF = """
[target]
area = [["0 mm", "126 cm^2"], ["13 mm", "289 cm^2"]]

[grain]
shapes = ["tube", "moon"]
outer_radius = "23 mm"
length = "200 mm"
inhibited = "both"
moon.offset = ["2 mm", "5 mm"]

[limits]
loading = ["50 %", 0.9]

[search]
effort = 0.1
"""
POINTS = '[["0 mm", "126 cm^2"], ["13 mm", "289 cm^2"]]'


@pytest.fixture
def brief(tmp_path):
    def write(old="", new=""):
        assert old in BRIEF
        (tmp_path / "brief.toml").write_text(BRIEF.replace(old, new, 1))
        return tmp_path / "brief.toml"

    return write


def test_a_brief_is_read_in_si(brief):
    read = read_brief(brief())
    np.testing.assert_allclose(read.target.points, [[0, 0.0126], [0.013, 0.0289]])
    assert read.limits == (Limit("loading", "min", 0.5), Limit("loading", "max", 0.9))
    assert read.ranges["moon.offset"] == pytest.approx((0.002, 0.005))


def test_a_curve_comes_from_a_file_that_is_never_overwritten(burnfront, brief, tmp_path):
    curve = tmp_path / "curve.csv"
    curve.write_text("Wanted\n\nDEPTH (CM);Burning area [cm²]\n0;126\n1,3;289\n")
    expected = read_brief(brief()).target.points
    np.testing.assert_allclose(read_brief(brief(POINTS, '"curve.csv"')).target.points, expected)
    run = burnfront("design", "optimize", tmp_path / "brief.toml", "--report", curve)
    assert "is also an input" in run.error


def test_an_exported_burn_back_is_a_target(burnfront, brief, tmp_path):
    tube = Tube(outer_radius=0.023, core_radius=0.009)
    write_grain(tmp_path / "tube.toml", Grain(shape=tube, length=0.2, inhibited="both"))
    burnfront("grain", "burnback", tmp_path / "tube.toml", "--export", tmp_path / "curve.csv")
    best = burnfront("design", "optimize", brief(POINTS, '"curve.csv"'), "--json").json["designs"][
        0
    ]
    assert best["grain"]["core_radius"] == pytest.approx(0.009, abs=2e-5)


def test_designs_are_written_and_kept(burnfront, brief, tmp_path):
    out, library = tmp_path / "out", tmp_path / "library"
    burnfront("design", "optimize", brief(), "-o", out)
    (out / "design-1.toml").rename(out / "design-9.toml")
    run = burnfront("design", "optimize", brief(), "-o", out, "--keep", library, "--json")
    assert "design-9.toml: from an earlier search" in run.err
    assert read_grain(out / "design-1.toml").shape.core_radius == pytest.approx(0.01, abs=2e-4)
    table = read_design_table(library / "moon-both-relative.parquet")
    burn = burn_back(table.family.make(table.designs[7]), table.curves.depth[7])
    np.testing.assert_allclose(table.curves.perimeter[7] * 0.2, burn.area, atol=1e-9)
    options = ["--stored", library, "--keep", library, "--seed", 1]
    assert burnfront("design", "optimize", brief(), *options).code == 0
    grown = read_design_table(library / "moon-both-relative.parquet")
    assert len(grown) > len(table)
    np.testing.assert_array_equal(grown.designs[: len(table)], table.designs)
    assert len(np.unique(grown.designs, axis=0)) == len(grown)


def test_a_blocked_search_shows_the_nearest_and_fails(burnfront, brief, tmp_path):
    run = burnfront("design", "optimize", brief("0.9]", "0.6]"), "-o", tmp_path / "out")
    assert run.code == 1
    assert "Relax loading ≤ 60 %" in run.err
    assert "nearest" in run.out
    assert burn_back(read_grain(tmp_path / "out" / "nearest.toml")).loading <= 0.6


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[target]", "version = 2\n[target]", "upgrade"),
        ("[target]", "[targets]", "did you mean 'target'"),
        ("[target]", "[target]\nneutral = true", "give one of"),
        ("[search]", '[search]\npeak_pressure = "low"', "unknown peak_pressure"),
        ("moon.offset", "core_step", "needs a propellant"),
        ("[target]", "[target]\nlimit = 2", "takes tolerance and open_end"),
        ("[target]", "[target]\ntolerance = 5", "no share"),
        ('"126 cm^2"', "126", "point 1: 126 has no unit"),
        ('"0 mm"', '"20 mm"', "goes back at point 2"),
        ('"126 cm^2"', '"-1 cm^2"', "below zero"),
        (POINTS, '"absent.csv"', "absent.csv"),
        (f"area = {POINTS}", 'thrust = [["0 s", "1 N"], ["1 s", "1 N"]]', "needs a propellant"),
        ('length = "200 mm"', "", "length is needed"),
        ('"moon"]', '"custom"]', "is drawn"),
        ("moon.offset", "moon.ofset", "did you mean 'moon.offset'"),
        ('["2 mm", "5 mm"]', '["5 mm", "2 mm"]', "smaller end first"),
        ('"5 mm"]', '"5 mm", 9]', "one value, or as [low, high]"),
        ('inhibited = "both"', 'inhibited = "left"', "inhibited ends"),
        ('inhibited = "both"', "segments = 0", "whole number"),
        ('["50 %", 0.9]', "0.5", "min_loading"),
        ('["50 %", 0.9]', "[0.9, 0.5]", "above the most"),
        ("[limits]", '[limits]\nmax_peak_pressure = "5 MPa"', "needs a propellant"),
        ("[search]", '[machining]\nstep = "6 mm"\n[search]', "holds no multiple"),
        ("[search]", '[machining]\nstep = "0 mm"\n[search]', "above zero"),
        ("effort = 0.1", 'effort = "high"', "effort"),
        ("effort = 0.1", 'aims = ["beauty"]', "unknown aim"),
    ],
)
def test_a_faulty_brief_gets_one_line(burnfront, brief, old, new, message):
    assert message in burnfront("design", "optimize", brief(old, new)).error


def test_the_examples_are_sound():
    assert read_brief(EXAMPLES / "design" / "finocyl_3d.toml").spaces[0].has_solids
