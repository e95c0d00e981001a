"""What a search returns. Every design here was burnt back as it stands, after rounding."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from burnfront.design.optimizer.brief import Brief
from burnfront.design.optimizer.limits import LIMIT_KINDS, Limit
from burnfront.design.optimizer.target import AXES, Target
from burnfront.design.stored.family import family_of, values_of
from burnfront.design.stored.table import DesignTable
from burnfront.grain import Grain
from burnfront.grain.arrays import Floats
from burnfront.motor import CAUTION, Alert, Motor
from burnfront.results import Chart, Entry, Result, Series, Table, View

_AXIS_KINDS = {"depth": "length", "thrust": "force"}


@dataclass(frozen=True)
class Sensitivity:
    """What happens if one variable is made too small or too large by its tolerance."""

    variable: str
    tolerance: float
    changes: dict[str, tuple[float, float]]
    """Of `misfit` and of each watched figure, for (too small, too large); NaN if impossible."""
    broken: tuple[str, ...]
    """The demands that are then no longer met."""


@dataclass(frozen=True, eq=False)
class Candidate(Result):
    """A design, and what its burn-back showed."""

    brief: Brief
    grain: Grain
    """One segment."""
    motor: Motor | None = field(repr=False)
    """The brief's motor with these grains; None if the brief has no motor."""
    misfit: float
    """A share of the target's RMS value or, for a neutral target, σ."""
    figures: dict[str, float]
    curve: tuple[Floats, Floats] = field(repr=False)
    """In the target's axes: depth and area, or time and pressure or thrust."""
    broken: tuple[str, ...]
    """The demands that it does not meet, in words."""
    alerts: tuple[Alert, ...] = ()
    sensitivity: tuple[Sensitivity, ...] = ()

    @property
    def dimensions(self) -> str:
        """Its shape and variables on one line."""
        values, family = values_of(self.grain), family_of(self.grain)
        given = (v for v in family.variables if values[v.name] != v.default)
        return f"{family.name}: " + ", ".join(f"{v.name} {v.show(values[v.name])}" for v in given)

    def view(self, units: str = "metric") -> View:
        about = {"shape": self.grain.shape.name, "inhibited": self.grain.inhibited}
        alerts = [alert.message(units) for alert in self.alerts]
        return View(
            self.dimensions,
            figures=[_entry(self.brief, name, value) for name, value in self.readings.items()],
            curves=_axes(self.brief, *self.curve),
            tables=[self._sensitivities(units)] if self.sensitivity else [],
            notes=[*(f"misses {demand}." for demand in self.broken), *alerts],
            details={
                "grain": about | values_of(self.grain),
                "broken": self.broken,
                "alerts": alerts,
                "sensitivity": [vars(each) for each in self.sensitivity],
            },
        )

    def to_dict(self) -> dict[str, Any]:
        """Its dimensions and figures, without its curve."""
        return replace(self.view(), curves=()).to_dict()

    @property
    def readings(self) -> dict[str, float]:
        return {"misfit": self.misfit, **self.figures}

    def _sensitivities(self, units: str) -> Table:
        variables = {variable.name: variable for variable in family_of(self.grain).variables}
        rows = self.sensitivity
        sizes = [f"{row.variable} ± {variables[row.variable].show(row.tolerance)}" for row in rows]
        columns = [Entry("tolerance", sizes)]
        for name in rows[0].changes:
            ends = np.array([row.changes[name] for row in rows]) + self.readings[name]
            columns.append(_entry(self.brief, name, ends))
        return Table(columns, "With one dimension too small, too large")


@dataclass(frozen=True, eq=False)
class Blocker:
    """One demand that stands alone in the way: `design` meets all the others, and nearly it."""

    limit: Limit | None
    """None for the target's own tolerance."""
    design: Candidate


@dataclass(frozen=True, eq=False)
class Optimization(Result):
    """The outcome of `optimize`."""

    brief: Brief
    designs: tuple[Candidate, ...]
    """Distinct designs that meet the brief, closest to the target first; may be empty."""
    nearest: Candidate | None
    """If none was found, the one that comes closest."""
    blockers: tuple[Blocker, ...]
    trade_offs: dict[str, tuple[Candidate, ...]]
    """For each aim, designs within the limits that do ever better on it, at ever more misfit."""
    burn_backs: int
    tables: tuple[DesignTable, ...] = field(repr=False)
    """With `keep`, every design that was burnt back: one table for each shape."""

    @property
    def verdict(self) -> str:
        """How the search went and, if it found nothing, what blocks it."""
        if self.nearest is None:
            count = len(self.designs)
            return f"{count} design{'s meet' if count > 1 else ' meets'} the brief."
        reasons = [
            f"{b.limit} (to {b.limit.show(b.design.figures[b.limit.figure])})"
            if b.limit
            else f"{self.brief.target} (to {self.brief.show_misfit(b.design.misfit)})"
            for b in self.blockers
        ]
        if reasons:
            return f"No design found meets the brief. Relax {', or '.join(reasons)}."
        return (
            "No design found meets the brief, and no one limit is the cause. The nearest misses "
            f"{' and '.join(self.nearest.broken)}."
        )

    @property
    def named(self) -> dict[str, Candidate]:
        """The designs or else the nearest misses, by the stems of their files."""
        if self.nearest is None:
            return {f"design-{number}": each for number, each in enumerate(self.designs, 1)}
        return {"nearest": self.nearest} | {
            f"relaxed-{each.limit.side}_{each.limit.figure}": each.design
            for each in self.blockers
            if each.limit
        }

    def view(self, units: str = "metric") -> View:
        brief, named = self.brief, self.named
        figures = dict.fromkeys(["misfit", *brief.watched])
        tables = [self._table(named, figures)]
        curves = [Series(*_axes(brief, *each.curve), label=name) for name, each in named.items()]
        if isinstance(brief.target, Target):
            curves.append(Series(*_axes(brief, *brief.target.points.T), "dashes", "target"))
        charts, notes = [Chart(curves, from_zero=True)], []
        for aim, front in self.trade_offs.items():
            trades = {f"trade-{aim}-{number}": each for number, each in enumerate(front, 1)}
            tables.append(self._table(trades, [aim, "misfit"]))
            charts.append(Chart.of(*tables[-1].columns[2:], limit=brief.most_misfit))
        for name, each in named.items():
            notes.append(f"{name}  {each.dimensions}")
            notes += [f"    {note}" for note in each.view(units).notes]
        notes.append(f"The limits: {', '.join(map(str, brief.all_limits)) or 'none'}.")
        return View(
            self.verdict,
            tables=tables,
            charts=charts,
            notes=[*notes, CAUTION] if brief.motor else notes,
            details={
                "designs": [design.to_dict() for design in self.designs],
                "nearest": self.nearest and self.nearest.to_dict(),
                "blocked_by": [b.limit.figure if b.limit else "target" for b in self.blockers],
                "verdict": self.verdict,
                "limits": [vars(limit) for limit in brief.all_limits],
                "trade_offs": {
                    aim: [design.to_dict() for design in front]
                    for aim, front in self.trade_offs.items()
                },
                "burn_backs": self.burn_backs,
            },
        )

    def _table(self, designs: dict[str, Candidate], figures: Iterable[str]) -> Table:
        columns = [
            _entry(self.brief, name, [each.readings[name] for each in designs.values()])
            for name in figures
        ]
        shapes = [each.grain.shape.name for each in designs.values()]
        return Table([Entry("design", list(designs)), Entry("shape", shapes), *columns])


def _entry(brief: Brief, name: str, value: Any) -> Entry:
    if name != "misfit":
        return Entry(name, value, LIMIT_KINDS[name])
    return Entry(name, value, "share") if isinstance(brief.target, Target) else Entry(name, value)


def _axes(brief: Brief, x: Floats, y: Floats) -> tuple[Entry, Entry]:
    quantity = brief.target.quantity if isinstance(brief.target, Target) else "area"
    along = AXES[quantity][0]
    return Entry(along, x, _AXIS_KINDS.get(along, along)), Entry(
        quantity, y, _AXIS_KINDS.get(quantity, quantity)
    )
