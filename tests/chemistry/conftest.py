import cantera
import numpy as np
import pytest


@pytest.fixture(scope="session")
def random_states():
    """T, density and Y from 300 to 3,500 K and 0.01 to 100 atm, with traces and absent species."""

    def draw(solution, cells=100, absent=0.2, seed=0):
        random = np.random.default_rng(seed)
        Y = 10 ** random.uniform(-8, 0, (cells, solution.n_species))
        Y[:, 1:] *= random.random((cells, solution.n_species - 1)) >= absent
        states = cantera.SolutionArray(solution, cells)
        pressures = cantera.one_atm * 10 ** random.uniform(-2, 2, cells)
        states.TPY = random.uniform(300, 3500, cells), pressures, Y
        return states

    return draw
