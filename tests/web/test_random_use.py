"""Whatever is done, in whatever order, the figures on show are those of the inputs on show."""

import os
import random
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from burnfront.motor import read_motor, shown, simulate

STEPS = 25


def act(bench, choose, number):
    page = bench.page
    edits = {"Length": (60, 110), "Core radius": (7, 14), "Throat diameter": (9, 12)}
    match choose.choice([*["edit"] * 4, "undo", "undo", "redo", "open", "save", "job", "reload"]):
        case "edit":
            name, ends = choose.choice(list(edits.items()))
            bench.type(name, f"{choose.uniform(*ends):.1f}{choose.choice(['', ' mm', 'e-1 cm'])}")
        case "undo":
            page.keyboard.press("Control+z")
        case "redo":
            page.keyboard.press("Control+Shift+z")
        case "open":
            bench.open("bates.toml")
        case "save":
            bench.save(f"random-{number}.toml")
        case "job":
            bench.press("Size the throat and the exit")
        case "reload":
            page.reload()


@pytest.mark.parametrize("seed", range(int(os.environ.get("PAGE_SEEDS", 2))))
def test_the_figures_are_those_of_the_inputs_on_show(bench, bates, burnfront, seed):
    page, choose, delays = bench.page, random.Random(seed), random.Random(seed)
    # The history begins with the BATES motor, so that every state has the same fields.
    page.evaluate("async () => { (await import('/motor/model.js')).state.past = [] }")
    page.add_init_script(
        f"""const send = fetch; let n = {delays.randrange(99)};
        window.fetch = async (...given) => {{
            const answer = await send(...given);
            await new Promise((done) => setTimeout(done, (n = (n * 31 + 7) % 101) * 1.5));
            return answer;
        }};"""
    )
    page.reload()
    for step in range(STEPS):
        expect(bench.box("Length")).to_be_visible()
        act(bench, choose, f"{seed}-{step}")
    expect(page.locator("#busy")).to_have_text("")
    bench.save(f"random-{seed}.toml")
    bench.settle()

    def typed(name):
        return float(bench.box(name).input_value()) / 1e3

    shape = replace(bates.grains[0].shape, core_radius=typed("Core radius"))
    nozzle = {f"{end}_diameter": typed(f"{end.title()} diameter") for end in ("throat", "exit")}
    motor = replace(
        bates,
        grains=[replace(grain, shape=shape, length=typed("Length")) for grain in bates.grains],
        nozzle=replace(bates.nozzle, **nozzle),
    )
    command = bench.commands()[0]
    by_command, saved = burnfront(*command[:3], "--json").json, read_motor(Path(command[2]))
    for name, kind in (("total_impulse", "impulse"), ("peak_thrust", "force")):
        # The boxes show five digits, and a sized nozzle has more.
        assert by_command[name] == pytest.approx(getattr(simulate(motor), name), rel=2e-4)
        figure = bench.figure(name.replace("_", " ").capitalize())
        expect(figure).to_have_text(shown(getattr(simulate(saved), name), kind))
        expect(figure).to_have_text(shown(by_command[name], kind))
