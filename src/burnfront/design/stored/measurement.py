"""One design, burnt back and, if it is a motor, fired: its figures by name."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from burnfront.design.stored.curves import curve_row, rated_depths, trend
from burnfront.grain import Grain, Shape, burn_back
from burnfront.grain.arrays import Floats
from burnfront.grain.neutrality import neutrality
from burnfront.grain.sweep import Sweep
from burnfront.motor import FIGURES, Firing, Motor, simulate

HIGH_PRESSURE = "peak_pressure_high"
GRAIN_FIGURES = {
    "neutrality": "fraction",
    "trend": "change",
    "mean_area": "area",
    "mean_perimeter": "length",
    "web": "length",
    "sliver_fraction": "share",
    "loading": "share",
    "fillet": "length",
    "stack_length": "length",
    "diameter": "length",
}
"""The figures that need no propellant, and the kind of quantity that each is."""
MOTOR_FIGURES = FIGURES | {HIGH_PRESSURE: "pressure", "loading": "share"}
OTHER_NAMES = {
    "slivers": "sliver_fraction",
    "impulse": "total_impulse",
    "mass_flux": "peak_mass_flux",
    "pressure": "peak_pressure",
}
FILLETS = {
    "star": ("fillet",),
    "wagon_wheel": ("fillet",),
    "tube": ("core_radius",),
    "moon": ("core_radius",),
    "rod_and_tube": ("core_radius",),
    "dog_bone": ("lobe_radius",),
    "multi_port": ("port_radius", "core_radius"),
    "cone": ("forward_radius", "aft_radius"),
}
"""The radii in the hollows of each port. Any other shape has sharp corners."""


class _StackSweep(Sweep):
    """Grains that burn side by side. The stack's web is the thinnest of theirs."""

    def __init__(self, sweeps: Sequence[Sweep]) -> None:
        self._counts = Counter(sweeps)
        self.web = min(each.web for each in self._counts)
        self.burnout = max(each.burnout for each in self._counts)
        jumps = np.concatenate([[*each.jumps, each.burnout] for each in self._counts])
        self.jumps = jumps[jumps < self.burnout]

    def ascending_curves(self, depth: Floats) -> tuple[Floats, ...]:
        parts = [n * np.array(each.ascending_curves(depth)[:2]) for each, n in self._counts.items()]
        return tuple(np.sum(parts, axis=0))

    def steps(self) -> Floats:
        return np.unique(np.concatenate([each.steps() for each in self._counts]))

    @property
    def jump_width(self) -> float:
        return max(each.jump_width for each in self._counts)


class Measurement:
    """Figures are found when they are asked for, since some cost more than the burn-back."""

    def __init__(
        self, parts: Sequence[Any], sweeps: Sequence[Sweep], measure: str, firing: Firing | None
    ) -> None:
        self.parts, self.sweeps, self.measure, self.firing = parts, sweeps, measure, firing
        self.sweep = sweeps[0] if len(sweeps) == 1 else _StackSweep(sweeps)

    @classmethod
    def of(cls, made: Shape | Grain | tuple[Grain, ...] | Motor | Firing, measure: str) -> Self:
        """Of a section, a grain, a stack of grains, a motor or its firing."""
        if isinstance(made, Motor | Firing):
            firing = simulate(made) if isinstance(made, Motor) else made
            return cls(firing.motor.grains, [burn.sweep for burn in firing.burns], measure, firing)
        parts = made if isinstance(made, tuple) else (made,)
        sweeps = {part: burn_back(part, ()).sweep for part in dict.fromkeys(parts)}
        return cls(parts, [sweeps[part] for part in parts], measure, None)

    def figure(self, name: str) -> float:
        """One of `GRAIN_FIGURES` or `MOTOR_FIGURES`, in SI."""
        return float(getattr(self if name in GRAIN_FIGURES else self.firing, name))

    def surface(self, depth: Floats) -> Floats:
        """The burning area [m²] or, of a section, the perimeter [m], at ascending depths."""
        return self.sweep.ascending_curves(depth)[0]

    def curve(self, quantity: str) -> tuple[Floats, Floats]:
        """Pressure or thrust against time, or else `surface` against depth."""
        if self.firing and quantity in ("pressure", "thrust"):
            return self.firing.time, getattr(self.firing, quantity)
        depth = self.sweep.depths(None)
        return depth, self.surface(depth)

    def curve_row(self) -> Floats:
        """The values of `CURVE_COLUMNS`."""
        return curve_row(self.sweep, self.stack_length)

    @cached_property
    def rated(self) -> Floats:
        """`surface` at even steps over the depths that neutrality is taken over."""
        if self.web:
            return self.surface(rated_depths(self.web))
        return self.surface(rated_depths(0.0, *self.curve("area")))

    @property
    def neutrality(self) -> float:
        mean, deviation = np.divide(self.sweep.spread, self.stack_length)
        return neutrality(mean, deviation, self.measure)

    @property
    def trend(self) -> float:
        return trend(self.rated)

    @property
    def mean_area(self) -> float:
        return self.sweep.spread[0]

    @property
    def mean_perimeter(self) -> float:
        return self.mean_area / self.stack_length

    @property
    def web(self) -> float:
        return self.sweep.web

    @property
    def sliver_fraction(self) -> float:
        return round(self.sweep.sliver_fraction, 9)  # a tube has none, but for round-off

    @property
    def loading(self) -> float:
        section = math.pi / 4 * self.diameter**2
        room = sum(getattr(part, "case_volume", section) for part in self.parts)
        return self.sweep.ascending_curves(np.zeros(1))[1][0] / room

    @property
    def fillet(self) -> float:
        return min(map(_smallest_fillet, self.parts))

    @property
    def stack_length(self) -> float:
        """A section counts as a metre long, so that its area is its perimeter."""
        return sum(part.length if isinstance(part, Grain) else 1.0 for part in self.parts)

    @property
    def diameter(self) -> float:
        return 2 * self.parts[0].outer_radius


def _smallest_fillet(part: Shape | Grain) -> float:
    """The least radius in the hollows of the port, where cracks start [m]."""
    shape, taper = (part.shape, part.taper) if isinstance(part, Grain) else (part, 1.0)
    radii = [getattr(shape, name) for name in FILLETS.get(shape.name, ())]
    return min(filter(None, radii), default=0.0) * min(taper, 1)
