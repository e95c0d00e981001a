"""A burn law from several static fires: rate, exponent and c*, with their covariance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from burnfront.errors import InputError, located
from burnfront.grain.arrays import Floats
from burnfront.motor.figures import CAUTION, entry
from burnfront.motor.parts.motor import Motor
from burnfront.motor.parts.propellant import MAX_PRESSURE, Propellant, PropellantFit
from burnfront.motor.simulation import simulate
from burnfront.motor.stand import cautions
from burnfront.motor.stand.comparison import Comparison, Log, compare
from burnfront.motor.stand.factors import usual_factors
from burnfront.motor.stand.fitting import Fit, Pair, burning_pressures, fit_factors, mean_pressure
from burnfront.results import Chart, Entry, Result, Series, Table, View
from burnfront.units import shown

MAX_FIRINGS = 30
_RANGE_OF_ONE, _RANGE_OF_SEVERAL = 1.6, 1.3
"""The ratio of pressures that fixes an exponent: within one firing, or between their medians."""
_LEAST_DEVIATION_OF_ONE, _MOST_DEVIATION = 0.03, 0.1
"""Of the exponent. The shape of one curve also reflects erosion and uneven ignition."""


@dataclass(frozen=True, eq=False)
class Characterization(Result):
    """A propellant fitted to static fires, from `characterize`. All values are SI.

    Attributes
    ----------
    propellant : Propellant
        With the pressures that were tested as its law's range, and the fit's record.
    rate, reference_pressure, exponent, c_star : float
        [m/s], [Pa], a pure number and [m/s].
    uncertainty : dict
        The standard deviations of `rate`, `exponent` and `c_star`.
    covariance : array
        Of those three.
    firings : list of Comparison
        Each log beside the fitted motor.
    cautions : list of str
    """

    propellant: Propellant
    record: PropellantFit
    firings: list[Comparison]
    nozzle_efficiency: float | None
    """The factor on the nozzles' `efficiency` that the thrust called for."""
    cautions: list[str]

    @property
    def rate(self) -> float:
        return self.propellant.laws[0].rate

    @property
    def reference_pressure(self) -> float:
        return self.propellant.laws[0].reference_pressure

    @property
    def exponent(self) -> float:
        return self.propellant.laws[0].exponent

    @property
    def c_star(self) -> float:
        return self.propellant.laws[0].c_star * self.propellant.combustion_efficiency

    @property
    def covariance(self) -> Floats:
        sizes = [self.rate, 1, self.c_star]
        return self.record.covariance * np.outer(sizes, sizes)

    @property
    def uncertainty(self) -> dict[str, float]:
        deviations = np.sqrt(self.covariance.diagonal()).tolist()
        return dict(zip(("rate", "exponent", "c_star"), deviations, strict=True))

    def _figure(self, name: str, kind: str, units: str, label: str = "") -> Entry:
        spread = f"± {shown(self.uncertainty[name], kind, units, 2)}"
        return Entry(name, getattr(self, name), kind, label, spread)

    def _residuals(self) -> Table:
        errors = [each.errors for each in self.firings]
        columns = [
            Entry("log", [each.burn.name or str(n) for n, each in enumerate(self.firings, 1)]),
            entry("peak_pressure", [each.burn.peak_pressure or np.nan for each in self.firings]),
        ]
        for name in ("peak_pressure", "total_impulse", "action_time", "pressure_rms", "thrust_rms"):
            if any(name in each for each in errors):
                values = [each.get(name, np.nan) for each in errors]
                label = name.replace("_", " ").replace("rms", "RMS") + " error"
                columns.append(Entry(f"{name}_error", values, "share", label, digits=2))
        return Table(columns, "Each firing against the fitted law")

    def _charts(self) -> list[Chart]:
        charts = []
        for number, each in enumerate(self.firings, 1):
            name, label = list(each.burn.curves)[-1], each.burn.name or f"firing {number}"
            time, measured = entry("time", each.burn.time), entry(name, getattr(each.burn, name))
            fitted = each.series(name, "fitted")
            miss = measured.value - np.interp(time.value, fitted.x.value, fitted.y.value)
            charts.append(Chart([Series(time, measured, label=label), fitted], from_zero=True))
            # At ignition and burn-out, the least lag would dwarf all else.
            inside = abs(time.value / each.burn.action_time - 0.5) < 0.47
            residual = Entry("residual", miss[inside], measured.kind)
            charts.append(Chart.of(entry("time", time.value[inside]), residual))
        return charts

    def view(self, units: str = "metric") -> View:
        law = self.propellant.laws[0]
        figures = [
            self._figure("rate", "burn_rate", units),
            Entry("reference_pressure", self.reference_pressure, "pressure"),
            self._figure("exponent", "", units),
            self._figure("c_star", "speed", units, "c*"),
            Entry("tested_pressure", [law.min_pressure, law.max_pressure], "pressure"),
        ]
        if self.nozzle_efficiency:
            figures.append(Entry("nozzle_efficiency", self.nozzle_efficiency, note="× the files'"))
        return View(
            f"Burn law of {self.propellant.name or 'a propellant'}",
            figures=figures,
            tables=[self._residuals()],
            charts=self._charts(),
            notes=[*self.cautions, CAUTION],
            details={
                "uncertainty": self.uncertainty,
                "covariance": self.covariance,
                "exponent_tested": self.record.exponent_tested,
                "firings": [{"log": each.burn.name} | each.figures() for each in self.firings],
                "cautions": self.cautions,
            },
        )


def characterize(firings: Sequence[tuple[Motor, Log]]) -> Characterization:
    """Fit one burn law and c* to several static fires of one propellant at once.

    The first motor's propellant is the starting point. If the pressures are too alike to fix the
    exponent it is kept, and the result says so.

    Parameters
    ----------
    firings : list of (Motor, log)
        A log is a `Reduction`, a `StaticFire` or a path.

    Examples
    --------
    >>> found = characterize([(read_motor("examples/bates.toml"), "examples/static_fire.csv")])
    >>> write_propellant("blue.toml", found.propellant)
    """
    if not 1 <= len(firings) <= MAX_FIRINGS:
        raise InputError(f"give from 1 to {MAX_FIRINGS} firings, each a motor and its log.")
    original, given = firings[0][0].propellants[0], []
    for number, (motor, log) in enumerate(firings, 1):
        with located(f"firing {number}"):
            if len(set(motor.propellants)) > 1:
                raise InputError("its motor has several propellants; fire one at a time.")
            given.append(compare(simulate(motor), log, quiet=True))
            cautions.check_plausible(given[-1])
    pairs = [(each.firing.motor, each.burn) for each in given]
    pivot = mean_pressure(pairs)
    start = _one_law(original, pivot)
    pairs = [(_made_of(motor, start), burn) for motor, burn in pairs]
    names = usual_factors({name for _, burn in pairs for name in burn.curves})
    fit = fit_factors(pairs, names, {"burn_rate": _rate_by_duration(given, start)})
    is_tested = False
    if _pressure_varies(pairs):
        free = fit_factors(pairs, [*names, "exponent"], fit.factors, tolerance=1e-5)
        is_tested = free.uncertainty["exponent"] < _MOST_DEVIATION
        fit = free if is_tested else fit
    record = _record(pairs, fit, pivot, original, is_tested)
    fitted = replace(fit.after[0].firing.motor.propellant, fit=record)
    said = _cautions(fit, record, pairs[0][0])
    efficiency = fit.factors.get("nozzle_efficiency")
    return Characterization(_over_tested(fitted, pairs, fit), record, fit.after, efficiency, said)


def _one_law(propellant: Propellant, pressure: float) -> Propellant:
    law = propellant.law_at(pressure)
    about = {"rate": law.coefficient * pressure**law.exponent, "reference_pressure": pressure}
    law = replace(law, min_pressure=0.0, max_pressure=MAX_PRESSURE, **about)
    return replace(propellant, laws=[law], fit=None)


def _made_of(motor: Motor, propellant: Propellant) -> Motor:
    """Each casting keeps its own density."""
    own = replace(propellant, density=motor.propellants[0].density)
    return replace(motor, propellant=own, own_propellants=())


def _rate_by_duration(given: list[Comparison], start: Propellant) -> float:
    """A first guess, from which curves of the right length overlap."""
    ratios = [1 + each.errors["action_time"] for each in given if each.burn.is_whole]
    return float(np.median(ratios or [1]) ** (1 - start.laws[0].exponent))


def _pressure_varies(pairs: list[Pair]) -> bool:
    low, middle, high = np.array([burning_pressures(*pair, [0.15, 0.5, 0.85]) for pair in pairs]).T
    return middle.max() / middle.min() > _RANGE_OF_SEVERAL or (high / low).max() > _RANGE_OF_ONE


def _record(
    pairs: list[Pair], fit: Fit, pivot: float, original: Propellant, is_tested: bool
) -> PropellantFit:
    """Only several firings that fix the exponent, and are well fitted, rule the old law out."""
    if not is_tested:
        deviation = cautions.untested_deviation(pairs, fit)
    elif len(pairs) == 1:
        deviation = max(fit.uncertainty["exponent"], _LEAST_DEVIATION_OF_ONE)
    else:
        deviation = fit.uncertainty["exponent"]
    is_settled = is_tested and len(pairs) > 1 and fit.misfit < cautions.POOR_FIT
    return cautions.record_of(
        fit,
        pivot,
        exponent_deviation=float(f"{deviation:.4g}"),
        exponent_tested=is_tested,
        unfitted=None if is_settled else original.unfitted,
    )


def _over_tested(propellant: Propellant, pairs: list[Pair], fit: Fit) -> Propellant:
    """The range holds the fitted firings too, so that they raise no alert themselves."""
    low = min(burning_pressures(*pair, [0.01])[0] for pair in pairs)
    peaks = [max(each.firing.peak_pressure, each.burn.peak_pressure or 0) for each in fit.after]
    ends = (float(f"{pressure:.3g}") for pressure in (0.97 * max(low, 0), 1.005 * max(peaks)))
    law = replace(propellant.laws[0], min_pressure=next(ends), max_pressure=next(ends))
    return replace(propellant, laws=[law])


def _cautions(fit: Fit, record: PropellantFit, first: Motor) -> list[str]:
    found = []
    for number, each in enumerate(fit.after, 1):
        notes = [*each.burn.notes, *cautions.peak_cautions(each)]
        found += [f"{each.burn.name or f'firing {number}'}: {note}" for note in notes]
    if not record.exponent_tested:
        subject = "one firing does" if len(fit.after) == 1 else "these firings do"
        found.append(
            f"{subject} not test the exponent, since pressure varies too little, so the motor "
            "file's is kept. Fire another with a different throat."
        )
    if "combustion_efficiency" not in fit.factors:
        found.append("no log has pressure, so c* is the motor file's, and is not tested.")
    if fit.misfit > cautions.POOR_FIT:
        found.append(
            f"one law misses these curves by {fit.misfit:.0%} of their peaks; look at the "
            "residuals for erosion, uneven ignition or a change of exponent."
        )
    return [*found, *cautions.factor_cautions(fit, first.nozzle.efficiency)]
