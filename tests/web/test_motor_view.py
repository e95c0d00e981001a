import math
import re
from dataclasses import replace

import ezdxf
import pytest
import trimesh
from playwright.sync_api import expect

from burnfront.motor import read_motor, shown, simulate, write_motor

PAINTED = "async (c) => (await new Promise(requestAnimationFrame), c.toDataURL())"


def impulse(motor, system="metric"):
    return shown(simulate(motor).total_impulse, "impulse", system)


def with_core(motor, radius):
    grains = [replace(g, shape=replace(g.shape, core_radius=radius)) for g in motor.grains]
    return replace(motor, grains=grains)


def test_a_motor_is_edited_compared_saved_and_exported(bench, bates, burnfront):
    page, total = bench.page, bench.figure("Total impulse")
    bench.press("Pin")
    page.get_by_label("Core radius slider").fill("10")
    expect(total).to_have_text(impulse(with_core(bates, 0.010)))
    page.get_by_label("Core radius slider").press("ArrowRight")
    expect(bench.box("Core radius")).to_have_value("10.05")
    bench.type("Core radius", "0.5 in")
    expect(bench.box("Core radius")).to_have_value("12.7")
    edited = with_core(bates, 0.0127)
    row = page.get_by_role("row", name="Total impulse").get_by_role("cell")
    expect(row).to_have_text([impulse(edited), impulse(bates)])
    expect(page.locator(".curves .chart").first.locator(".curve")).to_have_count(2)

    page.get_by_label("Time in the burn").fill("0.5")
    firing = simulate(edited)
    expect(page.locator(".clock")).to_have_text(f"{firing.time[-1] / 2:.2f} s")
    burnt = float(page.locator(".picture .port").get_attribute("stroke-width")) / 2
    assert burnt == pytest.approx(
        firing.grain_depth[0][firing.time.searchsorted(firing.time[-1] / 2)], rel=0.02
    )

    page.reload()
    expect(total).to_have_text(impulse(edited))
    page.keyboard.press("Control+z")
    expect(total).to_have_text(impulse(with_core(bates, 0.01005)))
    bench.press("Redo")
    page.get_by_label("Imperial").check()
    expect(bench.box("Core radius")).to_have_value("0.5")
    expect(total).to_have_text(impulse(edited, "imperial"))
    expect(page.locator(".curves")).to_contain_text("pressure [psi]")

    bench.press("Save…")
    bench.press("Save")
    expect(page.get_by_role("dialog")).to_contain_text("bates.toml exists")
    assert read_motor("bates.toml") == bates
    bench.type("File", "mine.ric")
    expect(page.locator(".command")).to_contain_text("mine.ric")
    assert impulse(read_motor("mine.ric")) == impulse(edited)
    found = burnfront(*bench.commands()[0], "--json").json
    assert found["total_impulse"] == pytest.approx(firing.total_impulse)

    assert firing.designation in bench.download("Export", ".eng").read_text()
    assert "<engine " in bench.download("Export", ".rse").read_text()
    assert impulse(edited, "imperial") in bench.download("Export", "Report").read_text()
    assert bench.unnamed_controls() == []
    assert not bench.overflows(360)


def test_an_impossible_value_is_marked_and_keeps_the_last_result(bench, bates):
    page, core = bench.page, bench.box("Core radius")
    curve = page.locator(".curves .curve").first.get_attribute("d")
    for typed, reason in (("30", r"Core radius \(30 mm\).*outer radius \(23 mm\)"), ("3 kg", "kg")):
        bench.type("Core radius", typed)
        expect(core).to_have_accessible_description(re.compile(reason))
        expect(core).to_have_attribute("aria-invalid", "true")
        expect(bench.figure("Total impulse")).to_have_text(impulse(bates))
        assert page.locator(".curves .curve").first.get_attribute("d") == curve
    page.get_by_label("Imperial").check()
    expect(bench.figure("Total impulse")).to_have_text(impulse(bates, "imperial"))
    page.get_by_label("Metric").check()
    page.reload()
    expect(core).to_have_attribute("aria-invalid", "true")
    expect(bench.figure("Total impulse")).to_have_text(impulse(bates))
    bench.type("Core radius", "9")
    expect(core).not_to_have_attribute("aria-invalid", "true")

    bench.type("Throat diameter", "5")
    expect(page.locator(".alerts")).to_contain_text("pressure peaks at")


def test_bad_files_get_a_message_and_names_stay_text(bench, bates, tmp_path):
    page = bench.page
    for name, reason in (("a.toml", "not valid TOML"), ("b.ric", "b.ric"), ("c.exe", "no motor")):
        bench.drop(name, b"[[[ not a motor")
        expect(page.locator(".message.error").last).to_contain_text(reason)
    bench.drop("d.dxf", b"not a drawing")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("d.dxf")
    page.keyboard.press("Escape")
    expect(bench.figure("Total impulse")).to_have_text(impulse(bates))

    markup = "<img src=x onerror=alert(1)>"
    write_motor(tmp_path / "m.toml", replace(bates, name=markup))
    bench.drop("<b>'$x'.toml", (tmp_path / "m.toml").read_bytes())
    expect(bench.box("Motor's name")).to_have_value(markup)
    expect(page.locator(".command")).to_contain_text("<b>")
    assert bench.commands()[0][2] == "burnfront-work/<b>'$x'.toml"
    assert page.locator("main img").count() == 0


def test_grains_are_stacked_drawn_and_turned(bench, bates, tmp_path):
    page, mass = bench.page, bench.figure("Propellant mass")
    tubes = simulate(bates).propellant_mass

    def with_square_port(side):
        area = math.pi * 0.023**2 - side**2
        return shown(tubes + 1700 * 0.077 * area, "mass")

    bench.press("Add")
    bench.type("Count", "1")
    page.get_by_label("Inhibited ends").select_option("aft")
    bench.press("Tube Change shape…")
    bench.press("Moon")
    expect(bench.box("Offset")).to_be_visible()

    drawing = ezdxf.new(units=ezdxf.units.MM)
    drawing.modelspace().add_lwpolyline([(-9, -9), (9, -9), (9, 9), (-9, 9)], close=True)
    drawing.saveas(tmp_path / "port.dxf")
    bench.drop("port.dxf", (tmp_path / "port.dxf").read_bytes())
    # The drawing has no case, so the grain's own is kept.
    expect(mass).to_have_text(with_square_port(0.018))
    expect(page.get_by_label("Inhibited ends")).to_have_value("aft")

    bench.drop("port.stl", trimesh.creation.box((20, 20, 400)).export(file_type="stl"))
    page.get_by_role("dialog").get_by_role("button", name="Open").click()
    expect(page.get_by_label("Cut", exact=True)).to_be_visible()
    assert float(mass.inner_text().split()[0]) == pytest.approx(
        float(with_square_port(0.02).split()[0]), rel=1e-3
    )

    def picture():
        expect(page.locator(".picture:not(.stale) canvas")).to_be_visible()
        return page.locator("canvas").evaluate(PAINTED)

    page.get_by_label("3-D").check()
    before = picture()
    page.locator("canvas").press("ArrowLeft")
    assert (turned := picture()) != before
    page.locator("#grain-1").click()
    expect(page.locator(".section h2")).to_contain_text("Grains 1")
    assert picture() not in (before, turned)
    page.locator("#grain-2").click()
    expect(page.locator(".section h2")).not_to_contain_text("Grains 1")
    assert picture() == turned


def test_a_reports_grain_can_be_turned(bench, burnfront, tmp_path):
    (tmp_path / "g.toml").write_text('[grain]\nshape="tube"\nouter_radius="4cm"\ncore_radius="1cm"')
    assert (
        burnfront("grain", "burnback", tmp_path / "g.toml", "--report", tmp_path / "g.html").code
        == 0
    )
    address = f"{bench.server.bare_url}report"
    bench.page.route(address, lambda route: route.fulfill(path=tmp_path / "g.html"))
    bench.page.goto(address)
    before = bench.page.locator("canvas").evaluate(PAINTED)
    bench.page.get_by_role("img", name="in three dimensions").press("ArrowLeft")
    assert bench.page.locator("canvas").evaluate(PAINTED) != before


def test_typed_points_are_read_as_meant_or_refused(bench):
    page, mass = bench.page, bench.figure("Propellant mass")
    bench.visit("motor")
    bench.press("Star Change shape…")
    bench.press("Revolved")
    wall = page.get_by_label("Wall: z, radius [mm]")
    for radius, text in ((10, "0,10\n300,10,"), (20, " 0; 20\n\n300\t20\n")):
        wall.fill(text)
        wall.blur()
        tube = 1700 * 0.3 * math.pi * (0.04**2 - (radius / 1e3) ** 2)
        expect(mass).to_have_text(re.compile(f"^{tube:.4f}"[:5]))
    wall.fill("0; 10\n300; 10,5")
    wall.blur()
    expect(page.locator("aside")).to_contain_text("Line 2 needs 2 or 3 numbers, with decimal")


@pytest.mark.parametrize("kept", ['{"motor": {"grain": 7', '{"motor": {}, "good": null}'])
def test_damaged_saved_work_can_be_forgotten(bench, kept):
    page = bench.page
    bench.visit("regimes")
    key = f"burnfront 1 motor {bench.server.folder}"
    page.evaluate("([key, kept]) => localStorage.setItem(key, kept)", [key, kept])
    page.get_by_role("link", name="Motor").click()
    bench.press("Forget its unsaved work")
    expect(bench.figure("Designation")).to_be_visible()


def test_the_page_needs_the_token_once_and_then_keeps_it_out_of_sight(browser, server):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(server.bare_url)
        expect(page.get_by_role("alert")).to_contain_text("Open the whole address")
        for address in (server.url, server.bare_url, f"{server.bare_url}?token=old"):
            page.goto(address)
            expect(page.locator("#folder")).to_have_text(str(server.folder))
            assert page.url == server.bare_url


def test_a_static_fire_is_laid_over_the_curves_and_fitted(bench, bates):
    fired = simulate(bates.with_propellants(lambda propellant: propellant.faster(1.1)))
    rows = zip([-0.2, -0.001, *fired.time], [0, 0, *fired.thrust], strict=True)
    bench.drop(
        "fire.csv", "\n".join(["time [s],thrust [N]", *(f"{t},{f}" for t, f in rows)]).encode()
    )
    expect(bench.page.locator(".curves .legend")).to_contain_text("Measured")
    bench.press("Fit the motor to it")
    expect(bench.page.locator(".stage")).to_contain_text("The motor is fitted")
    bench.page.get_by_role("heading", name="Propellant", exact=True).click()
    assert float(bench.box("Rate").input_value()) == pytest.approx(6.6, rel=0.01)
