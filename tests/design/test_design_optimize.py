import re
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.hidden_grains import area_curve, curve_error, recoveries
from burnfront.design import (
    SEARCHABLE_SHAPES,
    Brief,
    DatabaseSpec,
    Goals,
    Limit,
    Requirement,
    Target,
    build_database,
    fit_model,
    optimize,
)
from burnfront.design.search.starts import proposals
from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain import Cone, Finocyl, Grain, Tube, burn_back
from burnfront.motor import read_motor, simulate
from burnfront.runtime.progress import showing_progress
from burnfront.runtime.threads import use_threads

MOTOR = read_motor(Path(__file__).parents[2] / "examples" / "bates.toml")
CASE = {"outer_radius": 0.023, "length": 0.2}
FINOCYL = Grain(
    shape=Finocyl(outer_radius=0.023, core_radius=0.007, fins=5, fin_width=0.002, fin_length=0.006),
    length=0.2,
)


def tubes(**more):
    settings = {"ranges": CASE, "shapes": ["tube"], "inhibited": "both", "effort": 0.1}
    return Brief(**settings | more)


def test_hidden_grains_are_found_again():
    assert max(each.error for each in recoveries(3, seed=5)) < 0.005


@given(
    st.lists(st.floats(0.2, 2), min_size=2, max_size=6),
    st.floats(0.7, 1.5),
    st.floats(0, 0.3),
    st.booleans(),
)
def test_the_misfit_is_the_integral_that_it_claims(values, end, start, open_end):
    places = np.linspace(start, 1, len(values))
    line = np.array([[0, 0.4, 0.4 + 1e-9, end], [1.5, 1.2, 0.6, 0.5]])
    x = np.linspace(start, 1 if open_end else 2, 200_001)
    wanted = np.interp(x, places, values, right=0)
    exact = np.linalg.norm(np.interp(x, *line, right=0) - wanted) / np.linalg.norm(wanted)
    errors = Target("area", np.column_stack([places, values]), open_end=open_end).errors(*line)
    assert errors.misfit == pytest.approx(exact, abs=2e-4)
    assert max(map(np.linalg.norm, (errors.coarse, errors.fine))) <= errors.misfit + 1e-9


def test_a_burn_that_ends_between_two_points_counts():
    target = Target("thrust", np.column_stack([np.linspace(0, 1, 41), np.ones(41)]))
    assert target.errors(np.array([0, 0.99]), np.ones(2)).misfit == pytest.approx(0.1)


def test_the_neutral_bates_has_the_textbook_length():
    ranges = {"outer_radius": 0.04, "core_radius": 0.012, "length": (0.05, 0.3)}
    brief = tubes(target=Requirement(limit=6), ranges=ranges, inhibited="neither", segments=3)
    design = optimize(brief).designs[0]
    # That length makes the first and the last area equal; the least σ lies a little above it.
    assert design.grain.length == pytest.approx(3 * 0.04 + 0.012, rel=0.04)
    assert design.figures["mean_area"] == pytest.approx(3 * burn_back(design.grain).mean_area)


def test_a_pressure_curve_gives_its_grain_back():
    firing = simulate(replace(MOTOR, grains=[FINOCYL]))
    target = Target("pressure", np.column_stack([firing.time, firing.pressure]))
    found = optimize(Brief(target=target, ranges=CASE, shapes=["finocyl"], motor=MOTOR, designs=1))
    assert found.designs[0].grain.shape.values() == pytest.approx(FINOCYL.shape.values(), rel=0.03)


def test_steps_limits_and_tolerances_of_a_tube():
    limits = [Limit("loading", "min", 0.6)]
    brief = tubes(target=Requirement(limit=20), limits=limits, step=1e-3, tolerance=2e-4, designs=1)
    (design,) = optimize(brief).designs
    # The widest port is the most neutral, and 60 % allows 23 mm × √0.4 = 14.55 mm.
    assert design.grain.shape.core_radius == 0.014
    expected = [1 - radius**2 / 23**2 for radius in (13.8, 14.2)]
    assert design.sensitivity["core_radius"]["loading"] == pytest.approx(expected)
    assert design.worst[limits[0]] == pytest.approx(1 - (14.2 / 22.8) ** 2)
    # At 0.4 mm either way, a port of 14 mm could leave only 59.4 %.
    assert optimize(replace(brief, tolerance=4e-4)).designs[0].grain.shape.core_radius == 0.013


def test_the_limit_that_blocks_is_named():
    limits = [Limit("loading", "min", 0.6), Limit("web", "min", 0.001)]
    found = optimize(tubes(target=Requirement(limit=10), limits=limits, tolerance=0))
    assert not found.designs
    assert found.nearest.figures["loading"] == pytest.approx(0.6, abs=0.005)
    assert found.nearest.broken == ("relative σ < 10",)
    assert list(found.blockers) == [limits[0], Limit("misfit", "max", 10)]
    # σ is a tube's rise over √12, so 10 % needs a port of 0.705 radii: a loading of 50.3 %.
    assert found.blockers[limits[0]].figures["loading"] == pytest.approx(0.503, abs=0.01)
    assert "loading ≥ 60 %" in found.verdict


def test_limits_that_all_fail_are_all_named():
    limits = [Limit("web", "min", 0.03), Limit("fillet", "min", 0.03)]
    found = optimize(
        tubes(
            target=Requirement(limit=90),
            limits=limits,
            ranges=CASE | {"core_radius": (0.005, 0.01)},
        )
    )
    assert not found.blockers
    assert re.search(r"web ≥ 30 mm \(.*\) and fillet ≥ 30 mm", found.verdict)


def test_no_possible_design_is_explained():
    with pytest.raises(InputError, match="leaves no propellant"):
        optimize(tubes(ranges=CASE | {"core_radius": (0.03, 0.04)}))


@pytest.mark.parametrize("shape", SEARCHABLE_SHAPES)
def test_usual_ranges_hold_possible_grains(shape):
    (space,) = Brief(ranges=CASE, shapes=[shape]).spaces
    designs = space.from_unit(space.sobol(2 if space.has_solids else 16, seed=0))
    assert space.family.summarize(designs, "relative").valid.mean() >= 0.25


def test_a_display_cancels_the_search():
    def advance(amount):
        raise KeyboardInterrupt

    with showing_progress(lambda *task: nullcontext(advance)), pytest.raises(KeyboardInterrupt):
        optimize(tubes())


@pytest.mark.parametrize("quantity", ["area", "thrust"])
def test_a_table_of_another_size_points_to_the_answer(quantity):
    firing = simulate(replace(MOTOR, grains=[FINOCYL]))
    curve = area_curve(FINOCYL) if quantity == "area" else np.c_[firing.time, firing.thrust]
    brief = Brief(target=Target(quantity, curve), ranges=CASE, shapes=["finocyl"], motor=MOTOR)
    (large,) = Brief(ranges={"outer_radius": 0.046, "length": 0.4}, shapes=["finocyl"]).spaces
    table = build_database(DatabaseSpec(large, designs=200, curves=True))
    answer = [0.046, 0.014, 5, 0.004, 0.012, 0, 0.4, 1, 0, 0]
    table = table.joined(table.evaluate(table.family, np.array([answer]), table.requirement, True))
    best = proposals(brief, brief.spaces[0], [table], seed=0)[0]
    assert best[:7] == pytest.approx([0.023, 0.007, 5, 0.002, 0.006, 0, 0.2])


def test_stored_designs_of_no_use_get_a_note(paper_table):
    with pytest.warns(BurnfrontWarning, match="no shape or range in common"):
        optimize(tubes(target=Requirement()), [paper_table])


def test_a_solid_is_found_sooner_from_the_designs_of_an_earlier_search():
    hidden = Grain(
        shape=Cone(outer_radius=0.023, forward_radius=0.006, aft_radius=0.012), length=0.2
    )
    brief = Brief(
        target=Target("area", curve := area_curve(hidden)),
        ranges=CASE,
        shapes=["cone"],
        designs=1,
        aims=(),
    )
    first = optimize(brief, keep=True)
    with use_threads(1):
        second = optimize(brief, first.tables)
    assert curve_error(first.designs[0].grain, curve) < 0.005
    assert curve_error(second.designs[0].grain, curve) < 0.005
    assert second.burn_backs < 0.7 * first.burn_backs


def test_descents_on_a_tables_curves_start_far_nearer_than_its_rows():
    ranges = CASE | {"core_radius": (0.004, 0.01), "fin_length": (0.003, 0.01), "fins": (3, 8)}
    ranges |= {"fin_width": (0.001, 0.004)}
    brief = Brief(target=Target("area", area_curve(FINOCYL)), ranges=ranges, shapes=["finocyl"])
    (space,) = brief.spaces
    table = build_database(DatabaseSpec(space, designs=200, curves=True))
    model = fit_model(table, goals=Goals(neutral=False, curve=True))
    starts = (proposals(brief, space, [stored], seed=0)[:5] for stored in (table, model))
    row, descended = (
        min(curve_error(space.family.make(design), brief.target.points) for design in designs)
        for designs in starts
    )
    assert descended < row / 2


def test_the_motors_own_pressure_limit_holds_unless_the_brief_sets_one():
    tube = Grain(shape=Tube(outer_radius=0.023, core_radius=0.01), length=0.2, inhibited="both")
    peak = simulate(replace(MOTOR, grains=[tube])).peak_pressure
    weak = replace(MOTOR, limits=replace(MOTOR.limits, max_pressure=peak / 2))
    brief = tubes(target=Target("area", area_curve(tube)), motor=weak, designs=1, aims=())
    assert not optimize(brief).designs
    assert optimize(replace(brief, limits=[Limit("peak_pressure", "max", 2 * peak)])).designs


def test_a_fixed_design_is_only_checked():
    found = optimize(tubes(target=Requirement(limit=50), ranges=CASE | {"core_radius": 0.01}))
    assert found.designs[0].grain.shape == Tube(outer_radius=0.023, core_radius=0.01)
