"""What a surrogate is wanted for, when there are no data."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.mixture import Composition, Mixture
from burnfront.errors import unknown
from burnfront.surrogate.jobs import span

Purpose = Literal["flame", "detonation"]


@dataclass(frozen=True)
class Conditions:
    """Ranges of unburnt gas, from which `train` and `check` make their own states.

    Parameters
    ----------
    purpose
        `"flame"` or `"detonation"`.
    fuel, oxidiser
        A species, mole ratios such as `"CH4:1, H2:1"` or a dictionary of them, or `"air"`.
    phi
        The equivalence ratio. Like the next two, it is one value or the two ends of a range.
    temperature, pressure
        Of the unburnt gas [K, Pa], as numbers or text with units.

    Examples
    --------
    >>> methane = Conditions("flame", "CH4", (0.6, 1.4), ("300 K", "500 K"), "1 atm")
    """

    purpose: Purpose
    fuel: Composition
    phi: Any = (0.6, 1.4)
    temperature: Any = 300.0
    pressure: Any = 101325.0
    oxidiser: Composition = "air"

    def __post_init__(self) -> None:
        if self.purpose not in get_args(Purpose):
            raise unknown("purpose", str(self.purpose), get_args(Purpose))
        for name, unit in (("phi", ""), ("temperature", "K"), ("pressure", "Pa")):
            object.__setattr__(self, name, span(name, getattr(self, name), unit))

    def mixture(self, gas: Mechanism, phi: float, T: float, p: float) -> Mixture:
        return Mixture.of(gas, None, p, T, self.fuel, self.oxidiser, phi)

    def spread(self, gas: Mechanism, count: int, random: np.random.Generator) -> list[Mixture]:
        """Mixtures all over the ranges and a little past them, as a Latin hypercube."""
        columns = []
        for low, high in (self.phi, self.temperature, self.pressure):
            margin = min((high / low) ** 0.05, 1.05)
            columns.append(random.permutation(np.geomspace(low / margin, high * margin, count)))
        return [self.mixture(gas, *row) for row in np.transpose(columns).tolist()]

    def across(self, gas: Mechanism) -> list[Mixture]:
        """The leanest, the middle and the richest; all cold, and at the middle pressure."""
        pressure = float(np.prod(self.pressure) ** 0.5)
        ratios = sorted({*self.phi, sum(self.phi) / 2})
        return [self.mixture(gas, phi, self.temperature[0], pressure) for phi in ratios]
