from dataclasses import replace

import numpy as np
import pytest

from burnfront.design import (
    PAPER,
    DatabaseSpec,
    DesignSpace,
    DesignTable,
    Family,
    Requirement,
    build_database,
    fit_model,
    redesign,
)
from burnfront.design.learning.tuning import usual_settings
from burnfront.design.stored.family import design_of
from burnfront.errors import SolverError
from burnfront.grain import Cone, Grain, Tube, burn_back, read_grain, write_grain
from burnfront.studies.grain_paper import CASES, FIXED, PLAIN_SIMPLEX_END, START
from burnfront.studies.grain_searches import compare, plain_simplex

SPACE = PAPER.space.fixing(FIXED, design_of(START))


def test_table_7_from_the_command(burnfront, model_file, tmp_path, read_report):
    write_grain(tmp_path / "start.toml", Grain(shape=START, length=1.0, inhibited="both"))
    out, report = tmp_path / "new.toml", tmp_path / "r.html"
    options = ["--fix", "outer_radius,web", "-o", out, "--report", report, "--json"]
    result = burnfront("design", "redesign", model_file, tmp_path / "start.toml", *options).json
    grain = read_grain(out)
    assert (grain.length, grain.outer_radius, grain.shape.web) == pytest.approx((1, 0.182, 0.044))
    assert PAPER.space.within(design_of(grain.shape)).all()
    burn = burn_back(grain.shape)
    assert burn.neutrality("published") == pytest.approx(result["neutrality"])
    assert result["neutrality"] < 0.5
    assert result["sliver_fraction"] == pytest.approx(burn.sliver_fraction)
    assert result["sliver_fraction"] < 0.15
    assert result["margin"] > 0
    page = read_report(report)
    assert len(page.images) == 2
    assert page.numbers("neutrality") == pytest.approx([result["neutrality"]], rel=1e-3)
    assert page.numbers("fillet") == pytest.approx([9, 1e3 * grain.shape.fillet], rel=1e-3)
    ((_, area),) = page.plotted("burning area")
    assert area[0] == pytest.approx(
        1e4 * burn_back(Grain(shape=START, length=1.0, inhibited="both")).area[0]
    )


def test_the_plain_simplex_fails_as_in_the_paper():
    end = plain_simplex(SPACE, design_of(START), "published", enough=0)
    np.testing.assert_allclose(end, list(PLAIN_SIMPLEX_END.values()), rtol=0.01)


def test_the_change_is_as_small_as_a_dense_search_finds(model):
    points = SPACE.sobol(30_000, seed=5)
    table = DesignTable.evaluate(PAPER.space.family, SPACE.from_unit(points), model.requirement)
    passing = points[(table.ratio < 1) & (table.frame["sliver_fraction"] <= 0.15)]
    nearest = np.linalg.norm(passing - SPACE.to_unit(design_of(START)), axis=1).min()
    assert redesign(model, START, FIXED).change <= 1.02 * nearest


def test_every_solvable_start_is_solved(model):
    result = compare(model, model, starts=20, seed=2)
    assert result.solved["design redesign"] == result.solvable > 10
    assert result.solved["plain simplex on σ"] < result.solvable


def test_a_neutral_grain_is_left_alone(model):
    result = redesign(model, CASES[1].star)
    assert (result.grain, result.change) == (CASES[1].star, 0)


@pytest.mark.parametrize("bias", [-1e6, -1.8, 1e6])
def test_burn_back_overrules_a_wrong_model(model, with_svm, bias):
    result = redesign(with_svm(model, bias=bias), START, FIXED)
    assert burn_back(result.grain).neutrality("published") < 0.5
    assert result.change < 1.12 * redesign(model, START, FIXED).change


def test_the_sliver_limit_can_block_and_be_lifted(model):
    start = replace(START, web=0.02, inner_radius=0.02)
    fixed = (*FIXED, "inner_radius", "fillet")
    with pytest.raises(SolverError, match="found no grain"):
        redesign(model, start, fixed)
    assert redesign(model, start, fixed, sliver_limit=1).sliver_fraction > 0.15


def test_another_shape():
    space = DesignSpace.of(
        Family(Tube), {"outer_radius": (0.05, 0.05), "core_radius": (0.01, 0.049)}
    )
    table = build_database(DatabaseSpec(space, Requirement(limit=10), designs=64))
    model = fit_model(table, settings=usual_settings(1))
    found = redesign(model, Tube(outer_radius=0.05, core_radius=0.02))
    # A tube's perimeter is linear in depth, so its deviation is its rise over √12.
    ratio = 0.1 * 12**0.5 / 2
    assert found.grain.core_radius == pytest.approx(0.05 * (1 - ratio) / (1 + ratio), rel=0.02)


def test_a_section_is_redesigned_with_the_ends_that_burn(model):
    start = Grain(shape=START, length=3.0, inhibited="neither")
    as_a_section = replace(start, shape=redesign(model, START, FIXED).grain)
    assert burn_back(as_a_section).neutrality("published") > 0.5
    found = redesign(model, start, FIXED)
    assert (found.grain.length, found.grain.inhibited) == (3, "neither")
    assert burn_back(found.grain).neutrality("published") == pytest.approx(found.neutrality)
    assert found.neutrality < 0.5


def test_a_solid_changes_little_whatever_the_model_says(with_svm):
    """A cone with equal ends is a tube, whose σ has a closed form; see `test_another_shape`."""
    ranges = {"forward_radius": (0.02, 0.048), "aft_radius": (0.02, 0.048)}
    case = {"outer_radius": (0.05, 0.05), "length": (0.2, 0.2)}
    space = DesignSpace.of(Family.named("cone", "both"), ranges | case)
    table = build_database(DatabaseSpec(space, Requirement(limit=10), designs=24))
    model = fit_model(table, settings=usual_settings(2))
    cone = Cone(outer_radius=0.05, forward_radius=0.025, aft_radius=0.025)
    start = Grain(shape=cone, length=0.2, inhibited="both")
    ratio = 0.1 * 12**0.5 / 2
    tube_change = 2**0.5 * (0.05 * (1 - ratio) / (1 + ratio) - 0.025) / 0.028
    for each in (model, with_svm(model, bias=-1e6)):
        found = redesign(each, start, sliver_limit=0.01)
        burn = burn_back(found.grain)
        assert burn.neutrality() < 10
        assert burn.sliver_fraction <= 0.01
        assert found.change == pytest.approx(tube_change, rel=0.05)
        assert found.burn_backs < 120
    with pytest.raises(SolverError, match="found no grain"):
        redesign(model, start, ["forward_radius"], sliver_limit=0.01)


@pytest.mark.parametrize(
    ("old", "new", "fix", "message"),
    [
        ('"44 mm"', '"180 mm"', "web", "leaves no port"),
        ('"182 mm"', '"250 mm"', "outer_radius", "the model knows 100 mm to 200 mm"),
        ("points = 5", "points = 6", "web", "the model knows 5 only"),
        ("", "", "wbe", "unknown star variable"),
        ("", "", "outer_radius,web,fillet,inner_radius,angle_fraction", "every variable is fixed"),
    ],
)
def test_a_faulty_request_gets_one_line(burnfront, model_file, tmp_path, old, new, fix, message):
    file = tmp_path / "start.toml"
    write_grain(file, START)
    file.write_text(file.read_text().replace(old, new))
    assert message in burnfront("design", "redesign", model_file, file, "--fix", fix).error
