"""A motor calibrated to a static fire: what is fitted, and what the fit leaves in doubt."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from burnfront.errors import BurnfrontError, BurnfrontWarning, InputError, unknown
from burnfront.motor.figures import title
from burnfront.motor.parts.motor import Motor
from burnfront.motor.parts.propellant import Propellant, PropellantFit
from burnfront.motor.simulation import simulate
from burnfront.motor.stand import cautions
from burnfront.motor.stand.comparison import Comparison, Log, compare
from burnfront.motor.stand.factors import FACTORS, NEEDS, usual_factors
from burnfront.motor.stand.fitting import Fit, Pair, fit_factors, mean_pressure
from burnfront.results import Entry, Result, Table, View
from burnfront.units import shown

_EROSION = ["throat_erosion", "erosive_alpha"]
"""Only together: alone, the first mimics the second and spoils the efficiencies."""
_WORTHWHILE = 0.8
"""After a poor fit erosion is fitted too, and kept if it leaves this share of the misfit."""
_UNTESTED = (
    "one firing does not test the exponent, so at another pressure go by the high estimate, or "
    "characterize the propellant from several firings."
)


@dataclass(frozen=True, eq=False)
class Calibration(Result):
    """A motor fitted to one static fire, from `calibrate`.

    Attributes
    ----------
    motor : Motor
        With the factors applied.
    before, after : Comparison
    factors, uncertainty : dict
        Each factor and its standard deviation, in SI.
    cautions : list of str
    """

    before: Comparison
    after: Comparison
    factors: dict[str, float]
    uncertainty: dict[str, float]
    """One standard deviation, from this fire's misfit alone; not the scatter between firings."""
    cautions: list[str]
    """Where the fitted motor should not be trusted."""

    @property
    def motor(self) -> Motor:
        """With the factors applied."""
        return self.after.firing.motor

    def factor_table(self, units: str = "metric") -> Table:
        values, spreads = [], []
        for name, value in self.factors.items():
            kind, times = FACTORS[name].kind, "× " if FACTORS[name].start == 1 else ""
            values.append(times + shown(value, kind, units))
            spreads.append(shown(self.uncertainty[name], kind, units, digits=2))
        names = Entry("factor", list(map(title, self.factors)))
        return Table([names, Entry("value", values), Entry("± one deviation", spreads)])

    def view(self, units: str = "metric") -> View:
        plain, after = self.before.view(units), self.after
        figures = Table([*plain.tables[0].columns, after.column("fitted", units)])
        charts = [
            replace(chart, series=[*chart.series, after.series(chart.series[0].y.name, "fitted")])
            for chart in plain.charts
        ]
        logged = [note.spelt(units) for note in after.burn.remarks]
        details = {"factors": self.factors, "uncertainty": self.uncertainty, "delay": after.delay}
        return replace(
            plain,
            tables=[figures, self.factor_table(units)],
            charts=charts,
            notes=[*logged, *self.cautions, *after.firing.cautions(units)],
            details={
                **plain.details,
                **details,
                "fitted": after.figures(),
                "peak_pressure_high": after.firing.peak_pressure_high,
                "cautions": [*after.burn.notes, *self.cautions],
            },
        )


def calibrate(
    motor: Motor, log: Log, names: Sequence[str] | None = None, *, erosive: bool = True
) -> Calibration:
    """Fit the named `FACTORS`, or by default those that the log can tell.

    Burn rate and efficiencies only stretch a curve, so on one of another shape they miss the peak.
    Erosive burning and the throat's erosion are then fitted too, if `erosive` allows.

    Parameters
    ----------
    log : Reduction, StaticFire or path
    names : list of str, optional
        Of `burn_rate`, `combustion_efficiency`, `nozzle_efficiency`, `throat_erosion` and
        `erosive_alpha`.

    Examples
    --------
    >>> fitted = calibrate(read_motor("examples/bates.toml"), "examples/static_fire.csv").motor
    """
    before = compare(simulate(motor), log)
    chosen, pairs = _chosen(list(before.burn.curves), names), [(motor, before.burn)]
    cautions.check_plausible(before)
    fit = fit_factors(pairs, chosen, {})
    untested = cautions.untested_deviation(pairs, fit)
    if erosive and not names and fit.misfit > cautions.POOR_FIT:
        with suppress(BurnfrontError):  # a port that is nearly shut has no erosive solution
            wider = fit_factors(pairs, chosen + _EROSION, fit.factors)
            fit = wider if wider.misfit < _WORTHWHILE * fit.misfit else fit
    after = replace(fit.after[0], firing=simulate(_with_records(pairs, fit, untested)))
    said = list(_cautions(before, fit))
    for caution in said:
        warnings.warn(caution, BurnfrontWarning, stacklevel=2)
    if not all(each.fit and each.fit.exponent_tested for each in motor.propellants):
        said.append(_UNTESTED)
    return Calibration(before, after, fit.factors, fit.uncertainty, said)


def _chosen(measured: Sequence[str], names: Sequence[str] | None) -> list[str]:
    for name in names or ():
        if name not in FACTORS:
            raise unknown("factor", name, FACTORS)
        if name in NEEDS and NEEDS[name] not in measured:
            raise InputError(f"{name} cannot be fitted without measured {NEEDS[name]}.")
    return list(dict.fromkeys(names or usual_factors(measured)))


def _with_records(pairs: list[Pair], fit: Fit, untested: float) -> Motor:
    """The fitted motor, each of whose propellants knows what this fit leaves open."""
    motor, fitted = pairs[0][0], fit.after[0].firing.motor
    pressure = mean_pressure(pairs)
    originals = dict(zip(fitted.propellants, motor.propellants, strict=True))

    def recorded(propellant: Propellant) -> Propellant:
        original = originals.get(propellant, motor.propellant)
        earlier = original.fit or PropellantFit(pressure=pressure)
        record = cautions.record_of(
            fit,
            pressure,
            exponent_deviation=earlier.exponent_deviation if earlier.exponent_tested else untested,
            exponent_tested=earlier.exponent_tested,
            unfitted=original.unfitted,
            unfitted_erosion=min(earlier.unfitted_erosion, motor.nozzle.erosion),
        )
        return replace(propellant, fit=record)

    return fitted.with_propellants(recorded)


def _cautions(before: Comparison, fit: Fit) -> Iterator[str]:
    yield from cautions.peak_cautions(fit.after[0])
    drop = 1 - fit.after[0].firing.peak_pressure / before.firing.peak_pressure
    if drop > cautions.PEAK_MISS:
        yield (
            f"the fit lowers the predicted peak pressure by {drop:.0%}. One fire does not show "
            "that the next will be as low, so the high estimate keeps the unfitted motor."
        )
    yield from cautions.factor_cautions(fit, before.firing.motor.nozzle.efficiency)
