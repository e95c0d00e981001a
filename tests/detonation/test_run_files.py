"""Case files, snapshot files, and runs that end early."""

import json
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from burnfront.chemistry import CellError
from burnfront.detonation import Case, load_case, simulate
from burnfront.detonation.solver import Flow
from burnfront.errors import BurnfrontError, BurnfrontWarning, InputError, SolverError
from burnfront.fields import open_fields
from burnfront.store.models import ModelFormat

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


@pytest.mark.filterwarnings("ignore:resuming")
def test_a_timed_run_resumes_after_any_step(hydrogen, tmp_path, monkeypatch):
    monkeypatch.setattr("burnfront.detonation.simulation._SECONDS_BETWEEN_CHECKPOINTS", 0)
    case = load_case("cellular", **SMALL, wrinkle=0, travel="0.7 induction lengths", snapshots=2)
    whole = simulate(case, hydrogen, Faulty(hydrogen))
    for _ in range(whole.steps):
        with pytest.raises(KeyboardInterrupt):
            simulate(case, hydrogen, Faulty(hydrogen, 2, interrupt), tmp_path / "run.nc")
    resumed = simulate(case, hydrogen, Faulty(hydrogen), tmp_path / "run.nc")
    assert whole.snapshots["offset"][-1] > 0
    np.testing.assert_array_equal(resumed.snapshots["T"], whole.snapshots["T"])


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
        archive.writestr(
            "model.json", json.dumps({"kind": "checkpoint", "version": 2, "model": {}})
        )
    with pytest.raises(InputError, match="newer burnfront"):
        simulate(small_case(), hydrogen, output=tmp_path / "unfinished.nc")


def not_a_number(step):
    return replace(step, Y=np.where(np.arange(40)[:, None] == 23, np.nan, step.Y))


def no_convergence(step):
    raise CellError(23, "did not converge")


@pytest.mark.parametrize("fault", [not_a_number, no_convergence])
def test_a_blow_up_names_time_and_place_and_keeps_snapshots(hydrogen, tmp_path, fault):
    message = r"blew up at t = 0\.\d+ µs \(step 14\) in the cell at x = [\d.]+ mm, y = 0.087"
    with pytest.raises(SolverError, match=message):
        simulate(small_case(), hydrogen, Faulty(hydrogen, 16, fault), tmp_path / "run.nc")
    assert open_fields(tmp_path / "run.nc").sizes["time"] == 2
    assert not (tmp_path / "run.nc.resume").exists()


def test_a_shock_tube_from_a_case_file(burnfront, samples, tmp_path, read_report):
    output, page = tmp_path / "sod.nc", tmp_path / "sod.html"
    run = burnfront(
        "detonation", "run", samples / "sod.toml", "-o", output, "--report", page, "--json"
    )
    sound_speed = np.sqrt(1.4 * 8314.46 / 28.014 * 240)
    assert run.json["cj_speed"] is None
    assert run.json["front_speed"] == approx(1.6556 * sound_speed, rel=2e-3)
    report = read_report(page)
    assert report.numbers("front speed") == approx([run.json["front_speed"]], rel=1e-4)
    ((_, speed),) = report.plotted("speed")
    assert speed[-1] == approx(1.6556 * sound_speed, rel=0.02)
    assert report.images[-1].n_frames == 3


def test_the_report_of_a_channel_has_a_foil(burnfront, tmp_path):
    options = ("--height", "1mm", "--steps", 30, "--snapshots", 3, "--report", tmp_path / "r.html")
    assert burnfront("detonation", "run", "cellular", "-o", tmp_path / "r.nc", *options).code == 0
    assert "Soot foil" in (tmp_path / "r.html").read_text()


def test_a_change_replaces_its_alternatives(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text('\ufeffBase = "injector"\nfuel = "H2"\nsteps = 5\n[Columns]\nHeight = 0.5\n')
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
        ('mixture = "H:1,AR:10"', "no induction length"),
        ("steps = true", "steps: it cannot be true or false"),
        ("snapshot = 2", "name them as the start"),
        ("start = 5", "start must be the name of a file"),
        ("length = ", "not valid TOML"),
    ],
)
def test_impossible_cases_are_refused_before_any_output(burnfront, tmp_path, text, message):
    case, output = tmp_path / "case.toml", tmp_path / "out.nc"
    case.write_text(f'base = "planar"\n{text}\n')
    output.write_text("an earlier result")
    assert message in burnfront("detonation", "run", case, "-o", output, "--force").error
    assert output.read_text() == "an earlier result"


def test_a_run_replaces_only_its_own_output(burnfront, samples, tmp_path):
    run, output = ("detonation", "run", "planar", "--steps", 4, "-o"), tmp_path / "run.nc"
    assert burnfront(*run, output).code == burnfront(*run, output).code == 0
    assert "another output" in burnfront(*run, output, "--report", output).error
    for name in ("run.partial.nc", "run.partial.nc.resume", "run.nc"):
        mine = shutil.copy(samples / "unfinished.nc", tmp_path / name)
        assert "--force" in burnfront(*run, output, "--restart").error
        assert mine.read_bytes() == (samples / "unfinished.nc").read_bytes()
        assert burnfront(*run, output, "--force", "--restart").code == 0
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.filterwarnings("ignore:resuming")
@pytest.mark.parametrize("fault", [KeyboardInterrupt, SolverError("Failed.")])
def test_a_command_that_ended_early_can_be_repeated(burnfront, tmp_path, monkeypatch, fault):
    run, step = ("detonation", "run", "planar", "--steps", 30, "-o", tmp_path / "r.nc"), Flow.step

    def failing(flow, dt):
        if flow.clock.steps == 20:
            raise fault
        step(flow, dt)

    for _ in range(2):  # into a new file, and then beside a finished run
        with monkeypatch.context() as patch:
            patch.setattr(Flow, "step", failing)
            assert burnfront(*run).code != 0
        assert burnfront(*run, "--json").json["steps"] == 30
        assert list(tmp_path.iterdir()) == [tmp_path / "r.nc"]


def test_a_run_does_not_overwrite_its_start(burnfront, samples, tmp_path):
    start = shutil.copy(samples / "unfinished.nc", tmp_path)
    assert (
        "also an input"
        in burnfront("detonation", "run", "planar", "--start", start, "-o", start, "--force").error
    )


def test_a_finished_runs_snapshots_are_never_another_runs(hydrogen, tmp_path):
    first, second = (
        simulate(small_case(steps=n), hydrogen, output=tmp_path / "a.nc") for n in (4, 8)
    )
    assert second.snapshots["time"][-1] == second.time[-1]
    with pytest.raises(InputError, match="has changed since this run"):
        _ = first.snapshots


def test_a_start_may_spell_species_in_another_letter_case(hydrogen):
    data = simulate(small_case(steps=1, mixture="H2:2,O2:1,AR:7"), hydrogen).snapshots
    run = simulate(load_case("cellular", start=data.rename(Y_AR="Y_Ar"), steps=1), hydrogen)
    np.testing.assert_allclose(run.snapshots["Y_AR"][0], data["Y_AR"][0], rtol=1e-6)
    with pytest.raises(InputError, match="it holds XE, so name the mechanism"):
        simulate(load_case("cellular", start=data.rename(Y_AR="Y_XE"), steps=1), hydrogen)
    with pytest.raises(InputError, match="too short"):
        simulate(load_case("cellular", start=data, snapshot=1, duration=1e-40), hydrogen)


@pytest.fixture(scope="module")
def unfinished(hydrogen, tmp_path_factory):
    path = interrupted(hydrogen, tmp_path_factory.mktemp("unfinished") / "run.nc")
    with ModelFormat("checkpoint", 1).read(f"{path}.resume", dict) as (description, arrays):
        return path, path.read_bytes(), json.dumps(description), arrays


@settings(max_examples=20)
@given(st.randoms(use_true_random=True))
def test_a_damaged_checkpoint_is_refused(hydrogen, unfinished, random):
    path, snapshots, description, arrays = unfinished
    description, arrays = json.loads(description), dict(arrays)
    table = random.choice([description, description["clock"], arrays])
    key = random.choice(sorted(table.keys() - {"mass_in", "mass_out"}))  # optional, and signed
    if random.random() < 0.2:
        del table[key]
    elif table is arrays:
        own = table[key]
        table[key] = random.choice([own[:1], own[..., :1], own * np.nan, own.astype(complex)])
    else:
        table[key] = random.choice([None, "1", [], -1, np.nan, np.inf, True])
    ModelFormat("checkpoint", 1).save(f"{path}.resume", description, arrays)
    with pytest.raises(InputError, match=r"damaged|other settings"):
        simulate(small_case(), hydrogen, Faulty(hydrogen), path)
    assert path.read_bytes() == snapshots


ENTRIES = [
    *(
        "0",
        "-1",
        "0.5",
        "3",
        "1e300",
        "1e-300",
        "nan",
        "true",
        "9" * 30,
        "2020-01-01",
        "[]",
        "[1]",
        "{}",
    ),
    *(
        '""',
        '"H2"',
        '"1 mm"',
        '"-1 mm"',
        '"1e300 m"',
        '"1e-9 m"',
        '"3 K"',
        '"\\u0000"',
        '"periodic"',
    ),
    *('"1e-9 induction lengths"', '"1e9 Pa"', '"5000 K"', '"~nobody/x"'),
    *('[{x = ["0 m", "1 mm"], temperature = "20 K"}]', '{size = "1e-9 m", spread = 1}'),
]


@settings(max_examples=100)
@given(st.sampled_from(sorted(Case.model_fields.keys() - {"steps"})), st.sampled_from(ENTRIES))
@pytest.mark.filterwarnings("ignore::burnfront.errors.BurnfrontWarning")
def test_any_entry_in_a_case_file_runs_or_is_refused(tmp_path_factory, key, entry):
    entries = {name: json.dumps(value) for name, value in SMALL.items()} | {key: entry}
    file = tmp_path_factory.getbasetemp() / "any.toml"
    file.write_text("\n".join(['base = "cellular"', *map(" = ".join, entries.items())]))
    try:
        run = simulate(load_case(file, steps=1))
    except (BurnfrontError, FileNotFoundError):
        return
    assert run.steps == 1 and (run.snapshots["T"] > 0).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("resolution = 1e6", "lower the resolution"),
        ('mixture = "' + "," * 10**6 + '"', "100,000 characters"),
    ],
    ids=["cells", "mixture"],
)
def test_limits_are_refused_under_caps(refused_under_caps, tmp_path, text, message):
    (tmp_path / "case.toml").write_text(f'base = "planar"\n{text}')
    run = ("detonation", "run", tmp_path / "case.toml", "-o", tmp_path / "out.nc")
    assert message in refused_under_caps(*run)
