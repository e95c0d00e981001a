"""Ignition delays of adiabatic reactors, for many mixtures and states at once."""

import math
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from burnfront.chemistry.files import require_reactions
from burnfront.chemistry.mechanism import Mechanism
from burnfront.chemistry.mixture import Composition, Floats, Mixture
from burnfront.chemistry.sweeps import sweep_chart, swept_values
from burnfront.chemistry.thermo import Hold
from burnfront.errors import InputError, argument, unknown
from burnfront.results import Chart, Entry, Result, Table, View
from burnfront.runtime.progress import track
from burnfront.units import Kind, to_si

MAX_CASES = 1_000_000
_CASES_AT_ONCE = 2048
_PRESSURE = Kind("Pa", "bar", "psi")


@dataclass(frozen=True)
class IgnitionDelays(Result):
    """Ignition delays. Each array is `(cases,)`, with the temperature running fastest.

    Attributes
    ----------
    equivalence_ratio : array, or None for a mixture given by its mole ratios
    pressure, temperature : array [Pa] and [K]
        At the start.
    delay : array [s]
        To the steepest rise in temperature; NaN where the gas had not ignited by `max_time`.

    Examples
    --------
    >>> gas = Mechanism.load("h2o2.yaml")
    >>> ignition_delays(gas, fuel="H2", temperature=[1000, 1200]).to_pandas()
    """

    mechanism: str
    hold: Hold
    max_time: float
    equivalence_ratio: Floats | None
    pressure: Floats
    temperature: Floats
    delay: Floats

    def view(self, units: str = "metric") -> View:
        columns = [
            Entry("pressure", self.pressure, _PRESSURE),
            Entry("temperature", self.temperature, "temperature"),
            Entry("delay", self.delay, Kind("s", "ms")),
        ]
        if self.equivalence_ratio is not None:
            columns.insert(0, Entry("equivalence_ratio", self.equivalence_ratio))
        notes = []
        if unlit := np.isnan(self.delay).sum():
            notes.append(
                f"{unlit:,} of {len(self.delay):,} cases had not ignited after {self.max_time:g} s."
            )
        return View(
            f"Ignition delays at constant {self.hold}, by {self.mechanism}",
            curves=columns,
            tables=[Table(columns)],
            charts=[_chart(columns, units)],
            notes=notes,
        )


def _chart(columns: list[Entry], units: str) -> Chart:
    """Delay against 1000/T or, at one temperature, against what does vary; a line for each rest."""
    *conditions, delay = columns
    *others, across = [one for one in conditions if np.ptp(one.value) > 0] or conditions[-1:]
    if across.name == "temperature":
        across = Entry("1000 K / T", 1000 / across.value)
    return sweep_chart([*others, across], delay, units, log="y")


def ignition_delays(
    mechanism: Mechanism,
    mixture: Composition | None = None,
    *,
    temperature: Any,
    pressure: Any = 101325.0,
    fuel: Composition | None = None,
    oxidiser: Composition | None = None,
    equivalence_ratio: Any = None,
    hold: Hold = "volume",
    max_time: float | str = 10.0,
) -> IgnitionDelays:
    """The time to the steepest rise in temperature, for every combination of the values given.

    Parameters
    ----------
    mechanism : Mechanism
    mixture, fuel, oxidiser : str or dict
        Mole ratios, as `"H2:2, O2:1"`. Give a mixture or a fuel; the oxidiser is air by default.
    temperature, pressure : one value or a list [K] and [Pa]
        At the start. Values may be text, such as `"10 atm"`.
    equivalence_ratio : one value or a list
        Of the fuel in the oxidiser; by default 1.
    hold : "volume" or "pressure"
    max_time : float [s], or text
        How long to wait for an ignition.

    Examples
    --------
    >>> gas = Mechanism.load("h2o2.yaml")
    >>> ignition_delays(gas, fuel="H2", temperature=[1000, 1200], pressure="2 atm").delay
    """
    from burnfront.chemistry.steepest_rise import steepest_rise  # loads Numba

    require_reactions(mechanism.name, mechanism.kinetics)
    if hold not in get_args(Hold):
        raise unknown("hold", str(hold), get_args(Hold))
    temperatures = swept_values(temperature, "K", "temperature")
    pressures = swept_values(pressure, "Pa", "pressure")
    ratios: list[Any] = [1.0 if mixture is None else None]
    if equivalence_ratio is not None:
        ratios = swept_values(equivalence_ratio, "", "equivalence_ratio")
    limit = float(to_si(max_time, "s", "max_time"))
    if not 0 < limit < math.inf:
        raise InputError(f"{argument('max_time')} must be a finite time above zero.")
    if (count := len(ratios) * len(pressures) * len(temperatures)) > MAX_CASES:
        raise InputError(f"that makes {count:,} cases, and the limit is {MAX_CASES:,}.")
    gases = [
        Mixture.of(mechanism, mixture, min(pressures), min(temperatures), fuel, oxidiser, ratio)
        for ratio in ratios
    ]
    replace(gases[0], pressure=max(pressures), temperature=max(temperatures))  # checks the range
    states = [one.state for one in gases]
    gas_constants = np.array([state.p / state.T / state.rho for state in states])
    fractions = np.array([state.Y for state in states])
    grid = np.meshgrid(range(len(ratios)), pressures, temperatures, indexing="ij")
    which, p, T = (values.ravel() for values in grid)
    rho, delay = p / T / gas_constants[which], np.empty(count)
    for first in track(range(0, count, _CASES_AT_ONCE), "Igniting"):
        own = slice(first, first + _CASES_AT_ONCE)
        cells = np.column_stack([T[own], rho[own], fractions[which[own]]])
        # Well past the limit, or a cool flame before it would pass for the ignition after it.
        delay[own] = steepest_rise(mechanism, cells, hold, 1000 * limit)
    delay[delay > limit] = np.nan
    listed = np.array(ratios)[which] if mixture is None else None
    return IgnitionDelays(mechanism.name, hold, limit, listed, p, T, delay)
