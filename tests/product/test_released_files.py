"""Files that release 0.1.0 wrote give the answers that it gave. Never make them anew.

`tests/support/released_files.py` made them, and `tests/web` has that release's saved page.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from released_files import answers, case

from burnfront.design import DesignTable, build_database, read_brief, read_design_table, read_spec
from burnfront.detonation import simulate
from burnfront.errors import BurnfrontWarning
from burnfront.fields import open_fields
from burnfront.motor import reduce_log

FILES = Path(__file__).with_name("released")
THEN = json.loads((FILES / "answers.json").read_text())


@pytest.fixture(autouse=True)
def released(tmp_path, monkeypatch):
    shutil.copytree(FILES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_each_file_gives_what_it_gave():
    now = answers()
    assert {*now, "finished run"} == set(THEN)
    for name, values in now.items():
        assert list(np.asarray(values)) == approx(THEN[name], rel=1e-5), name


def test_flight_files_hold_their_motor():
    impulse, _, mass = THEN["motor.ric"]
    for name in ("motor.eng", "motor.rse"):
        burn = reduce_log(name)
        assert (burn.total_impulse, burn.propellant_mass) == approx((impulse, mass), rel=1e-3)


def test_briefs_open():
    for name in ("neutral_star", "boost_sustain", "finocyl_3d"):
        assert read_brief(f"examples/design/{name}.toml").limits


@pytest.mark.filterwarnings("ignore:(with|the wave)")
def test_an_unfinished_run_goes_on():
    before = open_fields("unfinished.nc")["T"].values
    with pytest.warns(BurnfrontWarning, match="resuming .* from step 20"):
        run = simulate(case(), output=Path("unfinished.nc"))
    np.testing.assert_array_equal(run.snapshots["T"][:3], before)
    assert run.snapshots["T"][-1].values == approx(THEN["finished run"], rel=1e-3)


def test_an_unfinished_table_goes_on(monkeypatch):
    (part,) = Path("unfinished.csv.partial").iterdir()
    saved, burnt = read_design_table(part), []
    evaluate = DesignTable.evaluate_in_parts

    def counted(family, designs, *others):
        burnt.append(len(designs))
        return evaluate(family, designs, *others)

    monkeypatch.setattr(DesignTable, "evaluate_in_parts", counted)
    table = build_database(read_spec("plan.toml"), journal=part.parent)
    assert sum(burnt) == len(table) - len(saved)
    whole = read_design_table("table.parquet")
    pd.testing.assert_frame_equal(table.frame, whole.frame, check_like=True)


def test_curves_are_predicted_for_a_table_of_curves_with_no_notes(burnfront):
    run = burnfront("design", "predict", "goals.model", "table.csv", "-o", "predicted.csv")
    assert (run.code, run.err) == (0, "")
    assert {"curve_63", "estimated_curve_63"} <= set(pd.read_csv("predicted.csv"))
