"""Each tutorial runs as written, at full effort, and prints what its page shows.

It starts in an empty folder with no compiled kernels. The command is installed from a fresh clone
of the last commit, or from that clone's wheel. This needs git and uv.
"""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from manual import check_output, steps

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.slow


def clean_environment():
    ours = ("PYTHONPATH", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT")
    return {name: value for name, value in os.environ.items() if name not in ours}


def install(source, folder):
    """The folder that then holds `burnfront` and `python`."""

    def run(line, where):
        subprocess.run(line.split(), cwd=where, env=clean_environment(), check=True)

    clone = folder / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    if source == "clone":
        run("uv sync --quiet --locked --no-dev", clone)
        return clone / ".venv/bin"
    run("uv build --quiet --wheel --out-dir ..", clone)
    shutil.rmtree(clone)
    (wheel,) = folder.glob("*.whl")
    run("uv venv --quiet env", folder)
    run(f"uv pip install --quiet --python env {wheel.name}", folder)
    return folder / "env/bin"


@pytest.fixture(scope="module", params=["clone", "wheel"])
def programs(request, tmp_path_factory):
    if not (shutil.which("uv") and (ROOT / ".git").exists()):
        pytest.skip("needs uv and a git clone")
    return install(request.param, tmp_path_factory.mktemp(request.param))


def follow(tutorial, programs, folder):
    """Takes each step as a reader does, in one shell's working folder."""
    work, last_folder = folder / "work", folder / "last-folder"
    work.mkdir()
    environment = clean_environment() | {
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "BURNFRONT_CACHE": str(folder / "cache"),
    }
    for step in tutorial:
        if step.kind == "python":
            line = [programs / "python", "-c", step.text]
        elif step.kind != "command":
            (work / step.file).write_text(step.text, encoding="utf-8")
            continue
        elif step.text.startswith("micromamba"):  # OpenFOAM is set up already
            continue
        else:
            line = ["bash", "-c", f'{step.text}\nstatus=$?; pwd > "$0"; exit $status', last_folder]
        done = subprocess.run(line, cwd=work, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{step.text}\n{done.stdout}\n{done.stderr}"
        check_output(step, done.stdout)
        if last_folder.exists():
            work = Path(last_folder.read_text().strip())


@pytest.mark.parametrize("name", ["motor", "openfoam", "regimes"])
def test_a_tutorial_prints_what_it_says(name, programs, tmp_path):
    if name == "openfoam" and not shutil.which("reactingFoam"):
        pytest.skip("needs OpenFOAM's environment")
    tutorial = steps(ROOT / f"docs/tutorial-{name}.md")
    assert any(step.shown for step in tutorial)
    follow(tutorial, programs, tmp_path)
