from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

from burnfront.design import (
    DatabaseSpec,
    DesignModel,
    DesignSpace,
    Family,
    Requirement,
    build_database,
    fit_model,
    score,
    train,
)
from burnfront.design.learning.svm import Settings, fit_graded
from burnfront.grain import Tube
from burnfront.studies.grain_paper import CASES
from burnfront.studies.grain_searches import fresh_stars
from burnfront.studies.grain_styblinski import demonstrate

SAMPLES = Path(__file__).parent / "samples"
TABLE_5 = pd.DataFrame([case.star.values() for case in CASES])


def test_the_default_model_on_fresh_stars(model, fresh):
    result = score(model, fresh)
    assert result.accuracy >= 0.995
    assert result.false_neutral < 0.01
    assert model.predict(TABLE_5).tolist() == [-1, 1, 1, -1]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_training_does_as_the_manual_says_at_every_seed(paper_table, published, seed):
    stars = fresh_stars(20_000, published.requirement, seed=11)
    result = score(train(paper_table, seed=seed).model, stars)
    assert result.accuracy >= 0.99765 and result.false_neutral < 0.00355


def test_two_thousand_chosen_designs_are_enough(published, fresh):
    table = build_database(replace(published, sampling="active", designs=2000))
    assert len(table) == 2000
    assert (abs(table.ratio - 1) < 0.1).mean() > 0.4
    assert score(fit_model(table), fresh).accuracy >= 0.99


def test_the_papers_settings_match_scikit_learn(paper_table, fresh):
    table = paper_table.rows(slice(None, None, 17))
    mined = table.rows(table.mined)
    columns = ["outer_radius", "inner_radius", "web", "fillet", "angle_fraction"]
    mean, deviation = mined.frame[columns].mean(), mined.frame[columns].std(ddof=0)
    peer = SVC(C=19.71, gamma=1 / 0.43**2)
    peer.fit((mined.frame[columns] - mean) / deviation, mined.ratio < 1)
    expected = peer.decision_function((fresh.frame[columns] - mean) / deviation)
    np.testing.assert_allclose(fit_model(table, "paper").margin(fresh.frame), expected, atol=5e-3)


def test_the_classic_method_tunes_itself(published, fresh):
    table = build_database(replace(published, sampling="sobol", designs=1500))
    near = fresh.rows(fresh.mined)
    tuned, fixed = (score(fit_model(table, method), near) for method in ("classic", "paper"))
    assert tuned.accuracy > fixed.accuracy + 0.05


def test_the_graded_machine_is_weighted_kernel_ridge():
    random = np.random.default_rng(0)
    points, ratio = random.normal(size=(60, 3)), random.uniform(0.2, 3, 60)
    weight = 1 / (np.maximum(ratio, 1) ** 2 * (1 + abs(np.log(ratio)) / 0.05))
    peer = KernelRidge(alpha=1 / 500, kernel="rbf", gamma=0.7)
    peer.fit(points, 2 - ratio**2, sample_weight=weight**2)
    svm = fit_graded(points, ratio, Settings(500, np.array([0.7])), most_vectors=60)
    np.testing.assert_allclose(svm(points + 0.1), peer.predict(points + 0.1) - 1, atol=1e-8)


@pytest.mark.parametrize("change", [{"points": 6}, {"web": 0.0501}, {"fillet": np.nan}])
def test_outside_the_ranges_is_unknown(model, change):
    assert model.predict(TABLE_5.assign(**change)).tolist() == [0] * 4
    assert np.isnan(model.margin(TABLE_5.assign(**change))).all()


def test_an_impossible_grain_is_unknown_and_repeats_count_once():
    ranges = {"outer_radius": (0.03, 0.05), "core_radius": (0.01, 0.045)}
    spec = DatabaseSpec(DesignSpace.of(Family(Tube), ranges), Requirement(limit=10), designs=64)
    table = build_database(spec)
    training = train(table.joined(table, table))
    assert training.held_out.designs == len(table.valid) // 5
    tubes = {"outer_radius": [0.04, 0.04], "core_radius": [0.039, 0.041]}
    assert training.model.predict(tubes).tolist() == [1, 0]


def test_a_model_of_sections_does_not_judge_burning_ends(burnfront, model_file, tmp_path):
    file, whole = tmp_path / "t.csv", TABLE_5.assign(length=0.5, length_unit="m")
    whole.assign(inhibited="both").to_csv(file, index=False)
    assert burnfront("design", "predict", model_file, file, "--json").json["neutral"] == 2
    whole.assign(inhibited="neither").to_csv(file, index=False)
    assert "without burning ends" in burnfront("design", "predict", model_file, file).error


def test_model_files(model, model_file):
    np.testing.assert_array_equal(
        DesignModel.load(model_file).margin(TABLE_5), model.margin(TABLE_5)
    )
    assert DesignModel.load(SAMPLES / "stars.model").predict(TABLE_5[1:2]).tolist() == [1]


def test_train_and_predict_from_a_users_spreadsheet(burnfront, tmp_path, fresh, read_report):
    names = {"outer_radius": "Re", "inner_radius": "Ri", "web": "w", "fillet": "f"}
    sheet = (fresh.frame[list(names)] * 1e3).rename(columns=lambda name: f"{names[name]} (mm)")
    sheet = sheet.assign(N=5, e=fresh.frame["angle_fraction"], Motor="=A1")
    sheet[:400].to_excel(tmp_path / "past.xlsx", startrow=2, index=False)
    sheet[400:900].to_csv(tmp_path / "new.csv", sep=";", decimal=",", index=False)
    model, report = tmp_path / "m.model", tmp_path / "r.html"
    options = ["--metric", "published", "-o", model, "--report", report, "--json"]
    trained = burnfront("design", "train", tmp_path / "past.xlsx", *options).json
    assert trained["held_out_designs"] == 80
    assert trained["held_out_accuracy"] > 0.9
    assert [point["designs"] for point in trained["learning_curve"]] == [40, 80, 160, 320]
    page = read_report(report)
    assert len(page.images) == 2 and "published σ < 0.5" in page.text
    accuracy = 100 * trained["held_out_accuracy"]
    assert page.numbers("held-out accuracy") == pytest.approx([accuracy], abs=0.01)
    (designs, wrong), _ = page.plotted("held-out error")
    assert list(designs) == [40, 80, 160, 320] and wrong[-1] == pytest.approx(100 - accuracy)

    out = tmp_path / "out.csv"
    called = burnfront("design", "predict", model, tmp_path / "new.csv", "-o", out, "--json").json
    assert (np.array(called["classes"]) == np.where(fresh.ratio[400:900] < 1, 1, -1)).mean() > 0.9
    assert (pd.read_csv(out)["prediction"] == "neutral").sum() == called["neutral"]


def test_bare_lengths_pass_only_as_metres_in_range(burnfront, model_file, tmp_path):
    TABLE_5.to_csv(tmp_path / "m.csv", index=False)
    run = burnfront("design", "predict", model_file, tmp_path / "m.csv", "--json")
    assert run.json["classes"] == [-1, 1, 1, -1]
    assert "taken as metres" in run.err
    TABLE_5.assign(outer_radius=139).to_csv(tmp_path / "mm.csv", index=False)
    assert "no unit" in burnfront("design", "predict", model_file, tmp_path / "mm.csv").error


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("N,Re,Ri,w,e\n5,139,26,37,0.78\n", "no column for fillet"),
        ("N,Re,Ri,w,f,e\n5,139,26,37,7,0.78\n5,139,26,NaN,7,0.78\n", "row 3: web is missing"),
        ("N,Re,Ri,w,f,e\n5,139,26,37,7,0.78\n", "a model needs 20"),
    ],
)
def test_a_faulty_table_gets_one_line(burnfront, tmp_path, rows, message):
    (tmp_path / "t.csv").write_text(rows)
    options = ["--length-unit", "mm", "-o", tmp_path / "m"]
    assert message in burnfront("design", "train", tmp_path / "t.csv", *options).error
    assert not (tmp_path / "m").exists()


def test_a_damaged_model_gets_one_line(burnfront, model, model_file, tmp_path, with_svm):
    (tmp_path / "cut.model").write_bytes(model_file.read_bytes()[:-200])
    short = model.estimators["neutrality"].svm.coefficients[1:]
    with_svm(model, coefficients=short).save(tmp_path / "odd.model")
    for name in ("cut.model", "odd.model"):
        run = burnfront("design", "predict", tmp_path / name, SAMPLES / "stars.csv")
        assert "damaged" in run.error


def test_a_margin_hides_local_minima():
    shown = demonstrate()
    assert shown.wrong < 20
    assert shown.reached_on_margin > 2 * shown.reached_on_function
