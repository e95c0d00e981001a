"""The predicted step, and the kernels' ways of saving work."""

from dataclasses import replace

import cantera
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from burnfront.chemistry import Mechanism
from burnfront.chemistry.cell import FRACTIONS, TEMPERATURE, Cell
from burnfront.chemistry.codegen.llvm import LANES
from burnfront.chemistry.codegen.native import new_workspace
from burnfront.chemistry.kinetics import gains_and_losses, rate_constants
from burnfront.surrogate.inference.groups import load_group, store_group
from burnfront.surrogate.inference.predictor import predict
from burnfront.surrogate.jobs import SettledJob
from burnfront.surrogate.scope import Scope
from burnfront.surrogate.states import split


def random_gas(name, seed):
    solution, random = cantera.Solution(name), np.random.default_rng(seed)
    Y = 10 ** random.uniform(-8, 0, solution.n_species)
    solution.TPY = random.uniform(600, 2800), 10 ** random.uniform(4, 6.5), Y
    return solution


def predicted(gas, solution, dt, passes):
    every = tuple(range(solution.n_species))
    scope = Scope(SettledJob(), every, every, (), (), passes=passes)
    cell = Cell(solution.T, solution.density, solution.Y.tolist())
    return predict(gas.kinetics, scope, cell, dt)


@pytest.mark.parametrize("seed", range(5))
def test_gains_and_losses_are_canteras(seed):
    solution = random_gas("gri30.yaml", seed)
    kinetics, concentrations = Mechanism.load("gri30.yaml").kinetics, solution.concentrations
    constants = rate_constants(kinetics, solution.T, solution.density_mole, concentrations.tolist())
    found = gains_and_losses(kinetics, constants, concentrations.tolist())
    # Cantera's own totals count a species on both sides of a reaction as made and used.
    change = solution.product_stoich_coeffs - solution.reactant_stoich_coeffs
    made, used = change.clip(0), (-change).clip(0)
    forward, reverse = solution.forward_rates_of_progress, solution.reverse_rates_of_progress
    expected = [made @ forward + used @ reverse, used @ forward + made @ reverse]
    np.testing.assert_allclose(found, expected, rtol=1e-9)


@pytest.mark.parametrize("passes", [1, 2])
@pytest.mark.parametrize("seed", range(10))
def test_the_prediction_follows_the_rates_at_first_and_never_empties_a_species(gas, seed, passes):
    solution = random_gas("h2o2.yaml", seed)
    expected = 1e-18 * solution.net_production_rates / solution.density
    np.testing.assert_allclose(predicted(gas, solution, 1e-18, passes).changes, expected, rtol=1e-4)
    for dt in (1e-9, 1e-6, 1e-3):
        assert (solution.Y / gas.weights + predicted(gas, solution, dt, passes).changes >= 0).all()
    solution.equilibrate("TV")
    assert predicted(gas, solution, 1e-8, passes).activity < 1e-6


def test_a_trace_of_a_short_lived_species_makes_no_more_than_itself():
    gas = Mechanism.load("nDodecane_Reitz.yaml", "nDodecane_IG")
    solution, (parent, child) = gas.solution(), map(gas.species_index, ("c6h11o2-4", "c2h3cho"))
    solution.TPX = 1000, 4e5, "n2:1,c6h11o2-4:1e-12"
    trace = solution.Y[parent] / gas.weights[parent]
    once, twice = (predicted(gas, solution, 1e-6, passes) for passes in (1, 2))
    assert once.changes[child] > 100 * trace
    exact = gas.advance(1000, solution.density, solution.Y, 1e-6, atol=1e-20).Y / gas.weights
    assert twice.changes[child] == pytest.approx(exact[child], rel=0.01, abs=0)
    assert once.turnovers[parent] < 2 * trace


@given(st.integers(1, 40), st.lists(st.integers(0, 11), min_size=LANES, max_size=LANES))
def test_a_group_moves_into_lanes_and_back_for_any_number_of_species(species, group):
    values = np.random.default_rng(species).random((12, 3 + species))
    T, rho, dt, Y = (*values.T[:3].copy(), values[:, 3:].copy())
    work, order = new_workspace(FRACTIONS + species + 1), np.array([0, *group])
    load_group(work, (T, rho, Y), dt, order, 1)
    assert np.array_equal(work[TEMPERATURE:].T, np.column_stack([T, rho, Y, dt])[group])
    out = np.zeros_like(T), np.zeros_like(rho), np.zeros_like(Y)
    store_group(work, out, order, 1)
    moved = np.isin(np.arange(12), group)[:, None]
    assert np.array_equal(np.column_stack(out), np.column_stack([T, rho, Y]) * moved)


def test_skipping_a_narrow_networks_zeros_changes_nothing(step_model, unseen_states):
    networks = step_model.networks
    assert set(networks.sizes[:, 1]) == {20, 64}
    # Units that feed nothing make every network look as wide as the widest.
    layers = [layer.copy() for layer in networks.layers]
    for layer in layers[:-1]:
        layer[:, :, -1] += ~layer.any(axis=2)
    wide = replace(step_model, networks=replace(networks, layers=tuple(layers)))
    assert set(wide.networks.sizes[:, 1]) == {64}
    steps = [own.advance(*split(unseen_states), 1e-8, guard=False) for own in (step_model, wide)]
    assert np.array_equal(steps[0].Y, steps[1].Y)
