"""The figures of a design that a brief can limit, or aim to improve."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from burnfront.design.stored import (
    GRAIN_FIGURES,
    HIGH_PRESSURE,
    MOTOR_FIGURES,
    Measurement,
    show_value,
    si_value,
)
from burnfront.errors import InputError, located, unknown
from burnfront.motor import Firing, Motor

LIMIT_KINDS = GRAIN_FIGURES | MOTOR_FIGURES
_SHARES = {name for name, kind in LIMIT_KINDS.items() if kind in ("share", "change")}
MISFIT = "misfit"
AIMS = {
    **dict.fromkeys(["loading", "web", "fillet", "total_impulse", "burn_time"], 1),
    "port_to_throat": 1,
    **dict.fromkeys(["sliver_fraction", "peak_pressure", "peak_mass_flux"], -1),
}
"""Whether more (1) or less (−1) is better."""
SLIVER_LIMIT = 0.15


@dataclass(frozen=True)
class Limit:
    """A bound on one figure of a design.

    Parameters
    ----------
    figure
        A key of `LIMIT_KINDS`.
    side
        `"min"` or `"max"`.
    bound
        In SI, or as text with a unit.

    Examples
    --------
    >>> print(Limit("peak_pressure", "max", "7 MPa"))
    peak_pressure ≤ 7 MPa
    """

    figure: str
    side: str
    bound: Any

    def __post_init__(self) -> None:
        if self.figure not in (*LIMIT_KINDS, MISFIT):
            raise unknown("figure", str(self.figure), LIMIT_KINDS)
        with located(self.figure):
            if self.side not in ("min", "max"):
                raise unknown("side", str(self.side), ("min", "max"))
            bound, least = si_value(self.bound, self.kind), -1e9 if self.kind == "change" else 0
            if not isinstance(bound, Real) or not least <= float(bound) < math.inf:
                raise InputError(f"its limit ({self.bound!r:.40}) must be a number, zero or more.")
        object.__setattr__(self, "bound", float(bound))

    def __str__(self) -> str:
        return f"{self.figure} {'≥' if self.side == 'min' else '≤'} {self.show(self.bound)}"

    @property
    def kind(self) -> str:
        return LIMIT_KINDS.get(self.figure, "fraction")

    @property
    def subject(self) -> str:
        """The figure, whichever estimate of it is judged."""
        return "peak_pressure" if self.figure == HIGH_PRESSURE else self.figure

    def show(self, value: float, units: str = "metric") -> str:
        return show_value(value, self.kind, units)

    def excess(self, value: float) -> float:
        """How far a value lies past the limit, relatively; zero or less if it meets it.

        It grows as a logarithm, so that a far miss still has a slope, and no huge one.
        """
        scale = 0.1 if self.figure in _SHARES else self.bound / 10 or 1.0
        past = math.asinh(min(value / scale, 1e30)) - math.asinh(self.bound / scale)
        return (-past if self.side == "min" else past) - 1e-9


def motor_limits(motor: Motor) -> list[Limit]:
    """Those past which the motor raises an alert, and the size of its case if that is given."""
    case = {"stack_length": motor.hardware.length, "diameter": motor.hardware.diameter}
    return [
        Limit("peak_pressure", "max", motor.limits.max_pressure),
        Limit("peak_mass_flux", "max", motor.limits.max_mass_flux),
        Limit("peak_mach", "max", motor.limits.max_mach),
        Limit("port_to_throat", "min", motor.limits.min_port_to_throat),
        *(Limit(figure, "max", size) for figure, size in case.items() if size),
    ]


def usual_limits(motor: Motor | None, is_neutral: bool) -> list[Limit]:
    """Without its two, the most neutral grain is a thin shell, or is mostly sliver."""
    neutral = [Limit("sliver_fraction", "max", SLIVER_LIMIT), Limit("loading", "min", 0.5)]
    return [*(neutral if is_neutral else []), *(motor_limits(motor) if motor else [])]


def judged_high(limit: Limit) -> Limit:
    """An upper limit on peak pressure, as one on its high estimate."""
    is_upper = (limit.figure, limit.side) == ("peak_pressure", "max")
    return Limit(HIGH_PRESSURE, "max", limit.bound) if is_upper else limit


def worst_excess(firing: Firing, limits: Iterable[Limit]) -> float:
    """The largest share by which a firing breaks any of the limits; negative if all hold."""
    found = Measurement.of(firing, "relative")
    return math.expm1(max(limit.excess(found.figure(limit.figure)) for limit in limits))
