"""CJ states and ZND lengths over ranges of mixture, pressure and temperature."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from operator import attrgetter
from typing import Any

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.mixture import Composition, Floats, Mixture
from burnfront.chemistry.sweeps import sweep_chart, swept_values
from burnfront.detonation.cj import chapman_jouguet
from burnfront.detonation.znd import MICROSECONDS, check_overdrive, znd_profile
from burnfront.errors import BurnfrontError, BurnfrontWarning, InputError
from burnfront.results import Entry, Result, Table, View
from burnfront.runtime.progress import track
from burnfront.units import Kind

MAX_CASES = 100_000
_CONDITIONS: dict[str, tuple[str | Kind, str]] = {
    "equivalence_ratio": ("", "φ"),
    "initial_pressure": (Kind("Pa", "kPa", "psi"), "p₀"),
    "initial_temperature": ("temperature", "T₀"),
    "overdrive": ("", "overdrive"),
}
_CJ: dict[str, tuple[str | Kind, str]] = {
    "speed": ("speed", "speed"),
    "mach_number": ("", "mach_number"),
    "pressure": ("pressure", "burnt.p"),
    "temperature": ("temperature", "burnt.T"),
    "von_neumann_pressure": ("pressure", "shocked.p"),
    "von_neumann_temperature": ("temperature", "shocked.T"),
}
_ZND: dict[str, tuple[str | Kind, str]] = {
    "speed": ("speed", "cj.speed"),
    "wave_speed": ("speed", "speed"),
    "induction_length": ("length", "induction_length"),
    "induction_time": (MICROSECONDS, "induction_time"),
    "reaction_length": ("length", "reaction_length"),
}
"""Each figure's kind, and where a wave holds it."""
_LABELS = {
    "speed": "CJ speed",
    "mach_number": "Mach",
    "pressure": "CJ p",
    "temperature": "CJ T",
    "von_neumann_pressure": "shocked p",
    "von_neumann_temperature": "shocked T",
}


@dataclass(frozen=True)
class DetonationSweep(Result):
    """Steady detonations, one for each combination of conditions. Arrays are `(cases,)`, in SI.

    Attributes
    ----------
    conditions : dict of arrays
        `initial_pressure`, `initial_temperature`, and any `equivalence_ratio` and `overdrive`.
    figures : dict of arrays
        As in the JSON of one wave, such as `speed`. NaN where there is no detonation.
    notes : tuple of str
        Why cases have no result, and what to know of the others.
    """

    title: str
    conditions: Mapping[str, Floats]
    figures: Mapping[str, Floats]
    notes: tuple[str, ...]

    def view(self, units: str = "metric") -> View:
        conditions = [Entry(name, own, *_CONDITIONS[name]) for name, own in self.conditions.items()]
        figures = [
            Entry(name, own, (_CJ | _ZND)[name][0], _LABELS.get(name, ""))
            for name, own in self.figures.items()
        ]
        varied = [one for one in conditions if np.ptp(one.value) > 0] or conditions[:1]
        varied.sort(key=lambda one: len(set(one.value)))
        x_scale = "x" if varied[-1].value.max() >= 9.99 * varied[-1].value.min() else ""
        charts = []
        for one in figures:
            if one.name in ("speed", "pressure", "temperature"):
                charts.append(sweep_chart(varied, one, units, log=x_scale))
            elif one.kind == "length":
                charts.append(sweep_chart(varied, one, units, log=x_scale + "y"))
        columns = conditions + figures
        return View(self.title, (), columns, [Table(columns)], charts, self.notes)


def cj_sweep(
    mechanism: Mechanism,
    mixture: Composition | None = None,
    pressure: Any = 101325.0,
    temperature: Any = 300.0,
    fuel: Composition | None = None,
    oxidiser: Composition | None = None,
    equivalence_ratio: Any = None,
) -> DetonationSweep:
    """The CJ and von Neumann states for every combination of the values given.

    Parameters
    ----------
    mixture, fuel, oxidiser : str or dict
        Mole ratios, as in `Mixture.of`.
    pressure, temperature, equivalence_ratio : one value, or several
        Of the fresh gas: [Pa] and [K], or text such as `"1 atm"`.

    Examples
    --------
    >>> gas = Mechanism.load("h2o2.yaml")
    >>> frame = cj_sweep(gas, fuel="H2", equivalence_ratio=[0.5, 1, 2]).to_pandas()
    """
    cases = _cases(pressure, temperature, equivalence_ratio, None)
    gases = [_gas(mechanism, mixture, fuel, oxidiser, case) for case in cases]
    title = f"Chapman–Jouguet detonations, by {mechanism.name}"
    return _swept(title, _CJ, cases, lambda index: chapman_jouguet(gases[index]))


def znd_sweep(
    mechanism: Mechanism,
    mixture: Composition | None = None,
    pressure: Any = 101325.0,
    temperature: Any = 300.0,
    fuel: Composition | None = None,
    oxidiser: Composition | None = None,
    equivalence_ratio: Any = None,
    overdrive: Any = 1.0,
) -> DetonationSweep:
    """Induction and reaction lengths for every combination of the values given.

    The parameters are those of `cj_sweep`, and one `overdrive` or several, from 1 to 2.

    Examples
    --------
    >>> gas = Mechanism.load("h2o2.yaml")
    >>> figure = znd_sweep(gas, fuel="H2", pressure=["20 kPa", "1 atm"]).plot()
    """
    cases = _cases(pressure, temperature, equivalence_ratio, overdrive)
    gases = [_gas(mechanism, mixture, fuel, oxidiser, case) for case in cases]
    drives = [check_overdrive(case["overdrive"]) for case in cases]
    title = f"ZND detonations, by {mechanism.name}"
    return _swept(title, _ZND, cases, lambda index: znd_profile(gases[index], drives[index]))


def _cases(pressure: Any, temperature: Any, ratio: Any, overdrive: Any) -> list[dict[str, float]]:
    ranges = {}
    if ratio is not None:
        ranges["equivalence_ratio"] = swept_values(ratio, "", "equivalence_ratio")
    ranges["initial_pressure"] = swept_values(pressure, "Pa", "pressure")
    ranges["initial_temperature"] = swept_values(temperature, "K", "temperature")
    if overdrive is not None:
        ranges["overdrive"] = swept_values(overdrive, "", "overdrive")
    if (count := math.prod(map(len, ranges.values()))) > MAX_CASES:
        raise InputError(f"that makes {count:,} cases, and the limit is {MAX_CASES:,}.")
    return [dict(zip(ranges, values, strict=True)) for values in product(*ranges.values())]


def _gas(
    mechanism: Mechanism,
    mixture: Composition | None,
    fuel: Composition | None,
    oxidiser: Composition | None,
    case: Mapping[str, float],
) -> Mixture:
    state = case["initial_pressure"], case["initial_temperature"]
    return Mixture.of(mechanism, mixture, *state, fuel, oxidiser, case.get("equivalence_ratio"))


def _swept(
    title: str,
    wanted: Mapping[str, tuple[Any, str]],
    cases: Sequence[Mapping[str, float]],
    solve: Callable[[int], object],
) -> DetonationSweep:
    """A case that cannot detonate leaves a gap, unless none can."""
    figures = {name: np.full(len(cases), np.nan) for name in wanted}
    failures: dict[int, BurnfrontError] = {}
    notices: dict[str, dict[int, str]] = {}
    for index in track(range(len(cases)), "Sweeping"):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", BurnfrontWarning)
            try:
                wave = solve(index)
            except BurnfrontError as error:
                failures[index] = error
                continue
        for name, (_, place) in wanted.items():
            figures[name][index] = attrgetter(place)(wave)
        for text in (str(one.message) for one in caught):
            notices.setdefault("".join(filter(str.isalpha, text)), {})[index] = text
    if len(failures) == len(cases):
        raise failures[0]
    notes = [_note(rows, "Rows with a caution") for rows in notices.values()]
    if failures:
        notes.insert(0, _note(failures, "Rows with no result"))
    conditions = {name: np.array([case[name] for case in cases]) for name in cases[0]}
    return DetonationSweep(title, conditions, figures, tuple(notes))


def _note(rows: Mapping[int, object], verdict: str) -> str:
    first = min(rows)
    return f"{verdict} ({len(rows)} in all). In row {first + 1}, {rows[first]}"
