"""How many burn-backs does a stored table save, in the search for a 3-D finocyl?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from benchmarks.hidden_grains import GOAL, area_curve, random_grain
from burnfront.design import (
    Brief,
    DatabaseSpec,
    DesignSpace,
    DesignTable,
    Target,
    build_database,
    optimize,
)
from burnfront.errors import BurnfrontError
from burnfront.grain import burn_back
from burnfront.grain.arrays import Floats
from burnfront.runtime.progress import track

CASE = {"outer_radius": 0.05, "length": 0.3}
HIDDEN_RANGES = {
    "core_radius": (0.15, 0.45),
    "fins": (4, 9),
    "fin_width": (0.05, 0.2),
    "fin_length": (0.2, 0.65),
    "fin_fraction": (0.2, 0.7),
}
TABLE_DESIGNS, MOST_EVOLVED = 256, 3000
STEPS = {"step": 1e-7, "steps": {"fin_fraction": 1e-5}}
"""A hidden grain lies on no lattice: rounding to 0.01 mm moves a jump, which can cost 1 %."""


@dataclass(frozen=True)
class Effort:
    burn_backs: int
    misfit: float


def brief_for(target: Target, **steps: object) -> Brief:
    """One design, in the usual ranges, with no trade-offs."""
    shapes = ["partial_finocyl"]
    return Brief(
        target=target, ranges=CASE, shapes=shapes, inhibited="both", designs=1, aims=(), **steps
    )


def stored_table(seed: int, designs: int = TABLE_DESIGNS) -> DesignTable:
    """Quasi-random designs over the search's ranges; it knows nothing of any target."""
    (space,) = brief_for(Target("area", [(0, 1), (1, 1)])).spaces
    return build_database(DatabaseSpec(space, designs=designs, curves=True), seed)


def hidden_targets(table: DesignTable, cases: int, seed: int) -> list[Target]:
    random = np.random.default_rng(seed)
    grains = (random_grain(table.family, HIDDEN_RANGES, random, **CASE) for _ in range(cases))
    return [Target("area", area_curve(grain), tolerance=GOAL) for grain in grains]


def searched(target: Target, stored: list[DesignTable], seed: int) -> Effort:
    """Every burn-back counts, those for rounding and for tolerances too."""
    found = optimize(brief_for(target, **STEPS), stored, seed=seed)
    return Effort(found.burn_backs, (found.nearest or found.designs[0]).misfit)


def evolved(
    space: DesignSpace, target: Target, enough: float, population: int, seed: int
) -> Floats:
    """The best misfit after each burn-back of SciPy's differential evolution, up to `enough`.

    Impossible designs cost it nothing, and it need not round.
    """
    from scipy.optimize import differential_evolution

    misfits = [np.inf]

    def misfit(values: Floats) -> float:
        design = space.low.copy()
        design[space.free] = values
        if is_done():
            return np.inf
        with suppress(BurnfrontError):
            burn = burn_back(space.family.make(design))
            misfits.append(target.errors(burn.depth, burn.area).misfit)
            return misfits[-1]
        return np.inf

    def is_done(*progress: object, **named: object) -> bool:
        return min(misfits) <= enough or len(misfits) > MOST_EVOLVED

    bounds = np.column_stack([space.low, space.high])[space.free]
    options = {"popsize": population, "tol": 1e-3, "polish": False, "callback": is_done}
    random = np.random.default_rng(seed)
    while not is_done():  # a population that has collapsed short of the goal starts again
        differential_evolution(
            misfit, bounds, integrality=space.whole[space.free], rng=random, **options
        )
    return np.minimum.accumulate(misfits[1:])


def compare(
    table: DesignTable, cases: int, population: int, seed: int
) -> Iterator[dict[str, Effort]]:
    """`population` is SciPy's `popsize`. Its search is cut off at `MOST_EVOLVED` burn-backs."""
    for target in track(hidden_targets(table, cases, seed), "Comparing searches"):
        ours = searched(target, [table], seed)
        misfits = evolved(
            brief_for(target).spaces[0], target, min(ours.misfit, GOAL), population, seed
        )
        yield {
            "from the table": ours,
            "without a table": searched(target, [], seed),
            "evolution, to 0.5 %": _effort(misfits, GOAL),
            "evolution, to the same misfit": _effort(misfits, ours.misfit),
        }


def _effort(misfits: Floats, enough: float) -> Effort:
    count = min(int((misfits > enough).sum()) + 1, len(misfits))
    return Effort(count, float(misfits[count - 1]))
