"""The work that release 0.1.0 kept in a browser is still there."""

import json
import shutil
from pathlib import Path

from playwright.sync_api import expect

HERE = Path(__file__).parent
KEPT = json.loads((HERE / "samples/released-page.json").read_text())


def test_each_view_shows_the_kept_work(bench):
    page, folder = bench.page, bench.server.folder
    (folder / "burnfront-work").mkdir(exist_ok=True)
    shutil.copy(folder / "static_fire.csv", folder / "burnfront-work/fire.csv")
    shutil.copy(HERE.parent / "product/released/run.nc", folder)
    records = {f"burnfront 1 {view} {folder}": json.dumps(kept) for view, kept in KEPT.items()}
    page.add_init_script(f"Object.assign(localStorage, {json.dumps(records)})")

    bench.visit("motor")
    expect(bench.box("Throat diameter")).to_have_value("9")
    expect(bench.figure("Total impulse")).to_have_text("1143 N·s")
    expect(page.locator(".curves .legend")).to_contain_text("Measured")
    expect(page.locator(".curves .legend")).to_contain_text("Pin 1")
    bench.press("Undo")
    expect(bench.box("Throat diameter")).to_have_value("10")

    page.get_by_role("link", name="Design").click()
    expect(page.get_by_label("Points: time [s], thrust [N]")).to_have_value("0, 400\n2.5, 500")
    expect(bench.box("Least loading")).to_have_value("60")

    page.get_by_role("link", name="Regimes").click()
    expect(page.get_by_label("Number of regimes")).to_have_value("3")
    bench.press("Find regimes")
    expect(page.locator("#regime-2")).to_contain_text("%")
