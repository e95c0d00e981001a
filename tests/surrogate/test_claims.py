"""The manual's figures for accuracy, at the default effort and at their stated values."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks import surrogate_guard, surrogate_steps
from burnfront.chemistry import Mechanism
from burnfront.detonation import load_case, simulate
from burnfront.fields import open_fields
from burnfront.studies import regimes
from burnfront.surrogate import Conditions, Effort, check, train
from burnfront.surrogate.checking.flame_trial import burn

pytestmark = pytest.mark.slow


def assert_only_speed_can_count_against(found):
    *others, speed = found.findings
    assert [finding.topic for finding in others if not finding.passes] == []
    assert found.worth_using == speed.passes == (found.timing.speed_up > 1.25)
    assert found.verdict.startswith("Worth using") == found.worth_using


def test_hydrogen_is_never_badly_wrong(shared_data):
    folder = shared_data / "detonation"
    gas = Mechanism.load(folder / "LiDryer.yaml")
    model = train(open_fields(folder / "injector.nc"), gas, effort=Effort(baseline=False))
    random = np.random.default_rng(0)
    assert surrogate_guard.worst_mixture(replace(model), random) < 20
    assert surrogate_guard.worst_ignition(replace(model), random) < 0.03
    case = load_case("stratified", start=folder / "stratified.nc")
    assert simulate(case, gas, model).network_heat_share > 0.95

    spoilt = surrogate_guard.spoilt(model)
    with pytest.warns(match="exact chemistry from here on"):
        speed = simulate(case, gas, spoilt).front_speed
    assert speed == pytest.approx(simulate(case, gas).front_speed, rel=0.01)


def test_methane_flames_pass_the_check_and_burn_all_over_their_range():
    gas, conditions = Mechanism.load("gri30.yaml"), Conditions("flame", "CH4")
    model = train(conditions, gas)
    assert_only_speed_can_count_against(check(model))
    flames = burn(model, surrogate_steps.mixtures(gas, conditions, 5), 1e-6).figures
    assert np.abs(flames["speed_errors"]).max() < 0.01
    assert np.abs([flames["peak_errors"][name] for name in ("CO", "OH")]).max() < 0.05
    assert flames["network_heat_share"] > 0.99
    assert model.scope.job.steps == (3e-7, 3e-6)


@pytest.mark.filterwarnings("ignore:.* cells to the induction length")
def test_the_demos_surrogate_drives_the_unseen_run_and_passes_the_check(tmp_path):
    study = regimes.run(tmp_path)
    assert_only_speed_can_count_against(study.step)
    assert study.driven.front_speed == pytest.approx(study.test.front_speed, rel=1e-3)
    assert study.driven.network_heat_share > 0.9
    assert study.rates.accuracy.local.mean < study.rates.accuracy.baseline.mean
