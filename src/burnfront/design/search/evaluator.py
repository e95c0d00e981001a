"""The one place where the search measures designs, counts them and remembers them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from burnfront.design.search.limits import MISFIT
from burnfront.design.search.problem import Errors, Trial
from burnfront.design.stored import HIGH_PRESSURE, DesignSpace, Measurement
from burnfront.design.stored.table import burn_row
from burnfront.errors import BurnfrontError
from burnfront.grain.arrays import Floats
from burnfront.runtime.progress import Advance
from burnfront.runtime.threads import map_threads

BUDGET = 4500
"""Burn-backs of prisms that a search of unit effort may spend before it rounds its designs."""
Measure = Callable[[DesignSpace, Sequence[Floats], bool], Iterable[Trial | str]]
"""Gives a trial for each design, or why there is none. The flag asks for the true high pressure."""


def price(space: DesignSpace, high: bool = False) -> int:
    """What a design takes from the budget: a 3-D one, a motor, or a prism."""
    if space.has_solids:
        return 12
    return (6 if high else 2) if getattr(space.family, "motor", None) else 1


def by_burn_back(
    errors: Callable[[Measurement], Errors], watched: Sequence[str], measure: str, keep: bool
) -> Measure:
    """With `keep`, each trial holds a table's row for its first grain."""
    names = [*watched, "peak_pressure"] if HIGH_PRESSURE in watched else watched

    def trial(space: DesignSpace, design: Floats, high: bool) -> Trial | str:
        try:
            found = Measurement.of(space.family.make(design), measure)
            stand_in = {} if high else {HIGH_PRESSURE: "peak_pressure"}
            figures = {name: found.figure(stand_in.get(name, name)) for name in names}
            own, row = errors(found), None
        except BurnfrontError as error:
            return str(error)
        if keep:
            row = burn_row(Measurement(found.parts[:1], found.sweeps[:1], measure, None))
        return Trial(space, design, own, figures | {MISFIT: own.misfit}, row)

    def trials(space: DesignSpace, designs: Sequence[Floats], high: bool) -> Iterable[Trial | str]:
        each = map_threads if space.has_solids else map  # a prism is too quick to gain by threads
        return each(lambda design: trial(space, design, high), designs)

    return trials


class Evaluator:
    """Gives a trial for each design, or None for one that is impossible."""

    def __init__(self, measure: Measure, budget: float, advance: Advance | None = None) -> None:
        self._measure, self.budget, self._advance = measure, budget, advance
        self._known: dict[tuple[DesignSpace, bytes, bool], Trial | None] = {}
        self.trials: list[Trial] = []
        """Those that a search may go on from: not the ones that only try a tolerance."""
        self.refusals: Counter[str] = Counter()
        self.spent, self.burn_backs = 0.0, 0

    def __call__(self, space: DesignSpace, designs: Floats, high: bool) -> list[Trial | None]:
        high &= getattr(space.family, "motor", None) is not None
        keys = [(space, design.tobytes(), high) for design in designs]
        fresh = {key: row for key, row in zip(keys, designs, strict=True) if key not in self._known}
        before, count = self._progress, self.burn_backs
        for key, found in zip(fresh, self._measure(space, [*fresh.values()], high), strict=True):
            if isinstance(found, str):
                self._known[key] = None
                self.refusals[found] += 1
                continue
            self._known[key] = found
            self.burn_backs += 1
            if space.within(found.design).all():
                self.trials.append(found)
        # Refusals and repeats cost a little too, so that every search ends.
        self.spent += price(space, high) * (self.burn_backs - count) + len(keys) / 10
        if self._advance:
            self._advance(self._progress - before)
        return [self._known[key] for key in keys]

    def possible(self, space: DesignSpace, designs: Floats, high: bool) -> list[Trial]:
        return [trial for trial in self(space, designs, high) if trial]

    @property
    def _progress(self) -> float:
        """From 0 toward 1, leaving room for the open-ended work that follows the budget."""
        share = self.spent / self.budget
        return 0.8 * share if share < 1 else 1 - 0.2 / share**4
