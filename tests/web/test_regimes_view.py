import zipfile

import numpy as np
import pytest
import xarray as xr
from playwright.sync_api import expect

from burnfront.regimes import RegimeMap
from burnfront.results.style import regime_colours
from burnfront.surrogate import Surrogate


def colour_at(page, column, row):
    pixel = page.locator(".panel canvas").first.evaluate(
        "(canvas, at) => [...canvas.getContext('2d').getImageData(...at, 1, 1).data]", [column, row]
    )
    return "#{:02X}{:02X}{:02X}".format(*pixel)


def test_regimes_are_found_scrubbed_renamed_and_downloaded(bench, layers, burnfront):
    page = bench.page
    bench.visit("regimes")
    bench.drop("broken.nc", b"CDF\x01 and no more")
    expect(page.locator(".job .fault")).to_contain_text("broken.nc")
    bench.press("Open a data set…")
    page.get_by_role("button", name="layers.nc").click()
    page.get_by_role("checkbox", name="rho").uncheck()
    page.get_by_label("Number of regimes").select_option("3")
    bench.press("Find regimes")
    cold = float((layers["a<img src=x>"] == 0).mean())
    expect(page.locator("#regime-0")).to_contain_text(f"{100 * cold:.1f} %")

    colours = regime_colours(3)
    for snapshot, regime in ((0, 0), (2, 1)):
        page.get_by_role("slider", name="Snapshot").fill(str(snapshot))
        expect(page.locator(".clock")).to_have_text(f"t = {snapshot} µs")
        assert colour_at(page, 50, 10) == colours[regime]
    page.locator("#regime-0").hover()
    assert colour_at(page, 50, 10) not in colours
    assert colour_at(page, 90, 10) == colours[0]

    canvas = page.locator(".panel canvas").first
    box = canvas.bounding_box()
    for press, across, down in ((page.mouse.down, 0.455, 0.12), (page.mouse.up, 0.645, 0.62)):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        press()
    expect(canvas).to_have_attribute("width", "20")  # cells 45 to 64, with the front at 60
    assert [colour_at(page, column, 5) for column in (14, 15)] == [colours[1], colours[0]]
    page.locator(".panel .chart").first.press("+")
    expect(canvas).not_to_have_attribute("width", "20")
    bench.press("Show all")
    expect(canvas).to_have_attribute("width", "100")
    page.get_by_label("Field", exact=True).select_option("a<img src=x>")
    assert page.locator("main img").count() == 0

    box = canvas.bounding_box()
    page.mouse.click(box["x"] + 0.9 * box["width"], box["y"] + 0.99 * box["height"])
    expect(page.locator("#regime-2")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".densities .chart")).to_have_count(2)
    expect(page.locator(".densities")).to_contain_text("T [K]")
    bench.type("Regime's name", " ")
    expect(page.locator(".message.error")).to_contain_text("1 to 60")
    bench.type("Regime's name", "<i>it's hot")
    expect(page.locator("#regime-2")).to_contain_text("<i>it's hot")
    page.reload()
    expect(page.locator("#regime-2")).to_contain_text("<i>it's hot")

    downloaded = RegimeMap.load(bench.download("Download", "Regime map"))
    assert (downloaded.features, downloaded.names[2]) == (("T", "p"), "<i>it's hot")
    assert burnfront(*bench.commands()[1]).code == 0
    by_command = RegimeMap.load("regimes.model")
    assert by_command.names == downloaded.names
    np.testing.assert_allclose(by_command.states, downloaded.states)
    assert bench.unnamed_controls() == []
    assert not bench.overflows(360)


def test_a_case_is_run_and_a_surrogate_trained_and_checked(bench):
    page = bench.page
    bench.visit("regimes")
    page.get_by_label("Built-in case").select_option("planar")
    page.get_by_label("Coarse").check()
    bench.press("Run the case")
    page.get_by_label("Number of regimes").select_option("2")
    bench.press("Find regimes")
    page.get_by_label("Learns").select_option("production rates")
    page.get_by_label("Effort").select_option("quick trial")
    bench.press("Train")
    page.get_by_role("link", name="Motor").click()
    expect(bench.figure("Designation")).to_be_visible()  # the job blocks no other view
    page.get_by_role("link", name="Regimes").click()
    bench.press("Check")
    expect(page.locator(".verdict")).to_contain_text("It was trained on these data")

    expect(page.locator(".verdict")).to_contain_text("Checked on burnfront-work/planar-quick.nc")

    page.locator("#regime-1").click()
    bench.type("Regime's name", "renamed later")
    model = Surrogate.load(bench.download("Download", "Surrogate (.model)"))
    assert (model.target, model.networks.names[1]) == ("rates", "renamed later")
    archive = bench.download("Download", "as C")
    assert sorted(name[-2:] for name in zipfile.ZipFile(archive).namelist()) == [".c", ".h"]
    assert [" ".join(words[:2]) for words in bench.commands()] == [
        "detonation run",
        "regimes fit",
        "surrogate train",
        "surrogate check",
    ]
    bench.press("Check on…")
    page.get_by_role("dialog").get_by_role("button", name="bates.toml").click()
    expect(page.locator(".verdict")).not_to_contain_text("Checked on")


def test_a_rotating_wave_has_derived_features_and_heat_by_regime(bench, burnfront):
    page = bench.page
    bench.visit("regimes")
    page.get_by_label("Built-in case").select_option("rotating")
    page.get_by_label("Coarse").check()
    bench.press("Run the case")
    page.get_by_label("Field", exact=True).select_option("progress_variable")
    page.get_by_role("checkbox", name="log(Y_OH)").check()
    page.get_by_label("Number of regimes").select_option("4")
    bench.press("Find regimes")
    heat = page.locator(".card", has_text="Heat release by regime")
    expect(heat.locator(".chart").first).to_be_visible()
    found = burnfront(*bench.commands()[1], "--json").json
    assert "log(Y_OH)" in found["features"]
    expect(heat).to_contain_text(f"{100 * max(found['heat_shares']):.3g}"[:3])


def test_data_larger_than_the_screen_are_thinned_and_zooming_brings_the_cells_back(bench):
    page, x, y = bench.page, np.arange(1500), np.arange(600)
    stripes = np.broadcast_to(300.0 + 2000 * (x % 2), (len(y), len(x)))
    fields = {"T": (("y", "x"), stripes), "p": (("y", "x"), 1e5 + 0 * stripes)}
    xr.Dataset(fields, {"x": 1e-4 * x, "y": 1e-4 * y}).to_netcdf("large.nc")
    bench.visit("regimes")
    bench.press("Open a data set…")
    page.get_by_role("button", name="large.nc").click()
    canvas, chart = page.locator(".panel canvas").last, page.locator(".panel .chart").last
    expect(canvas).to_have_attribute("width", "867")  # of 1,500, for 300,000 pixels

    def zoom(key, times):
        for _ in range(times):
            chart.press(key)
            bench.settle()

    zoom("+", 1)
    assert int(canvas.get_attribute("width")) in range(749, 753)
    row = canvas.evaluate("c => [...c.getContext('2d').getImageData(0, 0, 40, 1).data]")[::4]
    assert len(set(row[::2])) == len(set(row[1::2])) == 1 != len(set(row))
    zoom("+", 11)
    zoom("-", 14)
    expect(canvas).to_have_attribute("width", "867")


@pytest.mark.slow
def test_a_surrogate_of_full_effort_is_trained_and_checked(bench):
    page = bench.page
    page.context.set_default_timeout(1_800_000)
    bench.visit("regimes")
    page.get_by_label("Built-in case").select_option("planar")
    bench.press("Run the case")
    bench.press("Find regimes")
    bench.type("Shortest step", "1")
    bench.type("Longest step", "30")
    bench.press("Train")
    bench.press("Check")
    expect(page.locator(".verdict")).to_contain_text("Checked on", timeout=600_000)
    model = Surrogate.load(bench.download("Download", "Surrogate (.model)"))
    assert model.origin["examples"] > 100_000
    assert model.scope.job.steps == pytest.approx((1e-9, 3e-8))
