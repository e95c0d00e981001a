"""The figures of a design that a brief can limit, or aim to improve."""

import math
from dataclasses import dataclass
from numbers import Real

from burnfront.design.stored.quantities import show_value
from burnfront.errors import InputError, located, unknown
from burnfront.motor import FIGURES, Motor

GRAIN_FIGURES = {
    "neutrality": "fraction",
    "mean_area": "area",
    "web": "length",
    "sliver_fraction": "share",
    "loading": "share",
    "fillet": "length",
}
"""The figures that need no propellant, and the kind of quantity that each is."""
LIMIT_KINDS = GRAIN_FIGURES | {
    name: kind for name, kind in FIGURES.items() if name not in GRAIN_FIGURES
}
OTHER_NAMES = {
    "slivers": "sliver_fraction",
    "impulse": "total_impulse",
    "mass_flux": "peak_mass_flux",
    "pressure": "peak_pressure",
}
AIMS = {
    "loading": 1,
    "web": 1,
    "fillet": 1,
    "sliver_fraction": -1,
    "total_impulse": 1,
    "burn_time": 1,
    "port_to_throat": 1,
    "peak_pressure": -1,
    "peak_mass_flux": -1,
}
"""Whether more (1) or less (−1) is better."""
_FAR = 10.0
_SMALL_SHARE = 0.1


@dataclass(frozen=True)
class Limit:
    """`Limit("loading", "min", 0.7)` or `Limit("peak_pressure", "max", 7e6)`, in SI."""

    figure: str
    side: str
    bound: float

    def __post_init__(self) -> None:
        if self.figure not in LIMIT_KINDS:
            raise unknown("figure", str(self.figure), LIMIT_KINDS)
        with located(self.figure):
            if self.side not in ("min", "max"):
                raise unknown("side", str(self.side), ("min", "max"))
            if not isinstance(self.bound, Real) or not 0 <= float(self.bound) < math.inf:
                raise InputError(f"its limit ({self.bound!r:.40}) must be a number, zero or more.")

    def __str__(self) -> str:
        return f"{self.figure} {'≥' if self.side == 'min' else '≤'} {self.show(self.bound)}"

    def show(self, value: float) -> str:
        return show_value(value, LIMIT_KINDS[self.figure])

    def excess(self, value: float) -> float:
        """How far a value lies past the limit, relatively; zero or less if it meets it."""
        scale = max(self.bound, _SMALL_SHARE) if LIMIT_KINDS[self.figure] == "share" else self.bound
        past = (value - self.bound) / (scale or 1) * (-1 if self.side == "min" else 1)
        return min(max(past - 1e-9, -_FAR), _FAR)


def motor_limits(motor: Motor) -> list[Limit]:
    """Those past which the motor raises an alert."""
    return [
        Limit("peak_pressure", "max", motor.limits.max_pressure),
        Limit("peak_mass_flux", "max", motor.limits.max_mass_flux),
        Limit("port_to_throat", "min", motor.limits.min_port_to_throat),
    ]
