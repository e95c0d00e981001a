from dataclasses import replace
from pathlib import Path

import cantera
import numpy as np
import pytest

from burnfront.errors import InputError
from burnfront.runtime.threads import use_threads
from burnfront.surrogate import Job, Surrogate
from burnfront.surrogate.inference.routing import Routing
from burnfront.surrogate.states import split, state_fields
from burnfront.surrogate.training.examples import Labeller
from burnfront.surrogate.training.pipeline import Effort, train

AIR_AND_HYDROGEN = "H2:2,O2:1,N2:3.76"


def state(T, atmospheres, moles=AIR_AND_HYDROGEN):
    solution = cantera.Solution("h2o2.yaml")
    solution.TPX = T, atmospheres * cantera.one_atm, moles
    return solution


def elements(gas, Y):
    return (Y / gas.weights) @ np.array([one.atoms for one in gas.kinetics.species])


def wild_states(cells=2000):
    random = np.random.default_rng(0)
    Y = 10 ** random.uniform(-9, 0, (cells, 10))
    T, rho = random.uniform(300, 4000, cells), 10 ** random.uniform(-2, 2, cells)
    return T, rho, Y / Y.sum(axis=1, keepdims=True)


def test_rates_are_learnt_for_a_run_never_seen(gas, rates_model, unseen_states):
    cells = split(unseen_states)
    exact, learnt = gas.production_rates(*cells), rates_model.production_rates(*cells, guard=False)
    majors = [gas.species.index(name) for name in ("H2", "O2", "H2O", "H")]
    assert ((learnt - exact).std(axis=0)[majors] < 0.1 * exact.std(axis=0)[majors]).all()
    assert np.abs(elements(gas, learnt)).max() < 1e-12 * np.abs(learnt).max()


def test_bare_networks_ignite_fresh_gas_as_cantera_does(step_model):
    solution = state(1550, 28)
    T, rho, Y = solution.TDY
    network = cantera.ReactorNet([cantera.IdealGasReactor(solution, clone=False)])
    times, exact, learnt = 5e-9 * np.arange(1, 600), [], []
    for time in times:
        network.advance(time)
        T, Y = step_model.advance(T, rho, Y, 5e-9, guard=False)
        exact.append(solution.T)
        learnt.append(T)
    delays = [np.interp(1950, np.maximum.accumulate(path), times) for path in (exact, learnt)]
    assert delays[1] == pytest.approx(delays[0], rel=0.05)
    assert learnt[-1] == pytest.approx(exact[-1], abs=10)


def test_bare_networks_conserve_even_where_they_know_nothing(gas, step_model):
    T, rho, Y = wild_states()
    # Denser soups of radicals would pass the top of the species' fits, where nothing can step them.
    rho = rho.clip(max=3)
    step = step_model.advance(T, rho, Y, 1e-8, guard=False)
    assert step.Y.min() >= 0
    assert np.abs(step.Y - Y)[~step.fell_back].max() > 0.01
    # What the networks cannot step is flagged, and gets exact chemistry.
    assert 0 < step.fell_back.mean() < 0.9
    assert np.array_equal(step.Y[step.fell_back], gas.advance(T, rho, Y, 1e-8).Y[step.fell_back])
    np.testing.assert_allclose(elements(gas, step.Y), elements(gas, Y), rtol=1e-12)
    before, after = gas.properties(T, rho, Y), gas.properties(step.T, rho, step.Y)
    assert (np.abs(after.energy - before.energy) < 0.01 * after.cv).all()


def test_equilibrium_stays_put_and_cold_gas_stays_cold(step_model, rates_model):
    burnt = state(1550, 28)
    burnt.equilibrate("UV")
    for solution in (burnt, state(300, 1), state(590, 50)):
        T, rho, Y = solution.TDY
        step = step_model.advance(T, rho, Y, 2e-8, guard=False)
        assert pytest.approx(T, abs=1e-4) == step.T
        assert pytest.approx(Y, abs=1e-8) == step.Y
        assert np.abs(rates_model.production_rates(T, rho, Y, guard=False)).max() < 1
    assert not step_model.advance(*state(300, 1).TDY, 1e-8).fell_back


@pytest.mark.parametrize(
    ("solution", "dt"),
    [
        (state(1500, 0.5), 1e-8),
        (state(1500, 500), 1e-8),
        (state(1500, 28, "H2:8,O2:1,N2:3.76"), 1e-8),
        (state(1500, 28, "O2:1,N2:3.76"), 1e-8),
        (state(1500, 28, "H2:2,O2:1,N2:3.7,AR:0.06"), 1e-8),
        (state(400, 1, "H2:2,O2:1,N2:3.76,H:0.1"), 1e-8),
        (state(1500, 28), 0.9e-9),
        (state(1500, 28), 2.1e-8),
        (state(595, 100), 1e3),
    ],
)
def test_what_the_networks_do_not_know_gets_the_exact_answer(gas, step_model, solution, dt):
    known = state(1500, 28).TDY
    cells = [np.array(pair) for pair in zip(known, solution.TDY, strict=True)]
    step, exact = step_model.advance(*cells, [1e-8, dt]), gas.advance(*cells, [1e-8, dt])
    assert step.fell_back.tolist() == [False, True]
    assert np.array_equal(step.Y[1], exact.Y[1])
    assert not np.array_equal(step.Y[0], exact.Y[0])


def test_a_stored_limit_on_density_is_kept(step_model):
    T, rho, Y = state(1500, 28).TDY
    fussy = replace(step_model, scope=replace(step_model.scope, least_density=rho))
    assert fussy.advance(T, [0.99 * rho, 1.01 * rho], Y, 1e-8).fell_back.tolist() == [True, False]


def test_a_species_given_twice_is_refused(gas, training_run):
    with pytest.raises(InputError, match="Y_oh: it holds that species twice"):
        state_fields(training_run.assign(Y_oh=training_run.Y_OH), gas)


def test_the_guard_rejects_unphysical_mixtures_and_accepts_an_unseen_run(
    gas, step_model, rates_model, unseen_states
):
    assert step_model.falls_back(*split(unseen_states), 1e-8).mean() < 0.02
    cells = wild_states()
    assert step_model.falls_back(*cells, 1e-8).all()
    assert np.array_equal(rates_model.production_rates(*cells), gas.production_rates(*cells))


def test_cells_are_routed_as_the_regime_map_labels_them(gas, step_model, regimes, unseen_states):
    hot = unseen_states[unseen_states[:, 0] > 600]
    T, rho, Y = split(hot)
    columns = {"T": T, "rho": rho, "p": gas.properties(T, rho, Y).pressure}
    columns |= {f"Y_{name}": values for name, values in zip(gas.species, Y.T, strict=True)}
    shape = (3, len(regimes.features), len(regimes.features))
    for rule in (regimes, replace(regimes, metrics=np.random.default_rng(0).normal(size=shape))):
        routed = Labeller(gas, step_model.scope, Routing.of(rule, gas)).regimes_of(hot)
        assert len(set(routed)) > 1
        assert np.array_equal(routed, rule.label(columns))


def test_a_cell_gets_one_answer_whatever_its_company(step_model, unseen_states):
    order = np.random.default_rng(0).permutation(len(unseen_states))
    with use_threads(1):
        straight = step_model.advance(*split(unseen_states), 1e-8)
    with use_threads(3):
        shuffled = step_model.advance(*split(unseen_states[order]), 1e-8)
    assert np.array_equal(shuffled.Y, straight.Y[order])


def test_training_at_constant_pressure_is_seeded_and_keeps_the_pressure(
    gas, training_run, regimes, unseen_states
):
    steps = []
    for threads in (1, 2):
        with use_threads(threads):
            job, effort = Job("step", "pressure"), Effort(200, 10_000, 32, baseline=False)
            model = train([training_run], gas, regimes, job, effort)
        steps.append(model.advance(*split(unseen_states), 1e-8, guard=False))
    assert np.array_equal(steps[0].Y, steps[1].Y)
    before = gas.properties(*split(unseen_states))
    after = gas.properties(steps[0].T, steps[0].density, steps[0].Y)
    np.testing.assert_allclose(after.pressure, before.pressure, rtol=1e-12)
    np.testing.assert_allclose(after.enthalpy, before.enthalpy, atol=1)


def test_a_model_is_used_only_for_what_it_learnt(step_model, rates_model):
    cell = state(1500, 28).TDY
    with pytest.raises(InputError, match="target='step'"):
        rates_model.advance(*cell, 1e-8)
    with pytest.raises(InputError, match="target='rates'"):
        step_model.production_rates(*cell)
    with pytest.raises(InputError, match="constant volume, not pressure"):
        step_model.advance(*cell, 1e-8, hold="pressure")
    with pytest.raises(InputError, match="cell 1: its temperature is nan"):
        step_model.advance([1500, np.nan], *cell[1:], 1e-8)


def test_a_model_survives_its_file(rates_model, unseen_states, tmp_path):
    rates_model.save(tmp_path / "model")
    cells, again = split(unseen_states), Surrogate.load(tmp_path / "model", guard=False)
    for ours, theirs in ((rates_model, again), (rates_model.as_global(), again.as_global())):
        expected = ours.production_rates(*cells, guard=False)
        np.testing.assert_allclose(theirs.production_rates(*cells), expected, rtol=1e-9)


def test_a_model_of_format_1_still_opens_and_ignites():
    model = Surrogate.load(Path(__file__).with_name("format1.model"), guard=False)
    solution = state(1550, 28)
    T, rho, Y = solution.TDY
    for _ in range(300):
        T, Y = model.advance(T, rho, Y, 1e-8)
    solution.equilibrate("UV")
    assert pytest.approx(solution.T, abs=30) == T
