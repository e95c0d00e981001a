"""Starts for a search, from stored curves, at no cost in burn-backs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from burnfront.design.learning.fitting import fit_model
from burnfront.design.learning.goals import Goals
from burnfront.design.learning.model import DesignModel
from burnfront.design.optimizer.brief import Brief
from burnfront.design.optimizer.descent import Descent
from burnfront.design.optimizer.exploration import distinct
from burnfront.design.optimizer.guesses import Guesses, ModelEvaluator
from burnfront.design.optimizer.trial import Trial
from burnfront.design.stored.curves import CURVE_COLUMNS
from burnfront.design.stored.space import DesignSpace
from burnfront.design.stored.table import DesignTable
from burnfront.errors import InputError
from burnfront.grain.arrays import Floats

Stored = DesignTable | DesignModel
_MOST_RANKED, _MOST_PROPOSED = 20_000, 32
_MOST_BURNT = 2000
"""Of a table's designs that have no curve."""
_MOST_LEARNT, _MODEL_POINTS, _MODEL_DESCENTS = 2000, 1024, 16
_CURVES = Goals(neutral=False, curve=True)


def proposals(brief: Brief, space: DesignSpace, stored: Sequence[Stored], seed: int) -> Floats:
    """The designs in `space` that the stored tables and models make most promising, best first."""
    shape = space.family.shape
    models = [m for m in stored if isinstance(m, DesignModel) and m.space.family.shape is shape]
    tables = [t for t in stored if isinstance(t, DesignTable) and t.family.shape is shape]
    tables = [table for table in (_scaled(table, space) for table in tables) if len(table)]
    if space.has_solids:  # then a model takes less time than the burn-backs that it saves
        for table in tables:
            with suppress(InputError):  # too few designs
                models.append(fit_model(table.rows(slice(_MOST_LEARNT)), seed=seed, goals=_CURVES))
    if not tables and not models:
        return np.empty((0, len(space.low)))
    guess = Guesses(brief)
    found = [trial for table in tables for trial in guess(space, *_from_table(table, space))]
    for model in models:
        found += _from_model(ModelEvaluator(guess, model), space, seed)
    found.sort(key=lambda trial: trial.cost(guess.limits))
    return np.reshape([trial.design for trial in found[:_MOST_PROPOSED]], (-1, len(space.low)))


def _scaled(table: DesignTable, space: DesignSpace) -> DesignTable:
    """A shuffled table's designs and curves, enlarged and cut to the case that is asked for."""
    table = table.valid.with_curves(_MOST_BURNT)
    traced = np.flatnonzero(~np.isnan(table.curves.rows).any(axis=1))
    frame = table.frame.iloc[np.random.default_rng(0).permutation(traced)[:_MOST_RANKED]].copy()
    ranges = {variable.name: (low, high) for variable, low, high in space.ranges()}
    radius = frame["outer_radius"].clip(*ranges["outer_radius"])
    lengths = [variable.name for variable in table.family.variables if variable.unit]
    if len(frame):
        sized = [*lengths, *CURVE_COLUMNS]
        frame[sized] = frame[sized].mul(radius / frame["outer_radius"], axis=0)
    length = frame.get("length", np.mean(ranges["length"]))
    frame = frame.assign(outer_radius=radius, length=np.clip(length, *ranges["length"]))
    return replace(table, family=space.family, frame=frame)


def _from_table(table: DesignTable, space: DesignSpace) -> tuple[Floats, Floats]:
    """Its designs, moved inside the ranges, and their curves."""
    designs = table.designs
    inside = designs.clip(space.low, space.high)
    # Once a design is moved, its stored curve is only a guess: keep the least moved.
    size = np.maximum(abs(space.high), abs(designs)) + 1e-12
    moved = np.linalg.norm((inside - designs) / size, axis=1)
    near = moved <= np.median(moved) + 0.05
    return inside[near], table.curves.rows[near]


def _from_model(evaluator: ModelEvaluator, space: DesignSpace, seed: int) -> list[Trial]:
    """The ends of descents on a model's curves, within both its ranges and the brief's."""
    model, low, high = evaluator.model, space.low.copy(), space.high.copy()
    known = [space.family.names.index(name) for name in model.space.family.names]
    low[known] = model.space.low.clip(low[known], high[known])
    high[known] = model.space.high.clip(low[known], high[known])
    shared, limits = replace(space, low=low, high=high), evaluator.guess.limits
    points = np.random.default_rng(seed).random((_MODEL_POINTS, shared.dimensions))
    starts = sorted(
        evaluator.possible(shared, shared.from_unit(points)), key=lambda t: t.cost(limits)
    )
    ends = [Descent(evaluator, limits).run(start) for start in distinct(starts, _MODEL_DESCENTS)]
    return distinct(sorted(ends, key=lambda trial: trial.cost(limits)), _MOST_PROPOSED)
