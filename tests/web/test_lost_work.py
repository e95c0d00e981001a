"""Nothing that a user made is lost: files, history, tabs and stored models."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from burnfront.motor import read_motor
from burnfront.regimes import RegimeMap


def dialog(bench):
    return bench.page.get_by_role("dialog")


@pytest.fixture
def mine(bench, request):
    """A copy of the BATES motor with a comment, open on the page."""
    file = Path(f"{request.node.name[5:17]}.toml")
    text = Path("bates.toml").read_text().replace("[nozzle]", "[nozzle]  # turned in May")
    file.write_text(f"# Fired twice.\n{text}")
    bench.visit("motor")
    bench.open(file.name)
    expect(bench.box("Core radius")).to_be_visible()
    return file


def test_replacing_takes_its_own_button_and_keeps_comments(bench, mine):
    before = mine.read_text()
    bench.type("Core radius", "9")
    bench.press("Save…")
    dialog(bench).get_by_role("button", name="Save", exact=True).dblclick()
    expect(dialog(bench)).to_contain_text(f"{mine} exists")
    dialog(bench).get_by_role("button", name="Save", exact=True).click()
    expect(dialog(bench)).to_contain_text(f"{mine} exists")
    assert mine.read_text() == before
    bench.press(f"Replace {mine}")
    expect(dialog(bench)).to_be_hidden()
    assert read_motor(mine).grains[0].shape.core_radius == pytest.approx(0.009)
    changed = set(mine.read_text().splitlines()) - set(before.splitlines())
    assert [line.split()[0] for line in changed] == ["core_radius"]

    # It is the page's own now, until something else edits it.
    bench.type("Core radius", "10")
    bench.save(mine.name)
    mine.write_text(f"{mine.read_text()}# Added in an editor.\n")
    bench.type("Core radius", "11")
    bench.press("Save…")
    bench.press("Save")
    expect(dialog(bench)).to_contain_text("has changed since")
    bench.press(f"Replace {mine}")
    expect(dialog(bench)).to_be_hidden()
    for comment in ("# Fired twice.", "# turned in May", "# Added in an editor."):
        assert comment in mine.read_text()


def test_undo_across_an_open_brings_back_the_files_name_the_log_and_the_pins(bench, bates):
    page = bench.page
    bench.open("static_fire.csv", "Static fire")
    expect(page.locator(".fire")).to_be_visible()
    bench.press("Pin")
    bench.press("Remove Pin 1")
    bench.open("boost_sustain.toml")
    expect(page.locator(".fire")).to_be_hidden()
    bench.save("second.toml")
    second = Path("second.toml").read_text()
    bench.press("Undo")
    expect(page.locator(".fire")).to_contain_text("static_fire.csv")
    bench.press("Undo")
    expect(page.locator(".figures")).to_contain_text("Pin 1")
    bench.press("Save…")
    expect(bench.box("File")).to_have_value("bates.toml")
    bench.type("File", "second.toml")
    expect(dialog(bench)).to_contain_text("second.toml exists")
    assert Path("second.toml").read_text() == second


def test_each_quantity_keeps_its_target(bench):
    page = bench.page
    bench.visit("design")
    page.get_by_label("Meet a brief").check()
    thrust = page.get_by_label("Points: time [s], thrust [N]")
    thrust.fill("0, 700\n3, 900")
    thrust.blur()
    page.locator("#quantity").select_option("pressure")
    expect(page.get_by_label("Points: time [s], pressure [MPa]")).to_be_visible()
    page.locator("#quantity").select_option("thrust")
    expect(thrust).to_have_value("0, 700\n3, 900")
    for _ in range(3):
        bench.press("Undo")
    expect(thrust).not_to_have_value("0, 700\n3, 900")


def test_an_old_tab_overwrites_no_newer_work(bench, bates):
    old = bench.new_tab()
    old.visit("motor")
    expect(old.figure("Designation")).to_be_visible()
    bench.type("Core radius", "9.5")
    bench.press("Pin")
    expect(bench.page.locator(".figures")).to_contain_text("Pin 1")
    bench.page.goto("about:blank")
    old.page.get_by_label("Imperial").check()
    old.page.reload()
    third = bench.new_tab()
    third.visit("motor")
    expect(third.box("Core radius")).to_have_value("9.5")
    expect(third.page.locator(".figures")).to_contain_text("Pin 1")

    # An edit makes the old tab the latest, and the other's work can still be had.
    old.type("Length", "5")
    old.pick("Open", "Work from another tab")
    dialog(old).get_by_role("button", name=bates.name).first.click()
    expect(old.page.locator(".figures")).to_contain_text("Pin 1")


def test_regimes_and_their_names_outlast_other_fits_and_the_server(bench, layers, restarted):
    page = bench.page
    shutil.copy("layers.nc", "kept.nc")
    bench.visit("regimes")
    bench.press("Open a data set…")
    page.get_by_role("button", name="kept.nc").click()
    page.get_by_label("Number of regimes").select_option("3")
    bench.press("Find regimes")
    page.locator("#regime-0").click()
    bench.box("Regime's name").fill("x = cold")
    page.locator("#regime-1").click()  # this first click must count
    expect(page.locator("#regime-1")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#regime-0")).to_contain_text("x = cold")
    bench.type("Regime's name", "x = cold")
    expect(page.locator(".message.error")).to_contain_text("x = cold")
    page.get_by_label("Number of regimes").select_option("2")
    expect(page.locator("aside")).to_contain_text("that of other settings")
    bench.press("Find regimes")
    expect(page.locator("#regime-2")).to_have_count(0)

    with bench.page.context.browser.new_context() as context:
        later = type(bench)(context.new_page(), restarted)
        later.page.set_default_timeout(180_000)
        later.visit("regimes")
        later.press("Stored results…")
        dialog(later).get_by_role("button", name="3 regimes of kept.nc").click()
        expect(later.page.locator("#regime-0")).to_contain_text("x = cold")
        assert RegimeMap.load(later.download("Download", "Regime map")).names[0] == "x = cold"
        assert "x = cold" in later.download("Download", "Regimes report").read_text()
