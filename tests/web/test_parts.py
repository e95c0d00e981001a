"""The server's parts, without a browser."""

import json
import re
import threading
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain import SHAPES, Grain, Tube, burn_back
from burnfront.motor import motor_to_table, read_motor, simulate
from burnfront.runtime.progress import task
from burnfront.web import outlines, starters
from burnfront.web.actions import maps
from burnfront.web.documents import grain_document, motor_document, motor_of
from burnfront.web.folder import Folder
from burnfront.web.outcomes import attempt, route_notices
from burnfront.web.saving import save_motor
from burnfront.web.session import Session
from burnfront.web.views import in_units

EXAMPLES = Path(__file__).parents[2] / "examples"


def through_the_page(motor):
    folder = Folder(EXAMPLES)
    return motor_of(json.loads(json.dumps(motor_document(motor, folder))), folder)


@pytest.mark.parametrize("name", ["bates.toml", "boost_sustain.toml"])
def test_a_motor_comes_back_from_the_page_unchanged(name):
    assert through_the_page(read_motor(EXAMPLES / name)) == read_motor(EXAMPLES / name)


@pytest.mark.filterwarnings("ignore::burnfront.errors.BurnfrontWarning")
def test_real_motors_come_back_from_the_page_unchanged(shared_data):
    motors = list(map(read_motor, (shared_data / "motors" / "ric").glob("om-*.ric")))
    assert motors
    for motor in motors:
        assert motor_to_table(through_the_page(motor)) == motor_to_table(motor)


@pytest.mark.parametrize("radius", [0.009, 0.6])
def test_every_shape_that_needs_no_file_has_a_starter(radius):
    assert set(SHAPES) - set(starters.PROPORTIONS) == {"custom", "mesh"}
    for name in starters.PROPORTIONS:
        drawn = outlines.thumbnail(starters.starter(name, radius, 4 * radius))
        assert bool(drawn.get("port") or drawn.get("outline")) == (name != "end_burner")


def test_the_map_agrees_with_burn_back(tmp_path):
    def tube(core_radius, length):
        return Grain(shape=Tube(outer_radius=0.025, core_radius=core_radius), length=length)

    session, axes = Session(tmp_path), {"core_radius": (0.004, 0.03), "length": (0.03, 0.15)}
    key = maps.neutrality(session, grain_document(tube(0.01, 0.1), session.folder), axes, 4.0, 0.15)
    session.jobs.find(key).ended.wait()
    region = session.jobs.find(key).status()["value"]
    (inside,), (possible,) = (
        map(shapely.Polygon, loops) for loops in (region["bands"][0]["loops"], region["possible"])
    )
    assert possible.bounds[2] == pytest.approx(0.025, abs=5e-4)
    points = np.random.default_rng(0).uniform((0.004, 0.03), (0.024, 0.15), (100, 2))
    sigma = np.array([burn_back(tube(*point), ()).neutrality() for point in points])
    clear = abs(sigma - 4) > 0.2
    assert 10 < (sigma < 4).sum() < 90
    assert (shapely.contains_xy(inside, points) == (sigma < 4))[clear].all()


def test_a_job_shows_progress_and_stops_when_cancelled(tmp_path):
    begun = threading.Event()

    def work(key):
        with task("Counting", 4) as advance:
            advance(1)
            begun.set()
            while True:
                advance(0)
                time.sleep(0.01)

    jobs = Session(tmp_path).jobs
    job = jobs.find(jobs.start("count", work))
    begun.wait()
    assert {"state": "running", "task": "Counting", "share": 0.25}.items() <= job.status().items()
    job.cancelled = True
    assert job.ended.wait(10)
    assert job.status() == {"state": "cancelled"}


def test_a_stored_result_is_found_by_another_launch(tmp_path):
    jobs = Session(tmp_path).jobs
    key = jobs.start("fit", lambda key: {"title": "mine"}, is_stored=True)
    jobs.find(key).ended.wait()
    later = Session(tmp_path)
    assert later.jobs.status(key)["value"]["title"] == "mine"
    assert [each["key"] for each in later.stored.listed(["fit"])] == [key]
    later.stored.file(key, "result.json").write_text('{"version": 1, "ti')
    assert (later.stored.listed(["fit"]), later.jobs.status(key)) == ([], {"state": "lost"})
    with pytest.raises(InputError, match="no key"):
        later.stored.read("../..")


def test_the_map_of_limits_agrees_with_firings(tmp_path):
    session, motor = Session(tmp_path), read_motor(EXAMPLES / "bates.toml")
    axes = {"core_radius": (0.005, 0.015), "length": (0.05, 0.11)}
    document = motor_document(motor, session.folder)
    key = maps.limits(session, document, 0, axes, {"total_impulse": (900, 1200)})
    session.jobs.find(key).ended.wait()
    (inside,) = map(shapely.Polygon, session.jobs.status(key)["value"]["bands"][0]["loops"])
    agree, held = [], []
    for radius, length in np.random.default_rng(0).uniform(
        *np.transpose([*axes.values()]), (60, 2)
    ):
        grain = Grain(shape=Tube(outer_radius=0.023, core_radius=radius), length=length)
        firing = simulate(replace(motor, grains=[grain] * 3))
        limits = {"pressure", "port_to_throat", "mass_flux", "mach"}
        broken = limits & {alert.code for alert in firing.alerts}
        fits = 3 * length <= motor.hardware.length
        held.append(900 < firing.total_impulse < 1200 and fits and not broken)
        agree.append(held[-1] == shapely.contains_xy(inside, radius, length))
    assert 5 < sum(held) < 55
    assert sum(agree) >= 59


@pytest.mark.parametrize("count", [3, 1])
def test_saving_keeps_spellings_and_every_comment(tmp_path, count):
    file = tmp_path / "mine.toml"
    text = (EXAMPLES / "bates.toml").read_text().replace('"23 mm"', '"2.3 cm"  # the "#2" liner')
    file.write_text(re.sub(r"core_radius = .*", 'Core_Diameter = "16 mm"  # drilled', text))
    motor = read_motor(file)
    wider = replace(motor.grains[0], shape=Tube(outer_radius=0.023, core_radius=0.009))
    edited = replace(motor, grains=[wider] * count + [motor.grains[0]] * (3 - count))
    save_motor(file, edited)
    assert motor_to_table(read_motor(file)) == motor_to_table(edited)
    assert set(re.findall("#.*", text)) | {"# drilled"} == set(re.findall("#.*", file.read_text()))
    assert ('"2.3 cm"' in file.read_text()) == (count == 3)


def test_a_sentences_quantities_change_units_and_its_examples_do_not():
    text = "web (25.4 mm) is over 6.895 MPa after 2 s, by 10,000 N·s; write it like '1.5 m'."
    assert in_units(text, "imperial") == (
        "web (1 in) is over 1000 psi after 2 s, by 2248 lbf·s; write it like '1.5 m'."
    )


def test_notices_reach_the_action_that_caused_them():
    with warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.showwarning = route_notices(pytest.fail)
        outcome = attempt(lambda: warnings.warn("look twice.", BurnfrontWarning, stacklevel=1))
    assert outcome == {"value": None, "notices": ["look twice."]}
