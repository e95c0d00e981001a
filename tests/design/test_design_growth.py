"""Tables of whole grains, and databases that resume, grow and run on Dask."""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from burnfront.design import DesignTable, build_database, read_design_table, read_spec
from burnfront.grain import Cone, Grain, burn_back
from burnfront.runtime.progress import showing_progress

PLAN = """
[database]
shape = "finocyl"
designs = 600
limit = 8
require = ["fin_length > fin_width"]
[ranges]
outer_radius = "50 mm"
length = ["100 mm", "300 mm"]
core_radius = ["8 mm", "55 mm"]
fins = [3, 8]
fin_width = ["2 mm", "8 mm"]
fin_length = ["3 mm", "20 mm"]
"""


@pytest.fixture
def plan(tmp_path):
    (tmp_path / "plan.toml").write_text(PLAN)
    return tmp_path / "plan.toml"


@pytest.fixture
def burnt(monkeypatch):
    """The sizes of the batches that are burnt back."""
    sizes, evaluate = [], DesignTable.evaluate_in_parts

    def counted(family, designs, *more):
        sizes.append(len(designs))
        return evaluate(family, designs, *more)

    monkeypatch.setattr(DesignTable, "evaluate_in_parts", counted)
    return sizes


def test_a_table_of_solids(burnfront, tmp_path):
    (tmp_path / "plan.toml").write_text(
        '[database]\nshape = "cone"\ninhibited = "forward"\n[ranges]\nouter_radius = "40 mm"\n'
        'length = "0.1 m"\nforward_radius = ["5 mm", "15 mm", 2]\n'
        'aft_radius = ["10 mm", "20 mm", 3]'
    )
    assert (
        burnfront("design", "database", tmp_path / "plan.toml", "-o", tmp_path / "t.csv").code == 0
    )
    table = read_design_table(tmp_path / "t.csv")
    cone = Cone(outer_radius=0.04, forward_radius=0.015, aft_radius=0.02)
    burn = burn_back(Grain(shape=cone, length=0.1, inhibited="forward"), table.curves.depth[5])
    assert table.frame["neutrality"][5] == pytest.approx(burn.neutrality())
    np.testing.assert_allclose(0.1 * table.curves.perimeter[5], burn.area, atol=1e-6)


@pytest.mark.parametrize("sampling", ["sobol", "active"])
def test_an_interrupted_database_resumes(plan, tmp_path, burnt, sampling):
    spec, done = replace(read_spec(plan), sampling=sampling), []
    whole = build_database(spec)

    def advance(amount):
        done.append(amount)
        if sum(done) >= 250:
            raise KeyboardInterrupt

    with showing_progress(lambda *task: nullcontext(advance)), pytest.raises(KeyboardInterrupt):
        build_database(spec, journal=tmp_path / "journal")
    burnt.clear()
    resumed = build_database(spec, journal=tmp_path / "journal")
    assert sum(burnt) <= 350
    pd.testing.assert_frame_equal(resumed.frame, whole.frame)


def test_a_table_grows_by_what_it_lacks(burnfront, plan, tmp_path, burnt):
    file = tmp_path / "t.csv"
    burnfront("design", "database", plan, "-o", file, "--designs", 100)
    small = read_design_table(file)
    burnt.clear()
    assert (
        burnfront("design", "database", plan, "-o", file, "--grow", "--json").json["designs"] == 600
    )
    assert burnt[-1] == 500
    pd.testing.assert_frame_equal(read_design_table(file).frame[:100], small.frame)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["plan.toml", "t.csv"]


def test_growing_loses_nothing(burnfront, plan, tmp_path):
    file = tmp_path / "t.csv"
    burnfront("design", "database", plan, "-o", file, "--designs", 10)
    assert "cannot join" in burnfront("design", "database", "paper", "-o", file, "--grow").error
    pd.read_csv(file).assign(notes="flown").to_csv(file, index=False)
    assert "would be lost" in burnfront("design", "database", plan, "-o", file, "--grow").error
    assert len(pd.read_csv(file)["notes"]) == 10


def test_a_cluster_builds_the_same_table(burnfront, plan, tmp_path):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **settings) as cluster:
        options = ["-o", tmp_path / "t.parquet", "--scheduler", cluster.scheduler_address]
        assert burnfront("design", "database", plan, *options).code == 0
        assert cluster.scheduler.n_tasks == 2
    built = read_design_table(tmp_path / "t.parquet")
    columns = list(built.frame)
    expected = build_database(read_spec(plan)).frame[columns]
    pd.testing.assert_frame_equal(built.frame, expected, check_index_type=False)
