"""A motor calibrated to a static fire: what is fitted, and what the fit leaves in doubt."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from burnfront.errors import BurnfrontError, BurnfrontWarning, InputError, unknown
from burnfront.motor.figures import title
from burnfront.motor.parts.motor import Motor
from burnfront.motor.simulation import simulate
from burnfront.motor.stand.comparison import Comparison, compare
from burnfront.motor.stand.factors import FACTORS
from burnfront.motor.stand.fitting import IDEAL_EFFICIENCY, Fit, fit_factors
from burnfront.motor.stand.static_fire import StaticFire
from burnfront.results import Entry, Result, Table, View
from burnfront.units import shown

_EROSION = ["throat_erosion", "erosive_alpha"]
"""Only together: alone, the first mimics the second and spoils the efficiencies."""
_POOR_FIT, _WORTHWHILE = 0.04, 0.8
"""Past this misfit erosion is fitted too, and kept if it leaves at most this share of it."""
_PEAK_MISS = 0.03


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
        details = {"factors": self.factors, "uncertainty": self.uncertainty, "delay": after.delay}
        return replace(
            plain,
            tables=[figures, self.factor_table(units)],
            charts=charts,
            notes=[*self.cautions, *plain.notes],
            details={
                **plain.details,
                **details,
                "fitted": after.figures(),
                "cautions": self.cautions,
            },
        )


def calibrate(
    motor: Motor, fire: StaticFire, names: Sequence[str] | None = None, *, erosive: bool = True
) -> Calibration:
    """Fit the named `FACTORS`, or by default those that the log can tell.

    Burn rate and efficiencies only stretch a curve, so on one of another shape they miss the peak.
    Erosive burning and the throat's erosion are then fitted too, if `erosive` allows.

    Parameters
    ----------
    names : list of str, optional
        Of `burn_rate`, `combustion_efficiency`, `nozzle_efficiency`, `throat_erosion` and
        `erosive_alpha`.

    Examples
    --------
    >>> fire = read_static_fire("examples/static_fire.csv")
    >>> fitted = calibrate(read_motor("examples/bates.toml"), fire).motor
    """
    before = compare(simulate(motor), fire)
    chosen = _chosen(list(before.burn.curves), names)
    _check_plausible(before)
    fit = fit_factors(motor, before.burn, chosen, {})
    if erosive and not names and fit.misfit > _POOR_FIT:
        with suppress(BurnfrontError):  # a port that is nearly shut has no erosive solution
            wider = fit_factors(motor, before.burn, chosen + _EROSION, fit.factors)
            fit = wider if wider.misfit < _WORTHWHILE * fit.misfit else fit
    cautions = list(_cautions(before, fit))
    for caution in cautions:
        warnings.warn(caution, BurnfrontWarning, stacklevel=2)
    return Calibration(before, fit.after, fit.factors, fit.uncertainty, cautions)


def _chosen(measured: Sequence[str], names: Sequence[str] | None) -> list[str]:
    """Thrust alone cannot tell the efficiencies apart, and pressure does not see the nozzle's."""
    needs = {"combustion_efficiency": "pressure", "nozzle_efficiency": "thrust"}
    if not names:
        return ["burn_rate", *(name for name, curve in needs.items() if curve in measured)]
    for name in names:
        if name not in FACTORS:
            raise unknown("factor", name, FACTORS)
        if name in needs and needs[name] not in measured:
            raise InputError(f"{name} cannot be fitted without measured {needs[name]}.")
    return list(dict.fromkeys(names))


def _check_plausible(before: Comparison) -> None:
    measured = before.measured
    for name, value in before.predicted.items():
        if not measured[name] / 20 < value < measured[name] * 20:
            raise InputError(
                f"{name.replace('_', ' ')} is {measured[name]:.3g} in the log and {value:.3g} in "
                "the prediction (SI), too far apart to fit; check the log's units."
            )


def _cautions(before: Comparison, fit: Fit) -> Iterator[str]:
    errors, firing = fit.after.errors, fit.after.firing
    if (miss := -errors.get("peak_pressure", 0)) > _PEAK_MISS:
        yield (
            f"the fitted motor's peak pressure is {miss:.0%} below the log's, which is the unsafe "
            "side: the model cannot take this curve's shape. Go by the measured peak."
        )
    elif (miss := -errors.get("peak_thrust", 0)) > _PEAK_MISS:
        yield (
            f"the fitted motor's peak thrust is {miss:.0%} below the log's, so its peak pressure "
            "may be as much too low; a slow gauge hides a spike."
        )
    if (drop := 1 - firing.peak_pressure / before.firing.peak_pressure) > _PEAK_MISS:
        yield (
            f"the fit lowers the predicted peak pressure by {drop:.0%}. One fire does not show "
            "that the next will be as low; for another motor, take the higher prediction."
        )
    if fit.gauge_reading < 0.99:
        yield (
            f"the log's pressure is {1 - fit.gauge_reading:.0%} too low for its thrust, even with "
            "an ideal nozzle, so the fit takes its level from the thrust. Check both sensors and "
            "the throat's diameter."
        )
    efficiency = firing.motor.nozzle.efficiency
    if efficiency > 1.001 * max(IDEAL_EFFICIENCY, before.firing.motor.nozzle.efficiency):
        yield (
            f"the fitted nozzle efficiency is {efficiency:.3g}, above an ideal nozzle's. Unless "
            "the load cell reads high, pressure is higher than predicted."
        )
    if (combustion := firing.motor.propellant.combustion_efficiency) > 1.02:
        yield (
            f"the fitted combustion efficiency is {combustion:.3g}, above 1, so it stands in for "
            "something else, such as a hotter flame, a narrower throat or a gauge that reads high."
        )
    for name in fit.at_bounds:
        yield f"{name} stopped at the end of its range; check the motor and the log's units."
