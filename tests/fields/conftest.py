import shutil
from pathlib import Path

import cantera
import numpy as np
import pandas as pd
import pytest
import xarray as xr


@pytest.fixture(scope="session")
def states():
    """Sixty hydrogen–air states from Cantera, unburnt to burnt, at rising pressure."""
    gas = cantera.Solution("h2o2.yaml")
    gas.TPX = 300, 101325, "H2:2,O2:1,N2:3.76"
    unburnt = gas.Y
    gas.equilibrate("HP")
    progress = np.linspace(0, 1, 60)[:, None]
    Y = (1 - progress) * unburnt + progress * gas.Y
    cells = cantera.SolutionArray(gas, 60)
    cells.TPY = np.linspace(300, 2400, 60), np.linspace(1e5, 2e6, 60), Y
    return cells


@pytest.fixture
def table(states):
    """`states` under our own names."""
    species = {f"Y_{name}": states(name).Y[:, 0] for name in states.species_names}
    return pd.DataFrame({"T": states.T, "p": states.P, "rho": states.density, **species})


@pytest.fixture
def grid(table):
    """`states` on a grid of 6 × 10 cells of 1 mm."""
    fields = {name: (("y", "x"), own.to_numpy().reshape(6, 10)) for name, own in table.items()}
    return xr.Dataset(fields, {"x": 1e-3 * (np.arange(10) + 0.5), "y": 1e-3 * (np.arange(6) + 0.5)})


@pytest.fixture
def same_states(table):
    """Asserts that a data set holds `states`, in order."""

    def check(data, rtol=1e-9):
        for name, expected in table.items():
            np.testing.assert_allclose(data[name].values.ravel(), expected, rtol, err_msg=name)

    return check


@pytest.fixture
def foam_case(tmp_path):
    """A copy of a sample: 24 skewed, graded cells from OpenFOAM's blockMesh and decomposePar."""
    return lambda name: shutil.copytree(Path(__file__).parent / "samples" / name, tmp_path / name)
