"""Starts for a search, from stored or estimated curves, at no cost in burn-backs."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from burnfront.design.learning.fitting import fit_model
from burnfront.design.learning.goals import Goals
from burnfront.design.learning.model import DesignModel
from burnfront.design.search.brief import Brief
from burnfront.design.search.evaluator import BUDGET, Evaluator, price
from burnfront.design.search.limits import MISFIT
from burnfront.design.search.multistart import Multistart, distinct
from burnfront.design.search.problem import Problem, Trial, level_errors
from burnfront.design.search.quick_firing import reading
from burnfront.design.search.target import Target
from burnfront.design.stored import CURVE_COLUMNS, Curves, DesignSpace, DesignTable
from burnfront.errors import InputError
from burnfront.grain.arrays import Floats

Stored = DesignTable | DesignModel
_MOST_RANKED, _MOST_LEARNT = 20_000, 2000
_PROPOSALS, _SOLID_PROPOSALS = 32, 5
_SHOWN = ("web", "sliver_fraction", "loading", "mean_area")
"""The figures that a curve shows."""


def proposals(brief: Brief, space: DesignSpace, stored: Sequence[Stored], seed: int) -> Floats:
    """The designs in `space` that the stored tables and models make most promising, best first."""
    family, shape = space.family, space.family.shape
    models = [m for m in stored if isinstance(m, DesignModel) and m.space.family.shape is shape]
    tables = [t for t in stored if isinstance(t, DesignTable) and t.family.shape is shape]
    tables = [table for table in (_scaled(table, space) for table in tables) if len(table)]
    if space.has_solids:  # then a model takes less time than the burn-backs that it saves
        for table in tables:
            with suppress(InputError):  # too few designs
                goals = Goals(neutral=False, curve=True)
                models.append(fit_model(table.rows(slice(_MOST_LEARNT)), seed=seed, goals=goals))
    problem = Problem([space], [x for x in brief.all_limits if x.figure in _SHOWN], enough=0)
    found = [trial for table in tables for trial in _from_table(brief, space, table)]
    for model in models:
        if set(model.space.family.names) <= set(family.names):
            found += _from_model(brief, problem, model, seed)
    found.sort(key=problem.cost)
    best = distinct(found, _SOLID_PROPOSALS if space.has_solids else _PROPOSALS)
    return np.reshape([trial.design for trial in best], (-1, len(space.low)))


def _guesses(brief: Brief, space: DesignSpace, designs: Floats, curves: Curves) -> list[Trial]:
    depth, rated, length = curves.depth, curves.rated, space.family.lengths(designs)
    if isinstance(target := brief.target, Target):
        read = reading(brief.motor, target.quantity)
        areas = zip(depth, curves.perimeter * length[:, None], strict=True)
        errors = [target.errors(*read(*curve)) for curve in areas]
    else:
        errors = list(map(level_errors, rated))
    loading = np.trapezoid(curves.perimeter, depth) / (math.pi * designs[:, 0] ** 2)
    rows = np.column_stack([curves.web, curves.sliver_fraction, loading, rated.mean(1) * length])
    return [
        Trial(space, design, own, dict(zip(_SHOWN, row, strict=True)) | {MISFIT: own.misfit})
        for design, own, row in zip(designs, errors, rows, strict=True)
    ]


def _scaled(table: DesignTable, space: DesignSpace) -> DesignTable:
    """A shuffled table, enlarged and cut to the case. Variables that it lacks lie mid-range."""
    table = table.valid.with_curves(_MOST_LEARNT)
    traced = np.flatnonzero(~np.isnan(table.curves.rows).any(axis=1))
    frame = table.frame.iloc[np.random.default_rng(0).permutation(traced)[:_MOST_RANKED]].copy()
    radius = frame["outer_radius"].clip(space.low[0], space.high[0])
    if len(frame):
        sized = [*(v.name for v in table.family.variables if v.kind == "length"), *CURVE_COLUMNS]
        frame[sized] = frame[sized].mul(radius / frame["outer_radius"], axis=0)
    middle = space.from_unit(np.full((1, space.dimensions), 0.5))[0]
    for (variable, low, high), value in zip(space.ranges(), middle, strict=True):
        if variable.name not in frame or variable.name in ("outer_radius", "length"):
            frame[variable.name] = np.clip(frame.get(variable.name, value), low, high)
    return replace(table, family=space.family, frame=frame)


def _from_table(brief: Brief, space: DesignSpace, table: DesignTable) -> list[Trial]:
    """Once a design is moved inside the ranges, its curve is only a guess: keep the least moved."""
    designs = table.designs
    inside, size = designs.clip(space.low, space.high), np.maximum(abs(space.high), abs(designs))
    moved = np.linalg.norm((inside - designs) / (size + 1e-12), axis=1)
    near = moved <= np.median(moved) + 0.05
    return _guesses(brief, space, inside[near], Curves.of(table.curves.rows[near]))


def _from_model(brief: Brief, problem: Problem, model: DesignModel, seed: int) -> list[Trial]:
    """The same search on a model's curves, within both its ranges and the brief's."""
    (space,) = problem.spaces
    low, high = space.low.copy(), space.high.copy()
    known = [space.family.names.index(name) for name in model.space.family.names]
    low[known] = model.space.low.clip(low[known], high[known])
    high[known] = model.space.high.clip(low[known], high[known])

    def estimate(space: DesignSpace, designs: Sequence[Floats], high: bool) -> list[Trial | str]:
        batch = np.reshape(designs, (-1, len(space.low)))
        rows = model.curves(space.family.to_columns(batch)).rows
        is_known = ~np.isnan(rows[:, 0])
        trials = iter(_guesses(brief, space, batch[is_known], Curves.of(rows[is_known])))
        return [next(trials) if each else "unknown" for each in is_known]

    shared = replace(problem, spaces=[replace(space, low=low, high=high)])
    evaluate = Evaluator(estimate, BUDGET * price(space) / 2)
    return Multistart(evaluate, shared, evaluate.budget, seed).run({})
