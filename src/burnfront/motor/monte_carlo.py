"""Monte Carlo: how a motor's firings scatter when its dimensions and burn rate do."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from burnfront.errors import InputError, argument
from burnfront.grain import Grain
from burnfront.grain.arrays import Floats
from burnfront.grain.shape import Dimensions
from burnfront.grain.variables import quantity
from burnfront.motor.figures import CAUTION, CURVES, FIGURES, entry, title
from burnfront.motor.firing import Firing
from burnfront.motor.parts.motor import Motor
from burnfront.motor.parts.propellant import Propellant
from burnfront.motor.simulation import simulate
from burnfront.results import Chart, Entry, Result, Series, Table, View
from burnfront.runtime.progress import task
from burnfront.runtime.threads import map_threads, thread_count, use_threads
from burnfront.units import shown

MAX_RUNS = 10_000
PERCENTILES = (0.5, 5, 50, 95, 99.5)
BANDS = ("pressure", "thrust")
RANKED = ("peak_pressure", "total_impulse", "burn_time")
"""The figures whose scatter is traced to its causes."""
_USUAL_PRESSURE = 6.895e6
"""1,000 psi, at which burn rates are customarily quoted [Pa]."""
_SMALL_STEP, _SETS_ALONE = 0.1, 100
_TABULATED = (
    *("total_impulse", "burn_time", "peak_pressure"),
    *("peak_thrust", "peak_mass_flux", "propellant_mass"),
)
_TIMES, _ATTEMPTS, _BATCH = 401, 50, 50
_FEWEST_SETS, _MOST_SHARING = 250, 4
"""Grains that are slow to burn back serve several runs, once there are this many sets of them."""
Measured = TypeVar("Measured", bound=Dimensions)


@dataclass(frozen=True, kw_only=True)
class Tolerances(Dimensions):
    """Standard deviations. Each grain is made on its own, from one batch of each propellant."""

    dimensions: float = quantity("length", "of each of a grain's lengths and radii", 0, 1, 1e-4)
    throat: float = quantity("length", "of the throat's diameter", 0, 1, 2.5e-5)
    burn_rate: float = quantity("share", "of the burn rate, as a share", 0, 0.5, 0.03)
    exponent: float = quantity("fraction", "of the burn law's exponent", 0, 0.5, 0.02)
    density: float = quantity("share", "of the density, as a share", 0, 0.5, 0.01)
    efficiency: float = quantity("share", "of the nozzle's efficiency, as a share", 0, 0.5, 0.0)

    @classmethod
    def of(cls, motor: Motor) -> "Tolerances":
        """The defaults, with the exponent as uncertain as a fit of the propellant left it."""
        fitted = [each.fit.exponent_deviation for each in motor.propellants if each.fit]
        return cls(exponent=min(max([cls().exponent, *fitted]), 0.5))


@dataclass(frozen=True, eq=False)
class Scatter(Result):
    """The firings of many motors made to one drawing, from `scatter`. All values are SI.

    Attributes
    ----------
    nominal : Firing
    figures : dict of array
        Each of `FIGURES` for every run; `statistics(name)` sums one up.
    bands : dict of array
        Pressure [Pa] and thrust [N] as (percentiles, times).
    alerts : dict
        The share of runs that have each alert, by their nominal peak pressure.
    causes : dict
        For each tolerance, the deviation of peak pressure, impulse and burn time that it alone
        gives; the largest for pressure comes first.
    """

    nominal: Firing
    tolerances: Tolerances
    time: Floats
    """Even steps [s]."""
    bands: dict[str, Floats]
    """Each of `BANDS` as (percentiles, times), at `PERCENTILES`."""
    figures: dict[str, Floats]
    """Each of a firing's `FIGURES`, for every run."""
    alerts: dict[str, float]
    """The share of runs that have each alert, by its code."""
    redrawn: int
    """Draws that were no real motor, such as a core wider than its case, and were drawn again."""
    causes: dict[str, dict[str, float]]

    @property
    def runs(self) -> int:
        return len(self.figures["total_impulse"])

    def statistics(self, name: str) -> dict[str, Any]:
        """A figure's `mean`, `deviation` and `percentiles`."""
        values = self.figures[name]
        with np.errstate(invalid="ignore"):  # an end burner's port-to-throat ratio is infinite
            return {
                "mean": float(values.mean()),
                "deviation": float(values.std(ddof=1)),
                "percentiles": np.percentile(values, PERCENTILES).tolist(),
            }

    def view(self, units: str = "metric") -> View:
        time, curves, charts = entry("time", self.time), [], []
        for name, band in self.bands.items():
            rows = [
                Entry(f"{name}_p{share:g}", curve, CURVES[name], name)
                for share, curve in zip(PERCENTILES, band, strict=True)
            ]
            nominal = entry("time", self.nominal.time), entry(name, getattr(self.nominal, name))
            series = [
                Series(time, rows[0], "band", "99 % of runs", upper=rows[4]),
                Series(time, rows[1], "band", "90 % of runs", upper=rows[3]),
                Series(*nominal, label="nominal"),
            ]
            limit = self.nominal.motor.limits.max_pressure if name == "pressure" else None
            curves += rows
            charts.append(Chart(series, limit=limit, from_zero=True))
        for name in ("peak_pressure", "total_impulse"):
            counted = Series(entry(name, self.figures[name]), Entry("runs", ()), "histogram")
            charts.append(Chart([counted]))
        return View(
            f"Scatter of {self.nominal.motor.name or 'a motor'}",
            curves=[time, *curves],
            tables=[self._table(units), self._cause_table()],
            charts=charts,
            notes=self._notes(units),
            details={
                "runs": self.runs,
                "redrawn": self.redrawn,
                "tolerances": self.tolerances.values(),
                "percentiles": PERCENTILES,
                **{name: self.statistics(name) for name in FIGURES},
                "alerts": self.alerts,
                "bands": self.bands,
                "causes": self.causes,
                "peak_pressure_high": self.nominal.peak_pressure_high,
            },
        )

    def _table(self, units: str) -> Table:
        rows = [["figure", "nominal", "deviation", *(f"{share:g} %" for share in PERCENTILES)]]
        for name in _TABULATED:
            found = self.statistics(name)
            values = [getattr(self.nominal, name), found["deviation"], *found["percentiles"]]
            rows.append([title(name), *(entry(name, value).text(units) for value in values)])
        return Table([Entry(heading, cells) for heading, *cells in zip(*rows, strict=True)])

    def _cause_table(self) -> Table:
        columns = [Entry("cause", list(map(title, self.causes)))]
        for name in RANKED:
            column = entry(name, [cause[name] for cause in self.causes.values()])
            columns.append(replace(column, digits=2))
        return Table(columns, "The deviation that each cause gives alone")

    def _notes(self, units: str) -> list[str]:
        drawn = ", ".join(
            f"{title(v.name)} {shown(getattr(self.tolerances, v.name), v.kind, units)}"
            for v in self.tolerances.variables()
        )
        notes = [f"{self.runs:,} runs, with standard deviations of: {drawn}."]
        if self.redrawn:
            notes.append(f"{self.redrawn:,} draws were no real motor, and were drawn again.")
        for code, share in self.alerts.items():
            notes.append(f"The {title(code)} alert comes in {share:.1%} of runs.")
        notes.append("The bands hold only these tolerances, not the model's error.")
        return [*notes, self.nominal.pressure_range(units), CAUTION]


def _made(ideal: Measured, deviation: float, random: np.random.Generator, **rest: Any) -> Measured:
    """A length that is zero stands for no such feature, and stays so."""
    values = ideal.values()
    names = [v.name for v in ideal.variables() if v.kind == "length" and values[v.name]]
    errors = random.normal(0, deviation, len(names)).tolist()
    made = {name: values[name] + error for name, error in zip(names, errors, strict=True)}
    return replace(ideal, **made, **rest)


def _pivot(propellant: Propellant) -> float:
    """The pressure at which the rate is known, whatever the exponent [Pa].

    A reference of 1 MPa or less is only the unit of a published coefficient.
    """
    if propellant.fit:
        return propellant.fit.pressure
    reference = propellant.law_at(_USUAL_PRESSURE).reference_pressure
    return reference if reference > 1e6 else _USUAL_PRESSURE


def _varied(motor: Motor, tolerances: Tolerances, normal: Callable[[], float]) -> Motor:
    """All but the grains, each off by its deviation times what `normal` gives."""
    batches = {}
    for propellant in dict.fromkeys([motor.propellant, *motor.propellants]):
        batch = propellant.faster(math.exp(tolerances.burn_rate * normal()))
        batch = batch.steeper(tolerances.exponent * normal(), _pivot(propellant))
        density = propellant.density * math.exp(tolerances.density * normal())
        batches[propellant] = replace(batch, density=density)
    throat = motor.nozzle.throat_diameter + tolerances.throat * normal()
    nozzle = replace(
        motor.nozzle,
        throat_diameter=throat,
        exit_diameter=max(motor.nozzle.exit_diameter, throat),
        efficiency=motor.nozzle.efficiency * math.exp(tolerances.efficiency * normal()),
    )
    return replace(motor.with_propellants(batches.__getitem__), nozzle=nozzle)


def _made_grains(motor: Motor, error: float, random: np.random.Generator) -> Sequence[Grain]:
    if not error:
        return motor.grains
    return [
        _made(each, error, random, shape=_made(each.shape, error, random)) for each in motor.grains
    ]


def _ranked(motor: Motor) -> list[float]:
    firing = simulate(motor)
    return [getattr(firing, name) for name in RANKED]


def _causes(
    motor: Motor, tolerances: Tolerances, of_grains: list[list[float]]
) -> dict[str, dict[str, float]]:
    """`of_grains` are figures of motors in which only the grains were drawn."""
    deviations = {"dimensions": np.std(of_grains, axis=0, ddof=1)}
    none = dict.fromkeys(tolerances.values(), 0.0)
    for name, deviation in tolerances.values().items():
        if name not in deviations:
            alone = Tolerances(**none | {name: _SMALL_STEP * deviation})
            up, down = (_ranked(_varied(motor, alone, partial(float, sign))) for sign in (1, -1))
            deviations[name] = abs(np.subtract(up, down)) / (2 * _SMALL_STEP)
    order = sorted(deviations, key=lambda name: -deviations[name][0])
    return {name: dict(zip(RANKED, deviations[name].tolist(), strict=True)) for name in order}


class _Run(NamedTuple):
    curves: Floats
    """Time, then `BANDS`."""
    figures: list[float]
    alerts: set[str]
    redrawn: int


def _run(
    motor: Motor,
    tolerances: Tolerances,
    random: np.random.Generator,
    grains: Sequence[Grain] | None,
) -> tuple[_Run, Sequence[Grain]]:
    for attempt in range(_ATTEMPTS):
        try:
            grains = grains or _made_grains(motor, tolerances.dimensions, random)
            varied = _varied(motor, tolerances, random.standard_normal)
            firing = simulate(replace(varied, grains=grains))
        except InputError as error:
            fault, grains = error, None
            continue
        curves = np.array([getattr(firing, name) for name in ("time", *BANDS)])
        figures = [getattr(firing, name) for name in FIGURES]
        alerts = {alert.code for alert in firing.nominal_alerts}
        return _Run(curves, figures, alerts, attempt), firing.motor.grains
    raise InputError(f"these tolerances leave hardly any real motor; tighten them. One: {fault}")


def scatter(
    motor: Motor, tolerances: Tolerances | None = None, runs: int = 1000, seed: int = 0
) -> Scatter:
    """Fire `runs` motors, each drawn within the tolerances.

    Examples
    --------
    >>> motor = read_motor("examples/bates.toml")
    >>> result = scatter(motor, Tolerances(burn_rate="4 %", throat="0.05 mm"), runs=50)
    >>> spread = result.statistics("peak_pressure")["deviation"]
    """
    if not 2 <= runs <= MAX_RUNS:
        raise InputError(f"{argument('runs')} must be from 2 to {MAX_RUNS:,}.")
    nominal, given = simulate(motor), tolerances or Tolerances.of(motor)
    streams, done = np.random.default_rng(seed).spawn(runs), list[_Run]()
    is_drawn = any(not grain.is_prism or grain.shape.geometry_keys for grain in motor.grains)
    sharing = min(max(runs // _FEWEST_SETS, 1), _MOST_SHARING) if is_drawn else 1
    sets = [streams[first : first + sharing] for first in range(0, runs, sharing)]

    def fire(number: int) -> tuple[list[_Run], list[list[float]]]:
        """A set's runs and, for the first sets, its grains' figures with all else nominal."""
        fired, grains = [], None
        for random in sets[number]:
            run, grains = _run(motor, given, random, grains)
            fired.append(run)
        if grains and number < _SETS_ALONE:
            return fired, [_ranked(replace(motor, grains=grains))]
        return fired, []

    # A simple motor's time goes to Python, where threads only get in each other's way.
    is_slow = is_drawn or motor.is_erosive
    of_grains = list[list[float]]()
    with task("Firing", runs) as advance, use_threads(thread_count() if is_slow else 1):
        for first in range(0, len(sets), _BATCH):
            for fired, alone in map_threads(fire, range(len(sets))[first : first + _BATCH]):
                of_grains += alone
                done += fired
                advance(len(fired))
    figures = dict(zip(FIGURES, np.array([run.figures for run in done]).T, strict=True))
    time = np.linspace(0, 1.02 * figures["burn_time"].max(), _TIMES)
    bands = {}
    for row, name in enumerate(BANDS, 1):
        curves = [np.interp(time, run.curves[0], run.curves[row]) for run in done]
        bands[name] = np.percentile(curves, PERCENTILES, axis=0)
    alerts = Counter(code for run in done for code in run.alerts)
    shares = {code: count / runs for code, count in sorted(alerts.items())}
    redrawn, causes = sum(run.redrawn for run in done), _causes(motor, given, of_grains)
    return Scatter(nominal, given, time, bands, figures, shares, redrawn, causes)
