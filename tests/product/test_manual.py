"""The README's and the manual's examples run, a page at a time, in order, in a temporary folder.

- `sh` and `console` blocks: every line runs and must succeed, but see `SHORTER` and `NOT_RUN`.
- `python` blocks run in one namespace for the page.
- `toml` blocks must be read by burnfront. They and `c` blocks are saved, if their first line is a
  comment with a file's name.
- The output that a page shows must be printed, unless `SHORTER` or `STAND_INS` changes it.

The folder starts with `examples/` and with stand-ins for the user's own data.
A tutorial starts in an empty one; `test_tutorials.py` runs each at full effort.
"""

import importlib
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import typer
from manual import Step, check_output, steps

from burnfront.cli.app import command_tree
from burnfront.design import read_brief, read_spec
from burnfront.detonation import load_case
from burnfront.documents import read_toml
from burnfront.fields import open_fields
from burnfront.grain import read_grain
from burnfront.motor import read_motor

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

SHORTER = {
    r"detonation run (injector|stratified|cellular) (?!--start)": (
        "--resolution 1.5 --steps 150 --snapshots 3"
    ),
    r"detonation run rotating -o": "--length 20mm --height 6mm --laps 0.5 --snapshots 3",
    r"detonation run planar": "--steps 100",
    r"surrogate train": "--steps 200 --examples 20000 --width 16 --no-baseline",
    r"design database paper": "--sampling sobol --designs 400",
    r"design database \S+finocyl": "--designs 48",
    r"design optimize": "--effort 0.3",
}
"""Options added to commands that would take long."""
SHORTER_PYTHON = {
    "build_database(PAPER)": (
        "build_database(__import__('dataclasses').replace(PAPER, sampling='sobol', designs=400))"
    ),
}
NOT_RUN = {
    r"burnfront (demo|serve)": "each has tests of its own",
    r"--for flame|methane\.model": "minutes of training; the surrogate's own tests cover flames",
    r"optimize \S+finocyl_3d": "the tests of design run it",
    r"burnfront plugin|Foam\b|\bFOAM_|blockMesh|decomposePar|mpirun|micromamba|^(cd|make|grep) ": (
        "needs the solver; the tests of the plug-ins run it"
    ),
    r"\bdask |--scheduler ": "needs a cluster",
    r"\b(pip install|uv sync|git clone|pytest|python -m benchmarks)\b|^\.ci/run": "for a clone",
}
"""Lines that are not run, and why. A `burnfront` command's options must still exist."""
STAND_INS = r"injector|stratified|rotating|designs/|\.model\b|\bstars\.csv"
"""Inputs that a shortened command made, and models, whose tuning may differ by processor."""
READERS = {
    "database": read_spec,
    "motor": read_brief,
    "target": read_brief,
    "nozzle": read_motor,
    "grain": read_grain,
}


def bring_users_data(runs):
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copytree(runs, ".", dirs_exist_ok=True)
    shutil.copytree(ROOT / "tests/fields/samples/foam_ascii", "myCase")
    for name, source in {
        "run.nc": runs / "injector.nc",
        "results/plt1.nc": runs / "injector.nc",
        "mine.toml": ROOT / "examples/bates.toml",
        "demo/start.toml": ROOT / "tests/product/samples/start.toml",
    }.items():
        Path(name).parent.mkdir(exist_ok=True)
        shutil.copy(source, name)
    cells = open_fields("run.nc").isel(time=-1, drop=True).to_dataframe()
    cells.assign(p=cells["p"] - 101325).to_csv("export.csv")


def run_command(burnfront, step):
    line = step.text
    words = shlex.split(line.removeprefix("uv run "), comments=True)
    is_run = not any(re.search(pattern, line) for pattern in NOT_RUN)
    if words[:1] == ["burnfront"]:
        shorter = [options for pattern, options in SHORTER.items() if re.search(pattern, line)]
        run = burnfront(*words[1:], *(" ".join(shorter).split() if is_run else ["--help"]))
        assert run.code == 0, f"{line}\n{run.err}"
        if is_run and not shorter and not re.search(STAND_INS, line):
            check_output(step, run.out)
    elif words and is_run:
        if words[0] not in ("cc", "./cell"):
            pytest.fail(f"{line}: no rule says whether this is run")
        subprocess.run(words, check=True)


def run_python(step, namespace, capsys):
    text = step.text
    for long, short in SHORTER_PYTHON.items():
        text = text.replace(long, short)
    capsys.readouterr()
    exec(text, namespace)
    if not re.search(STAND_INS, text):
        check_output(step, capsys.readouterr().out)


def save(step):
    step.file.write_text(step.text, encoding="utf-8")
    if step.kind == "toml":
        tables = read_toml(step.file)
        next((read for key, read in READERS.items() if key in tables), load_case)(step.file)


@pytest.mark.filterwarnings("ignore::burnfront.errors.BurnfrontWarning")
@pytest.mark.parametrize("page", [*filter(steps, PAGES)], ids=lambda page: page.stem)
def test_examples_run(burnfront, page, runs, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CC", "none")  # or each check would build its C, which other tests do
    if not page.stem.startswith("tutorial"):
        bring_users_data(runs)
    namespace = {}
    for step in steps(page):
        if step.kind == "command":
            run_command(burnfront, step)
        elif step.kind == "python":
            run_python(step, namespace, capsys)
        else:
            save(step)


@pytest.mark.parametrize(
    "shown",
    ["web 15.4 mm\nwaves 1", "web 15.22 m\nwaves 1", "…\nwaves 2", "waves 1", "waves 1\n…\nweb…"],
)
def test_other_output_than_a_page_shows_is_noticed(shown):
    printed = "web  15.219 mm\nwaves  1\n"
    check_output(Step("command", "", "web 15.22 mm\n…"), printed)
    with pytest.raises(AssertionError):
        check_output(Step("command", "", shown), printed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = "".join(page.read_text(encoding="utf-8").split("```")[::2])
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_reference_lists_every_command():
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    for name, group in typer.main.get_command(command_tree()).commands.items():
        for command in getattr(group, "commands", [""]):
            assert f"| `{name} {command}".rstrip() in text


def test_the_references_python_names_exist():
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(burnfront[\w.]+)` \| ([^|]+)\|", text, re.MULTILINE)
    assert rows
    for module, names in rows:
        for name in re.findall(r"`(\w+)", names):
            assert hasattr(importlib.import_module(module), name), f"{module}.{name}"
