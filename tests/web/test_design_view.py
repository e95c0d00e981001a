import re

import numpy as np
import pytest
from playwright.sync_api import expect

from burnfront.grain import burn_back
from burnfront.motor import read_motor, simulate

HAS_KEY = """async (key) => {
    const { design } = await import("/design/model.js");
    return [design.jobs.search?.key, design.found?.key].includes(key);
}"""


def saved(bench, name):
    bench.save(name)
    return read_motor(name)


def click_at(page, chart, across, up):
    """Clicks at shares of a chart's axes."""
    box = page.locator(f"{chart} .axis").bounding_box()
    page.mouse.click(box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"])


def test_a_grain_is_moved_on_the_map_and_made_neutral(bench, burnfront):
    page = bench.page
    bench.visit("design")
    expect(page.locator(".map .legend")).to_contain_text("Neutral: σ < 0.5 %")
    page.get_by_label("Up").select_option("Angle fraction")
    expect(page.locator(".map .chart")).to_contain_text("angle fraction")
    click_at(page, ".map", 0.25, 0.75)
    expect(bench.box("Inner radius")).not_to_have_value("8")
    assert float(bench.box("Inner radius").input_value()) == pytest.approx(7, abs=0.2)
    assert float(bench.box("Angle fraction").input_value()) == pytest.approx(0.76, abs=0.01)

    for kept in ("Points", "Fillet"):
        page.get_by_role("checkbox", name=kept).uncheck()
    bench.press("Make neutral")
    expect(page.locator("aside")).to_contain_text("Burn-back gives")
    assert bench.unnamed_controls() == []
    assert not bench.overflows(360)
    commands = bench.commands()
    assert burnfront(*commands[0], "--json").json["neutral"] > 0
    assert [words[1] for words in commands] == ["database", "redesign"]

    page.get_by_role("link", name="Motor").click()
    (grain,) = saved(bench, "neutral.toml").grains
    assert burn_back(grain).neutrality() < 0.5
    assert burn_back(grain).sliver_fraction <= 0.15
    assert (grain.shape.points, grain.shape.fillet, grain.outer_radius) == (6, 0.002, 0.04)


def test_a_target_is_drawn_and_loaded_and_a_candidate_opened(bench, burnfront):
    page = bench.page
    bench.visit("design")
    page.get_by_label("Meet a brief").check()
    points = page.get_by_label("Points: time [s], thrust [N]")
    expect(points).to_have_value(re.compile(r"^0, \d+\n[\d.]+, \d+$"))
    click_at(page, ".target", 0.3, 0.5)
    expect(page.locator(".handle")).to_have_count(3)
    points.fill("0, 900\n2, 900\n1, 500")
    points.blur()
    expect(page.locator("aside .fault", has_text="Point 3")).to_be_visible()
    bench.drop("target.csv", b"time [ms],thrust [kN]\n0,1.2\n2500,1.8\n")
    expect(points).to_have_value("0, 1200\n2.5, 1800")

    page.get_by_label("Add a limit").select_option("Loading")
    bench.type("Least loading", "60")
    page.get_by_label("Effort").select_option("thorough")
    bench.press("Search")
    expect(page.locator(".running")).to_contain_text("Searching")
    bench.press("Cancel")
    expect(page.locator(".launch")).to_contain_text("Cancelled.")

    page.get_by_label("Effort").select_option("quick")
    with page.expect_response(
        lambda answer: '"effort":0.2' in (answer.request.post_data or "")
    ) as began:
        bench.press("Search")
    # The map's job may be polled too, so wait until the page has this one's key.
    key = began.value.json()["value"]
    assert any(page.evaluate(HAS_KEY, key) for _ in range(200))
    page.reload()
    expect(page.locator(".stage:visible")).to_contain_text("Download the report")
    assert bench.unnamed_controls() == []
    assert not bench.overflows(360)
    by_command = burnfront(*bench.commands()[0][:3], "--json").json["designs"][0]
    page.get_by_role("checkbox", name="Moon").check()
    expect(page.locator(".candidates .card")).to_have_count(0)
    bench.press("Go back to it")
    expect(page.get_by_role("checkbox", name="Moon")).not_to_be_checked()

    page.get_by_role("button", name="Open in Motor").first.click()
    motor = saved(bench, "found.toml")
    firing, times = simulate(motor), np.linspace(0.05, 2.4, 50)
    assert np.interp(times, firing.time, firing.thrust) == pytest.approx(
        1200 + 240 * times, rel=0.2
    )
    assert firing.loading >= 0.6
    assert motor.grains[0].length == pytest.approx(by_command["grain"]["length"])
