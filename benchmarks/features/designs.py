"""Stored designs, the models learnt from them, and searches."""

from dataclasses import replace
from pathlib import Path

from benchmarks.features import Feature, Peer, seed
from benchmarks.features.motors import write_toml

STARS = (2000, 200_000)
_TRAINED = (2000, 20_000)
_VARIABLES = ["outer_radius", "points", "inner_radius", "web", "fillet", "angle_fraction"]


def database(stars):
    from burnfront.design import PAPER, build_database, write_design_table

    table = build_database(replace(PAPER, sampling="sobol", designs=stars))
    write_design_table("stars.parquet", table)
    return table


def write_table(stars):
    import numpy as np

    np.save("stars.npy", database(stars).valid.frame[[*_VARIABLES, "neutrality"]].to_numpy(float))


def write_models(stars):
    """Both are trained on the usual number of stars, whatever the number to class."""
    import joblib

    if not Path("theirs.joblib").exists():
        write_table(_TRAINED[1])
        train(_TRAINED[1])
        joblib.dump(train_by_scikit_learn(_TRAINED[1]), "theirs.joblib")
    write_table(stars)


def write_start(stars):
    write_table(stars)
    train(stars)
    star = {"shape": "star", "points": 5, "angle_fraction": 0.12, "outer_radius": "182 mm"}
    lengths = {"inner_radius": "49 mm", "web": "44 mm", "fillet": "9 mm"}
    write_toml("star.toml", {"grain": star | lengths})


def database_by_numpy(stars):
    """It is handed the possible designs, and stores only their neutrality."""
    import numpy as np

    from benchmarks.star_loop import numpy_loop

    with np.errstate(all="ignore"):
        np.save("theirs.npy", numpy_loop(np.load("stars.npy")[:, :-1]))


def train(stars):
    from burnfront import design

    design.train(design.read_design_table("stars.parquet")).model.save("stars.model")


def train_by_scikit_learn(stars):
    """C and γ from a grid on a subsample, then one fit; ours also draws a learning curve."""
    import numpy as np
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    table = np.load("stars.npy")
    X, neutral = table[:, :-1], table[:, -1] < 0.5
    grid = {"svc__C": np.logspace(0, 4, 5), "svc__gamma": np.logspace(-2, 0, 5)}
    search = GridSearchCV(make_pipeline(StandardScaler(), SVC(cache_size=1000)), grid)
    return search.fit(X[:2000], neutral[:2000]).best_estimator_.fit(X, neutral)


def predict(stars):
    from burnfront import design

    model = design.DesignModel.load("stars.model")
    return design.Prediction(model, design.read_queries("stars.parquet", model.space)[1]).columns()


def predict_by_scikit_learn(stars):
    import joblib
    import numpy as np

    return joblib.load("theirs.joblib").decision_function(np.load("stars.npy")[:, :-1])


def redesign(stars):
    from burnfront import design
    from burnfront.grain import read_grain

    model = design.DesignModel.load("stars.model")
    return design.redesign(model, read_grain("star.toml"), ["outer_radius", "web"])


def optimize(effort):
    from burnfront import design

    return design.optimize(replace(design.read_brief("design/boost_sustain.toml"), effort=effort))


def design_motor(effort):
    from burnfront import design

    brief = replace(design.read_brief("design/whole_motor.toml"), effort=effort)
    assert design.optimize(brief, seed=seed()).designs


def redesign_on_page(bench, stars):
    bench.visit("Design")
    return bench.press("Make neutral")


def optimize_on_page(bench, effort):
    bench.visit("Design")
    bench.page.get_by_label("Meet a brief").check()
    bench.choose("Effort", "usual" if effort == 1 else "quick")
    return bench.press("Search")


FEATURES = (
    Feature(
        "database of {:,} stars",
        STARS,
        write_table,
        database,
        "design database paper --sampling sobol --designs {} -o stars.parquet",
        Peer("NumPy loop", database_by_numpy),
    ),
    Feature(
        "learn from {:,} stars",
        _TRAINED,
        write_table,
        train,
        "design train stars.parquet -o stars.model",
        Peer("scikit-learn", train_by_scikit_learn),
    ),
    Feature(
        "class {:,} stars",
        STARS,
        write_models,
        predict,
        "design predict stars.model stars.parquet",
        Peer("scikit-learn", predict_by_scikit_learn),
    ),
    Feature(
        "redesign with a model of {:,} stars",
        _TRAINED,
        write_start,
        redesign,
        "design redesign stars.model star.toml --fix outer_radius,web",
        page=redesign_on_page,
        page_sizes=STARS[:1],
    ),
    Feature(
        "search for a thrust curve, effort {}",
        (0.2, 1),
        None,
        optimize,
        "design optimize design/boost_sustain.toml --effort {}",
        page=optimize_on_page,
    ),
    Feature(
        "search for a whole motor, effort {}",
        (1,),
        None,
        design_motor,
        "design optimize design/whole_motor.toml --effort {} --seed {seed}",
        seeds=3,
    ),
)
