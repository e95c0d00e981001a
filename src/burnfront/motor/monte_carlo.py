"""Monte Carlo: how a motor's firings scatter when its dimensions and burn rate do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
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
from burnfront.motor.simulation import simulate
from burnfront.results import Chart, Entry, Result, Series, Table, View
from burnfront.runtime.progress import task
from burnfront.runtime.threads import map_threads, thread_count, use_threads
from burnfront.units import shown

MAX_RUNS = 10_000
PERCENTILES = (0.5, 5, 50, 95, 99.5)
BANDS = ("pressure", "thrust")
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
    density: float = quantity("share", "of the density, as a share", 0, 0.5, 0.01)
    efficiency: float = quantity("share", "of the nozzle's efficiency, as a share", 0, 0.5, 0.0)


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
        The share of runs that have each alert.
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
            tables=[self._table(units)],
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
            },
        )

    def _table(self, units: str) -> Table:
        rows = [["figure", "nominal", "deviation", *(f"{share:g} %" for share in PERCENTILES)]]
        for name in _TABULATED:
            found = self.statistics(name)
            values = [getattr(self.nominal, name), found["deviation"], *found["percentiles"]]
            rows.append([title(name), *(entry(name, value).text(units) for value in values)])
        return Table([Entry(heading, cells) for heading, *cells in zip(*rows, strict=True)])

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
        return [*notes, "The bands hold only these tolerances, not the model's error.", CAUTION]


def _made(ideal: Measured, deviation: float, random: np.random.Generator, **rest: Any) -> Measured:
    """A length that is zero stands for no such feature, and stays so."""
    values = ideal.values()
    names = [v.name for v in ideal.variables() if v.kind == "length" and values[v.name]]
    errors = random.normal(0, deviation, len(names)).tolist()
    made = {name: values[name] + error for name, error in zip(names, errors, strict=True)}
    return replace(ideal, **made, **rest)


def draw(
    motor: Motor,
    tolerances: Tolerances,
    random: np.random.Generator,
    grains: Sequence[Grain] | None = None,
) -> Motor:
    """One motor as it might be made, with any `grains` that are made already.

    Lengths are normal, and shares log-normal.
    """
    batches = {}
    for propellant in dict.fromkeys([motor.propellant, *motor.propellants]):
        rate, density = random.lognormal(0, (tolerances.burn_rate, tolerances.density))
        batches[propellant] = replace(propellant.faster(rate), density=propellant.density * density)
    nozzle, error = motor.nozzle, tolerances.dimensions
    throat = random.normal(nozzle.throat_diameter, tolerances.throat)
    nozzle = replace(
        nozzle,
        throat_diameter=throat,
        exit_diameter=max(nozzle.exit_diameter, throat),
        efficiency=nozzle.efficiency * random.lognormal(0, tolerances.efficiency),
    )
    if grains is None:
        grains = [
            _made(each, error, random, shape=_made(each.shape, error, random)) if error else each
            for each in motor.grains
        ]
    return replace(motor.with_propellants(batches.__getitem__), nozzle=nozzle, grains=grains)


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
            firing = simulate(draw(motor, tolerances, random, grains))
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
    nominal, given = simulate(motor), tolerances or Tolerances()
    streams, done = np.random.default_rng(seed).spawn(runs), list[_Run]()
    is_drawn = any(not grain.is_prism or grain.shape.geometry_keys for grain in motor.grains)
    sharing = min(max(runs // _FEWEST_SETS, 1), _MOST_SHARING) if is_drawn else 1
    sets = [streams[first : first + sharing] for first in range(0, runs, sharing)]

    def fire(randoms: list[np.random.Generator]) -> list[_Run]:
        fired, grains = [], None
        for random in randoms:
            run, grains = _run(motor, given, random, grains)
            fired.append(run)
        return fired

    # A simple motor's time goes to Python, where threads only get in each other's way.
    is_slow = is_drawn or motor.is_erosive
    with task("Firing", runs) as advance, use_threads(thread_count() if is_slow else 1):
        for first in range(0, len(sets), _BATCH):
            for fired in map_threads(fire, sets[first : first + _BATCH]):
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
    return Scatter(nominal, given, time, bands, figures, shares, sum(run.redrawn for run in done))
