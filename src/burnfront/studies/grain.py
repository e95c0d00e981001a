"""The grain paper from start to finish: database, SVM, class tests and redesign."""

from dataclasses import dataclass, replace

from threadpoolctl import threadpool_limits

from burnfront.design import (
    PAPER,
    DesignModel,
    DesignTable,
    Redesign,
    Requirement,
    Score,
    build_database,
    fit_model,
    redesign,
    score,
)
from burnfront.design.stored.family import design_of
from burnfront.grain.arrays import Floats
from burnfront.runtime.threads import map_threads
from burnfront.studies import grain_paper as paper
from burnfront.studies.grain_searches import Comparison, compare, fresh_stars, plain_simplex
from burnfront.studies.grain_simplex import climb_margin
from burnfront.studies.grain_styblinski import Demonstration, demonstrate

PUBLISHED = Requirement("published", limit=0.5)
FRESH_STARS, ACTIVE_DESIGNS, STARTS = 5_000, 2_000, 30


@dataclass(frozen=True)
class Study:
    table: DesignTable
    models: dict[str, DesignModel]
    """`paper` (its C and γ), `classic` (its procedure, tuned here), `default` and `active`."""
    scores: dict[str, Score]
    """Of each model, on fresh random stars."""
    plain_end: Floats
    """From Table 7's start, where the plain simplex on σ ends."""
    margin_end: Floats
    """And where the simplex on the paper's margin does."""
    redesigned: dict[str, Redesign]
    """By `redesign`, with the `paper` model and the `default` one."""
    comparison: Comparison
    demonstration: Demonstration


def run(seed: int = 0, starts: int = STARTS) -> Study:
    spec = replace(PAPER, requirement=PUBLISHED)
    table = build_database(spec)
    chosen = build_database(replace(spec, sampling="active", designs=ACTIVE_DESIGNS), seed)
    classic = fit_model(table, "classic", seed)
    fits = [(table, "paper"), (table, "graded"), (chosen, "graded")]
    with threadpool_limits(1):  # side by side, no fit may lift another's limit
        fitted = map_threads(lambda fit: fit_model(*fit, seed), fits)
    models = {"paper": fitted[0], "classic": classic, "default": fitted[1], "active": fitted[2]}
    fresh = fresh_stars(FRESH_STARS, PUBLISHED, seed)
    start = design_of(paper.START)
    space = PAPER.space.fixing(paper.FIXED, start)
    return Study(
        table,
        models,
        {name: score(model, fresh) for name, model in models.items()},
        plain_simplex(space, start, PUBLISHED.measure, enough=0),
        climb_margin(models["paper"], space, start),
        {
            name: redesign(models[name], paper.START, paper.FIXED, seed=seed)
            for name in ("paper", "default")
        },
        compare(models["default"], models["paper"], starts, seed),
        demonstrate(seed),
    )
