import numpy as np
import pytest
from pytest import approx

from burnfront.fields import open_fields
from burnfront.studies import regimes, regimes_demo
from burnfront.surrogate import Effort, Surrogate

pytestmark = pytest.mark.filterwarnings("ignore:.* cells to the induction length")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("demo")


@pytest.fixture(scope="module")
def study(folder):
    size = {"length": "50 induction lengths", "height": "8 induction lengths", "snapshots": 5}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CC", "no-such-compiler")
        return regimes.run(folder, effort=Effort(steps=300, examples=20_000, width=24), **size)


def test_a_small_demo_leaves_its_report_runs_and_models(study, folder):
    figures, text = regimes_demo.write(study, folder)
    assert "premixed gas" in text and sum(figures["sizes"]) == approx(1)
    assert figures["networks"]["local"]["by_species"]["H2O"] < 0.5
    assert "verdict" not in figures["networks"]
    assert abs(figures["step"]["driven"]["front_speed_error"]) < 0.01
    assert all((folder / name).exists() for name in regimes_demo.FILES)
    page = (folder / "regimes.html").read_text()
    assert all(part in page for part in ("The two runs", "Feature importance", "Local networks"))

    model, data = Surrogate.load(folder / "rates.model"), open_fields(folder / "stratified.nc")
    hot = data["T"].values >= 600
    Y = np.stack([data[f"Y_{name}"].values[hot] for name in model.species], -1)
    cells = data["T"].values[hot], data["rho"].values[hot], Y
    exact, water = model.mechanism.production_rates(*cells), model.species.index("H2O")
    error = (model.production_rates(*cells, guard=False) - exact)[:, water]
    expected = np.sqrt(np.mean(error**2)) / exact[:, water].std()
    assert figures["networks"]["local"]["by_species"]["H2O"] == approx(expected, rel=1e-3)


def test_the_solver_refuses_a_model_of_rates(study, burnfront, tmp_path):
    study.rates.model.save(tmp_path / "rates.model")
    options = ("--chemistry", tmp_path / "rates.model", "-o", tmp_path / "run.nc")
    assert "only rates" in burnfront("detonation", "run", "planar", *options).error
    assert not (tmp_path / "run.nc").exists()


def test_a_step_model_drives_the_solver_with_its_own_mechanism(study, burnfront, tmp_path):
    model = tmp_path / "step.model"
    study.step.model.save(model)
    run = ("detonation", "run", "planar", "--chemistry", model, "-o", tmp_path / "run.nc")
    found = burnfront(*run, "--mechanism", "h2o2.yaml", "--steps", 30, "--json").json
    assert found["steps"] == 30
    assert 0 < found["network_heat_share"] <= 1
    assert "trained for h2o2.yaml" in burnfront(*run, "--mechanism", "gri30.yaml").error
