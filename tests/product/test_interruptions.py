"""A command that is killed as it writes, or finds the disk full, leaves earlier files whole.

Both come from a limit on file size. Past it, a write fails as on a full disk; or, if the signal
that Python ignores is restored, the system kills the process in the middle of that write.
"""

import signal
from contextlib import contextmanager

import pytest

resource = pytest.importorskip("resource")

KILLED = [
    "regimes fit injector.nc -o out.regimes",
    "regimes label mine.regimes injector.nc -o out.nc",
    "surrogate export surrogate.model --to c -o out.c",
    "detonation run case.toml -o out.nc",
    "grain burnback grain.toml --report out.html",
    "motor simulate motor.toml --dry-mass 450g --export out.eng",
    "design database plan.toml -o out.csv",
]
WRITERS = [
    *KILLED,
    "regimes label mine.regimes injector.nc -o out.csv",
    "regimes label mine.regimes injector.nc -o out.parquet",
    "regimes label mine.regimes injector.nc --snapshots 2 -o out.vtu",
    "regimes label mine.regimes injector.nc --snapshots 2 -o out.vtk",
    "surrogate export surrogate.model --to onnx -o out.onnx",
    "chemistry export h2o2.yaml -o out.c",
    "detonation znd --mixture H2:2,O2:1 -o out.csv",
    "grain burnback grain.toml --export out.dxf",
    "grain burnback grain.toml --export out.stl",
    "motor simulate motor.toml --export out.ric",
    "motor simulate motor.toml --export out.xlsx",
    "design database plan.toml -o out.parquet",
    "design predict stars.model stars.csv -o out.xlsx",
]


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def earlier(burnfront, folder, command):
    """The folder's files after a first run, and half the size of the largest that it wrote."""
    if "mine.regimes" in command:
        assert burnfront("regimes", "fit", "injector.nc", "-o", "mine.regimes").code == 0
    inputs = files(folder)
    first = burnfront(*command.split())
    assert first.code == 0, first.err
    whole = files(folder)
    return whole, max(len(whole[path]) for path in whole.keys() - inputs.keys()) // 2


@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk_is_one_line_and_loses_nothing(burnfront, folder, command, earlier):
    whole, half = earlier
    with room_for(half):
        run = burnfront(*command.split())
    assert run.code == 1
    assert run.err.splitlines()[-1].startswith("error: out"), run.err
    assert whole.items() <= files(folder).items()
    assert not list(folder.rglob(".*"))


@pytest.mark.parametrize("command", KILLED)
def test_a_kill_while_writing_loses_nothing(burnfront, start, folder, command, earlier):
    whole, half = earlier
    setup = (
        "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_DFL); "
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({half}, {half}))"
    )
    process = start(command, setup)
    _, messages = process.communicate()
    assert process.returncode == -signal.SIGXFSZ, messages
    left = files(folder)
    assert left.keys() - whole.keys(), "it died before it began to write"
    assert whole.items() <= left.items()
    again = burnfront(*command.split())
    assert again.code == 0, again.err
    assert whole.items() <= files(folder).items()
