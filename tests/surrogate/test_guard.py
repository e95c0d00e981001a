"""The guard on the error, and the audit."""

from dataclasses import replace
from pathlib import Path

import cantera
import numpy as np
import pytest

from benchmarks.surrogate_guard import spoilt
from burnfront.errors import BurnfrontWarning
from burnfront.runtime.threads import use_threads
from burnfront.surrogate import Surrogate
from burnfront.surrogate.checking.accuracy import measure_accuracy
from burnfront.surrogate.inference.audit import Audit
from burnfront.surrogate.states import split

FRESH = np.array([0.0285, 0, 0, 0.2264, 0, 0, 0, 0, 0, 0.7451])


@pytest.fixture(scope="module")
def mixtures(gas):
    """Gas at any stage of burning, with its own fresh gas at 300 K stirred in."""
    random, count = np.random.default_rng(0), 20_000
    fresh = np.tile(FRESH, (count, 1))
    fresh[:, 0] *= np.exp(random.uniform(-1, 1, count))
    fresh /= fresh.sum(axis=1, keepdims=True)
    rho, age = random.uniform(1, 12, count), 10 ** random.uniform(-7, -5, count)
    burning = gas.advance(random.uniform(1300, 2000, count), rho, fresh, age, rtol=1e-3)
    share = random.uniform(0, 0.8, count)
    T, Y = burning.T + share * (300 - burning.T), burning.Y + share[:, None] * (fresh - burning.Y)
    return T, rho, Y


def entropy(T, rho, Y):
    states = cantera.SolutionArray(cantera.Solution("h2o2.yaml"), len(T))
    states.TDY = T, rho, Y
    return states.entropy_mass


def test_no_mixture_of_burning_and_fresh_gas_is_far_off(gas, step_model, mixtures):
    exact, model = gas.advance(*mixtures, 2e-8), replace(step_model, audited=False)
    assert np.abs(model.advance(*mixtures, 2e-8, guard=False).T - exact.T).max() > 50
    step = model.advance(*mixtures, 2e-8)
    assert np.abs(step.T - exact.T).max() < 20
    assert np.count_nonzero(~step.fell_back) > 4000


def test_a_stored_model_never_lowers_entropy(mixtures):
    model = Surrogate.load(Path(__file__).with_name("format1.model"), audit=False)
    # Reversed, its answers pass every check but this one.
    *hidden, last = model.networks.layers
    signs = np.float32([-1] * (last.shape[1] - 1) + [1])[:, None]
    model = replace(model, networks=replace(model.networks, layers=(*hidden, signs * last)))
    T, rho, Y = (values[:3000] for values in mixtures)
    before = entropy(T, rho, Y)
    bare, step = (model.advance(T, rho, Y, 1e-9, guard=guard) for guard in (False, True))
    assert (entropy(bare.T, rho, bare.Y) < before - 0.01).mean() > 0.5
    assert (entropy(step.T, rho, step.Y) > before - 2e-4)[~step.fell_back].all()


def ignition_delay(chemistry):
    """In steps, of which exact chemistry takes 375. A spoilt model may never ignite."""
    history, Y = [1500.0], FRESH
    while history[-1] < 1900 and len(history) < 2000:
        T, Y = chemistry.advance(history[-1], 4.6, Y, 2e-9)
        history.append(float(T))
    return np.interp(1900, history[-2:], [len(history) - 2, len(history) - 1])


def test_the_audit_catches_spoilt_weights(gas, step_model):
    # Corrections are small in so short a step, so it takes a gain to move the ignition.
    spoilt_model = spoilt(step_model, gain=10)
    exact = ignition_delay(gas)
    assert ignition_delay(replace(spoilt_model, audited=False)) != pytest.approx(exact, rel=0.1)
    model = replace(spoilt_model)
    with pytest.warns(BurnfrontWarning, match="exact chemistry from here on"):
        assert ignition_delay(model) == pytest.approx(exact, rel=0.03)
    assert model.audit.closed.any()
    assert model.audit.error > 0.1


def test_the_audit_of_a_sound_model_is_small_and_repeatable(step_model, unseen_states):
    audits, plain = [], replace(step_model, audited=False).advance(*split(unseen_states), 1e-8)
    for threads, order in ((1, slice(None)), (2, slice(None, None, -1))):
        model = replace(step_model)
        with use_threads(threads):
            step = model.advance(*split(unseen_states[order]), 1e-8)
        assert np.array_equal(step.Y[order], plain.Y)
        audits.append(model.audit)
    assert 0 < audits[0].error == pytest.approx(audits[1].error) and audits[0].error < 0.05
    assert 50 < audits[0].audited == audits[1].audited < 0.1 * audits[0].cells


def test_the_checks_error_is_of_the_answers_that_are_used(gas, step_model, mixtures):
    T, rho, Y = mixtures
    hot = np.column_stack([T, rho, Y])[T > 600]
    refused = step_model.falls_back(*split(hot), 2e-8)
    water = list(step_model.scope.changing).index(gas.species_index("H2O"))

    def error(cells, judged):
        before = split(cells)
        exact = (gas.advance(*before, 2e-8).Y - before[2])[:, gas.species_index("H2O")]
        learned = step_model.advance(*before, 2e-8, guard=False).Y - before[2]
        wrong = (learned[:, gas.species_index("H2O")] - exact)[judged]
        return np.sqrt(np.mean(wrong**2)) / exact.std()

    for accepted, judged in ((1500, slice(1500)), (300, slice(None))):
        cells = np.concatenate([hot[~refused][:accepted], hot[refused][:500]])
        found = measure_accuracy(step_model, cells, 2e-8)
        assert found.fallback_share == pytest.approx(500 / (500 + accepted))
        assert found.local.by_species[water] == pytest.approx(error(cells, judged))


@pytest.mark.parametrize("size", [16, 100, 800, 2048, 4096, 30_000])
def test_one_cell_in_512_is_audited_in_bursts_whatever_the_size_of_a_call(size):
    random, audit, samples = np.random.default_rng(0), Audit(("all",)), []
    audit.count[:] = 1000
    while audit.cells < 1_500_000:
        T, rho = random.uniform(1, 3000, (2, size))
        samples.append(len(audit.sample(T, rho, np.zeros(size, np.int8))))
        audit.cells += size
    assert sum(samples) == pytest.approx(audit.cells / 512, rel=0.25)
    assert sum(samples) > 14 * np.count_nonzero(samples)
