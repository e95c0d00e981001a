"""Whole motors: briefs, tables, models and redesigns."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.hidden_motors import keeps, outcomes
from burnfront.design import (
    Brief,
    DatabaseSpec,
    DesignModel,
    DesignSpace,
    Family,
    Limit,
    NoDesignError,
    Requirement,
    build_database,
    optimize,
    read_brief,
    read_design_table,
    read_target,
    redesign,
    train,
    worst_excess,
)
from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain import Finocyl, Grain, Star, Tube, burn_back, read_grain, write_grain
from burnfront.motor import Hardware, export, read_motor, simulate

EXAMPLES = Path(__file__).parents[2] / "examples"
SAMPLES = Path(__file__).parent / "samples"
BATES = read_motor(EXAMPLES / "bates.toml")
WHOLE = (EXAMPLES / "design" / "whole_motor.toml").read_text().replace("../bates", "bates")
PLAN = """
motor = "bates.toml"
[database]
shape = "tube"
designs = 200
[ranges]
outer_radius = "23 mm"
core_radius = ["6 mm", "13 mm"]
length = ["50 mm", "95 mm"]
segments = [2, 4]
throat_diameter = ["8 mm", "14 mm"]
"""


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLES / "bates.toml", tmp_path)


def tubes(*limits, **more):
    ranges = {"outer_radius": "23 mm", "length": "77 mm"} | more.pop("ranges", {})
    settings = {"shapes": ["tube"], "segments": 3, "designs": 1, "aims": (), "effort": 0.2}
    return Brief(ranges=ranges, limits=limits, motor=BATES, **settings | more)


def test_a_motor_from_a_teams_numbers(burnfront, here):
    Path("brief.toml").write_text(WHOLE + "[search]\ndesigns = 1")
    result = burnfront("design", "optimize", "brief.toml", "-o", "out", "--json").json
    assert {x["figure"] for x in result["limits"] if x["set_by"] == "default"} >= {"stack_length"}
    limits = [Limit(x["figure"], x["side"], x["bound"]) for x in result["limits"]]
    assert Limit("peak_pressure_high", "max", 6e6) in limits
    motor = read_motor("out/design-1.toml")
    assert keeps(motor, limits)
    assert not simulate(motor).alerts


@pytest.mark.slow
def test_hidden_motors_are_met_and_hold():
    assert all(each.is_met and each.holds for each in outcomes(6, seed=2027))


@pytest.mark.parametrize(
    ("name", "missed"),
    [("lower-limit", "diameter ≤ 54 mm (80.2 mm)"), ("too-long", "stack_length")],
)
def test_briefs_that_cannot_be_met(name, missed):
    found = optimize(replace(read_brief(SAMPLES / "motors" / f"{name}.toml"), effort=0.2))
    assert not found.designs
    assert missed in found.verdict


def test_a_stack_that_leaves_no_room_for_closures_gets_a_note():
    motor = read_motor(SAMPLES / "motors" / "mine.toml")
    motor = replace(motor, hardware=Hardware(diameter=0.054, length=0.2))

    def notes(length, *limits):
        ranges = {"outer_radius": 0.023, "length": length}
        brief = Brief(motor=motor, shapes=["tube"], ranges=ranges, limits=limits, effort=0.1)
        return str(optimize(brief).designs[0].view().notes)

    assert "leaves only 4.9 mm" in notes(0.195)
    assert "leaves only" not in notes(0.15)
    assert "leaves only" not in notes(0.195, Limit("stack_length", "max", 0.2))


def test_a_lower_limit_leaves_the_upper_one():
    brief = read_brief(SAMPLES / "motors" / "lower-limit.toml")
    found = optimize(replace(brief, motor=replace(brief.motor, hardware=Hardware())))
    assert not found.designs
    assert "Relax peak_pressure_high ≤ 6 MPa (to 1" in found.verdict


def test_a_far_limit_is_named_with_how_far_it_must_give():
    impulse = Limit("total_impulse", "min", "1000 N*s")
    found = optimize(tubes(impulse, Limit("peak_pressure", "max", "0.02 MPa"), tolerance=0))
    ((limit, design),) = found.blockers.items()
    assert limit.figure == "peak_pressure_high"
    firings = [
        simulate(replace(BATES, grains=[Grain(shape=shape, length=0.077)] * 3))
        for shape in (Tube(outer_radius=0.023, core_radius=r) for r in np.arange(5, 12, 0.1) / 1e3)
    ]
    firings = [each for each in firings if each.total_impulse >= 1000 and each.port_to_throat >= 2]
    least = min(each.peak_pressure_high for each in firings)
    assert design.worst[limit] == pytest.approx(least, rel=0.01)
    assert f"(to {least / 1e6:.1f}"[:6] in found.verdict


def test_the_high_peak_pressure_is_judged_unless_the_brief_says_otherwise():
    firing = simulate(BATES)
    between = Limit("peak_pressure", "max", (firing.peak_pressure + firing.peak_pressure_high) / 2)
    brief = tubes(between, ranges={"core_radius": "8 mm"}, tolerance=0)
    assert not optimize(brief).designs
    assert optimize(replace(brief, peak_pressure="nominal")).designs


def test_stepped_cores_and_an_aft_grain_are_found_from_their_thrust(here):
    cores = [Tube(outer_radius=0.023, core_radius=radius) for radius in (0.007, 0.009)]
    fins = Finocyl(outer_radius=0.023, core_radius=0.009, fins=4, fin_width=0.002, fin_length=0.005)
    grains = [*(Grain(shape=each, length=0.08) for each in cores), Grain(shape=fins, length=0.06)]
    export("curve.csv", simulate(replace(BATES, grains=grains)))
    Path("brief.toml").write_text(
        'motor = "bates.toml"\n[target]\nthrust = "curve.csv"\n[search]\ndesigns = 1\naims = []\n'
        '[grain]\nshape = "tube"\nouter_radius = "23 mm"\nlength = "80 mm"\nsegments = 3\n'
        'core_step = ["0 mm", "4 mm"]\n[grain.aft]\nshape = "finocyl"\nfins = 4\n'
        'fin_width = "2 mm"\nfin_length = "5 mm"\ncore_radius = "9 mm"\nlength = ["4 cm", "9 cm"]'
    )
    (design,) = optimize(read_brief("brief.toml")).designs
    sizes = [(grain.shape.core_radius, grain.length) for grain in design.motor.grains]
    np.testing.assert_allclose(sizes, [(0.007, 0.08), (0.009, 0.08), (0.009, 0.06)], rtol=0.01)


@pytest.mark.parametrize("name", ["log.csv", "motor.eng"])
def test_a_measured_target_loses_its_ignition_delay(here, name):
    firing, time = simulate(BATES), np.arange(0, 6, 0.002)
    thrust = np.interp(time - 0.8, firing.time, firing.thrust) * ((time - 0.77) / 0.06).clip(0, 1)
    noise = np.random.default_rng(0).normal(12, 1, len(time))
    np.savetxt(
        "log.csv", np.c_[time, thrust + noise], "%g", ",", header="time_s,thrust_N", comments=""
    )
    rows = "".join(f"{t - 0.5:.3f} {f:.1f}\n" for t, f in np.c_[time, thrust][380:1900:5])
    Path("motor.eng").write_text(f"J400 54 290 P 0.56 1.0 Example\n{rows}")
    with pytest.warns(BurnfrontWarning) as notes:
        points = read_target(name, "thrust").points
    delay = float(re.search(r"delay of ([\d.]+) s", str(notes[-1].message))[1])
    assert delay == pytest.approx(0.8 if name == "log.csv" else 0.3, abs=0.015)
    times = np.linspace(0.1, 0.98, 50) * firing.burn_time
    wanted = np.interp(times, firing.time, firing.thrust)
    np.testing.assert_allclose(np.interp(times, *points.T), wanted, rtol=0.02)
    assert points[points[:, 1] > 200, 0].max() == pytest.approx(firing.burn_time, abs=0.015)


def test_a_model_of_motors_maps_where_limits_hold_and_redesigns_a_motor_file(burnfront, here):
    Path("plan.toml").write_text(PLAN)
    burnfront("design", "database", "plan.toml", "-o", "t.csv", "--designs", 100)
    assert burnfront("design", "database", "plan.toml", "-o", "t.csv", "--grow").code == 0
    table = read_design_table("t.csv")
    firing = simulate(table.family.make(table.valid.designs[7]))
    assert table.valid.frame["peak_pressure_high"].iloc[7] == pytest.approx(
        firing.peak_pressure_high
    )

    goals = ["--learn", "peak_pressure_high=..3.5MPa", "--learn", "impulse=1000N*s.."]
    assert burnfront("design", "train", "t.csv", *goals, "-o", "m.model").code == 0
    model = DesignModel.load("m.model")
    unseen = model.space.from_unit(np.random.default_rng(3).random((60, model.space.dimensions)))
    firings = [simulate(table.family.make(design)) for design in unseen]
    holds = np.array([f.peak_pressure_high < 3.5e6 and f.total_impulse > 1000 for f in firings])
    assert holds.sum() > 3
    assert ((model.margin_of(unseen) > 0) == holds).mean() >= 0.95

    assert simulate(BATES).peak_pressure_high > 3.5e6
    run = burnfront("design", "redesign", "m.model", "bates.toml", "-o", "new.toml", "--json")
    firing = simulate(read_motor("new.toml"))
    assert 3.4e6 < firing.peak_pressure_high <= 3.5e6
    assert firing.total_impulse >= 1000
    assert run.json["change"] < 0.25


def test_with_no_neutral_design_the_flattest_is_given(burnfront, here):
    ranges = {"outer_radius": (0.023, 0.023), "core_radius": (0.008, 0.008), "length": (0.02, 0.3)}
    table = build_database(
        DatabaseSpec(DesignSpace.of(Family(Tube, "neither"), ranges), designs=32)
    )
    with pytest.warns(BurnfrontWarning, match="0 of 32 designs"):
        train(table).model.save("m.model")
    write_grain("long.toml", replace(BATES.grains[0], length=0.2))
    run = burnfront("design", "redesign", "m.model", "long.toml", "-o", "new.toml")
    flattest = read_grain("new-nearest.toml")
    assert (run.code, Path("new.toml").exists()) == (1, False)
    assert flattest.length == pytest.approx(1.5 * 0.046 + 0.5 * 0.016, rel=0.03)
    assert f"σ = {burn_back(flattest).neutrality():.3g}" in run.err


@pytest.mark.parametrize("web", [0.008, 0.013, 0.018])
def test_from_no_neutral_design_the_search_goes_on_by_burn_back(web):
    ranges = {"outer_radius": (0.04, 0.04), "points": (3, 12), "inner_radius": (0, 0.028)}
    ranges |= {"web": (web, web), "fillet": (0, 0.008), "angle_fraction": (0.05, 1)}
    space = DesignSpace.of(Family(Star), ranges)
    dense = build_database(DatabaseSpec(space, designs=20_000))
    assert ((dense.ratio < 1) & (dense.frame["sliver_fraction"] <= 0.15)).any()
    start = Star(
        outer_radius=0.04, points=6, inner_radius=0.008, web=web, fillet=0.002, angle_fraction=0.6
    )
    burn = burn_back(
        redesign(dense.rows(np.flatnonzero(dense.ratio > 4)[:300]), start, (), 0.15).grain
    )
    assert burn.neutrality() < 0.5
    assert burn.sliver_fraction <= 0.15


def test_a_motors_stack_is_kept_or_refused():
    ranges = {"outer_radius": (0.023, 0.023), "core_radius": (0.005, 0.02)}
    spec = DatabaseSpec(DesignSpace.of(Family(Tube), ranges), Requirement(limit=2.5), designs=8)
    table = build_database(spec)
    with pytest.raises(NoDesignError, match="The nearest"):
        redesign(replace(table, requirement=Requirement(limit=0.01)), BATES)
    odd = [replace(BATES.grains[0], length=length) for length in (0.05, 0.06, 0.07)]
    with pytest.raises(InputError, match="grains must be equal"):
        redesign(table, replace(BATES, grains=odd))


def test_the_worst_excess_is_a_share():
    firing = simulate(BATES)
    limits = [
        Limit("peak_pressure", "max", firing.peak_pressure / 1.2),
        Limit("web", "min", "1 mm"),
    ]
    assert worst_excess(firing, limits) == pytest.approx(0.2, abs=0.005)
    assert worst_excess(firing, limits[1:]) < 0
