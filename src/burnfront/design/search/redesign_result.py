"""What `redesign` returns, or raises."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from burnfront.design.learning.model import DesignModel
from burnfront.design.search.limits import LIMIT_KINDS, Limit
from burnfront.design.stored import DesignTable, Family, Measurement, figure_entry
from burnfront.errors import SolverError
from burnfront.grain.arrays import Floats
from burnfront.results import Chart, Entry, Result, Series, Table, View


@dataclass(frozen=True, eq=False)
class Redesign(Result):
    """A changed design, and what its burn-back showed, in SI.

    Attributes
    ----------
    grain
        A section, a `Grain` or a `Motor`, as the `start` was.
    neutrality, sliver_fraction, figures
        σ by the model's measure, the share of slivers, and the figure that each limit judges.
    margin
        The model's opinion; NaN from a table.
    change
        Distance from the start, with each variable as a share of its range.
    """

    grain: Any
    start: Any
    model: DesignModel | DesignTable
    family: Family
    designs: tuple[Floats, Floats]
    figures: dict[str, float]
    limits: list[Limit]
    change: float
    burn_backs: int

    @property
    def margin(self) -> float:
        if isinstance(self.model, DesignTable):
            return math.nan
        return float(self.model.margin(self.family.to_columns(self.designs[1]))[0])

    @property
    def neutrality(self) -> float:
        return self.figures["neutrality"]

    @property
    def sliver_fraction(self) -> float:
        return self.figures["sliver_fraction"]

    @property
    def broken(self) -> list[Limit]:
        return [limit for limit in self.limits if limit.excess(self.figures[limit.figure]) > 0]

    def view(self, units: str = "metric") -> View:
        family, requirement = self.family, self.model.requirement
        given = {name for design in self.designs for name in family.dimensions(design)}
        before, after = (family.dimensions(design, always=given) for design in self.designs)
        columns = {"variable": before, "start": before.values(), "redesigned": after.values()}
        kind, series = "area" if family.is_whole else "length", []
        for label, made in (("start", self.start), ("redesigned", self.grain)):
            depth, surface = Measurement.of(made, requirement.measure).curve("area")
            axes = Entry("depth", depth, "length"), Entry("burning_surface", surface, kind)
            series.append(Series(*axes, label=label))
        figures = [figure_entry(k, value, LIMIT_KINDS[k]) for k, value in self.figures.items()]
        verdict = "misses" if self.broken else "confirms"
        return View(
            f"Burn-back {verdict} {', '.join(map(str, self.broken or self.limits))}",
            figures=[*figures, Entry("margin", self.margin), Entry("change", self.change)],
            tables=[Table([Entry(name, list(cells)) for name, cells in columns.items()])],
            charts=[Chart(series, from_zero=True)],
            details={
                "grain": {"shape": family.name} | family.values(self.designs[1]),
                "broken": list(map(str, self.broken)),
                "burn_backs": self.burn_backs,
                **asdict(requirement),
            },
        )


class NoDesignError(SolverError):
    """No design meets the requirements. `nearest` is the flattest, or the nearest miss."""

    def __init__(self, nearest: Redesign) -> None:
        super().__init__(nearest)  # so that it pickles
        self.nearest = nearest

    def __str__(self) -> str:
        found, family = self.nearest, self.nearest.family
        before, after = map(family.dimensions, found.designs)
        changes = [f"{name} {size}" for name, size in after.items() if size != before.get(name)]
        return (
            f"found no grain inside the ranges with {' and '.join(map(str, found.broken))}. The "
            f"nearest ({', '.join(changes) or 'the start'}) has σ = {found.neutrality:.3g} and "
            f"{found.sliver_fraction:.1%} slivers. Fix fewer variables, or relax a limit."
        )
