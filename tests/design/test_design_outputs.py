"""Design commands replace only their own output, and read tables as every other command does."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from burnfront.design import read_design_table, write_design_table
from burnfront.design.search.target_file import read_target
from burnfront.errors import InputError
from burnfront.grain import write_grain
from burnfront.studies.grain_paper import CASES

EXAMPLES = Path(__file__).parents[2] / "examples" / "design"
SAMPLES = Path(__file__).parent / "samples"
BRIEF = """
[target]
neutral = true
limit = 50
[grain]
shapes = ["tube"]
outer_radius = "23 mm"
core_radius = "10 mm"
length = "200 mm"
"""
COMMANDS = {
    "database paper --sampling sobol --designs 8 -o past_stars.csv": "past_stars.csv",
    "train stars.csv --method paper -o mine.model": "mine.model",
    "predict stars.model stars.csv -o past_stars.csv": "past_stars.csv",
    "redesign stars.model star.toml --max-sliver 100% -o mine.toml": "mine.toml",
    "optimize brief.toml -o .": "design-1.toml",
}


@pytest.fixture
def folder(tmp_path, monkeypatch, paper_table):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES / "stars.model", tmp_path)
    write_design_table("stars.csv", paper_table.rows(slice(None, None, 331)))
    write_grain("star.toml", CASES[1].star)
    Path("brief.toml").write_text(BRIEF)


@pytest.mark.parametrize(("command", "output"), COMMANDS.items())
def test_only_a_commands_own_output_is_replaced(burnfront, folder, command, output):
    shutil.copy(EXAMPLES / "past_stars.csv", output)
    assert "--force" in burnfront("design", *command.split()).error
    assert Path(output).read_bytes() == (EXAMPLES / "past_stars.csv").read_bytes()
    assert burnfront("design", *command.split(), "--force").code == 0
    assert burnfront("design", *command.split()).code == 0


def test_an_input_is_never_replaced(burnfront, folder):
    run = burnfront("design", "predict", "stars.model", "stars.csv", "-o", "stars.csv", "--force")
    assert "is also an input" in run.error


@pytest.mark.parametrize(
    ("headers", "sizes"),
    [
        ("time_s,thrust_N", (1, 1)),
        ("time (microSec),force (n)", (1e-6, 1)),
        ("time [min],thrust [daN]", (60, 10)),
        ("time (milliseconds),pressure [mbar]", (1e-3, 100)),
        ("t [s],pressure [hPa]", (1, 100)),
        ("time [s],Load cell 500 kg (mV)", None),
        ("time [s],Pressure 2500 psi sensor [V]", None),
    ],
)
def test_a_targets_headers(tmp_path, headers, sizes):
    (tmp_path / "t.csv").write_text(f"{headers}\n0,3\n2,4\n")
    quantity = "pressure" if "pressure" in headers.lower() else "thrust"
    if sizes is None:
        with pytest.raises(InputError, match="is no unit"):
            read_target(tmp_path / "t.csv", quantity)
    else:
        expected = np.multiply([[0, 3], [2, 4]], sizes)
        np.testing.assert_allclose(read_target(tmp_path / "t.csv", quantity).points, expected)


def test_a_workbook_with_two_tables_needs_its_sheet(burnfront, tmp_path):
    stars, book = pd.read_csv(EXAMPLES / "past_stars.csv", skiprows=2), tmp_path / "stars.xlsx"
    with pd.ExcelWriter(book) as writer:
        stars.to_excel(writer, sheet_name="all", index=False)
        stars[:5].to_excel(writer, sheet_name="flown", index=False)
    command = ["design", "predict", SAMPLES / "stars.model", book]
    assert "--sheet all" in burnfront(*command).error
    assert len(burnfront(*command, "--sheet", "flown", "--json").json["classes"]) == 5
    assert len(read_design_table(book, sheet="flown")) == 5
