"""Global search: descents from the best of many starts, and from hops away from their ends."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from burnfront.design.optimizer.descent import Descent
from burnfront.design.optimizer.evaluator import Evaluator
from burnfront.design.optimizer.limits import Limit
from burnfront.design.optimizer.target import Target
from burnfront.design.optimizer.trial import Trial
from burnfront.design.stored.space import DesignSpace
from burnfront.grain.arrays import Floats

_SAMPLES, _DESCENTS, _HOPPERS, _KICKS = 96, 4, 3, 2
"""In a round: of each shape, random designs and descents; then ends to hop from, and how often."""
_SOLID_SAMPLES, _SOLID_DESCENTS = 36, 1
_SOLID_PROPOSALS, _RACERS, _RACE_STRIDES = 5, 3, 2
_KICK = 0.12
_DISTINCT = 0.15
"""Designs of one shape and count differ if a variable does by this share of its range."""
_CLOSE_ENOUGH, _SOLID_CLOSE_ENOUGH = 3e-3, 4e-3
"""A misfit that is not worth bettering: machining and 3-D burn-back are no more exact."""


def are_alike(one: Trial, other: Trial) -> bool:
    if (space := one.space) is not other.space:
        return False
    allowed = _DISTINCT * (space.high - space.low) * ~space.whole
    return bool((abs(one.design - other.design) <= allowed).all())


def distinct(trials: Sequence[Trial], most: int) -> list[Trial]:
    """The first trials that are unlike all those taken before them."""
    chosen: list[Trial] = []
    for trial in trials:
        if len(chosen) == most:
            break
        if not any(are_alike(trial, other) for other in chosen):
            chosen.append(trial)
    return chosen


class Exploration:
    """Runs until it has enough good designs, or until the evaluator has spent `budget`."""

    def __init__(
        self, evaluator: Evaluator, limits: Sequence[Limit], budget: float, seed: int
    ) -> None:
        self.evaluator, self.limits, self.budget = evaluator, limits, budget
        self._descent, self._polish = (
            Descent(evaluator, limits),
            Descent(evaluator, limits, fine=True),
        )
        self._random = np.random.default_rng(seed)
        self._ends: list[tuple[float, Trial]] = []
        self._latest: Trial
        """Where the last start led, which decides whether `_climb` goes on."""
        self._hopped: list[Trial] = []

    def run(self, proposals: Mapping[DesignSpace, Floats]) -> list[Trial]:
        """The ends of the descents, best first. Each shape starts from its `proposals`, if any."""
        for start in self._starts(proposals):
            if start:
                self._latest = self._descend(start)
            if self.evaluator.spent >= self.budget or self._has_enough():
                break
        return sorted(self._trials, key=lambda trial: trial.rank(self.limits))

    @property
    def _trials(self) -> list[Trial]:
        return [trial for _, trial in self._ends]

    def _descend(self, start: Trial) -> Trial:
        best = self._ends[0][0] if self._ends else np.inf
        rivals = [cost for cost, trial in self._ends if trial.space is start.space]
        end = self._descent.run(start, min(rivals, default=np.inf))
        if (cost := end.cost(self.limits)) < 1.5 * best:
            polished = self._polish.run(end, steps=6)
            end = min(end, polished, key=lambda trial: trial.rank(self.limits))
        self._ends.append((cost, end))
        self._ends.sort(key=lambda entry: entry[0])
        return end

    def _has_enough(self) -> bool:
        """Whether a design is close and, within reason, has company."""
        brief = self.evaluator.brief
        good = [
            t for t in self._trials if t.misfit < brief.most_misfit and not t.breach(self.limits)
        ]
        if not any(map(self._is_close, good)):
            return False
        found = len(distinct(good, brief.designs))
        shapes = len({trial.space for trial in self._trials})
        has_tried_all = shapes >= min(len(brief.spaces), brief.designs)
        return (found == brief.designs and has_tried_all) or self.evaluator.spent > self.budget / 3

    def _is_close(self, trial: Trial) -> bool:
        """Whether it is within the limits, and not worth bettering."""
        brief = self.evaluator.brief
        close = _SOLID_CLOSE_ENOUGH if any(s.has_solids for s in brief.spaces) else _CLOSE_ENOUGH
        close = close if isinstance(brief.target, Target) else np.inf
        return trial.misfit < min(close, 0.8 * brief.most_misfit) and not trial.breach(self.limits)

    def _starts(self, proposals: Mapping[DesignSpace, Floats]) -> Iterator[Trial | None]:
        """Endless; a None lets the caller count the cost of a round that found nothing."""
        used: list[Trial] = []
        pools: dict[DesignSpace, list[Trial]] = {space: [] for space in self.evaluator.brief.spaces}
        waiting = dict(proposals)
        while True:
            chosen = []
            for space, pool in pools.items():
                is_solid = space.has_solids
                count = _SOLID_SAMPLES if is_solid else _SAMPLES
                if len(designs := waiting.pop(space, ())):
                    pool += self._proposed(space, np.asarray(designs))
                else:
                    points = self._random.random((count, space.dimensions))
                    pool += self.evaluator.possible(space, space.from_unit(points))
                pool.sort(key=lambda trial: trial.cost(self.limits))
                for turn in range(_SOLID_DESCENTS if is_solid else _DESCENTS):
                    while pool and any(are_alike(pool[0], other) for other in used):
                        pool.pop(0)
                    if pool:
                        used.append(pool.pop(0))
                        chosen.append((turn, used[-1].cost(self.limits), used[-1]))
            yield from (trial for *_, trial in sorted(chosen, key=lambda entry: entry[:2]))
            yield from self._hops()
            yield None

    def _proposed(self, space: DesignSpace, designs: Floats) -> list[Trial]:
        """Trials of stored starts. Solids race: a stride soon shows which has the right counts."""
        if not space.has_solids:
            return self.evaluator.possible(space, designs)
        trials = self.evaluator.possible(space, designs[:_SOLID_PROPOSALS])
        trials.sort(key=lambda trial: trial.cost(self.limits))
        for place, trial in enumerate(trials[:_RACERS]):
            trials[place] = self._descent.run(trial, steps=_RACE_STRIDES)
            if self._is_close(trials[place]):
                break
        return trials

    def _hops(self) -> Iterator[Trial | None]:
        """Starts near the best ends: one more or less of each count, and random kicks."""
        for _ in range(_HOPPERS):
            fresh = (t for t in self._trials if not any(are_alike(t, h) for h in self._hopped))
            if (end := next(fresh, None)) is not None:
                yield from self._climb(end)
        for end in distinct(self._trials, _KICKS):
            point = end.space.to_unit(end.design)
            kicked = point + _KICK * self._random.normal(size=(1, len(point)))
            yield from self.evaluator(end.space, end.space.from_unit(kicked))

    def _climb(self, end: Trial) -> Iterator[Trial]:
        """Change a count, the likelier way first, and go on that way for as long as it helps."""
        space = end.space
        self._hopped.append(end)
        ups = np.eye(len(end.design))[space.free & space.whole]
        ways = [(move, near) for move in (*ups, *-ups) if (near := self._moved(end, move))]
        for move, first in sorted(ways, key=lambda way: way[1].cost(self.limits)):
            last = end
            start: Trial | None = first
            while start:
                yield start
                if self._latest.cost(self.limits) >= last.cost(self.limits):
                    break
                self._hopped.append(last := self._latest)
                start = self._moved(last, move)
            if last is not end:
                return

    def _moved(self, trial: Trial, move: Floats) -> Trial | None:
        design = trial.design + move
        if not trial.space.within(design).all():
            return None
        return self.evaluator(trial.space, design[None])[0]
