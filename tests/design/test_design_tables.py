from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from burnfront.design import build_database, read_design_table, read_spec, write_design_table
from burnfront.errors import InputError
from burnfront.grain import Star, burn_back
from burnfront.runtime.threads import use_threads

SAMPLES = Path(__file__).parent / "samples"
SPEC = """
[database]
require = ["web > fillet"]
limit = 2
[ranges]
points = [4, 6]
outer_radius = "3 in"
inner_radius = ["5 mm", "20 mm", 4]
web = ["4 mm", "84 mm", 5]
fillet = "4 mm"
angle_fraction = [0.3, 0.7, 3]
"""


@pytest.mark.parametrize(
    ("metric", "counts"),
    [("published", [49_500, 11_524, 7_564, 30_412]), ("relative", [49_500, 4_865, 3_837, 40_798])],
)
def test_the_papers_counts(burnfront, tmp_path, metric, counts):
    options = ["--metric", metric, "-o", tmp_path / "t.parquet", "--json"]
    result = burnfront("design", "database", "paper", *options).json
    assert [result[key] for key in ("designs", "neutral", "near", "excluded")] == counts


def test_a_users_grid_says_why_designs_are_excluded(tmp_path):
    (tmp_path / "spec.toml").write_text(SPEC)
    table = build_database(read_spec(tmp_path / "spec.toml"))
    assert len(table) == 3 * 4 * 5 * 3
    reasons = table.frame.groupby(table.frame["web"].round(3))["reason"].unique()
    assert list(reasons[0.004]) == ["breaks the condition web > fillet"]
    assert list(reasons[0.084]) == ["web + fillet leaves no port inside outer_radius"]
    row = table.valid.frame.iloc[50]
    star = Star(**{variable.name: row[variable.name] for variable in Star.variables()})
    assert row["neutrality"] == pytest.approx(burn_back(star).neutrality())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"3 in"', "3", "no unit"),
        ("[4, 6]", "[6, 4]", "smaller end first"),
        ("[4, 6]", "[4, 6, 8]", "not as a list of values"),
        ("[4, 6]", "[4.5, 6]", "whole number"),
        ("0.7, 3]", "0.7]", "needs a count for angle_fraction"),
        ("0.7, 3]", "0.7, 1000000]", "from 1 to 10,000,000"),
        ('fillet = "4 mm"', "", "no value or range for fillet"),
        ('fillet = "4', 'filet = "4', "did you mean 'fillet'"),
        ("web > fillet", "web > 3", "unknown variable"),
        ("limit = 2", "limit = [2]", "above zero"),
        ("limit = 2", 'shape = "custom"', "is drawn"),
    ],
)
def test_a_faulty_plan_gets_one_line(burnfront, tmp_path, old, new, message):
    (tmp_path / "spec.toml").write_text(SPEC.replace(old, new))
    run = burnfront("design", "database", tmp_path / "spec.toml", "-o", tmp_path / "t.csv")
    assert message in run.error


def test_sobol_spans_the_ranges_with_any_number_of_threads(published):
    spec = replace(published, sampling="sobol", designs=9000)
    with use_threads(1):
        table = build_database(spec, seed=3)
    with use_threads(3):
        pd.testing.assert_frame_equal(table.frame, build_database(spec, seed=3).frame)
    np.testing.assert_allclose(
        [table.space.low, table.space.high], [spec.space.low, spec.space.high]
    )


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
def test_a_table_survives_its_file(tmp_path, suffix):
    (tmp_path / "spec.toml").write_text(SPEC)
    table = build_database(read_spec(tmp_path / "spec.toml"))
    write_design_table(tmp_path / f"t{suffix}", table)
    again = read_design_table(tmp_path / f"t{suffix}")
    assert again.requirement == table.requirement
    pd.testing.assert_frame_equal(again.frame, table.frame, check_index_type=False)


def test_the_stored_sample_opens_and_a_newer_one_is_refused(tmp_path):
    assert read_design_table(SAMPLES / "stars.csv").counts()["designs"] == 40
    pd.read_csv(SAMPLES / "stars.csv").assign(format_version=2).to_csv(tmp_path / "new.csv")
    with pytest.raises(InputError, match="newer burnfront"):
        read_design_table(tmp_path / "new.csv")
    with pytest.raises(InputError, match="records its measure as published"):
        read_design_table(SAMPLES / "stars.csv", measure="relative")


@pytest.mark.parametrize(
    "text",
    [
        "points,outer_radius [mm],inner_radius [mm],web [mm],fillet [mm],angle_fraction\n"
        "5,139,26,37,7,0.78\n",
        "Past designs\n\nMotor;N;Re (cm);Ri (mm);w (mm);f (mm);e\nA-1;5;13,9;26;37;7;0,78\n",
        "Points,Outer Radius,inner_radius_mm,Web,Fillet,Angle fraction,F [N]\n"
        "5,139 mm,26,0.037 m,7mm,0.78,900\n",
    ],
)
def test_a_users_table_is_burnt_back(tmp_path, text):
    (tmp_path / "mine.csv").write_text(text)
    table = read_design_table(tmp_path / "mine.csv", measure="published")
    assert table.frame["neutrality"][0] == pytest.approx(0.870, abs=5e-4)


def test_a_users_own_neutralities_must_fit_their_measure(tmp_path):
    (tmp_path / "mine.csv").write_text("N,Re,Ri,w,f,e,sigma\n5,139,26,37,7,0.78,0.9\n")
    with pytest.raises(InputError, match="no unit"):
        read_design_table(tmp_path / "mine.csv")
    with pytest.raises(InputError, match="name their measure with measure"):
        read_design_table(tmp_path / "mine.csv", length_unit="mm")
    table = read_design_table(tmp_path / "mine.csv", length_unit="mm", measure="published")
    assert table.frame["neutrality"][0] == 0.9
