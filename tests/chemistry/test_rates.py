from pathlib import Path

import cantera
import numpy as np
import pytest

from burnfront.chemistry import Mechanism
from burnfront.errors import InputError
from burnfront.runtime.threads import use_threads

EVERY_RATE = str(Path(__file__).with_name("every_rate.yaml"))
AMMONIA = "example_data/ammonia-CO-H2-Alzueta-2023.yaml"


def assert_rates_match(gas, states):
    gross = (states.creation_rates + states.destruction_rates) * gas.weights
    ours = gas.production_rates(states.T, states.density, states.Y)
    error = np.abs(ours - states.net_production_rates * gas.weights)
    assert (error <= 1e-10 * np.abs(gross) + 1e-200).all()


@pytest.mark.parametrize(
    ("name", "phase"),
    [
        ("h2o2.yaml", ""),
        ("gri30.yaml", ""),
        (AMMONIA, ""),
        (AMMONIA, "linear-Burke"),
        ("nDodecane_Reitz.yaml", "nDodecane_IG"),
    ],
)
def test_rates_equal_canteras(name, phase, random_states):
    assert_rates_match(Mechanism.load(name, phase), random_states(cantera.Solution(name, phase)))


def test_rates_of_li_and_dryer_equal_canteras(shared_data, random_states):
    path = shared_data / "detonation" / "LiDryer.yaml"
    assert_rates_match(Mechanism.load(path), random_states(cantera.Solution(path)))


@pytest.mark.parametrize("number", range(cantera.Solution(EVERY_RATE).n_reactions))
def test_each_kind_of_rate_alone_equals_canteras(number, random_states, tmp_path):
    whole = cantera.Solution(EVERY_RATE)
    reaction = whole.reaction(number)
    reaction.duplicate = False
    alone = cantera.Solution(
        thermo="ideal-gas", kinetics="gas", species=whole.species(), reactions=[reaction]
    )
    alone.write_yaml(tmp_path / "alone.yaml", precision=17)
    assert_rates_match(Mechanism.load(tmp_path / "alone.yaml"), random_states(alone, absent=0))


@pytest.mark.parametrize("name", ["h2o2.yaml", EVERY_RATE])
def test_jacobian_agrees_with_differences_of_canteras_rates(name):
    gas, solution = Mechanism.load(name), cantera.Solution(name)

    def rates(state):
        solution.set_unnormalized_mass_fractions(state[2:])
        solution.TD = state[:2]
        return solution.net_production_rates * gas.weights

    random = np.random.default_rng(1)
    for T in (700, 1500, 3000):
        Y = random.dirichlet(np.full(len(gas.species), 3))
        state = np.array([T, random.uniform(0.1, 5), *Y])
        changes = [
            (rates(state + step) - rates(state - step)) / 2e-6 for step in np.diag(state) / 1e6
        ]
        ours = gas.jacobian(state[0], state[1], Y) * state
        scale = np.abs(ours).max(axis=1, keepdims=True)
        assert (np.abs(ours - np.transpose(changes)) <= 1e-6 * scale).all()


@pytest.mark.parametrize("name", ["h2o2.yaml", EVERY_RATE])
def test_properties_equal_canteras(name, random_states):
    states = random_states(cantera.Solution(name))
    ours = Mechanism.load(name).properties(states.T, states.density, states.Y)
    theirs = (states.P, states.u, states.h, states.cv, states.cp, states.sound_speed)
    for own, other in zip(vars(ours).values(), theirs, strict=True):
        np.testing.assert_allclose(own, other, rtol=1e-11)


def test_rates_do_not_depend_on_threads_or_layout(random_states):
    gas = Mechanism.load("h2o2.yaml")
    states = random_states(gas.solution(), 21)
    few = gas.production_rates(states.T, states.density, np.asfortranarray(states.Y))
    with use_threads(3):
        many = gas.production_rates(
            np.tile(states.T, 1000), np.tile(states.density, 1000), np.tile(states.Y, (1000, 1))
        )
    assert np.array_equal(many, np.tile(few, (1000, 1)))
    assert gas.production_rates([], [], np.empty((0, 10))).shape == (0, 10)


def test_tiny_negative_fractions_are_clipped():
    gas = Mechanism.load("h2o2.yaml")
    clean = np.array([0.1, 0, 0.01, 0.89, 0, 0, 0, 0, 0, 0])
    dirty = np.where(clean == 0, -1e-9, clean)
    assert np.array_equal(
        gas.production_rates(1500, 1, dirty), gas.production_rates(1500, 1, clean)
    )


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        (0, np.nan, "cell 13: its temperature is nan"),
        (0, -5, "cell 13: its temperature is -5"),
        (1, 0, "cell 13: its density is 0"),
        (3, -0.01, "cell 13: the mass fraction of H is -0.01"),
        (3, np.nan, "cell 13: the mass fraction of H is nan"),
        (3, 0.5, "cell 13: its mass fractions sum to 1.4"),
    ],
)
def test_a_bad_cell_is_named(column, value, message):
    gas = Mechanism.load("h2o2.yaml")
    cells = np.tile([1500, 1, *[0.1] * 10], (20, 1))
    cells[13, column] = value
    with pytest.raises(InputError, match=message):
        gas.production_rates(cells[:, 0], cells[:, 1], cells[:, 2:])
    with pytest.raises(InputError, match=message):
        gas.advance(cells[:, 0], cells[:, 1], cells[:, 2:], 1e-9)
