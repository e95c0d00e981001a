"""`regimes fit`, `label` and `rename`, as users run them."""

import json
import zipfile
from contextlib import contextmanager

import numpy as np
import pytest
import xarray as xr
from distributed import LocalCluster

from burnfront.fields.raster import rasters
from burnfront.regimes import RegimeMap, fit_regimes
from burnfront.runtime.cluster import use_scheduler
from burnfront.runtime.progress import showing_progress


def test_fit_rename_label_and_both_reports(burnfront, wave, wave_file, tmp_path):
    model, report = tmp_path / "m.regimes", tmp_path / "r.html"
    options = ["--clusters", 4, "--features", "T,p,oh", "--name", "3=<b>$hot$", "--report", report]
    found = burnfront(
        "regimes", "fit", wave_file, "--test", wave_file, "-o", model, *options, "--json"
    ).json
    assert found["features"] == list(found["importance"]) == ["T", "p", "Y_OH"]
    assert found["sizes"] == found["test"]["sizes"] == pytest.approx([0.45, 0.05, 0.05, 0.45])
    page = report.read_text()
    for topic in ("Segmented", "sizes against time", "specific volume", "PDFs", "importance"):
        assert topic in page
    assert (
        "Agreement" in page
        and "Distance" in page
        and "&lt;b&gt;$hot$" in page
        and "<b>" not in page
    )
    assert burnfront("regimes", "rename", model, "--name", "0=fresh").code == 0
    labelled = burnfront(
        "regimes", "label", model, wave_file, "-o", tmp_path / "l.nc", "--report", report, "--json"
    ).json
    assert labelled["names"][0] == "fresh" and labelled["sizes"] == pytest.approx(found["sizes"])
    np.testing.assert_array_equal(xr.load_dataset(tmp_path / "l.nc")["regime"], wave["truth"])
    assert "0 fresh" in report.read_text()


@pytest.mark.parametrize("dimensions", [1, 3])
def test_reports_of_lines_and_volumes(burnfront, wave, tmp_path, dimensions, read_report):
    shaped = wave.isel(time=0, y=0) if dimensions == 1 else wave.rename(time="z")
    shaped[["T"]].to_netcdf(path := tmp_path / "run.nc")
    fit = ("regimes", "fit", path, "-o", tmp_path / "m", "--report", tmp_path / "r.html")
    assert burnfront(*fit, "--slice", "y=1mm").code == 0
    page = read_report(tmp_path / "r.html")
    cold = 100 * float((shaped["T"] < 1000).mean())
    assert len(page.images) == 4 and f"“gas (300 K)”, fills {cold:.1f} % of the volume" in page.text
    assert page.numbers("0 gas (300 K)") == pytest.approx([cold])
    assert len(page.plotted("PDF")) == 6


def test_the_default_slice_crosses_the_front(wave):
    volume = wave.isel(time=0, drop=True).rename(x="z").expand_dims(x=[0.0, 1, 2])
    assert "z" in rasters(volume)(0).axes


@pytest.mark.parametrize(
    "options, message",
    [
        (["--features", "T,Y_CH4"], "unknown field 'Y_CH4'"),
        (["--features", "T,T"], "twice"),
        (["--clusters", "0"], "1 to 100"),
        (["--clusters", "many"], "whole number"),
        (["--scaling", "minimax"], "minmax"),
        (["--name", "9=x"], "no regime 9"),
        (["--name", "0=a = b", "--name", "1=a = b"], "regime 1 has the name 'a = b'"),
        (["--front-share", "2"], "--front-share must lie"),
        (["--snapshots", "7:"], "keeps none"),
        (["--slice", "q=1m"], "--slice"),
        (["--jacobian", "h2o2.yaml"], "needs all species"),
    ],
)
def test_bad_options(burnfront, wave_file, tmp_path, options, message):
    assert message in burnfront("regimes", "fit", wave_file, "-o", tmp_path / "m", *options).error
    assert not (tmp_path / "m").exists()


def test_only_own_output_is_replaced(burnfront, wave_file, tmp_path):
    model, labels, notes = tmp_path / "m", tmp_path / "l.csv", tmp_path / "notes.csv"
    notes.write_text("mine")
    fit, label = ("regimes", "fit", wave_file, "-o"), ("regimes", "label", model, wave_file, "-o")
    for command, output in ((fit, model), (label, labels)):
        assert burnfront(*command, output).code == burnfront(*command, output).code == 0
        assert "--force" in burnfront(*command, notes).error
        assert "--force" in burnfront(*command, output, "--report", notes).error
        assert "also an input" in burnfront(*command, wave_file, "--force").error
    assert burnfront("regimes", "rename", model, "--name", "0=fresh").code == 0
    assert "edited" in burnfront(*fit, model).error
    assert notes.read_text() == "mine" and RegimeMap.load(model).names[0] == "fresh"
    assert burnfront(*label, notes, "--force").code == 0 and notes.read_text() != "mine"


def test_bad_fields_and_models(burnfront, wave, wave_file, tmp_path):
    model, bad, out = tmp_path / "m", tmp_path / "bad.nc", tmp_path / "out.nc"
    fit_regimes([wave], 4).save(model)
    for data, message in [
        (wave.drop_vars("Y_OH"), "'Y_OH'"),
        (wave.drop_vars("T"), "no temperature"),
        (wave.assign(p=wave["p"].where(wave["time"] < 2.5e-6)), "p is NaN in snapshot 3"),
    ]:
        data.to_netcdf(bad := bad.with_stem(bad.stem + "x"))
        assert message in burnfront("regimes", "label", model, bad, "-o", out).error
    with zipfile.ZipFile(tmp_path / "newer", "w") as archive:
        archive.writestr("model.json", json.dumps({"kind": "regimes", "version": 99}))
    model.write_bytes(model.read_bytes()[:-100])
    assert "damaged" in burnfront("regimes", "label", model, wave_file, "-o", out).error
    assert "newer" in burnfront("regimes", "label", tmp_path / "newer", wave_file, "-o", out).error
    assert not out.exists()


def test_dask_gives_the_same_regimes_even_if_a_worker_is_lost(burnfront, wave, wave_file, tmp_path):
    expected = fit_regimes([wave], 7)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        on_dask = ("--scheduler", cluster.scheduler_address, "-o")
        fit = ("regimes", "fit", wave_file, "--clusters", 7, "--memory", "0B")
        assert burnfront(*fit, *on_dask, tmp_path / "m").code == 0
        np.testing.assert_array_equal(RegimeMap.load(tmp_path / "m").centroids, expected.centroids)
        label = ("regimes", "label", tmp_path / "m", wave_file)
        assert burnfront(*label, *on_dask, tmp_path / "l.nc").code == 0
        np.testing.assert_array_equal(
            xr.load_dataset(tmp_path / "l.nc")["regime"], expected.label(wave)
        )
        doomed = [cluster.workers[0].process.process]

        @contextmanager
        def kill_a_worker(description, total):
            yield lambda amount: description == "Clustering" and doomed and doomed.pop().kill()

        with use_scheduler(cluster.scheduler_address), showing_progress(kill_a_worker):
            survived = fit_regimes([wave], 7)
    assert not doomed
    np.testing.assert_array_equal(survived.centroids, expected.centroids)


def test_the_injector_regimes_carry_over(burnfront, shared_data, tmp_path):
    injector, stratified = (shared_data / f"detonation/{n}.nc" for n in ("injector", "stratified"))
    found = burnfront(
        "regimes", "fit", injector, "--test", stratified, "-o", tmp_path / "m", "--json"
    ).json
    assert found["features"] == ["T", "p", "rho", "Y_H2O", "Y_H", "Y_O", "Y_OH", "Y_HO2", "Y_H2O2"]
    assert found["names"][:3] == ["premixed gas", "shocked unburnt", "detonation front"]
    assert found["names"][3:] == ["diluted products", "products (OH 0.011)", "products (OH 0.016)"]
    sizes = 100 * np.array([found["sizes"], found["test"]["sizes"]])
    stated = [[41.0, 2.1, 0.5, 2.3, 9.2, 44.8], [41.4, 0.3, 0.7, 3.9, 5.8, 48.0]]
    np.testing.assert_allclose(sizes, stated, atol=0.1)
    assert found["test"]["far"] < 1e-3 and found["stability"] > 0.9985
    ranked = sorted(found["importance"], key=found["importance"].get)
    assert set(ranked[:4]) == {"p", "rho", "Y_HO2", "Y_H2O2"}
