"""The server's parts, without a browser."""

import json
import threading
import warnings
from pathlib import Path

import numpy as np
import pytest
import shapely

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain import SHAPES, Grain, Tube, burn_back
from burnfront.motor import motor_to_table, read_motor
from burnfront.runtime.progress import task
from burnfront.web import outlines, starters
from burnfront.web.actions import neutral
from burnfront.web.bench import Bench
from burnfront.web.documents import grain_document, motor_document, motor_of
from burnfront.web.folder import Folder
from burnfront.web.jobs import Jobs
from burnfront.web.outcomes import attempt, route_notices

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

    bench, axes = Bench(tmp_path), {"core_radius": (0.004, 0.03), "length": (0.03, 0.15)}
    key = neutral.region(bench, grain_document(tube(0.01, 0.1), bench.folder), axes, 4.0, 0.15)
    bench.jobs.find(key).ended.wait()
    region = bench.jobs.find(key).status()["value"]
    (inside,), (possible,) = (
        map(shapely.Polygon, loops) for loops in (region["bands"][0]["loops"], region["possible"])
    )
    assert possible.bounds[2] == pytest.approx(0.025, abs=5e-4)
    points = np.random.default_rng(0).uniform((0.004, 0.03), (0.024, 0.15), (100, 2))
    sigma = np.array([burn_back(tube(*point), ()).neutrality() for point in points])
    clear = abs(sigma - 4) > 0.2
    assert 10 < (sigma < 4).sum() < 90
    assert (shapely.contains_xy(inside, points) == (sigma < 4))[clear].all()


def test_a_job_shows_progress_and_stops_when_cancelled():
    begun = threading.Event()

    def work(job):
        with task("Counting", 4) as advance:
            advance(1)
            begun.set()
            while True:
                advance(0)
                job.ended.wait(0.01)

    jobs = Jobs()
    job = jobs.find(jobs.start("count", work))
    begun.wait()
    assert {"state": "running", "task": "Counting", "share": 0.25}.items() <= job.status().items()
    job.cancelled = True
    assert job.ended.wait(10)
    assert job.status() == {"state": "cancelled"}


def test_failed_jobs_do_not_push_out_a_result():
    def fail(job):
        raise InputError("no.")

    jobs = Jobs()
    key = jobs.start("fit", lambda job: setattr(job, "product", "model"))
    for _ in range(10):
        jobs.find(jobs.start("fit", fail)).ended.wait()
    assert jobs.product(key, "fit") == "model"
    with pytest.raises(InputError, match="run it again"):
        jobs.product(key, "search")


def test_notices_reach_the_action_that_caused_them():
    with warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.showwarning = route_notices(pytest.fail)
        outcome = attempt(lambda: warnings.warn("look twice.", BurnfrontWarning, stacklevel=1))
    assert outcome == {"value": None, "notices": ["look twice."]}
