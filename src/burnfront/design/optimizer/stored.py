"""Starts for a search, from stored curves, at no cost in burn-backs."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from burnfront.design.curves import CURVE_COLUMNS, Curves
from burnfront.design.fitting import fit_model
from burnfront.design.goals import Goals
from burnfront.design.model import DesignModel
from burnfront.design.optimizer.brief import Brief
from burnfront.design.optimizer.quick_firing import reading
from burnfront.design.optimizer.target import Target
from burnfront.design.optimizer.trial import neutral_errors, penalised
from burnfront.design.space import DesignSpace
from burnfront.design.table import DesignTable
from burnfront.errors import InputError
from burnfront.grain.arrays import Floats

Stored = DesignTable | DesignModel
_MOST_RANKED, _MOST_PROPOSED = 20_000, 32
_MOST_BURNT = 2000
"""Of a table's designs that have no curve."""
_MOST_LEARNT, _MODEL_POINTS = 2000, 4096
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
    found = [_from_table(table, space) for table in tables]
    found += [_from_model(model, space, seed) for model in models]
    designs = np.vstack([np.empty((0, len(space.low))), *(designs for designs, _ in found)])
    if not len(designs):
        return designs
    costs = _costs(brief, space, designs, Curves.of(np.vstack([rows for _, rows in found])))
    return designs[np.argsort(costs, kind="stable")[:_MOST_PROPOSED]]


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


def _from_model(model: DesignModel, space: DesignSpace, seed: int) -> tuple[Floats, Floats]:
    """Random designs within both the model's ranges and the brief's, and their likely curves."""
    low, high = space.low.copy(), space.high.copy()
    known = [space.family.names.index(name) for name in model.space.family.names]
    low[known] = model.space.low.clip(low[known], high[known])
    high[known] = model.space.high.clip(low[known], high[known])
    shared = replace(space, low=low, high=high)
    points = np.random.default_rng(seed).random((_MODEL_POINTS, shared.dimensions))
    designs = shared.from_unit(points)
    rows = model.curves(space.family.to_columns(designs)).rows
    usable = ~np.isnan(rows[:, 0])
    return designs[usable], rows[usable]


def _costs(brief: Brief, space: DesignSpace, designs: Floats, curves: Curves) -> Floats:
    """As the search would find them, leaving out the limits that a curve does not show."""
    columns, depth = space.family.to_columns(designs), curves.depth
    length = brief.segments * columns["length"]
    area = curves.perimeter * length[:, None]
    if isinstance(target := brief.target, Target):
        read = reading(brief.motor, target.quantity)
        errors = [target.errors(*read(*curve)).coarse for curve in zip(depth, area, strict=True)]
    else:
        errors = [neutral_errors(samples).coarse for samples in curves.rated]
    figures = {
        "web": curves.web,
        "sliver_fraction": curves.sliver_fraction,
        "loading": np.trapezoid(curves.perimeter, depth) / (math.pi * columns["outer_radius"] ** 2),
        "mean_area": curves.rated.mean(axis=1) * length,
    }
    limits = [limit for limit in brief.all_limits if limit.figure in figures]
    excess = [[limit.excess(value) for value in figures[limit.figure]] for limit in limits]
    return penalised(np.array(errors), np.reshape(excess, (len(limits), len(designs))).T)
