import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from reports import Report

from burnfront.cli import main

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def own_receipts(tmp_path_factory):
    """The tests' outputs leave no receipts in the user's state folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BURNFRONT_STATE", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    """Real input, which lies beside the checkout and is no part of it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def error(self):
        """The message of a run that failed cleanly: one line, and nothing on standard output."""
        assert (self.code, self.out, len(self.err.splitlines())) == (1, "", 1), self
        return self.err


@pytest.fixture
def burnfront(capsys):
    """Runs the command in this process: `burnfront("inspect", path, "--json").json`."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def read_report(monkeypatch):
    """Reads a report, with the figures that were saved while it was written."""
    from matplotlib.figure import Figure

    figures, save = [], Figure.savefig

    def recorded(figure, *arguments, **options):
        figures.append(figure)
        save(figure, *arguments, **options)

    monkeypatch.setattr(Figure, "savefig", recorded)
    return lambda path: Report(Path(path).read_text(), figures)


@pytest.fixture
def refused_under_caps():
    """The one-line error of the command, run with little memory and processor time to spend."""

    def refused(*arguments, megabytes=1500, seconds=20):
        program = (
            "import os, resource; os.environ['OPENBLAS_NUM_THREADS'] = '1'; "
            f"resource.setrlimit(resource.RLIMIT_DATA, ({megabytes << 20},) * 2); "
            f"resource.setrlimit(resource.RLIMIT_CPU, ({seconds},) * 2); "
            "from burnfront.cli import main; main()"
        )
        line = [sys.executable, "-c", program, *map(str, arguments)]
        done = subprocess.run(line, capture_output=True, text=True)
        message = Run(done.returncode, done.stdout, done.stderr).error
        assert "out of memory" not in message
        return message

    return refused


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="Also run the tests marked slow.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Under `--dist loadgroup`, a folder's tests share a process, and so their fixtures."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))
        if item.get_closest_marker("slow") and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip("slow; run with --slow"))
