"""From a newcomer's first click, or a team's logs, to a motor; each against the library."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from burnfront.motor import read_motor, reduce_log, shown, simulate, write_motor


def test_a_bates_motor_is_one_click_away_and_its_nozzle_is_sized(bench, burnfront):
    bench.visit("motor")
    bench.press("New BATES motor")
    expect(bench.page.get_by_label("Inhibited ends")).to_have_value("neither")
    bench.type("Wanted peak pressure", "50 bar")
    bench.press("Size the throat and the exit")
    expect(bench.box("Throat diameter")).not_to_have_value("10")
    bench.save("sized.toml")
    firing = simulate(read_motor("sized.toml"))
    assert 4.9e6 < firing.peak_pressure <= firing.peak_pressure_high < 5.1e6
    high = shown(firing.peak_pressure_high, "pressure")
    expect(bench.figure("Peak pressure, high")).to_have_text(high)
    sized = burnfront(*bench.commands()[1], "--json").json
    assert sized["throat_diameter"] == pytest.approx(firing.throat_diameter[0], rel=1e-3)


def log_of(motor, name, before=()):
    firing, time = simulate(motor), np.arange(-3, 8, 0.005)
    thrust = np.interp(time, firing.time, firing.thrust, 0, 0)
    pressure = np.interp(time, firing.time, firing.pressure, 101325, 101325)
    for start, end, level in before:
        thrust[(start < time) & (time < end)] = level
    rows = np.c_[time + 3, thrust, pressure]
    np.savetxt(name, rows, "%.6g", ",", header="time [s],thrust [N],pressure [Pa]", comments="")


def test_a_logs_window_is_dragged(bench, bates, burnfront):
    page = bench.page
    log_of(bates, "window.csv")
    bench.open("window.csv", "Static fire")
    impulse = page.locator(".fire .columns tr", has_text="Total impulse").locator("td")
    expect(impulse).to_have_text(shown(reduce_log("window.csv").total_impulse, "impulse"))
    axes = page.locator(".log .axis")
    axes.scroll_into_view_if_needed()
    box = axes.bounding_box()
    for press, time in ((page.mouse.down, 1.0), (page.mouse.up, 4.5)):
        page.mouse.move(box["x"] + time / 11 * box["width"], box["y"] + box["height"] / 2)
        press()
    expect(page.locator(".fire")).to_contain_text("ends early")
    assert float(bench.box("Log's end").input_value()) == pytest.approx(4.5, abs=0.05)
    (command,) = [words for words in bench.commands() if words[1] == "reduce"]
    cut = burnfront(*command, "--json").json["total_impulse"]
    assert cut < 0.6 * simulate(bates).total_impulse
    expect(impulse).to_have_text(shown(cut, "impulse"))


def test_a_burn_law_comes_from_several_firings(bench, bates, burnfront):
    page = bench.page
    laws = [replace(law, exponent=0.42) for law in bates.propellant.laws]
    for throat in (8, 11):
        motor = replace(
            bates, name=f"t{throat}", nozzle=replace(bates.nozzle, throat_diameter=throat / 1e3)
        )
        write_motor(f"t{throat}.toml", motor)
        log_of(replace(motor, propellant=replace(motor.propellant, laws=laws)), f"t{throat}.csv")
        bench.open(f"t{throat}.toml")
        expect(bench.box("Motor's name")).to_have_value(motor.name)
        bench.open(f"t{throat}.csv", "Static fire")
        bench.press("Add to the burn law")
        expect(page.locator(".firings")).to_contain_text(f"t{throat}.csv")
    bench.press("Fit the burn law")
    bench.press("Give this motor that propellant")
    bench.save("characterized.toml")
    propellant = read_motor("characterized.toml").propellant
    assert propellant.fit is not None
    assert propellant.laws[0].exponent == pytest.approx(0.42, abs=0.01)
    by_command = burnfront(*bench.commands()[-1], "--json").json
    assert by_command["exponent"] == pytest.approx(propellant.laws[0].exponent)
    assert Path("propellant.toml").is_file()


def test_a_motor_comes_from_an_impulse_and_a_burn_time(bench, bates):
    page = bench.page
    page.get_by_role("link", name="Design").click()
    page.get_by_label("The map shows").select_option("Where all limits hold")
    expect(page.locator(".map .legend")).to_contain_text("All limits hold")
    page.get_by_label("Meet a brief").check()
    page.locator("#quantity").select_option("none")
    wanted = {"total impulse": (1280, 1320), "burn time": (2.1, 2.3)}
    for name, (least, most) in wanted.items():
        bench.type(f"Least {name}", str(least))
        bench.type(f"Most {name}", str(most))
    for shape in ("Tube", "Star", "Finocyl", "Wagon wheel"):
        page.get_by_role("checkbox", name=shape, exact=True).set_checked(shape == "Tube")
    bench.press("Search")
    page.get_by_role("button", name="Open in Motor").first.click()
    bench.save("from-impulse.toml")
    firing = simulate(read_motor("from-impulse.toml"))
    assert 1280 <= firing.total_impulse <= 1320
    assert 2.1 <= firing.burn_time <= 2.3
