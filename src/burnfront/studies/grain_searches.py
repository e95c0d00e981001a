"""Three ways to make a star neutral, compared from random starts."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from burnfront.design import PAPER, DesignModel, DesignTable, Requirement, redesign
from burnfront.design.search.limits import SLIVER_LIMIT
from burnfront.design.stored.family import design_of
from burnfront.design.stored.space import DesignSpace
from burnfront.errors import SolverError
from burnfront.grain.arrays import Floats
from burnfront.grain.neutrality import neutrality
from burnfront.grain.star_formula import summarize_stars
from burnfront.runtime.progress import track
from burnfront.studies.grain_paper import FIXED
from burnfront.studies.grain_simplex import climb_margin, simplex

METHODS = ("plain simplex on σ", "simplex on the paper's margin", "design redesign")
_STARS = PAPER.space.family
_SOBOL_POINTS = 100_000


@dataclass(frozen=True)
class Comparison:
    starts: int
    solvable: int
    """Starts for which Sobol points hold a design within the limits."""
    solved: dict[str, int]
    """How many of those each method solved, within the ranges and the sliver limit."""
    neutral: dict[str, int]
    """How many it brought to a real, neutral grain, whatever its ranges and slivers."""


def fresh_stars(count: int, requirement: Requirement, seed: int) -> DesignTable:
    """Uniformly random stars in the paper's ranges that meet its condition."""
    points = np.random.default_rng(seed).random((2 * count + 20, PAPER.space.dimensions))
    table = DesignTable.evaluate(_STARS, PAPER.space.from_unit(points), requirement).under(
        PAPER.conditions
    )
    return table.rows(np.flatnonzero(table.frame["reason"] == "")[:count])


def formula_sigma(design: Floats, measure: str) -> float:
    """σ by the closed form alone which, as in the paper, does not ask whether the star exists."""
    found = np.empty((1, 3))
    summarize_stars(design[None], found)
    mean, deviation, _ = found[0]
    return float(neutrality(mean, deviation, measure)) if mean > 0 and deviation >= 0 else math.inf


def plain_simplex(space: DesignSpace, start: Floats, measure: str, enough: float) -> Floats:
    """Where an unbounded simplex on σ, in the free variables, converges or gets under `enough`."""

    def design(values: Floats) -> Floats:
        result = start.copy()
        result[space.free] = values
        return result

    def cost(values: Floats) -> float:
        return formula_sigma(design(values), measure)

    return design(simplex(cost, start[space.free], enough, in_unit_cube=False))


def compare(model: DesignModel, paper_model: DesignModel, starts: int, seed: int) -> Comparison:
    """From random non-neutral stars, with the outer radius and the web fixed."""
    requirement = model.requirement
    stars = fresh_stars(3 * starts, requirement, seed)
    stars = stars.rows(np.flatnonzero(stars.ratio >= 1)[:starts])
    outcomes = []
    for row in track(range(len(stars)), "Comparing searches"):
        start, space = stars.designs[row], PAPER.space.fixing(FIXED, stars.designs[row])
        slivers = max(SLIVER_LIMIT, stars.frame["sliver_fraction"].iloc[row])
        if not _is_solvable(space, requirement, slivers, seed):
            continue
        ours = start
        with suppress(SolverError):
            ours = design_of(redesign(model, _STARS.make(start), FIXED, seed=seed).grain)
        plain = plain_simplex(space, start, requirement.measure, requirement.limit)
        ends = [plain, climb_margin(paper_model, space, start)]
        table = DesignTable.evaluate(_STARS, np.array([*ends, ours]), requirement)
        inside = space.within(table.designs).all(axis=1)
        outcomes.append((_passes(table, slivers + 1e-9) & inside, table.ratio < 1))
    totals = np.reshape(outcomes, (-1, 2, len(METHODS))).sum(axis=0).astype(int).tolist()
    solved, neutral = (dict(zip(METHODS, total, strict=True)) for total in totals)
    return Comparison(len(stars), len(outcomes), solved, neutral)


def _passes(table: DesignTable, slivers: float) -> np.ndarray:
    return (table.ratio < 1) & (table.frame["sliver_fraction"].to_numpy() <= slivers)


def _is_solvable(space: DesignSpace, requirement: Requirement, slivers: float, seed: int) -> bool:
    # Other points than the search's own, and in growing parts, since the first few often do.
    parts = np.split(space.sobol(_SOBOL_POINTS, seed + 1), [256, 4096])
    tables = (DesignTable.evaluate(_STARS, space.from_unit(part), requirement) for part in parts)
    return any(_passes(table, slivers).any() for table in tables)
