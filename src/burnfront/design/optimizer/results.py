"""What a search returns. Every design here was burnt back as it stands, after rounding."""

from dataclasses import dataclass, field
from typing import Any

from burnfront.design.optimizer.brief import Brief
from burnfront.design.optimizer.limits import Limit
from burnfront.design.stored.family import values_of
from burnfront.design.stored.table import DesignTable
from burnfront.grain import Grain
from burnfront.grain.arrays import Floats
from burnfront.motor import Alert, Motor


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
class Candidate:
    """A design, and what its burn-back showed."""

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

    def summary(self) -> dict[str, Any]:
        """In SI and JSON's types."""
        about = {"shape": self.grain.shape.name, "inhibited": self.grain.inhibited}
        return {
            "grain": about | values_of(self.grain),
            "misfit": self.misfit,
            **self.figures,
            "broken": self.broken,
            "alerts": [alert.message() for alert in self.alerts],
            "sensitivity": [vars(each) for each in self.sensitivity],
        }


@dataclass(frozen=True, eq=False)
class Blocker:
    """One demand that stands alone in the way: `design` meets all the others, and nearly it."""

    limit: Limit | None
    """None for the target's own tolerance."""
    design: Candidate


@dataclass(frozen=True, eq=False)
class Optimization:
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

    def summary(self) -> dict[str, Any]:
        """In SI and JSON's types."""
        return {
            "designs": [design.summary() for design in self.designs],
            "nearest": self.nearest and self.nearest.summary(),
            "blocked_by": [b.limit.figure if b.limit else "target" for b in self.blockers],
            "verdict": self.verdict,
            "limits": [vars(limit) for limit in self.brief.all_limits],
            "trade_offs": {
                aim: [design.summary() for design in front]
                for aim, front in self.trade_offs.items()
            },
            "burn_backs": self.burn_backs,
        }
