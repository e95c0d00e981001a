"""An error marks the field that is wrong, in the user's units, and goes when that is mended."""

import re
import shutil
from pathlib import Path

import pytest
import xarray as xr
from playwright.sync_api import expect


def marked(bench):
    return bench.page.locator("[aria-invalid=true]")


def test_bad_delays_mark_their_box_and_no_later_field(bench, bates):
    bench.page.get_by_role("heading", name="Hardware").click()
    bench.type("Delays", "soon")
    expect(bench.box("Delays")).to_have_attribute("aria-invalid", "true")
    bench.type("Core radius", "9")
    bench.press("Pin")
    expect(bench.page.locator(".message.error")).to_contain_text("Mend “Delays”")
    expect(marked(bench)).to_have_count(1)
    bench.type("Delays", "5")
    expect(marked(bench)).to_have_count(0)
    expect(bench.page.locator(".message.error")).to_have_count(0)


def test_a_bad_wall_marks_its_box(bench):
    bench.visit("motor")
    bench.press("Star Change shape…")
    bench.press("Revolved")
    wall = bench.page.get_by_label("Wall: z, radius [mm]")
    wall.fill("0, -10\n300, 10")
    wall.blur()
    expect(wall).to_have_attribute("aria-invalid", "true")
    expect(marked(bench)).to_have_count(1)


def test_no_field_takes_the_blame_for_another_grain_or_a_stopped_server(bench, bates):
    page = bench.page
    bench.press("Add")
    bench.type("Core radius", "30")
    expect(bench.box("Core radius")).to_have_attribute("aria-invalid", "true")
    page.locator("#grain-1").click()
    bench.type("Length", "80")
    expect(page.locator(".alerts")).to_contain_text("Grain 4")
    expect(marked(bench)).to_have_count(0)
    for _ in range(2):
        bench.press("Undo")
    expect(page.locator(".alerts .error")).to_have_count(0)

    with bench.failing("motor/simulate"):
        bench.type("Length", "81")
        expect(page.locator(".alerts")).to_contain_text("The workbench has stopped")
        expect(marked(bench)).to_have_count(0)
    bench.press("Pin")
    expect(page.locator(".alerts .error")).to_have_count(0)


@pytest.mark.parametrize(("typed", "inches"), [("3/8", 0.375), ("5/8 in", 0.625), ('0.6"', 0.6)])
def test_inches_are_typed_as_in_a_workshop(bench, bates, typed, inches):
    bench.page.get_by_label("Imperial").check()
    bench.type("Core radius", typed)
    expect(bench.box("Core radius")).to_have_value(str(inches))


def test_limits_come_in_the_units_on_show(bench, bates):
    bench.page.get_by_label("Imperial").check()
    bench.type("Length", "-1")
    expect(bench.box("Length")).to_have_accessible_description(re.compile(r"to 3937 in"))
    expect(bench.box("Length")).not_to_have_accessible_description(re.compile(r"\d mm?\b"))


def test_an_unfinished_run_and_too_few_regimes_get_a_notice(bench):
    page = bench.page
    for name in ("unfinished.nc", "unfinished.nc.resume"):
        shutil.copy(Path(__file__).parents[1] / "detonation/samples" / name, name)
    cells = {"T": ("x", [300.0, 300, 2000, 2000]), "p": ("x", [1e5, 1e5, 2e5, 2e5])}
    xr.Dataset(cells, {"x": [0, 0.1, 0.2, 0.3]}).to_netcdf("two.nc")
    bench.visit("regimes")
    bench.press("With options…")
    bench.box("Path or pattern").fill("unfinished.nc")
    bench.type("Single fields' units", "T")
    expect(page.get_by_role("dialog")).to_contain_text("two names around “=”")
    bench.type("Single fields' units", "")
    expect(page.locator(".stage .notice")).to_contain_text("unfinished run")
    bench.press("Open a data set…")
    page.get_by_role("button", name="two.nc").click()
    expect(page.locator("h2.title")).to_contain_text("two.nc")
    bench.press("Find regimes")
    expect(page.locator(".stage .notice")).to_contain_text("2")


def test_a_log_without_units_is_asked_about_in_the_pages_words(bench, bates):
    bench.drop("bare.csv", b"time,thrust\n" + b"\n".join(b"%d,%d" % (i, i % 9) for i in range(50)))
    alert = bench.page.get_by_role("dialog").get_by_role("alert")
    expect(alert).to_contain_text("“Column of time”")
    expect(alert).not_to_contain_text("--")
