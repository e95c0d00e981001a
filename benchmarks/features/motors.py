"""Ballistics: firing a motor, sizing its nozzle, and its scatter."""

import json
import tomllib
from pathlib import Path

from benchmarks.features import Feature, Peer

_RECORDED = {1: (0.0098, 0.63), 30: (0.028, 0.68)}
_RECORDED_FINOCYL = {1: (0.45, 1.2)}


def example():
    return tomllib.loads(Path("bates.toml").read_text())


def write_toml(name, table):
    import tomli_w

    Path(name).write_text(tomli_w.dumps(table))


def _write_motor(grains):
    from burnfront.motor import read_motor, write_motor
    from burnfront.motor.formats import ric_yaml

    throat = 6 * len(grains) ** 0.5
    nozzle = {"throat_diameter": f"{throat:g} mm", "exit_diameter": f"{2.5 * throat:g} mm"}
    write_toml("stack.toml", example() | {"grain": grains, "nozzle": nozzle})
    write_motor("stack.ric", read_motor("stack.toml"))
    Path("stack.json").write_text(json.dumps(ric_yaml.load(Path("stack.ric"))["data"]))


def _tubes(count):
    """They all differ, so that each is burnt back."""
    tube = example()["grain"][0] | {"count": 1, "length": "77 mm", "inhibited": "neither"}
    return [tube | {"core_radius": f"{9 + place / 10:g} mm"} for place in range(count)]


def write_stack(count):
    _write_motor(_tubes(count))


def write_finocyls(count):
    fins = {"shape": "finocyl", "fins": 6, "fin_width": "2 mm", "fin_length": "5 mm"}
    _write_motor([tube | fins for tube in _tubes(count)])


def fire(count):
    from burnfront.motor import read_motor, simulate
    from burnfront.motor.ballistics.charge import solved

    solved.cache_clear()  # or every repeat would skip the burn-back
    firing = simulate(read_motor("stack.toml"))
    assert firing.designation
    return firing


def fire_by_openmotor(count):
    """From JSON, which is quicker to read than its own files."""
    from motorlib.motor import Motor

    result = Motor(json.loads(Path("stack.json").read_text())).runSimulation()
    assert result.success


def report(count):
    from burnfront.report.motor import firing_blocks
    from burnfront.report.page import write_report

    write_report("report.html", "Motor", firing_blocks(fire(count), "metric"))


def size_nozzle(count):
    from burnfront.motor import read_motor, size_nozzle
    from burnfront.motor.ballistics.charge import solved

    solved.cache_clear()
    return size_nozzle(read_motor("stack.toml"), peak_pressure="6 MPa")


def scatter(runs):
    from burnfront.motor import Tolerances, read_motor, scatter

    return scatter(read_motor("bates.toml"), Tolerances(), runs)


def open_on_page(bench, size):
    return bench.press("Open", "Motor or grain", "stack.toml")


def report_on_page(bench, count):
    return open_on_page(bench, count) + bench.press("Export", "Report")


def size_on_page(bench, count):
    open_on_page(bench, count)
    return bench.press("Size the throat and the exit")


FEATURES = (
    Feature(
        "fire a stack of {}",
        (1, 30),
        write_stack,
        fire,
        "motor simulate stack.toml",
        Peer("openMotor", fire_by_openmotor, checkout="openmotor", recorded=_RECORDED),
        open_on_page,
    ),
    Feature(
        "fire a stack of {} finocyl",
        (1,),
        write_finocyls,
        fire,
        "motor simulate stack.toml",
        Peer("openMotor", fire_by_openmotor, checkout="openmotor", recorded=_RECORDED_FINOCYL),
        open_on_page,
    ),
    Feature(
        "fire and report, stack of {}",
        (1, 30),
        write_stack,
        report,
        "motor simulate stack.toml --report report.html",
        page=report_on_page,
    ),
    Feature(
        "size the nozzle, stack of {}",
        (1, 6),  # no throat would hold a much longer stack of these tubes to the pressure
        write_stack,
        size_nozzle,
        "motor nozzle stack.toml --peak-pressure 6MPa",
        page=size_on_page,
    ),
    Feature(
        "scatter of {:,} runs",
        (20, 1000),
        None,
        scatter,
        "motor scatter bates.toml --runs {}",
    ),
)
