"""The workbench in Chromium, driven and timed as a user sees it."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import BURNFRONT, environment

# Keeps the time of the last input, and that of the last frame that showed something new.
_WATCH = """
const watch = (window.watch = { input: 0, shown: 0, waiting: 0 });
const painted = () => (watch.shown = performance.now());
const changed = () => requestAnimationFrame(() => setTimeout(painted));
new MutationObserver(changed).observe(document, { childList: true, subtree: true });
for (const kind of ["click", "input"])
    addEventListener(kind, (event) => {
        if (!event.target.download) watch.input = watch.shown = performance.now();
    }, true);
const send = fetch;
window.fetch = (...request) => {
    watch.waiting++;
    return send(...request).finally(() => (watch.waiting--, changed()));
};
"""
_SETTLED = """() => !watch.waiting && performance.now() - watch.shown > 700
    && !document.querySelector("#busy").textContent"""


@dataclass(frozen=True)
class Workbench:
    """Each action waits until the page is at rest, and gives the time that took [s]."""

    page: Page

    def visit(self, view: str) -> float:
        self.page.get_by_role("link", name=view).click()
        return self.settle()

    def press(self, *names: str) -> float:
        """Buttons in turn; the time is the last one's."""
        for name in names:
            named = re.compile(f"^{re.escape(name)}")
            self.page.get_by_role("button", name=named).first.click()
            seconds = self.settle()
        return seconds

    def choose(self, label: str, option: str) -> float:
        self.page.get_by_label(label).locator("visible=true").select_option(option)
        return self.settle()

    def settle(self) -> float:
        self.page.wait_for_function(_SETTLED, polling=100, timeout=600_000)
        if faults := self.page.locator(".fault:visible, .message.error").all_inner_texts():
            raise RuntimeError(f"the page shows: {faults}")
        return self.page.evaluate("(watch.shown - watch.input) / 1000")


def has_browser() -> bool:
    if not (found := shutil.which("chromium")):
        print("The workbench's timings need chromium on PATH.", file=sys.stderr)
    return bool(found)


@contextmanager
def workbench(folder: Path) -> Iterator[Workbench]:
    """A new server on one thread, and its page at rest."""
    command = [BURNFRONT, "serve", "--port", "0", "--json"]
    with (
        subprocess.Popen(command, cwd=folder, env=environment(), stdout=subprocess.PIPE) as server,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(10_000)
            page.add_init_script(_WATCH)
            page.goto(json.loads(server.stdout.readline())["url"])
            page.locator(".curves .chart svg").first.wait_for(timeout=600_000)
            bench = Workbench(page)
            bench.settle()
            yield bench
        finally:
            server.kill()
