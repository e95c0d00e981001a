"""What is declared against what is imported, and what a command loads."""

import ast
import json
import re
import sys
import tomllib
from importlib import metadata
from types import SimpleNamespace

import pytest

from burnfront.errors import BurnfrontError
from burnfront.runtime.extras import require

THROUGH_PANDAS = {"xlsxwriter"}
ONLY_AFTER_REQUIRE = {"rocketpy"}


def normal(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


@pytest.fixture(scope="module")
def project(root):
    return tomllib.loads((root / "pyproject.toml").read_text())["project"]


@pytest.fixture(scope="module")
def nodes(root):
    files = (root / "src").rglob("*.py")
    return [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]


def test_dependencies_are_what_is_imported(project, nodes):
    modules = {alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    packages = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names
    owners = metadata.packages_distributions()
    imported = {normal(owners.get(package, [package])[0]) for package in packages - {"burnfront"}}
    assert imported - ONLY_AFTER_REQUIRE | THROUGH_PANDAS == set(
        map(normal, project["dependencies"])
    )


def test_extras_are_what_is_required(project, nodes):
    calls = [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "require"]
    modules = [re.match(r"f?'(\w+)", ast.unparse(call.args[0]))[1] for call in calls]
    packages = [{"vtkmodules": "pyvista"}.get(module, module) for module in modules]
    required = set(zip((call.keywords[0].value.value for call in calls), packages, strict=True))
    extras = dict(project["optional-dependencies"])
    assert extras.pop("all") == [f"burnfront[{','.join(sorted(extras))}]"]
    assert required == {(extra, normal(each)) for extra in extras for each in extras[extra]}


def test_the_lock_names_only_pypi(root):
    text = (root / "uv.lock").read_text() + (root / "pyproject.toml").read_text()
    text = text.replace('path = "src/burnfront/__init__.py"', "")  # where the version is written
    sources = re.findall(r'(?:url|registry|path|index) = "(?:https://)?(/?[^/"]+)', text)
    assert set(sources) == {"pypi.org", "files.pythonhosted.org"}


@pytest.mark.parametrize(
    ("installer", "origin", "command"),
    [
        ("pip", {}, r"-m pip install '\.\[vtk\]'"),
        (
            "pip",
            {"url": "file:///b", "dir_info": {"editable": True}},
            r"-m pip install -e '/b\[vtk\]'",
        ),
        (
            "uv",
            {"url": "file:///b", "vcs_info": {"vcs": "git", "commit_id": "1a"}},
            r"uv pip install --python .+ 'burnfront\[vtk\] @ git\+file:///b@1a'",
        ),
    ],
)
def test_a_missing_extra_names_the_command(monkeypatch, installer, origin, command):
    records = {"INSTALLER": installer, "direct_url.json": json.dumps(origin)}
    monkeypatch.setattr(metadata, "distribution", lambda _: SimpleNamespace(read_text=records.get))
    with pytest.raises(BurnfrontError, match=f"needs no_such_library.*{command}"):
        require("no_such_library", extra="vtk")


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", "numpy pint rich pydantic"),
        ("motor simulate examples/bates.toml", "pint cantera xarray jax pandas matplotlib"),
        ("regimes fit injector.nc -o m.regimes", "jax shapely trimesh matplotlib"),
        ("detonation cj --mixture H2:2,O2:1", "pint xarray pandas jax"),
    ],
)
def test_a_command_loads_only_what_it_needs(start, folder, command, unwanted):
    process = start(command, "import atexit, sys; atexit.register(lambda: print(*sys.modules))")
    out, messages = process.communicate()
    assert process.returncode == 0, messages
    assert not set(out.splitlines()[-1].split()) & set(unwanted.split())
