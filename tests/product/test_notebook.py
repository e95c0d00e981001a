"""Each public result in a real notebook kernel, and what `help()` says of each public name.

A script in `notebook/` makes a package's results, as the dictionary `RESULTS`.
"""

import importlib
import inspect
import json
from pathlib import Path

import pytest
from jupyter_client.manager import run_kernel

from burnfront.results import Result

SCRIPTS = sorted(Path(__file__).with_name("notebook").glob("*.py"))
PACKAGES = ["fields", "regimes", "chemistry", "detonation", "surrogate", "plugin"]
PACKAGES += ["grain", "motor", "design"]


@pytest.fixture(scope="module")
def cell(tmp_path_factory):
    """Runs code in the kernel, and gives what it displays, by media type."""

    def run(code):
        shown = {}

        def keep(message):
            shown.update(message["content"].get("data", {}))

        reply = client.execute_interactive(code, output_hook=keep, timeout=600)["content"]
        assert reply["status"] == "ok", "\n".join([code, *reply["traceback"]])
        return shown

    with run_kernel(cwd=tmp_path_factory.mktemp("notebook")) as client:
        run(f"import json, pathlib, pickle; SAMPLES = pathlib.Path({str(SCRIPTS[0].parents[2])!r})")
        run("SHOWN = set()")
        yield run


def listed(cell, code):
    return json.loads(cell(f"json.dumps(list({code}))")["text/plain"][1:-1])


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_each_result_shows_plots_and_pickles(cell, script):
    cell(script.read_text(encoding="utf-8"))
    for name in listed(cell, "RESULTS"):
        shown = cell(f"result = RESULTS[{name!r}]; SHOWN.update(type(result).__mro__); result")
        assert 2 <= len(shown["text/plain"].splitlines()) <= 25, name
        assert "<table>" in shown["text/html"], name
        assert "image/png" in cell("figure = result.plot(); figure"), name
        cell(f"assert any(axes.has_data() for axes in figure.axes), {name!r}")
        assert "<table" in cell("frame = result.to_pandas(); frame")["text/html"], name
        cell(f"assert frame.size, {name!r}")
        cell("json.dumps(result.to_dict(), allow_nan=False, default=str)")
        assert cell("pickle.loads(pickle.dumps(result))")["text/plain"] == shown["text/plain"]


def public(package):
    module = importlib.import_module(f"burnfront.{package}")
    return {name: getattr(module, name) for name in module.__all__}


def test_the_scripts_leave_out_no_public_result(cell):
    shown = set(listed(cell, "kind.__qualname__ for kind in SHOWN"))
    if not shown:
        pytest.skip("follows the tests of the scripts")
    values = [value for package in PACKAGES for value in public(package).values()]
    results = {v.__qualname__ for v in values if inspect.isclass(v) and issubclass(v, Result)}
    assert not results - shown


@pytest.mark.parametrize("package", PACKAGES)
def test_help_shows_every_public_name(package):
    assert set(public(package)) <= set(dir(importlib.import_module(f"burnfront.{package}")))
    for name, value in public(package).items():
        if inspect.isclass(value) or inspect.isfunction(value):
            assert not (value.__doc__ or name + "(").startswith(name + "("), f"{name} has no help"
