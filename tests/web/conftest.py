import http.client
import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
import xarray as xr
from playwright.sync_api import expect, sync_playwright

from burnfront.motor import read_motor, shown, simulate

PATIENCE_MS = int(os.environ.get("PAGE_PATIENCE_MS", 180_000))  # a first call may compile kernels


@dataclass
class Server:
    url: str
    folder: Path

    @property
    def port(self):
        return urlsplit(self.url).port

    @property
    def bare_url(self):
        return self.url.partition("?")[0]

    def request(self, method, path, body=None, headers=None, token=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        token = self.url.partition("?token=")[2] if token is None else token
        signed = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            connection.request(method, path, body, signed | (headers or {}))
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def call(self, action, **keywords):
        status, _, body = self.request("POST", f"/api/{action}", json.dumps(keywords))
        assert status == 200
        return json.loads(body)

    def finish(self, action, **keywords):
        """The outcome of an action that starts a job."""
        key = self.call(action, **keywords)["value"]
        while (status := self.call("session/job", key=key)["value"])["state"] == "running":
            pass
        return status


@contextmanager
def serving(folder, port=0):
    command = [sys.executable, "-c", "from burnfront.cli import main; main()", "serve"]
    arguments = [*command, "--port", str(port), "--json"]
    with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE) as process:
        try:
            yield Server(json.loads(process.stdout.readline())["url"], folder)
        finally:
            process.kill()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`burnfront serve`, in a folder that has a sibling called `outside`."""
    folder = tmp_path_factory.mktemp("workbench") / "served"
    shutil.copytree(Path(__file__).parents[2] / "examples", folder)
    shutil.copytree(folder, folder.with_name("outside"))
    with serving(folder) as running:
        yield running


@pytest.fixture
def restarted(server):
    """Another launch in the same folder, which has nothing of the first in its memory."""
    with serving(server.folder) as running:
        yield running


@pytest.fixture(scope="session")
def layers(server):
    """Cold, warm and hot gas that move 10 cells a snapshot; the hot fills the bottom row too."""
    time, y, x = np.arange(3), np.arange(20), np.arange(100)
    truth = np.digitize((40 + 10 * time)[:, None, None] - x + 100 * (y[:, None] == 0), [1, 21])
    noise = 1 + 0.01 * np.random.default_rng(0).standard_normal(truth.shape)
    dims = ("time", "y", "x")
    fields = {
        "T": (dims, np.array([300, 1500, 2900])[truth] * noise),
        "p": (dims, np.array([1e5, 2.8e6, 1.6e6])[truth] * noise),
        "rho": (dims, np.array([0.9, 4.7, 1.5])[truth]),
        "a<img src=x>": (dims, truth * 1.0),
    }
    data = xr.Dataset(fields, {"time": 1e-6 * time, "y": 1e-4 * y, "x": 1e-4 * x})
    data.to_netcdf(server.folder / "layers.nc")
    return data


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


class Workbench:
    """A page, driven by what a user can read on it."""

    def __init__(self, page, server):
        self.page, self.server = page, server

    def visit(self, view):
        self.page.goto(f"{self.server.url}#{view}")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def box(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def type(self, label, text):
        self.box(label).fill(text)
        self.box(label).press("Enter")

    def figure(self, name):
        return self.page.locator(".headlines div", has_text=name).locator("dd")

    def pick(self, menu, item):
        self.press(menu)
        self.page.get_by_role("button", name=item).click()

    def download(self, menu, item):
        with self.page.expect_download() as started:
            self.pick(menu, item)
        return Path(started.value.path())

    def drop(self, name, content):
        files = self.page.evaluate_handle(
            """([name, bytes]) => {
                const files = new DataTransfer();
                files.items.add(new File([new Uint8Array(bytes)], name));
                return files;
            }""",
            [name, list(content)],
        )
        self.page.dispatch_event("body", "drop", {"dataTransfer": files})

    def open(self, name, kind="Motor or grain"):
        self.pick("Open", kind)
        self.page.get_by_role("dialog").get_by_role("button", name=name).first.click()

    def save(self, name):
        self.press("Save…")
        self.type("File", name)
        expect(self.page.get_by_role("dialog")).to_have_count(0)
        expect(self.page.locator("#messages")).to_contain_text(f"Saved {name}")

    def settle(self):
        """Waits until no result on show is marked as on its way."""
        expect(self.page.locator(".view:visible [aria-busy=true]:visible")).to_have_count(0)

    @contextmanager
    def holding(self, action, then="answer"):
        """Holds the requests for an action. They are then answered, last first, or they `fail`."""
        held = []
        self.page.route(f"**/api/{action}", lambda route: held.append(route))

        def arrived(count=1):
            while len(held) < count:
                self.page.wait_for_timeout(10)

        yield arrived
        self.page.route(f"**/api/{action}", lambda route: route.continue_())
        for route in reversed(held):
            route.abort() if then == "fail" else route.continue_()
        self.page.unroute(f"**/api/{action}")

    @contextmanager
    def failing(self, action):
        self.page.route(f"**/api/{action}", lambda route: route.abort())
        yield
        self.page.unroute(f"**/api/{action}")

    def new_tab(self):
        return Workbench(self.page.context.new_page(), self.server)

    def commands(self):
        """The arguments of each command that the view shows."""
        lines = self.page.locator(".command code:visible").inner_text().splitlines()
        return [shlex.split(line)[1:] for line in lines]

    def unnamed_controls(self):
        tree = self.page.locator("body").aria_snapshot().splitlines()
        roles = ("button", "textbox", "slider", "combobox", "checkbox", "radio")
        words = (line.strip(" -'").replace(":", " ").split() for line in tree)
        return [w for w in words if w and w[0] in roles and not "".join(w[1:]).startswith('"')]

    def overflows(self, width):
        """Whether the page scrolls sideways in a window this wide."""
        self.page.set_viewport_size({"width": width, "height": 768})
        return self.page.evaluate(
            """async () => {
                for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame);
                return document.documentElement.scrollWidth > innerWidth;
            }"""
        )


@pytest.fixture
def bates(bench):
    """The example BATES motor, open on the page."""
    bench.visit("motor")
    bench.open("bates.toml")
    motor = read_motor("bates.toml")
    impulse = shown(simulate(motor).total_impulse, "impulse")
    expect(bench.figure("Total impulse")).to_have_text(impulse)
    return motor


@pytest.fixture
def bench(browser, server, monkeypatch):
    """A fresh page. The test fails on any console error, or any request to another address."""
    monkeypatch.chdir(server.folder)
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(PATIENCE_MS)
    errors, requests = [], []
    context.on("console", lambda message: message.type == "error" and errors.append(message.text))
    context.on("weberror", lambda error: errors.append(str(error.error)))
    context.on("request", lambda request: requests.append(request.url.removeprefix("blob:")))
    yield Workbench(context.new_page(), server)
    context.close()
    assert not [error for error in errors if "net::ERR_FAILED" not in error]  # failed on purpose
    assert requests
    assert [url for url in requests if not url.startswith(server.bare_url)] == []
