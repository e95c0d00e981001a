"""The workbench in Chromium: from a slider's move to the frame that shows its result."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import ezdxf
import numpy as np
from playwright.sync_api import Page

from benchmarks.harness import Row, Settings
from benchmarks.page import has_browser, workbench
from benchmarks.wave import write_wave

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


def _row(job: str, page: Page, *slide: object) -> Row:
    """The median over values that were never shown before, so that no cache holds them."""
    return Row(job, statistics.median(page.evaluate(_SLIDE, list(slide))))


def run(settings: Settings) -> Iterator[Row]:
    if not has_browser():
        return
    with TemporaryDirectory() as folder, workbench(Path(folder)) as bench:
        page = bench.page
        sliders = {"Star": "Web", "Finocyl": "Fin length", "Wagon wheel": "Spoke width"}
        for shape, variable in sliders.items():
            page.get_by_role("button", name="Change shape").click()
            page.get_by_role("button", name=shape, exact=True).click()
            page.wait_for_timeout(1000)
            slide = f"{variable} slider", ".curves .chart svg", np.linspace(8.1, 11.1, 31).tolist()
            yield _row(f"slider to curve, {shape.lower()}", page, *slide)

        angles = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
        radii = 15 + 4 * np.cos(7 * angles) + np.sin(2 * angles)
        drawing = ezdxf.new(units=ezdxf.units.MM)
        corners = np.c_[radii * np.cos(angles), radii * np.sin(angles)]
        drawing.modelspace().add_lwpolyline(corners.tolist(), close=True)
        drawing.saveas(Path(folder, "port.dxf"))
        bench.press("Open", "Port", "port.dxf")
        for variable, ends in {"Length": (250, 350), "Outer radius": (35, 45)}.items():
            slide = f"{variable} slider", ".curves .chart svg", np.linspace(*ends, 21).tolist()
            job = f"slider to curve, {variable.lower()} of a drawing of 2,000 corners"
            yield _row(job, page, *slide)
        write_wave(Path(folder, "wave.nc"), _SNAPSHOTS, _SIDE)
        bench.visit("Regimes")
        for name in ("Open a data set", "wave.nc", "Find regimes"):
            page.get_by_role("button", name=name).click()
        page.get_by_label("The regime of each cell").wait_for()
        unseen = set(range(_SNAPSHOTS)) - {int(page.get_by_label("Snapshot").input_value())}
        slide = "Snapshot", ".regimes .clock", sorted(unseen)
        yield _row("another snapshot of a million cells", page, *slide)
