"""Exact chemistry as exported C."""

import ctypes
import shutil
import subprocess

import cantera
import numpy as np
import pytest
from scipy.integrate import solve_ivp

from burnfront.chemistry import Mechanism, stiff_step
from burnfront.chemistry.export import write_c
from burnfront.chemistry.forced_step import forced_program
from burnfront.chemistry.stiff_step import step_program

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]


@pytest.fixture(scope="module")
def gas():
    return Mechanism.load("h2o2.yaml")


def export(gas, folder, name, build, hold="volume"):
    programs = {name: build(gas.kinetics, hold)}
    return write_c("chemistry", gas, folder / "gas.c", "gas", programs=programs, hold=hold)[0]


def compiled(source, *flags):
    library = source.with_suffix(".so")
    subprocess.run(["cc", *STRICT, *flags, "-shared", "-fPIC", source, "-o", library], check=True)
    return ctypes.CDLL(str(library))


@pytest.fixture(scope="module")
def source(gas, tmp_path_factory):
    return export(gas, tmp_path_factory.mktemp("c"), "step", step_program)


@pytest.fixture(scope="module")
def library(source):
    return compiled(source, "-O1", "-march=native")


def call(function, T, *arguments):
    def passed(x):
        if isinstance(x, np.ndarray):
            return ctypes.c_void_p(x.ctypes.data)
        return None if x is None else ctypes.c_double(x)

    return function(len(T), *map(passed, (T, *arguments)))


@pytest.fixture
def cells(gas, random_states):
    """T, density, Y and dt of more cells than a block holds."""
    states = random_states(gas.solution(), 4099)
    dt = 10 ** np.random.default_rng(0).uniform(-12, -6, len(states))
    return [np.array(values, order="C") for values in (states.T, states.density, states.Y, dt)]


@pytest.mark.parametrize("plain", [False, True])
def test_a_step_for_each_cell_agrees_with_python(gas, library, cells, plain, tmp_path):
    if plain:
        library = compiled(export(gas, tmp_path, "step", step_program), "-DBURNFRONT_PLAIN_C")
        cells = [values[:99] for values in cells]
    step = gas.advance(*cells)
    assert call(library.gas_exact_advance_each, *cells, 1e-6, 1e-12, None, None) == 0
    np.testing.assert_allclose(cells[0], step.T, rtol=1e-6)
    np.testing.assert_allclose(cells[2], step.Y, rtol=1e-5, atol=1e-10)


def test_a_warm_start_saves_attempts(library, cells):
    def attempts(substep):
        counts = np.full(len(substep), -1, np.intc)
        state = [values.copy() for values in cells]
        assert call(library.gas_exact_advance_each, *state, 1e-6, 1e-12, substep, counts) == 0
        assert counts.min() == 0 and substep.min() > 0
        assert (substep > cells[3])[counts == 0].all()
        return counts.sum(), state

    substep = np.zeros(len(cells[0]))
    _, cells = attempts(substep)
    (warm, ended), (cold, expected) = attempts(substep), attempts(np.zeros_like(substep))
    assert warm < cold
    np.testing.assert_allclose(ended[2], expected[2], atol=1e-5)


@pytest.mark.parametrize(("column", "value"), [(0, -1), (0, 1e9), (3, -1), (3, np.nan)])
def test_nothing_is_written_from_a_bad_cell_on(gas, library, cells, column, value):
    cells = [values[:40] for values in cells]
    cells[column][21] = value
    before = [values.copy() for values in cells]
    assert call(library.gas_exact_advance_each, *cells, 1e-6, 1e-12, None, None) == 22
    assert np.array_equal(cells[2][21:], before[2][21:])
    expected = gas.advance(*(values[:21] for values in before))
    np.testing.assert_allclose(cells[0][:21], expected.T, rtol=1e-6)


def test_a_cell_that_fails_starts_again(gas, tmp_path, monkeypatch):
    """Here the first try is too tight to end in time, and the second is looser."""
    cell = [np.array([value]) for value in (1500.0, 1.0, np.full(10, 0.1), 1e-6)]
    expected, attempts = gas.advance(*cell), np.zeros(1, np.intc)
    monkeypatch.setattr(stiff_step, "MAX_ATTEMPTS", 100)
    monkeypatch.setattr(stiff_step, "TIGHTENING", 1e7)
    library = compiled(export(gas, tmp_path, "step", step_program), "-DBURNFRONT_PLAIN_C")
    assert call(library.gas_exact_advance_each, *cell, 1e-13, 1e-19, None, attempts) == 0
    assert attempts[0] > 100
    np.testing.assert_allclose(cell[2], expected.Y, atol=1e-9)


UNDER_TRAPS = """
#define _GNU_SOURCE
#include <fenv.h>
#include <stdio.h>
#include "gas.h"
int main(void) {
  const int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  double T = 1700, rho = 4.6, Y[GAS_SPECIES] = {0.028, 0, 0, 0.226, 0, 0, 0, 0, 0, 0.746};
  if (feenableexcept(traps) < 0) return 77;
  if (gas_exact_advance(1, &T, &rho, Y, 1e-6, 1e-6, 1e-12)) return 1;
  printf("%.3f %d %d", T, GAS_HOLDS_VOLUME, GAS_HOLDS_PRESSURE);
  return fegetexcept() != traps || fetestexcept(traps);
}
"""


def test_a_step_survives_traps_and_restores_them(gas, source, library):
    main = source.with_name("main.c")
    main.write_text(UNDER_TRAPS)
    if subprocess.run(["cc", main, library._name, "-lm", "-o", main.with_suffix("")]).returncode:
        pytest.skip("needs feenableexcept")
    done = subprocess.run([main.with_suffix("")], capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("this processor has no traps")
    assert done.returncode == 0
    T, _ = gas.advance(1700, 4.6, [0.028, 0, 0, 0.226, 0, 0, 0, 0, 0, 0.746], 1e-6)
    assert [float(word) for word in done.stdout.split()] == pytest.approx([float(T), 1, 0])


@pytest.mark.parametrize("flag", ["-ffast-math", "-Ofast", "-ffinite-math-only"])
def test_inexact_arithmetic_is_refused(source, flag):
    done = subprocess.run(["cc", "-E", flag, source], capture_output=True, text=True)
    assert done.returncode and "without -ffast-math" in done.stderr


def forced_reference(solution, hold, dt, masses, energy, mass_source, energy_source):
    """Partial densities and T after a forced step, by SciPy on Cantera's rates."""

    def set_state(time, masses):
        solution.set_unnormalized_mass_fractions(masses / masses.sum())
        for _ in range(6):
            solution.TD = solution.T, masses.sum()
            own, slope = (
                (solution.u, solution.cv) if hold == "volume" else (solution.h, solution.cp)
            )
            wanted = (energy + energy_source * time) / masses.sum()
            solution.TD = solution.T + (wanted - own) / slope, masses.sum()

    def slope(time, masses):
        set_state(time, masses)
        return solution.net_production_rates * solution.molecular_weights + mass_source

    masses = solve_ivp(slope, (0, dt), masses, "LSODA", rtol=1e-10, atol=1e-16).y[:, -1]
    set_state(dt, masses)
    return masses, solution.T


@pytest.mark.parametrize("hold", ["volume", "pressure"])
def test_a_forced_step_matches_scipy(gas, hold, tmp_path):
    """Cells that stay cold, are heated into ignition, burn, and are drained of a trace."""
    library = compiled(export(gas, tmp_path, "forced", forced_program, hold), "-march=native")
    solution = cantera.Solution("h2o2.yaml")
    states = cantera.SolutionArray(solution, 4)
    states.TDX = [300, 400, 1600, 300], 4.0, "H2:2,O2:1,N2:3.76"
    dt = np.array([1e-7, 2e-6, 5e-7, 1e-7])
    energy = np.array(states.u if hold == "volume" else states.h)
    mass_source = np.array(states.Y * (0.5 / dt[:, None]), order="C")
    mass_source[3, gas.species_index("H2O")] = -1e-3 / dt[3]
    energy_source = np.array([2e5, 1.2e7, -1e5, 0]) / dt
    T, rho, Y = np.full(4, 900.0), np.array(states.density), np.array(states.Y, order="C")
    forcing, attempts = (energy, mass_source, energy_source), np.zeros(4, np.intc)
    function = library.gas_exact_advance_forced
    assert call(function, T, rho, Y, dt, *forcing, 1e-7, 1e-13, None, attempts) == 0
    assert attempts[0] == 0 and T[1] > 2500 and Y[3].min() < -1e-4 and attempts.max() < 200
    for cell, state in enumerate(states):
        masses, expected = forced_reference(
            solution, hold, dt[cell], 4 * state.Y, 4 * energy[cell], *(x[cell] for x in forcing[1:])
        )
        assert T[cell] == pytest.approx(expected, rel=1e-5)
        assert rho[cell] * Y[cell] == pytest.approx(masses, abs=1e-5)
    energy[2] = -1e9
    assert call(function, T, rho, Y, dt * 0, *forcing, 1e-7, 1e-13, None, None) == 3
