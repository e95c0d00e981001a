"""Briefly trained models of hydrogen in air, from the built-in solver's planar wave."""

import warnings

import numpy as np
import pytest

from benchmarks.surrogate_guard import spoilt
from burnfront.chemistry import Mechanism
from burnfront.detonation import load_case, simulate
from burnfront.regimes import fit_regimes
from burnfront.surrogate import Job
from burnfront.surrogate.states import read_states
from burnfront.surrogate.training.pipeline import Effort, train

STEPS = (1e-9, 2e-8)


@pytest.fixture(scope="session")
def gas():
    return Mechanism.load("h2o2.yaml")


@pytest.fixture(scope="session")
def assert_same_changes():
    def check(ours, theirs, before):
        """To single precision, in which the networks run."""
        size = np.abs(theirs - before).max(axis=0)
        assert (np.abs(ours - theirs).max(axis=0) <= 1e-4 * size + 1e-15).all()

    return check


def planar_run(gas, path, **changes):
    case = load_case("planar", resolution=10, steps=600, snapshots=30, **changes)
    with warnings.catch_warnings(action="ignore"):
        return simulate(case, gas, output=path).snapshots


@pytest.fixture(scope="session")
def training_run(gas, tmp_path_factory):
    return planar_run(gas, tmp_path_factory.mktemp("runs") / "training.nc", overdrive=1.1)


@pytest.fixture(scope="session")
def unseen_run(gas, tmp_path_factory):
    path = tmp_path_factory.mktemp("runs") / "unseen.nc"
    return planar_run(gas, path, overdrive=1.15, mixture="H2:2.2,O2:1,N2:3.76")


@pytest.fixture(scope="session")
def unseen_states(gas, unseen_run):
    return read_states([unseen_run], gas)


@pytest.fixture(scope="session")
def regimes(training_run):
    return fit_regimes([training_run], clusters=3)


@pytest.fixture(scope="session")
def rates_model(gas, training_run, regimes):
    return train([training_run], gas, regimes, Job("rates", steps=STEPS), Effort(2000, 100_000, 32))


@pytest.fixture(scope="session")
def step_model(gas, training_run, regimes):
    effort = Effort(14_000, 300_000, baseline=False)
    return train([training_run], gas, regimes, Job("step", steps=STEPS), effort)


@pytest.fixture(scope="session")
def spoilt_model(step_model):
    return spoilt(step_model)
