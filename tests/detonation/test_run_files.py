"""Case files, snapshot files, and runs that end early."""

import json
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from burnfront.detonation import load_case, simulate
from burnfront.errors import BurnfrontWarning, InputError, SolverError
from burnfront.fields import open_fields

pytestmark = pytest.mark.filterwarnings("ignore:(with|the wave)")

SMALL = {"length": "5 induction lengths", "height": "0.5 induction lengths", "resolution": 4}


class Faulty:
    """Exact chemistry until its nth call, whose result goes through `fault`."""

    def __init__(self, mechanism, call=0, fault=None):
        self.mechanism, self.species = mechanism, mechanism.species
        self.left, self.fault = call, fault

    def advance(self, T, rho, Y, dt):
        step = self.mechanism.advance(T, rho, Y, dt)
        self.left -= 1
        return step if self.left else self.fault(step)


def interrupt(step):
    raise KeyboardInterrupt


def small_case(**changes):
    return load_case("cellular", **SMALL | {"steps": 40, "snapshots": 5} | changes)


def interrupted(hydrogen, path):
    with pytest.raises(KeyboardInterrupt):
        simulate(small_case(), hydrogen, Faulty(hydrogen, 28, interrupt), path)
    return path


@pytest.mark.parametrize("seconds_between_checkpoints", [0, 30])
def test_an_interrupted_run_is_readable_and_resumes_exactly(
    hydrogen, tmp_path, monkeypatch, seconds_between_checkpoints
):
    setting = "burnfront.detonation.simulation._SECONDS_BETWEEN_CHECKPOINTS"
    monkeypatch.setattr(setting, seconds_between_checkpoints)
    whole = simulate(small_case(), hydrogen, Faulty(hydrogen))
    path = interrupted(hydrogen, tmp_path / "run.nc")
    np.testing.assert_array_equal(open_fields(path)["T"], whole.snapshots["T"][:3])
    with pytest.warns(BurnfrontWarning, match=r"resuming .* from step 2\d"):
        resumed = simulate(small_case(), hydrogen, Faulty(hydrogen), path)
    for name in ("T", "Y_OH", "time", "offset"):
        np.testing.assert_array_equal(resumed.snapshots[name], whole.snapshots[name])
    np.testing.assert_array_equal(resumed.front, whole.front)
    np.testing.assert_array_equal(resumed.foil, whole.foil)
    assert list(tmp_path.iterdir()) == [path]


def test_an_unfinished_run_is_not_lost_to_other_settings(hydrogen, tmp_path):
    path = interrupted(hydrogen, tmp_path / "run.nc")
    before = path.read_bytes()
    with pytest.raises(InputError, match="unfinished run with other settings"):
        simulate(small_case(seed=5), hydrogen, Faulty(hydrogen), path)
    assert path.read_bytes() == before
    assert simulate(small_case(seed=5), hydrogen, output=path, restart=True).steps == 40


def test_the_sample_files_open(samples, hydrogen, tmp_path):
    for name in ("unfinished.nc", "unfinished.nc.resume"):
        shutil.copy(samples / name, tmp_path)
    assert open_fields(tmp_path / "unfinished.nc")["T"].shape == (3, 2, 20)
    with pytest.raises(InputError, match="other settings"):
        simulate(small_case(seed=5), hydrogen, output=tmp_path / "unfinished.nc")
    with zipfile.ZipFile(tmp_path / "unfinished.nc.resume", "w") as archive:
        archive.writestr("model.json", json.dumps({"kind": "checkpoint", "version": 2}))
    with pytest.raises(InputError, match="newer burnfront"):
        simulate(small_case(), hydrogen, output=tmp_path / "unfinished.nc")


def not_a_number(step):
    return replace(step, Y=np.where(np.arange(40)[:, None] == 23, np.nan, step.Y))


def no_convergence(step):
    raise SolverError("cell 23 (T = 1 K): the chemistry step did not converge")


@pytest.mark.parametrize("fault", [not_a_number, no_convergence])
def test_a_blow_up_names_time_and_place_and_keeps_snapshots(hydrogen, tmp_path, fault):
    message = r"blew up at t = 0\.\d+ µs \(step 14\) in the cell at x = [\d.]+ mm, y = 0.087"
    with pytest.raises(SolverError, match=message):
        simulate(small_case(), hydrogen, Faulty(hydrogen, 16, fault), tmp_path / "run.nc")
    assert open_fields(tmp_path / "run.nc").sizes["time"] == 2
    assert not (tmp_path / "run.nc.resume").exists()


def test_a_shock_tube_from_a_case_file(burnfront, samples, tmp_path):
    output, page = tmp_path / "sod.nc", tmp_path / "sod.html"
    run = burnfront(
        "detonation", "run", samples / "sod.toml", "-o", output, "--report", page, "--json"
    )
    sound_speed = np.sqrt(1.4 * 8314.46 / 28.014 * 240)
    assert run.json["cj_speed"] is None
    assert run.json["front_speed"] == approx(1.6556 * sound_speed, rel=2e-3)
    assert "data:image/webp" in page.read_text()


def test_the_report_of_a_channel_has_a_foil(burnfront, tmp_path):
    options = ("--height", "1mm", "--steps", 30, "--snapshots", 3, "--report", tmp_path / "r.html")
    assert burnfront("detonation", "run", "cellular", "-o", tmp_path / "r.nc", *options).code == 0
    assert "Soot foil" in (tmp_path / "r.html").read_text()


def test_a_change_replaces_its_alternatives(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text('\ufeffBase = "injector"\nfuel = "H2"\nsteps = 5\n[columns]\nheight = 0.5\n')
    case = load_case(file, mixture="H2:1,O2:1", cell_size="50um", duration=1e-6)
    assert (case.fuel, case.resolution, case.steps, case.duration) == (None, None, None, 1e-6)
    assert (case.columns.height, case.columns.pitch) == (0.5, load_case("injector").columns.pitch)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('lenght = "1 m"', "did you mean 'length'"),
        ("length = 20", "length: 20 has no unit"),
        ('length = "-2 mm"', "positive length"),
        ('length = "0.1 mm"', "at least 16 cells"),
        ('pressure = "0 Pa"', "must lie from"),
        ('mixture = "O2:1"', "cannot detonate"),
        ('left = "periodic"', "both be periodic"),
        ('left = "wall"', "follows the front"),
        ('top = "open"', "top: input should be"),
        ("cfl = 1.5", "cfl: input should be less"),
        ('steps = 5\nduration = "1 us"', "only one of duration and steps"),
        ('duration = "1 h"', "steps, and the limit is"),
        ('height = "50 m"\nlength = "50 m"', "GB of memory"),
        ('[[region]]\nx = ["1 m", "2 m"]', "region 1: it holds no cell"),
        ('[columns]\npitch = "1 mm"\ngap = "2 mm"', "leaves no column"),
        ('start = "absent.nc"', "absent.nc"),
        ("length = ", "not valid TOML"),
    ],
)
def test_impossible_cases_are_refused_before_any_output(burnfront, tmp_path, text, message):
    case, output = tmp_path / "case.toml", tmp_path / "out.nc"
    case.write_text(f'base = "planar"\n{text}\n')
    output.write_text("an earlier result")
    assert message in burnfront("detonation", "run", case, "-o", output).error
    assert output.read_text() == "an earlier result"


def test_a_run_does_not_overwrite_its_start(burnfront, samples, tmp_path):
    start = shutil.copy(samples / "unfinished.nc", tmp_path)
    assert (
        "also an input"
        in burnfront("detonation", "run", "planar", "--start", start, "-o", start).error
    )
