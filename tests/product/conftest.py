"""Small inputs of every kind, and the command as a process of its own."""

import os
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

from burnfront.detonation import load_case, simulate

ROOT = Path(__file__).parents[2]
SAMPLES = {
    "grain.toml": "grain/samples/finocyl.toml",
    "motor.toml": "motor/samples/version_1.toml",
    "case.toml": "product/samples/case.toml",
    "plan.toml": "product/samples/plan.toml",
    "brief.toml": "product/samples/brief.toml",
    "stars.csv": "design/samples/stars.csv",
    "stars.model": "design/samples/stars.model",
    "sample.regimes": "regimes/samples/version1.regimes",
    "surrogate.model": "surrogate/format1.model",
    "unfinished.nc": "detonation/samples/unfinished.nc",
}


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    """A folder with a short `injector.nc` and `stratified.nc`."""
    folder = tmp_path_factory.mktemp("runs")
    for name in ("injector", "stratified"):
        case = load_case(name, resolution=1.5, steps=150, snapshots=3)
        with warnings.catch_warnings(action="ignore"):
            simulate(case, output=folder / f"{name}.nc")
    return folder


@pytest.fixture
def folder(tmp_path, monkeypatch, runs):
    """The working folder, which holds the runs, the examples and a sample of each format."""
    shutil.copytree(runs, tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for name, sample in SAMPLES.items():
        shutil.copy(ROOT / "tests" / sample, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def start():
    """Starts the command, after any `setup` code. A variable of None is unset."""

    def started(command, setup="", **variables):
        program = f"{setup}\nfrom burnfront.cli import main\nmain()"
        merged = os.environ | variables
        return subprocess.Popen(
            [sys.executable, "-B", "-c", program, *command.split()],
            env={name: str(value) for name, value in merged.items() if value is not None},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return started
