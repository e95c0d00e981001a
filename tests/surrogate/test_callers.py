"""The manual's Fortran interface, compiled as it is printed, against a real export."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from burnfront.surrogate import Surrogate
from burnfront.surrogate.export.c import export_c
from burnfront.surrogate.states import split

HERE = Path(__file__).parent
MANUAL = (HERE.parents[1] / "docs/surrogates.md").read_text(encoding="utf-8")
DT = 1e-8


@pytest.fixture(scope="module")
def model():
    return Surrogate.load(HERE / "format1.model")


@pytest.fixture
def states(unseen_states):
    """Cells from burnt to fresh, of which every fifth is far too dense for the networks."""
    states = unseen_states[-400::10].copy()
    states[::5, 1] *= 50
    return states


def built(model, compiler, caller, marker, folder):
    """A function that runs the caller, with the manual's block that holds `marker`, on numbers."""
    if not (shutil.which("cc") and shutil.which(compiler)):
        pytest.skip(f"needs cc and {compiler}")
    (snippet,) = (block for block in MANUAL.split("```")[1::2] if marker in block)
    (folder / "snippet").write_text(re.sub(r"^\w+\n", "", snippet))
    export_c(model, folder / "learned.c")
    for command in (
        ["cc", "-c", "learned.c"],
        [compiler, "-I.", HERE / "callers" / caller, "learned.o", "-o", "solver"],
    ):
        subprocess.run([*command, "-Wall", "-Werror"], cwd=folder, check=True)

    def run(cells, values):
        text = f"{cells} {DT}\n{' '.join(map(repr, values.ravel().tolist()))}\n"
        printed = subprocess.check_output(folder / "solver", input=text, text=True)
        return np.array(printed.split(), float).reshape(values.shape[0], -1)

    return run


def test_the_fortran_interface_advances_cells(model, states, assert_same_changes, tmp_path):
    run = built(model, "gfortran", "solver.f90", "iso_c_binding", tmp_path)
    heated, fell_back, ended = split(run(len(states), states))
    step = model.advance(*split(states), DT)
    assert np.array_equal(fell_back, step.fell_back)
    assert_same_changes(heated, step.T, states[:, 0])
    assert_same_changes(ended, step.Y, states[:, 2:])
