"""What deserves a second look in a firing, gathered so that the user sees it all at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from burnfront.grain.arrays import Floats
from burnfront.motor.parts.propellant import Propellant
from burnfront.units import shown

_TEXTS = {
    "never_chokes": (
        "pressure",
        "the nozzle never chokes: pressure peaks at {value}, so there is next to no thrust; "
        "narrow the throat or add burning area",
    ),
    "pressure": ("pressure", "{where}pressure peaks at {value}, over the limit of {limit}"),
    "port_to_throat": (
        "fraction",
        "the port-to-throat ratio is {value}, under the limit of {limit}",
    ),
    "mass_flux": ("mass_flux", "mass flux in {where} peaks at {value}, over the limit of {limit}"),
    "mach": ("fraction", "flow along the port reaches Mach {value}, over the limit of {limit}"),
    "separation": (
        "time",
        "exit pressure is so low that flow may separate for {value}, over the limit of {limit}; "
        "thrust is not corrected for it",
    ),
    "burn_law_range": (
        "pressure",
        "{where} burns at {value}, outside its burn laws, whose nearest limit is {limit}",
    ),
    "no_erosive_coefficient": (
        "fraction",
        "erosive_alpha is 0, so flow along the port lowers pressure but does not speed burning",
    ),
}
_NEGLIGIBLE = 0.02
"""A law's lower limit may be passed for this share of the mass: every tail-off does so."""


@dataclass(frozen=True)
class Alert:
    """A `value` that is past its `limit`, both in SI; `message()` says it in words."""

    code: str
    """`never_chokes`, `pressure`, `port_to_throat`, `mass_flux`, `mach`, `separation`,
    `burn_law_range` or `no_erosive_coefficient`."""
    value: float = 0.0
    """SI."""
    limit: float = 0.0
    where: str = ""

    def message(self, system: str = "metric") -> str:
        """One sentence, in metric or imperial units."""
        kind, text = _TEXTS[self.code]
        value, limit = (shown(number, kind, system) for number in (self.value, self.limit))
        return text.format(value=value, limit=limit, where=self.where) + "."


def law_alerts(propellant: Propellant, pressure: Floats, mass: Floats) -> Iterator[Alert]:
    """Whether a propellant burns outside its laws, given the curve of its own mass."""
    burnt, pressure = mass[:-1] - mass[1:], pressure[:-1]
    pressure, burnt = pressure[burnt > 0], burnt[burnt > 0]
    ends = [end for law in propellant.laws for end in (law.min_pressure, law.max_pressure)]
    outside = np.searchsorted(ends, pressure) % 2 == 0
    if not outside.any():
        return
    if pressure.max() > ends[-1]:
        value = float(pressure.max())
    elif burnt[outside].sum() > _NEGLIGIBLE * mass[0]:
        value = float(np.sort(pressure[outside])[outside.sum() // 2])
    else:
        return
    nearest = min(ends, key=lambda end: abs(end - value))
    yield Alert("burn_law_range", value, nearest, propellant.name or "the propellant")
