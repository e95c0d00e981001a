"""The names and kinds of a firing's curves and figures, predicted or measured."""

import math
from typing import Any

import numpy as np

from burnfront.grain.arrays import Floats
from burnfront.results import Entry

CAUTION = (
    "A prediction is no safety limit: measured peak pressures have been well above and below "
    "those of models like this one."
)
ACTION_LEVEL = 0.05
"""The share of peak thrust between which the action time runs, as in NFPA 1125."""
CURVES = {
    "time": "time",
    "pressure": "pressure",
    "thrust": "force",
    "kn": "fraction",
    "mass_flow": "mass_flow",
    "mass_flux": "mass_flux",
    "mach": "fraction",
    "mass": "mass",
    "centre_of_mass": "length",
    "nozzle_pressure": "pressure",
    "exit_pressure": "pressure",
    "throat_diameter": "length",
}
"""The names of a firing's curves, and the kind of quantity that each is."""
FIGURES = {
    "total_impulse": "impulse",
    "specific_impulse": "time",
    "burn_time": "time",
    "action_time": "time",
    "peak_thrust": "force",
    "mean_thrust": "force",
    "peak_pressure": "pressure",
    "mean_pressure": "pressure",
    "propellant_mass": "mass",
    "initial_kn": "fraction",
    "peak_kn": "fraction",
    "port_to_throat": "fraction",
    "peak_mass_flux": "mass_flux",
    "peak_mach": "fraction",
    "loading": "fraction",
}
"""The same for its single figures."""

_KINDS = CURVES | FIGURES | {"peak_pressure_high": "pressure", "c_star": "speed"}
_TITLES = {
    "kn": "Kn",
    "initial_kn": "initial Kn",
    "peak_kn": "peak Kn",
    "peak_pressure_high": "peak pressure, high",
    "c_star": "c*",
    "mach": "Mach number",
    "peak_mach": "peak Mach number",
    "port_to_throat": "port-to-throat ratio",
    "thrust_rms": "thrust, RMS error over peak",
    "pressure_rms": "pressure, RMS error over peak",
}


def title(name: str) -> str:
    """A curve's or a figure's name for a person to read."""
    return _TITLES.get(name, name.replace("_", " "))


def entry(name: str, value: Any) -> Entry:
    """A curve or a figure with its kind and title."""
    return Entry(name, value, _KINDS.get(name, ""), title(name))


def impulse_class(impulse: float) -> str:
    """`A` up to 2.5 N·s and a letter for each doubling; `1/2A` and so on below."""
    if impulse <= 0:
        return ""
    place = max(math.ceil(math.log2(impulse / 2.5)), -3)
    if place < 0:
        return f"1/{2**-place}A"
    return "A" * (place // 26) + chr(ord("A") + place % 26)


def thrust_span(time: Floats, thrust: Floats, share: float) -> tuple[float, float]:
    """The first and the last time at which a curve is at `share` of its peak [s]."""
    level = share * thrust.max()
    first, last = np.flatnonzero(thrust >= level)[[0, -1]]
    rise, fall = [max(first - 1, 0), first], [min(last + 1, len(time) - 1), last]
    start, end = (float(np.interp(level, thrust[ends], time[ends])) for ends in (rise, fall))
    return start, end
