"""Databases, models and searches against plain NumPy, scikit-learn and SciPy."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.svm import SVC

from benchmarks.harness import Row, Settings, best_time
from benchmarks.hidden_grains import GOAL, HIDDEN_RANGES, area_curve, random_grain
from benchmarks.star_loop import numpy_loop
from benchmarks.stored_starts import CASE, evolved
from burnfront.design import (
    PAPER,
    Brief,
    Family,
    Requirement,
    Target,
    build_database,
    fit_model,
    optimize,
    redesign,
)
from burnfront.design.learning.fitting import PAPER_SETTINGS
from burnfront.grain import Star, summarize
from burnfront.runtime.threads import use_threads
from burnfront.studies import grain_paper
from burnfront.studies.grain_searches import fresh_stars


def hidden_sections() -> Row:
    """One grain of each shape, which both searches are told. SciPy stops at 3,000 burn-backs."""
    random, ours, theirs = np.random.default_rng(1), 0.0, 0.0
    for name, ranges in HIDDEN_RANGES.items():
        curve = area_curve(random_grain(Family.named(name, ""), ranges, random, **CASE))
        target = Target("area", curve, tolerance=GOAL)
        brief = Brief(target=target, ranges=CASE, shapes=[name], designs=1, aims=())
        ours += best_time(partial(optimize, brief), repeats=1)
        theirs += best_time(partial(evolved, brief.spaces[0], target, GOAL, 6, 0), repeats=1)
    return Row("three 2-D grains from their curves", ours, "SciPy's differential evolution", theirs)


def run(settings: Settings) -> Iterator[Row]:
    spec = replace(PAPER, requirement=Requirement("published"))
    table = build_database(spec)
    started = time.perf_counter()
    sigmas = numpy_loop(table.designs)
    theirs = time.perf_counter() - started
    np.testing.assert_allclose(sigmas[table.mined], table.frame["neutrality"][table.mined], 1e-5)
    ours = best_time(lambda: build_database(spec))
    yield Row("database of 49,500 stars", ours, "NumPy loop over designs", theirs)

    mined = table.rows(table.mined)
    raw = mined.designs[:, PAPER.space.free]
    mean, deviation = raw.mean(axis=0), raw.std(axis=0)
    peer = SVC(C=PAPER_SETTINGS.C, gamma=PAPER_SETTINGS.gamma[0], cache_size=1000)
    started = time.perf_counter()
    peer.fit((raw - mean) / deviation, mined.ratio < 1)
    theirs = time.perf_counter() - started
    with use_threads(1):
        model = fit_model(table)
    ours = best_time(
        lambda: fit_model(table, settings=model.estimators["neutrality"].svm.settings), repeats=1
    )
    name = "scikit-learn at the paper's settings"
    yield Row("one fit of the default model", ours, name, theirs)

    stars = fresh_stars(5000, spec.requirement, seed=0)
    points = (stars.designs[:, PAPER.space.free] - mean) / deviation
    ours = best_time(lambda: model.margin(stars.frame))
    theirs = best_time(lambda: peer.decision_function(points), repeats=1)
    yield Row("margins of 5,000 stars", ours, name, theirs)
    exact = best_time(lambda: summarize(Star, stars.frame, "published"))
    yield Row("the same margins", ours, "our own burn-back of them", exact)
    ours = best_time(lambda: redesign(model, grain_paper.START, grain_paper.FIXED))
    yield Row("redesign from the paper's start", ours)
    yield hidden_sections()
