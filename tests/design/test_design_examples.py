"""The three worked examples, as a user runs them, checked by the other commands."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from burnfront.design import read_design_table
from burnfront.grain import burn_back, read_grain
from burnfront.motor import read_motor, simulate

EXAMPLES = Path(__file__).parents[2] / "examples" / "design"


def test_a_neutral_star_for_a_given_case(burnfront, tmp_path, read_report):
    options = ["-o", tmp_path, "--report", tmp_path / "r.html", "--json"]
    result = burnfront("design", "optimize", EXAMPLES / "neutral_star.toml", *options).json
    assert len(result["designs"]) == 3
    assert len({str(design["grain"]) for design in result["designs"]}) == 3
    for number, design in enumerate(result["designs"], 1):
        file = tmp_path / f"design-{number}.toml"
        fired = burnfront("motor", "simulate", file, "--json").json
        assert fired["peak_pressure"] == pytest.approx(design["peak_pressure"])
        assert fired["peak_pressure_high"] <= 8e6
        assert fired["port_to_throat"] >= 3
        (grain,) = read_motor(file).grains
        burn, star = burn_back(grain), grain.shape
        assert (grain.outer_radius, grain.length) == pytest.approx((0.023, 0.23))
        assert burn.neutrality() < 1
        assert burn.sliver_fraction <= 0.15
        assert burn.loading >= 0.6
        assert star.fillet >= 0.001
        steps = np.array([star.web, star.fillet, star.inner_radius]) / 1e-4
        np.testing.assert_allclose(steps, steps.round(), atol=1e-9)
    front = result["trade_offs"]["sliver_fraction"]
    assert len(front) > 2
    assert {(each["grain"]["outer_radius"], each["grain"]["length"]) for each in front} == {
        (0.023, 0.23)
    }
    assert (np.diff([design["sliver_fraction"] for design in front]) < 0).all()
    assert (np.diff([design["misfit"] for design in front]) > 0).all()
    page = read_report(tmp_path / "r.html")
    assert len(page.images) == 4 and "3 designs meet the brief" in page.text
    for number, design in enumerate(result["designs"], 1):
        shown = [
            design["misfit"],
            design["total_impulse"],
            design["burn_time"],
            design["peak_pressure"] / 1e6,
        ]
        assert page.numbers(f"design-{number}")[:4] == pytest.approx(shown, rel=1e-3)
        (grain,) = read_motor(tmp_path / f"design-{number}.toml").grains
        assert page.plots("area", 1e4 * burn_back(grain).area)
    assert page.plots("misfit", [design["misfit"] for design in front])


def test_a_boost_and_a_sustain(burnfront, tmp_path):
    run = burnfront("design", "optimize", EXAMPLES / "boost_sustain.toml", "-o", tmp_path)
    assert "3 designs meet the brief" in run.out
    firing = simulate(read_motor(tmp_path / "design-1.toml"))
    time = np.linspace(0, 5, 5001)
    thrust = np.interp(time, firing.time, firing.thrust)
    wanted = np.interp(time, [0, 0.6, 0.8, 2.6, 2.9], [2000, 2000, 1000, 1000, 0])
    assert np.linalg.norm(thrust - wanted) / np.linalg.norm(wanted) < 0.08
    assert thrust[time < 0.5].mean() == pytest.approx(2000, rel=0.05)
    assert thrust[(time > 1) & (time < 2.5)].mean() == pytest.approx(1000, rel=0.05)
    assert 3200 <= firing.total_impulse <= 3500
    assert firing.peak_pressure <= 9e6


def test_a_redesign_from_a_users_table(burnfront, tmp_path):
    model, new = tmp_path / "past.model", tmp_path / "new.toml"
    trained = burnfront("design", "train", EXAMPLES / "past_stars.csv", "--limit", 2, "-o", model)
    assert "left out" not in trained.out
    start = EXAMPLES / "old_star.toml"
    run = burnfront("design", "redesign", model, start, "--fix", "outer_radius,web", "-o", new)
    assert run.code == 0
    before, after = read_grain(start), read_grain(new)
    assert burn_back(before).neutrality() > 2 > burn_back(after).neutrality()
    assert (after.length, after.outer_radius, after.shape.web) == pytest.approx((0.4, 0.049, 0.014))


def _in_inches(frame):
    lengths = {name: name.replace("[mm]", "(in)") for name in frame if "[mm]" in name}
    return frame.assign(**{name: frame[name] / 25.4 for name in lengths}).rename(columns=lengths)


VARIANTS = {
    "european.csv": lambda f, p: f.to_csv(p, sep=";", decimal=",", index=False),
    "windows.txt": lambda f, p: f.to_csv(p, sep="\t", encoding="utf-16", lineterminator="\r\n"),
    "capitals.csv": lambda f, p: (
        f.rename(columns=str.upper).iloc[:, ::-1].to_csv(p, index=False, encoding="utf-8-sig")
    ),
    "gaps.csv": lambda f, p: p.write_text(f.to_csv(index=False).replace("\nS-05", "\n\nS-05")),
    "inches.csv": lambda f, p: _in_inches(f).to_csv(p, index=False),
    "sheet.xlsx": lambda f, p: f.to_excel(p, startrow=3, startcol=1, index=False),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_the_tables_variants_read_the_same(tmp_path, name):
    VARIANTS[name](pd.read_csv(EXAMPLES / "past_stars.csv", skiprows=2), tmp_path / name)
    clean = read_design_table(EXAMPLES / "past_stars.csv")
    pd.testing.assert_frame_equal(read_design_table(tmp_path / name).frame, clean.frame)
