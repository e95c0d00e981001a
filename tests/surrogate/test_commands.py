import shutil
import zipfile

import numpy as np
import pytest
import xarray as xr

from burnfront.regimes import fit_regimes

BRIEFLY = ("--steps", 200, "--examples", 5000, "--width", 32)


@pytest.fixture
def stored(step_model, tmp_path):
    step_model.save(tmp_path / "step.model")
    return tmp_path / "step.model"


def test_check_of_a_step_surrogate_runs_its_trials(
    burnfront, stored, unseen_run, tmp_path, read_report
):
    report = tmp_path / "check.html"
    run = burnfront("surrogate", "check", stored, unseen_run.path, "--json", "--report", report)
    assert not run.json["seen_in_training"]
    assert run.json["local"]["by_species"]["H2O"] < 0.05
    assert run.json["ignition"]["end_error"] < 10
    assert abs(run.json["planar"]["front_speed_error"]) < 0.005
    assert bool(run.json["seconds_per_cell"]["surrogate_in_c"]) == bool(shutil.which("cc"))
    assert run.json["planar"]["network_heat_share"] > 0.95
    page, errors = read_report(report), run.json["local"]["by_species"]
    assert run.json["verdict"] in page.text
    header = next(row for row in page.rows if row[:1] == ["regime"])
    assert page.numbers("all")[-len(errors) :] == pytest.approx(
        [100 * errors[name] for name in header[3:]], abs=0.006
    )
    assert page.plots("error", 100 * np.array(list(errors.values())))
    ((exact, learned),) = page.plotted("learned, H2O")
    assert np.corrcoef(exact, learned)[0, 1] > 0.99
    assert len(page.images) == 3


@pytest.mark.parametrize(
    "line",
    [
        "train {data} -m h2o2.yaml --target rates --steps 200 --examples 5000 --width 32 -o {out}",
        "check {model} {data} --report {out}",
        "export {model} --to onnx -o {out}",
    ],
)
def test_commands_replace_only_their_own_output(
    burnfront, rates_model, training_run, line, tmp_path, monkeypatch
):
    monkeypatch.setenv("CC", "no-such-compiler")
    model, out = tmp_path / "rates.model", tmp_path / "out"
    rates_model.save(model)

    def run(out, *more):
        words = [word.format(data=training_run.path, model=model, out=out) for word in line.split()]
        return burnfront("surrogate", *words, *more)

    out.write_text("the user's own")
    assert "--force" in run(out).error
    assert out.read_text() == "the user's own"
    assert run(out, "--force").code == run(out).code == 0
    assert "also an input" in run(model if "model" in line else training_run.path, "--force").error


def test_check_says_when_a_model_is_poor_or_has_seen_the_data(
    burnfront, training_run, tmp_path, monkeypatch
):
    monkeypatch.setenv("CC", "no-such-compiler")
    model, data = tmp_path / "rates.model", training_run.path
    options = ("--mechanism", "h2o2.yaml", "--target", "rates", *BRIEFLY, "-o", model, "--json")
    assert len(burnfront("surrogate", "train", data, *options).json["regimes"]) == 6
    found = burnfront("surrogate", "check", model, data, "--json").json
    assert found["seen_in_training"]
    assert found["global"]["mean_error"] > 0
    assert found["verdict"].startswith("Not worth using: its error is over 10 %")
    assert "no trial ran on the networks" in found["verdict"]
    assert found["verdict"].count("Train it for longer") == 1


def test_the_solver_takes_only_a_step_model_of_its_mechanism(
    burnfront, stored, rates_model, tmp_path
):
    command = ("detonation", "run", "planar", "--steps", 300, "-o", tmp_path / "run.nc")
    assert "differs" in burnfront(*command, "--chemistry", stored, "-m", "gri30.yaml").error
    rates_model.save(tmp_path / "rates.model")
    assert "--target step" in burnfront(*command, "--chemistry", tmp_path / "rates.model").error
    found = burnfront(*command, "--chemistry", stored, "-m", "h2o2.yaml", "--json").json
    assert found["network_heat_share"] > 0.9


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda data: data.assign(Y_CH4=0 * data.Y_H), (), "h2o2.yaml: unknown species 'CH4'"),
        (lambda data: data.assign(Y_OH=data.Y_OH.where(data.x < 1e-3)), (), "Y_OH is NaN"),
        (lambda data: data.drop_vars("Y_N2"), (), "mass fractions sum to 0.25"),
        (lambda data: data.isel(x=slice(-9, None)), (), "no cell reaches 600 K"),
        (lambda data: data, ("--dt", "20ns..1ns"), "runs backwards"),
        (lambda data: data, ("--dt", "5"), "has no unit"),
    ],
)
def test_bad_training_input_gets_one_line(
    burnfront, training_run, regimes, change, options, message, tmp_path
):
    data, model = tmp_path / "data.nc", tmp_path / "model"
    change(xr.load_dataset(training_run.path)).to_netcdf(data)
    regimes.save(tmp_path / "regimes")
    options += ("-m", "h2o2.yaml", "--regimes", tmp_path / "regimes", *BRIEFLY, "-o", model)
    assert message in burnfront("surrogate", "train", data, *options).error
    assert not model.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [(("--width", 1025), "4 to 1,024"), (("--examples", 4_000_000), "the limit is 3,773,584")],
)
def test_too_much_training_is_refused_quickly(
    refused_under_caps, training_run, regimes, options, message, tmp_path
):
    regimes.save(tmp_path / "regimes")
    options += ("-m", "gri30.yaml", "--regimes", tmp_path / "regimes", "-o", tmp_path / "model")
    assert message in refused_under_caps("surrogate", "train", training_run.path, *options)


def test_regimes_that_need_more_than_the_state_are_refused(burnfront, training_run, tmp_path):
    fit_regimes([training_run], 2, ["T", "u"]).save(tmp_path / "regimes")
    options = ("-m", "h2o2.yaml", "--regimes", tmp_path / "regimes", "-o", tmp_path / "model")
    assert "regimes use u" in burnfront("surrogate", "train", training_run.path, *options).error


def test_a_damaged_model_gets_one_line(burnfront, stored, tmp_path):
    damaged, whole = tmp_path / "damaged.model", stored.read_bytes()
    command = ("surrogate", "export", damaged, "--to", "onnx", "-o", tmp_path / "out.onnx")
    for length in np.random.default_rng(0).integers(len(whole), size=3):
        damaged.write_bytes(whole[:length])
        assert "damaged" in burnfront(*command).error
    with zipfile.ZipFile(stored) as original:
        for lost in original.namelist():
            with zipfile.ZipFile(damaged, "w") as copy:
                for name in set(original.namelist()) - {lost}:
                    copy.writestr(name, original.read(name))
            assert "damaged.model" in burnfront(*command).error
