"""A propellant as ballistics sees it: a density, and burn laws that the user has measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from burnfront.errors import InputError
from burnfront.grain.shape import Dimensions, Rule
from burnfront.grain.variables import quantity
from burnfront.units import shown

GAS_CONSTANT = 8.314462618
"""[J/mol/K]"""
MAX_PRESSURE = 1e10
"""[Pa]"""
MAX_LAWS = 100


@dataclass(frozen=True, kw_only=True)
class BurnLaw(Dimensions):
    """Saint-Robert's law over one range of pressure, and the gas that burning gives there.

    The rate at pressure p is `rate` × (p / `reference_pressure`) ^ `exponent`.
    """

    rate: float = quantity("burn_rate", "burn rate at the reference pressure", 1e-12, 100.0)
    reference_pressure: float = quantity("pressure", "pressure at which that rate holds", 1, 1e9)
    exponent: float = quantity(
        "fraction", "pressure exponent n; from 1 none is stable", -0.99, 0.99
    )
    gamma: float = quantity("fraction", "the gas's ratio of specific heats", 1.001, 2.0)
    temperature: float = quantity("temperature", "flame temperature", 100.0, 1e4)
    molar_mass: float = quantity("molar_mass", "the gas's molar mass", 1e-3, 1.0)
    min_pressure: float = quantity(
        "pressure", "lowest pressure at which the law holds", 0.0, MAX_PRESSURE, 0.0
    )
    max_pressure: float = quantity(
        "pressure", "highest pressure at which the law holds", 0.0, MAX_PRESSURE, MAX_PRESSURE
    )

    def rules(self) -> Iterator[Rule]:
        yield self.min_pressure < self.max_pressure, "{min_pressure} is not below {max_pressure}"

    @property
    def coefficient(self) -> float:
        """The a of r = a pⁿ [m/s/Paⁿ]."""
        return self.rate / self.reference_pressure**self.exponent


@dataclass(frozen=True, kw_only=True)
class Propellant(Dimensions):
    """Outside its laws' ranges the nearest law holds, and the firing gets an alert."""

    name: str = ""
    density: float = quantity("density", "density of the solid", 10.0, 2e4)
    laws: Sequence[BurnLaw]
    """Kept as a tuple, by ascending pressure."""
    combustion_efficiency: float = quantity(
        "fraction", "delivered over ideal characteristic velocity, c*", 0.1, 1.5, 1.0
    )
    erosive_alpha: float = quantity(
        "fraction", "Lenoir and Robillard's α, in m^2.8 kg^-0.8 s^-0.2", 0.0, 1e-2, 0.0
    )
    erosive_beta: float = quantity("fraction", "Lenoir and Robillard's β", 0.0, 1e4, 53.0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= len(self.laws) <= MAX_LAWS:
            raise InputError(f"a propellant needs from 1 to {MAX_LAWS} burn laws.")
        object.__setattr__(self, "laws", tuple(sorted(self.laws, key=lambda law: law.min_pressure)))
        for lower, upper in pairwise(self.laws):
            if upper.min_pressure < lower.max_pressure * (1 - 1e-6):
                raise InputError(
                    f"two burn laws hold just above {shown(upper.min_pressure, 'pressure')}; "
                    "give each its own min_pressure and max_pressure."
                )

    def faster(self, factor: float) -> "Propellant":
        """The same propellant with every burn rate multiplied by `factor`."""
        return replace(self, laws=[replace(law, rate=law.rate * factor) for law in self.laws])
