"""Models of trends, bands and whole curves."""

import numpy as np
import pandas as pd
import pytest

from burnfront.design import (
    Bands,
    DatabaseSpec,
    DesignModel,
    DesignSpace,
    DesignTable,
    Family,
    Goals,
    Requirement,
    build_database,
    redesign,
    train,
    write_design_table,
)
from burnfront.errors import InputError
from burnfront.grain import Grain, Star, Tube, burn_back

STARS = Family(Star, "both")
RANGES = {
    "outer_radius": (0.04, 0.06),
    "points": (5, 8),
    "inner_radius": (0.004, 0.018),
    "web": (0.008, 0.018),
    "fillet": (0.001, 0.004),
    "angle_fraction": (0.4, 0.95),
    "length": (0.2, 0.4),
}
SPACE = DesignSpace.of(STARS, RANGES)
GOALS = ["progressive=10%", "mean_area=700cm^2..900cm^2", "curve"]


def truth(design):
    """The trend and the mean area, by a line through a dense burn-back."""
    grain = STARS.make(design)
    area = burn_back(grain, np.linspace(0, grain.shape.web, 500)).area
    return np.polyfit(np.linspace(0, 1, 500), area, 1)[0] / area.mean(), area.mean()


@pytest.fixture(scope="module")
def training():
    return train(build_database(DatabaseSpec(SPACE, designs=1200)), goals=Goals.parse(GOALS))


@pytest.fixture(scope="module")
def unseen():
    return SPACE.from_unit(np.random.default_rng(9).random((300, SPACE.dimensions)))


def test_a_tubes_trend():
    tube = np.array([[0.05, 0.02]])
    table = DesignTable.evaluate(Family(Tube), tube, Requirement(), curves=True)
    assert table.curves.trend == pytest.approx([0.03 / 0.035])


def test_requirements_combine(training, unseen):
    trend, area = np.array([truth(design) for design in unseen]).T
    meets, frame = (trend > 0.1) & (area > 0.07) & (area < 0.09), STARS.to_columns(unseen)
    assert 10 < meets.sum() < 150
    assert ((training.model.predict(frame) == 1) == meets).mean() > 0.97
    expected = np.select([trend > 0.1, trend < -0.1], ["progressive", "regressive"], "level")
    assert (training.model.labels(frame)["trend"] == expected).mean() > 0.95
    assert training.held_out.accuracy > 0.93


def test_curves_are_learnt(training, unseen):
    curves, errors = training.model.curves(STARS.to_columns(unseen)), []
    for design, depth, perimeter in zip(unseen, curves.depth, curves.perimeter, strict=True):
        grain = STARS.make(design)
        burn = burn_back(grain, np.linspace(0, burn_back(grain).burnout, 300))
        error = np.interp(burn.depth, depth, perimeter, right=0) * grain.length - burn.area
        errors.append(np.linalg.norm(error) / np.linalg.norm(burn.area))
    assert np.mean(errors) < 0.02
    assert np.mean(errors) < training.held_out.curve_error < 3 * np.mean(errors)
    assert "more designs would help" in training.advice


def test_a_redesign_meets_every_requirement(training):
    star = Star(
        outer_radius=0.05, points=7, inner_radius=0.006, web=0.012, fillet=0.002, angle_fraction=0.8
    )
    found = redesign(training.model, Grain(shape=star, length=0.35, inhibited="both"), ["length"])
    trend, area = truth(np.array([*found.grain.shape.values().values(), 0.35, 1, 0, 0]))
    assert found.change > 0
    assert trend > 0.099
    assert 0.07 < area < 0.09001
    with pytest.raises(InputError, match="knows star grains"):
        redesign(training.model, star)


def test_the_file_and_the_command_say_the_same(burnfront, training, unseen, tmp_path):
    training.model.save(tmp_path / "m.model")
    assert DesignModel.load(tmp_path / "m.model").goals == Goals.parse(GOALS)
    frame = pd.DataFrame(STARS.to_columns(unseen[:4])).assign(length_unit="m")
    frame.loc[3, "length"] = 0.5
    frame.to_csv(tmp_path / "q.csv", index=False)
    files = [tmp_path / "m.model", tmp_path / "q.csv", "-o", tmp_path / "out.csv"]
    result = burnfront("design", "predict", *files, "--json").json
    assert result["classes"] == training.model.predict(frame).tolist()
    assert (result["unknown"], result["labels"]["trend"][3]) == (1, "unknown")
    assert set(result["area"][3]) == {None}
    written = pd.read_csv(tmp_path / "out.csv")["estimated_mean_area"]
    assert written[0] == pytest.approx(truth(unseen[0])[1], rel=0.02)


def test_classes_need_no_requirement(burnfront, tmp_path, read_report):
    table = build_database(DatabaseSpec(SPACE, designs=150))
    write_design_table(tmp_path / "t.csv", table)
    options = ["--learn", "mean_area=600cm^2,900cm^2", "--learn", "curve", "-o", tmp_path / "m"]
    report = ["--report", tmp_path / "r.html", "--json"]
    trained = burnfront("design", "train", tmp_path / "t.csv", *options, *report).json
    assert trained["held_out_accuracy"] > 0.85
    page = read_report(tmp_path / "r.html")
    assert len(page.images) == 2
    assert page.numbers("held-out accuracy") == pytest.approx(
        [100 * trained["held_out_accuracy"]], abs=0.01
    )
    _, (_, curve_errors) = page.plotted("held-out error")
    assert page.numbers("held-out curve error") == pytest.approx(curve_errors[-1:], rel=1e-3)
    assert (
        "from 600 cm² to 900 cm²"
        in burnfront("design", "predict", tmp_path / "m", tmp_path / "t.csv").out
    )


@pytest.mark.parametrize(
    ("text", "bands"),
    [
        ("Regressive", Bands("trend", (-0.05, 0.05), 0)),
        ("trend=-20%,0,0.2", Bands("trend", (-0.2, 0, 0.2))),
        ("slivers=..15%", Bands("sliver_fraction", (0.15,), 0)),
        ("mean-perimeter=1m..", Bands("mean_perimeter", (1,), 1)),
    ],
)
def test_goals_in_words(text, bands):
    assert Goals.parse([text]) == Goals(neutral=False, bands=(bands,))


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["progresive"], "did you mean 'progressive'"),
        (["mean_area=5..6"], "no unit"),
        (["mean_area=6m^2..5m^2"], "each above the last"),
        (["progressive=10"], "write 10%"),
        (["mean_area"], "give a band"),
        (["progressive", "regressive"], "twice"),
    ],
)
def test_faulty_goals(texts, message):
    with pytest.raises(InputError, match=message):
        Goals.parse(texts)
