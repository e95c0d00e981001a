"""A propellant as ballistics sees it: a density, and burn laws that the user has measured."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats
from burnfront.grain.shape import Dimensions, Rule
from burnfront.grain.variables import quantity, switch
from burnfront.units import shown

GAS_CONSTANT = 8.314462618
"""[J/mol/K]"""
MAX_PRESSURE = 1e10
"""[Pa]"""
MAX_LAWS = 100
MAX_EXPONENT = 0.99


@dataclass(frozen=True, kw_only=True)
class BurnLaw(Dimensions):
    """Saint-Robert's law over one range of pressure, and the gas that burning gives there.

    The rate at pressure p is `rate` × (p / `reference_pressure`) ^ `exponent`.
    """

    rate: float = quantity("burn_rate", "burn rate at the reference pressure", 1e-12, 100.0)
    reference_pressure: float = quantity("pressure", "pressure at which that rate holds", 1, 1e9)
    exponent: float = quantity(
        "fraction", "pressure exponent n; from 1 none is stable", -MAX_EXPONENT, MAX_EXPONENT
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

    @property
    def c_star(self) -> float:
        """The ideal characteristic velocity [m/s]."""
        energy, gamma = GAS_CONSTANT / self.molar_mass * self.temperature, self.gamma
        return math.sqrt(energy / gamma * ((gamma + 1) / 2) ** ((gamma + 1) / (gamma - 1)))


def _correlation(pair: str) -> float:
    return quantity("fraction", f"correlation of the errors in {pair}", -1.0, 1.0, 0.0)


@dataclass(frozen=True, kw_only=True)
class PropellantFit(Dimensions):
    """What a fit to static fires leaves uncertain. The high estimate of pressure takes it in.

    Parameters
    ----------
    unfitted : Propellant, optional
        The propellant before the fit, if the firings were too few to rule it out.
    """

    pressure: float = quantity("pressure", "mean pressure of the firings", 1.0, 1e9)
    rate_deviation: float = quantity("share", "of the rate at that pressure", 0.0, 1.0, 0.0)
    exponent_deviation: float = quantity("fraction", "of the exponent", 0.0, 1.0, 0.0)
    c_star_deviation: float = quantity("share", "of c*", 0.0, 1.0, 0.0)
    rate_with_exponent: float = _correlation("rate and exponent")
    rate_with_c_star: float = _correlation("rate and c*")
    exponent_with_c_star: float = _correlation("exponent and c*")
    firing_scatter: float = quantity("share", "deviation from one firing to the next", 0, 1, 0.0)
    exponent_tested: bool = switch("whether the firings fixed the exponent")
    unfitted_erosion: float = quantity("erosion", "the throat's, before the fit", 0.0, 1e-7, 1e-7)
    unfitted: "Propellant | None" = None

    @property
    def covariance(self) -> Floats:
        """Of ln rate, exponent and ln c*."""
        a, b, c = self.rate_with_exponent, self.rate_with_c_star, self.exponent_with_c_star
        deviations = [self.rate_deviation, self.exponent_deviation, self.c_star_deviation]
        return np.array([[1, a, b], [a, 1, c], [b, c, 1]]) * np.outer(deviations, deviations)


@dataclass(frozen=True, kw_only=True)
class Propellant(Dimensions):
    """Outside its laws' ranges the nearest law holds, and the firing gets an alert.

    Parameters
    ----------
    name : str, optional
    laws : list of BurnLaw
    fit : PropellantFit, optional
        From `calibrate` or `characterize`.
    """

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
    fit: PropellantFit | None = field(default=None, repr=False)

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
        laws, fit = [replace(law, rate=law.rate * factor) for law in self.laws], self.fit
        if fit and fit.unfitted:
            fit = replace(fit, unfitted=fit.unfitted.faster(factor))
        return replace(self, laws=laws, fit=fit)

    def steeper(self, change: float, pressure: float) -> "Propellant":
        """The same propellant with `change` added to its exponents, and its rate at `pressure`."""
        laws = []
        for law in self.laws:
            exponent = min(max(law.exponent + change, -MAX_EXPONENT), MAX_EXPONENT)
            rate = law.rate * (law.reference_pressure / pressure) ** (exponent - law.exponent)
            laws.append(replace(law, rate=rate, exponent=exponent))
        return replace(self, laws=laws)

    @property
    def unfitted(self) -> "Propellant":
        """The propellant as it was before any fit that did not rule that out."""
        return self.fit.unfitted if self.fit and self.fit.unfitted else replace(self, fit=None)

    def law_at(self, pressure: float) -> BurnLaw:
        """The law that holds at a pressure [Pa], or else the nearest."""
        return min(
            self.laws, key=lambda law: max(law.min_pressure - pressure, pressure - law.max_pressure)
        )
