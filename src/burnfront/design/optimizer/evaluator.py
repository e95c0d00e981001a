"""The one place where the search burns designs back, counts them and remembers them."""

from abc import ABC, abstractmethod
from collections import Counter
from functools import partial

import numpy as np

from burnfront.design.optimizer.brief import Brief
from burnfront.design.optimizer.target import Target
from burnfront.design.optimizer.trial import Measurement, Trial
from burnfront.design.stored.requirement import Requirement
from burnfront.design.stored.space import DesignSpace
from burnfront.design.stored.table import DesignTable, burn_row
from burnfront.errors import BurnfrontError
from burnfront.grain import Grain
from burnfront.grain.arrays import Floats
from burnfront.runtime.progress import Advance
from burnfront.runtime.threads import map_threads

_FIRING_PRICE, _SOLID_PRICE = 2, 12
"""What a firing or a 3-D burn-back takes from the budget; a prism's burn-back takes one."""
_REFUSAL_PRICE = 0.1


class Examiner(ABC):
    """Measures designs against one brief."""

    brief: Brief

    @abstractmethod
    def __call__(self, space: DesignSpace, designs: Floats) -> list[Trial | None]:
        """A trial for each design, or None for one that is impossible."""

    def possible(self, space: DesignSpace, designs: Floats) -> list[Trial]:
        return [trial for trial in self(space, designs) if trial]


class Evaluator(Examiner):
    """Measures by burn-back."""

    def __init__(self, brief: Brief, keep: bool, advance: Advance, budget: float) -> None:
        self._budget = budget
        self.brief, self._keep, self._advance = brief, keep, advance
        self.burn_backs, self.spent = 0, 0.0
        self.refusals: Counter[str] = Counter()
        self.trials: list[Trial] = []
        self._known: dict[tuple[DesignSpace, bytes], Trial | None] = {}

    def __call__(self, space: DesignSpace, designs: Floats) -> list[Trial | None]:
        keys, fresh, before = [(space, design.tobytes()) for design in designs], {}, self._progress
        for key, design in zip(keys, designs, strict=True):
            if key not in self._known:
                self._known[key] = None
                try:
                    fresh[key] = design, space.family.make(design)
                except BurnfrontError as error:
                    self.refusals[str(error)] += 1
        work = partial(self._try, space)
        price = (
            _SOLID_PRICE if space.has_solids else _FIRING_PRICE if self.brief.ballistic_names else 1
        )
        # A prism's burn-back is too short to gain from threads.
        found = (map_threads if space.has_solids else map)(work, [*fresh.values()])
        for key, outcome in zip(fresh, found, strict=True):
            if isinstance(outcome, Trial):
                self._known[key] = outcome
                self.trials.append(outcome)
            else:
                self.refusals[outcome] += 1
        self.burn_backs += len(fresh)
        self.spent += price * len(fresh) + _REFUSAL_PRICE * (len(keys) - len(fresh))
        self._advance(self._progress - before)
        return [self._known[key] for key in keys]

    @property
    def _progress(self) -> float:
        """From 0 toward 1, leaving room for the open-ended work that follows the budget."""
        share = self.spent / self._budget
        return 0.8 * share if share < 1 else 1 - 0.2 / share**4

    def tables(self) -> tuple[DesignTable, ...]:
        """Every design that was burnt back, by shape, if they were kept."""
        target, tables = self.brief.target, []
        requirement = Requirement() if isinstance(target, Target) else target
        for space in self.brief.spaces:
            kept = [
                (t.design, t.row) for t in self.trials if t.space is space and t.row is not None
            ]
            if kept:
                designs, rows = map(np.array, zip(*kept, strict=True))
                tables.append(DesignTable.of_rows(space.family, designs, requirement, rows))
        return tuple(tables)

    def _try(self, space: DesignSpace, made: tuple[Floats, Grain]) -> Trial | str:
        design, grain = made
        try:
            found = Measurement.of(self.brief, grain, fire=bool(self.brief.ballistic_names))
            row = burn_row(found.burn, self.brief.measure) if self._keep else None
            return Trial(space, design, *found.errors(), found.figures(self.brief.watched), row)
        except BurnfrontError as error:
            return str(error)
