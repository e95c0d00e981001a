import ctypes
import json
import platform
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest

from burnfront.errors import BurnfrontWarning
from burnfront.surrogate.export.c import export_c
from burnfront.surrogate.export.library import call as library_call
from burnfront.surrogate.export.onnx import export_onnx
from burnfront.surrogate.states import split

HOSTILE = '*/ "\\ ??/ %s #include <none> é'
needs_compiler = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


def compiled(source, *more):
    flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O1", "-shared", "-fPIC"]
    subprocess.run(
        ["cc", *flags, *more, source.name, "-o", "lib.so", "-lm"], cwd=source.parent, check=True
    )
    return ctypes.CDLL(str(source.with_name("lib.so")))


def call(function, cells, *arguments):
    return library_call(function, len(cells[0]), *cells, *arguments)


@pytest.fixture
def cells(unseen_states):
    """Cold and hot cells, of which every fifth is far too dense for the networks."""
    states = unseen_states[::7].copy()
    states[::5, 1] *= 50
    return [np.array(values) for values in split(states)]


@needs_compiler
def test_a_step_surrogate_in_c_agrees_with_python(step_model, cells, assert_same_changes, tmp_path):
    regimes = step_model.networks.regimes.renamed({1: HOSTILE})
    model = replace(step_model, networks=replace(step_model.networks, regimes=regimes))
    source, header = export_c(model, tmp_path / "learned.c")
    library, step = compiled(source), model.advance(*cells, 1e-8)
    (T, rho, Y), fell_back = [values.copy() for values in cells], np.zeros(len(step.T), np.intc)
    assert call(library.burnfront_advance, (T, rho, Y), 1e-8, fell_back) == 0
    assert 0 < fell_back.mean() < 0.3
    assert np.array_equal(fell_back, step.fell_back)
    assert_same_changes(T, step.T, cells[0])
    assert_same_changes(Y, step.Y, cells[2])
    assert (ctypes.c_char_p * 3).in_dll(library, "burnfront_regimes")[1].decode() == HOSTILE
    T[4] = -1
    assert call(library.burnfront_advance, (T, rho, Y), 1e-8, fell_back) == 5
    if shutil.which("c++"):
        subprocess.run(["c++", "-Wall", "-Werror", "-fsyntax-only", "-xc++", header], check=True)


@needs_compiler
@pytest.mark.parametrize("flag", ["-march=native", "-DBURNFRONT_PLAIN_C"])
def test_the_c_takes_a_step_for_each_cell_and_audits_under_traps(
    spoilt_model, cells, assert_same_changes, flag, tmp_path
):
    source = export_c(spoilt_model, tmp_path / "learned.c")[0]
    library = compiled(source, flag, "-O0", "-ffp-contract=fast")
    dt = np.resize([1e-8, 2e-9, 0, 3e-8], len(cells[0]))
    model, own = replace(spoilt_model), [values.copy() for values in cells]
    with pytest.warns(BurnfrontWarning, match="errs by"):
        step = model.advance(*cells, dt)
    (attempts, fell_back), audit = np.zeros((2, len(dt)), np.intc), np.zeros(3 + 4 * 3)
    arguments = dt, 1e-6, 1e-12, None, attempts, fell_back, audit
    traps = 0x0D if platform.machine() == "x86_64" and platform.system() == "Linux" else 0
    traps and library.feenableexcept(traps)  # invalid, division by zero and overflow
    status = call(library.burnfront_advance_each, own, *arguments)
    traps and library.fedisableexcept(traps)
    assert status == 0
    assert np.array_equal(fell_back, step.fell_back)
    assert attempts.any() and not attempts[fell_back == 0].any()
    assert_same_changes(own[2], step.Y, cells[2])
    theirs = model.audit
    expected = [theirs.cells, theirs.fell_back, theirs.audited, *theirs.count, *theirs.miss]
    np.testing.assert_allclose(audit, [*expected, *theirs.change, *theirs.closed], rtol=1e-2)


@needs_compiler
def test_a_rates_surrogate_in_c_agrees_with_python(
    rates_model, cells, assert_same_changes, tmp_path
):
    library = compiled(export_c(rates_model, tmp_path, prefix="own")[0])
    rates, fell_back = np.empty_like(cells[2]), np.zeros(len(cells[0]), np.intc)
    assert call(library.own_rates, cells, rates, fell_back) == 0
    assert np.array_equal(fell_back, rates_model.falls_back(*cells))
    for chosen in (fell_back == 0, fell_back == 1):
        assert_same_changes(rates[chosen], rates_model.production_rates(*cells)[chosen], 0)


@needs_compiler
@pytest.mark.parametrize("hold", ["volume", "pressure"])
def test_exact_chemistry_in_c_agrees_with_python(burnfront, gas, cells, hold, tmp_path):
    source = tmp_path / "exact.c"
    run = burnfront("chemistry", "export", "h2o2.yaml", "--hold", hold, "-o", source, "--json")
    assert run.json["species"] == list(gas.species)
    library = compiled(source)
    for name, expected in (
        ("rates", gas.production_rates(*cells)),
        ("jacobian", gas.jacobian(*cells)),
        ("properties", np.column_stack(list(vars(gas.properties(*cells)).values()))),
    ):
        out = np.empty_like(expected)
        assert call(library[f"burnfront_exact_{name}"], cells, out) == 0
        assert (np.abs(out - expected) <= 1e-9 * np.abs(expected).max(axis=0)).all()
    step = gas.advance(*cells, 1e-7, hold)
    assert call(library.burnfront_exact_advance, cells, 1e-7, 1e-6, 1e-12) == 0
    for ours, theirs in zip(cells, (step.T, step.density, step.Y), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-10)


def session(model, path):
    export_onnx(model, path)
    onnx.checker.check_model(path, full_check=True)
    return onnxruntime.InferenceSession(path)


def test_a_step_surrogate_in_onnx_agrees_with_python(
    step_model, cells, assert_same_changes, tmp_path
):
    graph = session(step_model, tmp_path / "step.onnx")
    assert json.loads(graph.get_modelmeta().custom_metadata_map["species"])[1] == "H"
    for count in (len(cells[0]), 1):
        given = dict(zip(("T", "rho", "Y"), (values[-count:] for values in cells), strict=True))
        T, rho, Y, fall_back = graph.run(None, given | {"dt": np.array([1e-8])})
        step, kept = step_model.advance(*given.values(), 1e-8), ~fall_back
        assert np.array_equal(fall_back, step.fell_back)
        assert np.array_equal(rho, step.density)
        assert_same_changes(T[kept], step.T[kept], given["T"][kept])
        assert_same_changes(Y[kept], step.Y[kept], given["Y"][kept])


def test_a_rates_surrogate_in_onnx_agrees_with_python(
    rates_model, cells, assert_same_changes, tmp_path
):
    given = dict(zip(("T", "rho", "Y"), cells, strict=True))
    rates, fall_back = session(rates_model, tmp_path / "rates.onnx").run(None, given)
    assert np.array_equal(fall_back, rates_model.falls_back(*cells))
    assert_same_changes(rates[~fall_back], rates_model.production_rates(*cells)[~fall_back], 0)
