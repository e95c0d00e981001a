import shlex
import shutil
from pathlib import Path

import pytest
from manual import steps
from pytest import approx

from burnfront.motor import CAUTION, read_motor, simulate
from burnfront.tables import read_table


def test_simulate_prints_figures_and_curves(burnfront, example, bates):
    result, firing = burnfront("motor", "simulate", example, "--json").json, simulate(bates)
    for key in ("total_impulse", "burn_time", "peak_pressure", "propellant_mass", "initial_kn"):
        assert result[key] == getattr(firing, key)
    assert result["thrust"] == firing.thrust.tolist()
    high = burnfront("motor", "simulate", example, "--ambient-pressure", "0psi", "--json").json
    assert high["total_impulse"] > 1.05 * result["total_impulse"]
    text = burnfront("motor", "simulate", example, "--units", "imperial").out
    assert "575.3 psi" in text and CAUTION in text


def test_a_report_keeps_names_as_text(burnfront, example, edited, tmp_path):
    path, report = edited(example, "Unobtainium", "<script>$x^"), tmp_path / "report.html"
    assert burnfront("motor", "simulate", path, "--report", report, "--units", "imperial").code == 0
    page = report.read_text()
    assert "&lt;script&gt;$x^" in page and "<script>" not in page
    assert CAUTION in page and "575.3 psi" in page and "MPa" not in page.split("base64")[0]


def test_compare_writes_a_motor_that_gives_the_log(burnfront, example, edited, tmp_path):
    faster, log, out = (
        edited(example, "6 mm/s", "7 mm/s"),
        tmp_path / "log.csv",
        tmp_path / "m.toml",
    )
    assert burnfront("motor", "simulate", faster, "--export", log).code == 0
    result = burnfront("motor", "compare", example, log, "-o", out, "--json").json
    assert result["factors"]["burn_rate"] == approx(7 / 6, rel=1e-3)
    assert read_motor(out).propellant.laws[0].rate == approx(0.007, rel=1e-3)
    plain = burnfront("motor", "compare", example, log, "--fit", "none", "--json").json
    assert plain["errors"] == result["errors"] and "factors" not in plain


def test_scatter_writes_its_bands(burnfront, example, tmp_path):
    options = ("--runs", 20, "--burn-rate", "5%", "--export", tmp_path / "bands.csv", "--json")
    result = burnfront("motor", "scatter", example, *options).json
    assert result["tolerances"]["burn_rate"] == approx(0.05)
    table = read_table(tmp_path / "bands.csv")
    assert table["thrust_p95 [N]"].tolist() == approx(result["bands"]["thrust"][3])


def test_bad_input_is_one_line_and_writes_nothing(burnfront, example, tmp_path):
    good = tmp_path / "good.eng"
    for arguments, message in (
        (("simulate", tmp_path / "none.ric"), "No such file"),
        (("simulate", example, "--export", example), "also an input"),
        (("simulate", example, "--export", good, "--export", "x.pdf"), "must end in one of"),
        (("simulate", example, "--export", good, "--dry-mass", "3"), "--dry-mass: 3 has no unit"),
        (("compare", example, "log.csv", "-o", "fitted.eng"), "must end in .toml or .ric"),
        (("scatter", example, "--runs", 10**6), "runs must be from 2 to"),
        (("scatter", example, "--burn-rate", "3"), "like '3 %'"),
    ):
        assert message in burnfront("motor", *arguments).error
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["motors.md", "static-fires.md"])
def test_the_manuals_commands_run(burnfront, example, tmp_path, monkeypatch, name):
    shutil.copytree(example.parent, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    page = steps(example.parents[1] / "docs" / name)
    commands = [step.text for step in page if step.text.startswith("burnfront motor ")]
    assert len(commands) > 3
    for command in commands:
        arguments = shlex.split(command, comments=True)[1:]
        run = burnfront(*arguments)
        assert run.code == 0, run.err
        reports = [a for a in arguments if a.endswith(".html") and "reduce" not in arguments]
        assert all(CAUTION in Path(report).read_text() for report in reports)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("simulate bates.toml --export", "out.csv"),
        ("simulate bates.toml --report", "out.html"),
        ("compare bates.toml static_fire.csv -o", "out.toml"),
        ("reduce static_fire.csv --export", "out.csv"),
        ("characterize bates.toml static_fire.csv -o", "out.toml"),
        ("nozzle bates.toml --kn 300 -o", "out.toml"),
        ("scatter bates.toml --runs 4 --export", "out.csv"),
    ],
)
def test_only_our_own_output_is_replaced(burnfront, example, tmp_path, monkeypatch, command, name):
    shutil.copytree(example.parent, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    line, out = ["motor", *command.split()], Path(name)
    out.write_text("a measured log")
    assert "--force" in burnfront(*line, out).error
    assert out.read_text() == "a measured log"
    assert burnfront(*line, out, "--force").code == burnfront(*line, out).code == 0
    Path(f"link{out.suffix}").symlink_to(line[2])
    assert "also an input" in burnfront(*line, f"link{out.suffix}", "--force").error


def test_every_caution_reaches_the_report_and_json(burnfront, example, cases, tmp_path):
    report = tmp_path / "report.html"
    fitted = "compare", cases / "motor.toml", cases / "saturated-thrust.csv", "-o"
    for line, words in (
        (("simulate", example, "--export"), ["no place for the hardware", "may reach"]),
        (fitted, ["saturated", "does not test the exponent", "no place for", "may reach"]),
    ):
        out = tmp_path / f"{line[0]}.ric"
        notes = burnfront("motor", *line, out, "--report", report, "--force", "--json").json[
            "notes"
        ]
        for word in [*words, CAUTION]:
            assert word in " ".join(notes) and word in report.read_text()
