"""`inspect` on a series of 2,000 small CSV files, against a loop over pandas."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import cantera
import numpy as np

from benchmarks.harness import Row, command_usage, process_usage

_BY_PANDAS = """
import glob, pandas
cells = pandas.concat(map(pandas.read_csv, glob.glob("*.csv")))
print(cells.min(), cells.mean(), cells.max())
"""


def _write_series(folder, files=2000, cells=100):
    gas, random = cantera.Solution("h2o2.yaml"), np.random.default_rng(0)
    header = ",".join(["x", "T", "p", "rho", *(f"Y_{name}" for name in gas.species_names)])
    for number in range(files):
        T, Y = random.uniform(300, 2500, cells), random.dirichlet(np.ones(10), cells)
        rho = 1e5 / (cantera.gas_constant * T * (Y / gas.molecular_weights).sum(axis=1))
        rows = np.column_stack([np.arange(cells) * 1e-3, T, np.full(cells, 1e5), rho, Y])
        np.savetxt(folder / f"step{number}.csv", rows, "%.7g", ",", header=header, comments="")


def run(settings):
    with TemporaryDirectory() as name:
        _write_series(folder := Path(name))
        ours = min(command_usage("inspect", folder).seconds for _ in range(2))
        theirs = process_usage(sys.executable, "-c", _BY_PANDAS, folder=folder).seconds
    yield Row("inspect 2,000 CSV files of 100 cells", ours, "pandas, unchecked", theirs)
