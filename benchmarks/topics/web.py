"""The workbench in Chromium: from a slider's move to the frame that shows its result."""

import json
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import xarray as xr
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import Row, Settings

_SIDE, _SNAPSHOTS = 1000, 9
_SLIDE = """async ([label, watched, values]) => {
    const slider = document.querySelector(`[aria-label="${label}"]`), seconds = [];
    const shown = document.querySelector(watched);
    for (const value of values) {
        const changed = new Promise((done) =>
            new MutationObserver(done).observe(shown, { childList: true }));
        const started = performance.now();
        slider.value = value;
        slider.dispatchEvent(new Event("input"));
        await changed;
        await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
        seconds.push((performance.now() - started) / 1000);
    }
    return seconds;
}"""


@contextmanager
def _workbench(folder: Path, chromium: str) -> Iterator[Page]:
    command = [sys.executable, "-c", "from burnfront.cli import main; main()"]
    command += ["serve", "--port", "0", "--json"]
    with (
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stdout
            page = playwright.chromium.launch(executable_path=chromium).new_page(
                base_url=json.loads(server.stdout.readline())["url"],
                viewport={"width": 1440, "height": 900},
            )
            page.set_default_timeout(300_000)
            yield page
        finally:
            server.kill()


def _write_wave(path: Path) -> None:
    """A wrinkled front on a million cells, with the paper's nine features."""
    time, (y, x) = np.arange(_SNAPSHOTS)[:, None, None], np.ogrid[:_SIDE, :_SIDE]
    behind = (100 * (time + 1) + 15 * np.sin(y / 40) - x).astype(np.float32)
    burnt, front = 1 / (1 + np.exp(-behind.clip(-200, 200) / 8)), np.exp(-((behind / 12) ** 2))
    fields = {"T": 300 + 2600 * burnt, "p": 1e5 + 1.5e6 * burnt + 2e6 * front}
    fields |= {"rho": fields["p"] / (350 * fields["T"]), "Y_H2O": 0.24 * burnt}
    fields |= {f"Y_{name}": 1e-3 * front for name in ("H", "O", "OH", "HO2", "H2O2")}
    fields["Y_N2"] = 1 - fields["Y_H2O"] - 5e-3 * front
    places = {"time": 1e-6 * time.ravel(), "y": 1e-5 * y.ravel(), "x": 1e-5 * x.ravel()}
    xr.Dataset({name: (tuple(places), f) for name, f in fields.items()}, places).to_netcdf(path)


def _row(job: str, budget: float, page: Page, *slide: object) -> Row:
    """The median over values that were never shown before, so that no cache holds them."""
    return Row(job, statistics.median(page.evaluate(_SLIDE, list(slide))), "budget", budget, 1)


def run(settings: Settings) -> Iterator[Row]:
    if not (chromium := shutil.which("chromium")):
        print("The workbench's timings need chromium on PATH.", file=sys.stderr)
        return
    with TemporaryDirectory() as folder, _workbench(Path(folder), chromium) as page:
        page.goto("/")
        sliders = {"Star": "Web", "Finocyl": "Fin length", "Wagon wheel": "Spoke width"}
        for shape, variable in sliders.items():
            page.get_by_role("button", name="Change shape").click()
            page.get_by_role("button", name=shape, exact=True).click()
            page.wait_for_timeout(1000)
            slide = f"{variable} slider", ".curves .chart svg", np.linspace(8.1, 11.1, 31).tolist()
            yield _row(f"Workbench: slider to curve, {shape.lower()}", 0.1, page, *slide)

        _write_wave(Path(folder, "wave.nc"))
        page.goto("/#regimes")
        for name in ("Open a data set", "wave.nc", "Find regimes"):
            page.get_by_role("button", name=name).click()
        page.get_by_label("The regime of each cell").wait_for()
        unseen = set(range(_SNAPSHOTS)) - {int(page.get_by_label("Snapshot").input_value())}
        slide = "Snapshot", ".regimes .clock", sorted(unseen)
        yield _row("Workbench: another snapshot of a million cells", 0.3, page, *slide)
