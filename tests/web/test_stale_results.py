"""A result shows only beside its own inputs, although answers come late, out of order or never."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from burnfront.motor import shown, simulate


def impulse(motor):
    return shown(simulate(motor).total_impulse, "impulse")


def with_length(motor, length):
    return replace(motor, grains=[replace(grain, length=length) for grain in motor.grains])


def find_regimes(bench, count="3"):
    bench.visit("regimes")
    bench.press("Open a data set…")
    bench.page.get_by_role("button", name="layers.nc").click()
    bench.page.get_by_label("Number of regimes").select_option(count)
    bench.press("Find regimes")
    expect(bench.page.locator("#regime-0")).to_be_visible()


def test_pin_waits_for_the_edit_that_was_just_typed(bench, bates):
    page = bench.page
    with bench.holding("motor/simulate") as arrived:
        with bench.holding("session/quantity"):
            bench.box("Length").fill("4 in")
            bench.press("Pin")
        arrived()
        expect(page.locator(".results")).to_have_attribute("aria-busy", "true")
    row = page.get_by_role("row", name="Total impulse").get_by_role("cell")
    expect(row).to_have_text([impulse(with_length(bates, 0.1016))] * 2)


def test_of_two_typed_values_the_later_stays_whichever_is_read_first(bench, bates):
    with bench.holding("session/quantity") as arrived:
        bench.type("Length", "4 in")
        bench.type("Length", "3 1/2 in")
        arrived(2)
    expect(bench.figure("Total impulse")).to_have_text(impulse(with_length(bates, 0.0889)))
    bench.settle()
    expect(bench.box("Length")).to_have_value("88.9")


def test_a_fit_that_ends_after_an_edit_is_only_offered(bench, bates):
    page = bench.page
    bench.open("static_fire.csv", "Static fire")
    with bench.holding("session/job") as arrived:
        bench.press("Fit the motor to it")
        arrived()
        bench.type("Length", "90")
    expect(page.locator(".fire")).to_contain_text("its inputs have changed")
    expect(bench.figure("Total impulse")).to_have_text(impulse(with_length(bates, 0.09)))
    page.reload()
    bench.press("Go back to them, with its result")
    expect(page.locator(".fire")).to_contain_text("The motor is fitted")
    expect(bench.box("Length")).to_have_value("77")

    # What the fit says belongs to the fitted motor, through a reload and Undo.
    page.reload()
    expect(page.locator(".fire")).to_contain_text("The motor is fitted")
    bench.press("Undo")
    expect(bench.box("Length")).to_have_value("90")
    expect(page.locator(".fire")).not_to_contain_text("The motor is fitted")
    bench.press("Redo")
    expect(page.locator(".fire")).to_contain_text("The motor is fitted")


def test_a_neutral_grain_is_offered_to_another_motor_and_its_sigma_goes_with_an_edit(bench):
    page = bench.page
    bench.visit("design")
    expect(page.locator(".map .legend")).to_contain_text("Neutral")
    with bench.holding("neutral/redesign") as arrived:
        bench.press("Make neutral")
        arrived()
        bench.drop("other.toml", (bench.server.folder / "bates.toml").read_bytes())
        expect(bench.box("Core radius")).to_be_visible()
    expect(page.locator("aside:visible")).to_contain_text("its inputs have changed")
    expect(bench.box("Core radius")).to_be_visible()
    bench.press("Go back to them, with its result")
    expect(page.locator("aside:visible")).to_contain_text("Burn-back gives σ")
    page.get_by_role("link", name="Motor").click()
    page.get_by_label("Inhibited ends").select_option("neither")
    page.get_by_role("link", name="Design").click()
    expect(page.locator("aside:visible")).not_to_contain_text("Burn-back gives σ")


def test_a_search_waits_for_sound_fields_and_shows_only_beside_its_limits(bench):
    page = bench.page
    bench.visit("design")
    page.get_by_label("Meet a brief").check()
    page.get_by_label("Effort").select_option("quick")
    points = page.get_by_label("Points: time [s], thrust [N]")
    points.fill("0, 1200\n2,5 1200")
    bench.press("Search")
    expect(page.locator(".message.error")).to_contain_text("Mend “Points")
    expect(points).to_have_value("0, 1200\n2,5 1200")
    points.fill("0, 1200\n2.5, 1200")
    page.get_by_label("Add a limit").select_option("Peak thrust")
    bench.type("Most peak thrust", "600,5")
    bench.press("Search")
    expect(page.locator(".message.error")).to_contain_text("Mend “Most peak thrust”")
    bench.type("Most peak thrust", "3000")
    expect(page.locator(".message.error")).to_have_count(0)
    bench.press("Search")
    expect(page.locator(".candidates .card").first).to_be_visible()

    page.get_by_role("link", name="Motor").click()
    page.get_by_role("heading", name="Alert limits").click()
    bench.type("Max pressure", "2")
    page.get_by_role("link", name="Design").click()
    expect(page.locator(".stage:visible")).to_contain_text("has changed since the last search")
    expect(page.locator(".candidates .card")).to_have_count(0)


@pytest.mark.parametrize("then", ["answer", "fail"])
def test_one_data_sets_regimes_never_show_under_anothers_title(bench, layers, then):
    page = bench.page
    layers.isel(time=[0]).to_netcdf(bench.server.folder / f"{then}.nc")
    find_regimes(bench)
    with bench.holding("data/frame", then) as arrived:
        bench.press("Open a data set…")
        page.get_by_role("button", name=f"{then}.nc").click()
        expect(page.locator("h2.title")).to_contain_text(f"{then}.nc")
        arrived()
        expect(page.locator(".panels")).to_be_hidden()
        expect(page.locator(".clock")).to_have_text("")
    expect(page.locator(".panels")).to_be_visible(visible=then == "answer")
    expect(page.locator("#regime-0")).to_be_hidden()


def test_the_value_under_the_pointer_follows_the_snapshot(bench, layers):
    page = bench.page
    find_regimes(bench)
    slider = page.get_by_role("slider", name="Snapshot")
    slider.fill("0")
    expect(page.locator(".clock")).to_have_text("t = 0 µs")
    page.locator(".panel canvas").last.hover(force=True)  # the middle, which the front passes
    reading = page.locator(".panel .reading").last
    expect(reading).to_have_text(re.compile(r"^(29|30)\d(\.\d)?$"))
    with bench.holding("data/frame") as arrived:
        slider.press("End")
        arrived()
        expect(reading).to_have_text("")
    expect(reading).to_have_text(re.compile(r"^1[45]\d\d$"))
