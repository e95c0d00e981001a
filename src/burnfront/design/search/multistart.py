"""Global search: descents from the best of many starts, with counts changed one at a time."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from burnfront.design.search.descent import descend
from burnfront.design.search.evaluator import Evaluator
from burnfront.design.search.problem import Problem, Trial
from burnfront.design.stored import DesignSpace
from burnfront.grain.arrays import Floats

_ROUND, _SOLID_ROUND = (96, 4), (36, 1)
"""Of each shape in a round: random designs, and descents from the best of them."""
_DISTINCT = 0.15
"""Designs of one shape and count differ if a variable does by this share of its range."""
_PROMISING = 2.0
"""Counts are changed from an end whose cost is within this factor of the best."""
SLACK = 0.01
"""A breach that the finishing of a design mends."""


def are_alike(one: Trial, other: Trial) -> bool:
    if (space := one.space) is not other.space:
        return False
    allowed = _DISTINCT * (space.high - space.low) * ~space.whole
    return bool((abs(one.design - other.design) <= allowed).all())


def distinct(trials: Iterable[Trial], most: int) -> list[Trial]:
    """The first trials that are unlike all those taken before them."""
    chosen: list[Trial] = []
    for trial in trials:
        if len(chosen) == most:
            break
        if not any(are_alike(trial, other) for other in chosen):
            chosen.append(trial)
    return chosen


class Multistart:
    """Descents, until there are `wanted` good ends or the `budget` is spent."""

    def __init__(self, evaluate: Evaluator, problem: Problem, budget: float, seed: int) -> None:
        self.evaluate, self.problem, self.budget = evaluate, problem, budget
        self._before, self._random = evaluate.spent, np.random.default_rng(seed)
        self._ends: list[Trial] = []
        self._least: dict[DesignSpace, float] = {}
        self._climbed: list[Trial] = []

    def run(
        self, proposals: Mapping[DesignSpace, Floats], wanted: int = 1, least: int = 1
    ) -> list[Trial]:
        """The ends, best first, of at `least` so many starts. `proposals` are tried first."""
        for count, start in enumerate(self._starts(proposals), 1):
            if start:
                self._climb(self._descend(start))
            if self._spent >= 1 or (count >= least and self._has_enough(wanted)):
                break
        return self._ranked

    @property
    def _spent(self) -> float:
        return (self.evaluate.spent - self._before) / self.budget

    @property
    def _ranked(self) -> list[Trial]:
        return sorted(self._ends, key=lambda trial: self.problem.rank(trial, SLACK))

    def _descend(self, start: Trial) -> Trial:
        rival = self._least.get(start.space, np.inf)
        end = descend(self.evaluate, self.problem, start, rival)
        self._least[end.space] = min(rival, self.problem.cost(end))
        self._ends.append(end)
        return end

    def _has_enough(self, wanted: int) -> bool:
        """Whether an end is good enough and, within reason, has company."""
        problem = self.problem
        within = [trial for trial in self._ranked if problem.breach(trial) <= SLACK]
        if not within or problem.score(within[0]) >= problem.enough:
            return False
        has_tried_all = len(self._least) >= min(len(problem.spaces), wanted)
        return (has_tried_all and len(distinct(within, wanted)) == wanted) or self._spent > 1 / 3

    def _starts(self, proposals: Mapping[DesignSpace, Floats]) -> Iterator[Trial | None]:
        """Endless; a None lets the caller count the cost of a round that found nothing."""
        cost, used = self.problem.cost, list[Trial]()
        pools: dict[DesignSpace, list[tuple[float, Trial]]] = {s: [] for s in self.problem.spaces}
        waiting = {space: designs for space, designs in proposals.items() if len(designs)}
        while True:
            chosen = []
            for space, pool in pools.items():
                samples, descents = _SOLID_ROUND if space.has_solids else _ROUND
                designs = space.from_unit(self._random.random((samples, space.dimensions)))
                found = self.evaluate.possible(
                    space, waiting.pop(space, designs), self.problem.high
                )
                pool += [(cost(trial), trial) for trial in found]
                pool.sort(key=lambda entry: entry[0])
                for turn in range(descents):
                    while pool and any(are_alike(pool[0][1], other) for other in used):
                        pool.pop(0)
                    if pool:
                        chosen.append((turn, *pool.pop(0)))
                        used.append(chosen[-1][2])
            yield from (trial for *_, trial in sorted(chosen, key=lambda entry: entry[:2]))
            for end in distinct(self._ranked, 2):  # kicks, out of a shallow minimum
                kick = _DISTINCT * self._random.normal(size=(1, end.space.dimensions))
                kicked = end.space.from_unit(end.space.to_unit(end.design) + kick)
                yield from self.evaluate(end.space, kicked, self.problem.high)
            yield None

    def _climb(self, end: Trial) -> None:
        """Change a count by one, the likelier way first, for as long as that helps."""
        space, problem = end.space, self.problem
        # If any score will do, each shape's best is wanted, and not only the best of all.
        best = min(self._least.values()) if problem.enough < np.inf else self._least[space]
        if problem.cost(end) > _PROMISING * best:
            return
        while not any(are_alike(end, other) for other in self._climbed) and self._spent < 1:
            if problem.rank(end) < (0, problem.floor):
                return
            self._climbed.append(end)
            starts = self.evaluate.possible(space, _neighbours(space, end.design), problem.high)
            for start in sorted(starts, key=problem.cost):
                if any(are_alike(start, other) for other in self._climbed):
                    continue
                if problem.cost(moved := self._descend(start)) < problem.cost(end):
                    end = moved
                    break


def _neighbours(space: DesignSpace, design: Floats) -> Floats:
    """The designs with one more or less of a count. A stack keeps its length."""
    ups, names = np.eye(len(design))[space.free & space.whole], space.family.names
    designs = design + np.vstack([ups, -ups])
    designs = designs[space.within(designs).all(axis=1)]
    if "segments" in names:
        segments = names.index("segments")
        designs[:, names.index("length")] *= design[segments] / designs[:, segments]
    return designs.clip(space.low, space.high)
