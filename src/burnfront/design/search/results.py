"""What `optimize` returns. Every design here was burnt back as it stands, after rounding."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from burnfront.design.search.brief import Brief
from burnfront.design.search.finishing import Finalist
from burnfront.design.search.limits import LIMIT_KINDS, MISFIT, Limit
from burnfront.design.search.target import AXES, Target
from burnfront.design.stored import (
    GRAIN_FIGURES,
    DesignTable,
    Measurement,
    Requirement,
    figure_entry,
)
from burnfront.design.stored.family import Family, values_of
from burnfront.grain import Grain
from burnfront.grain.arrays import Floats
from burnfront.motor import CAUTION, Alert, Motor
from burnfront.results import Chart, Entry, Result, Series, Table, View

_AXIS_KINDS = {"depth": "length", "thrust": "force"}
_MAIN_GRAIN_FIGURES = ("neutrality", "sliver_fraction", "loading", "mean_area")
_MAIN_MOTOR_FIGURES = ("total_impulse", "burn_time", "peak_pressure", "loading")


@dataclass(frozen=True, eq=False)
class Candidate(Result):
    """A design, and what its burn-back showed, in SI.

    Attributes
    ----------
    grain, grains, motor
        The first grain, all of them, and the whole motor if the brief has one.
    misfit
        A share of the RMS value of the target, or of a level burn; for a neutral target, σ.
    figures, worst
        Its figures by name, and each limit's at the ends of the tolerances.
    curve
        Depth and area, or time and pressure or thrust.
    sensitivity
        By variable and figure: its values with that variable alone too small, and too large.
    """

    brief: Brief
    family: Family
    design: Floats
    grains: tuple[Grain, ...]
    motor: Motor | None
    misfit: float
    figures: dict[str, float]
    worst: dict[Limit, float]
    curve: tuple[Floats, Floats]
    alerts: tuple[Alert, ...]
    sensitivity: dict[str, dict[str, list[float]]]

    @classmethod
    def of(cls, brief: Brief, finalist: Finalist) -> Self:
        trial, family = finalist.trial, finalist.trial.space.family
        found = Measurement.of(family.make(trial.design), brief.measure)
        firing, sensitivity = found.firing, {}
        for name, ends in finalist.ends.items():
            values = {
                k: [end.figures[k] if end else math.nan for end in ends] for k in trial.figures
            }
            sensitivity[name] = values
        return cls(
            brief,
            family,
            trial.design,
            tuple(found.parts),
            firing.motor if firing else None,
            trial.figures[MISFIT],
            {name: found.figure(name) for name in (LIMIT_KINDS if firing else GRAIN_FIGURES)},
            finalist.worst,
            found.curve(brief.quantity),
            firing.alerts if firing else (),
            sensitivity,
        )

    @property
    def grain(self) -> Grain:
        return self.grains[0]

    @property
    def broken(self) -> tuple[str, ...]:
        """The demands that it does not meet, in words, with the figures that break its limits."""
        limits = [f"{x} ({x.show(v)})" for x, v in self.worst.items() if x.excess(v) > 0]
        if self.misfit >= self.brief.most_misfit:
            limits.insert(0, str(self.brief.target))
        return tuple(limits)

    @property
    def dimensions(self) -> str:
        """Its shape and variables on one line."""
        shapes = " and ".join(dict.fromkeys(grain.shape.name for grain in self.grains))
        sizes = self.family.dimensions(self.design, always=self.brief.ranges)
        return f"{shapes}: " + ", ".join(f"{name} {size}" for name, size in sizes.items())

    @property
    def readings(self) -> dict[str, float]:
        return {MISFIT: self.misfit, **self.figures}

    def _crowding(self, units: str) -> list[str]:
        """The default limit on the stack is the motor's outside length, which closures share."""
        for limit in self.brief.all_limits[len(self.brief.limits) :]:
            if limit.figure != "stack_length":
                continue
            room = limit.bound - self.worst[limit]
            if 0 <= room < self.grain.outer_radius:
                return [
                    f"leaves only {limit.show(room, units)} of the motor's length for its closures "
                    "and nozzle; set max_stack_length."
                ]
        return []

    def view(self, units: str = "metric") -> View:
        brief, alerts = self.brief, [alert.message(units) for alert in self.alerts]
        notes = [*(f"misses {demand}." for demand in self.broken), *alerts]
        notes += self._crowding(units)
        rows, sizes = self.sensitivity.values(), list(self.sensitivity)
        ends = {name: np.array([row[name] for row in rows]) for name in (MISFIT, *brief.watched)}
        if brief.target and rows:
            most = np.nan_to_num(ends[MISFIT]).max(axis=1)
            notes.append(
                f"{sizes[most.argmax()]}'s tolerance gives {brief.show_misfit(most.max())}."
            )
        columns = [Entry("dimension", sizes), *(_entry(brief, *pair) for pair in ends.items())]
        about = {"shape": self.grain.shape.name, "inhibited": self.grain.inhibited}
        return View(
            self.dimensions,
            figures=[_entry(brief, name, value) for name, value in self.readings.items()],
            curves=_axes(brief, *self.curve),
            tables=[Table(columns, "At the two ends of each one's tolerance")] if rows else [],
            notes=notes,
            details={
                "grain": about | values_of(self.grain),
                "segments": len(self.grains),
                "nozzle": self.motor and self.motor.nozzle.values(),
                "variables": self.family.values(self.design),
                "at_tolerances": {f"{x.side}_{x.figure}": v for x, v in self.worst.items()},
                "broken": self.broken,
                "alerts": alerts,
                "sensitivity": self.sensitivity,
            },
        )

    def to_dict(self) -> dict[str, Any]:
        """Its dimensions and figures, without its curve."""
        return replace(self.view(), curves=()).to_dict()


@dataclass(frozen=True, eq=False)
class Optimization(Result):
    """The outcome of `optimize`.

    Attributes
    ----------
    designs
        Distinct `Candidate`s that meet the brief, the least misfit first; may be empty.
    nearest, blockers, verdict
        If there are none: the closest; each limit alone in the way, with a design that meets
        all the others (the target's is one on `misfit`); and a sentence.
    trade_offs
        For each aim, designs within the limits that do ever better on it, at ever more misfit.
    tables
        With `keep`, every grain that was burnt back: one table for each shape.
    """

    brief: Brief
    designs: tuple[Candidate, ...]
    nearest: Candidate | None
    blockers: dict[Limit, Candidate]
    trade_offs: dict[str, tuple[Candidate, ...]]
    burn_backs: int
    tables: tuple[DesignTable, ...]

    @property
    def verdict(self) -> str:
        """How the search went and, if it found nothing, what blocks it."""
        if self.nearest is None:
            count = len(self.designs)
            return f"{count} design{'s meet' if count > 1 else ' meets'} the brief."
        reasons = [
            f"{limit} (to {limit.show(design.worst[limit])})"
            if limit.figure != MISFIT
            else f"{self.brief.target} (to {self.brief.show_misfit(design.misfit)})"
            for limit, design in self.blockers.items()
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
        relaxed = {f"relaxed-{x.side}_{x.subject}": each for x, each in self.blockers.items()}
        return {"nearest": self.nearest} | {k: v for k, v in relaxed.items() if MISFIT not in k}

    def trades(self, aim: str) -> dict[str, Candidate]:
        """One aim's trade-offs, by the stems of their files."""
        return {f"trade-{aim}-{n}": each for n, each in enumerate(self.trade_offs[aim], 1)}

    def view(self, units: str = "metric") -> View:
        brief, named = self.brief, self.named
        main = _MAIN_MOTOR_FIGURES if brief.motor else _MAIN_GRAIN_FIGURES
        tables = [self._table(named, [MISFIT, *main])]
        limits, given = brief.all_limits, len(brief.limits)
        origins = ["brief" if place < given else "default" for place in range(len(limits))]
        if limits:
            columns = [Entry("limit", list(map(str, limits))), Entry("set_by", origins)]
            for name, each in named.items():
                columns.append(Entry(name, [x.show(each.worst[x], units) for x in limits]))
            tables.append(Table(columns, "With every dimension at the worse end of its tolerance"))
        curves = [Series(*_axes(brief, *each.curve), label=name) for name, each in named.items()]
        if isinstance(brief.target, Target):
            curves.append(Series(*_axes(brief, *brief.target.points.T), "dashes", "target"))
        charts, notes = [Chart(curves, from_zero=True)], []
        for aim in self.trade_offs:
            tables.append(self._table(self.trades(aim), [aim, MISFIT]))
            charts.append(Chart.of(*tables[-1].columns[2:], limit=brief.most_misfit))
        for name, each in named.items():
            notes.append(f"{name}  {each.dimensions}")
            notes += [f"    {note}" for note in each.view(units).notes]
        return View(
            self.verdict,
            tables=tables,
            charts=charts,
            notes=[*notes, CAUTION] if brief.motor else notes,
            details={
                "designs": [design.to_dict() for design in self.designs],
                "nearest": self.nearest and self.nearest.to_dict(),
                "blocked_by": [x.subject.replace(MISFIT, "target") for x in self.blockers],
                "verdict": self.verdict,
                "limits": [vars(x) | {"set_by": by} for x, by in zip(limits, origins, strict=True)],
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
    misfit = "fraction" if isinstance(brief.target, Requirement) else "share"
    return figure_entry(name, value, LIMIT_KINDS.get(name, misfit))


def _axes(brief: Brief, x: Floats, y: Floats) -> tuple[Entry, Entry]:
    along, up = AXES[brief.quantity][0], brief.quantity
    return Entry(along, x, _AXIS_KINDS.get(along, along)), Entry(up, y, _AXIS_KINDS.get(up, up))
