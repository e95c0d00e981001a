"""A prediction laid over a static fire."""

import warnings
from dataclasses import dataclass

import numpy as np

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain.arrays import Floats
from burnfront.motor.figures import CAUTION, entry, thrust_span, title
from burnfront.motor.firing import Firing
from burnfront.motor.stand.static_fire import MIN_SAMPLES, StaticFire
from burnfront.results import Chart, Entry, Result, Series, Table, View

_LEVEL = 0.05


def running_integral(time: Floats, curve: Floats) -> Floats:
    """By trapezoids, from the first time. SciPy's would cost a plain comparison 0.3 s to load."""
    return np.append(0, np.cumsum(np.diff(time) * (curve[1:] + curve[:-1]) / 2))


@dataclass(frozen=True, eq=False)
class Burn:
    """The part of a log in which the motor burns, with time from ignition."""

    time: Floats
    curves: dict[str, Floats]
    """`thrust` [N] and `pressure` over the ambient [Pa], as far as they were measured."""
    is_whole: bool
    """Whether the log goes on until the motor has fallen below half its peak."""

    @classmethod
    def of(cls, fire: StaticFire, ambient: float) -> "Burn":
        """Ignition is the last rise through 5 % of the peak before 3 % of the burn has passed.

        So an igniter's pop, or a knock after the burn, does not stretch it.
        """
        curves = fire.curves(ambient)
        name, lead = next(iter(curves.items()))
        if not lead.max() > 0:
            raise InputError(f"the measured {name} never rises above the ambient; check its unit.")
        level = _LEVEL * lead.max()
        burnt = running_integral(fire.time, lead * (lead >= level))
        early, late = np.searchsorted(burnt, burnt[-1] * np.array([0.03, 0.99]))
        first = np.flatnonzero(lead[:early] < level).max(initial=0)
        last = late + np.flatnonzero(lead[late:] < level / 10).min(initial=len(lead) - late)
        kept = slice(first, last + 1)
        if len(fire.time[kept]) < MIN_SAMPLES:
            raise InputError(f"the log has fewer than {MIN_SAMPLES} samples during the burn.")
        if not (is_whole := bool(lead[kept][-1] <= lead.max() / 2)):
            notice = "the log ends before the burn does, so its impulse and time are too small."
            warnings.warn(notice, BurnfrontWarning, stacklevel=2)
        time = fire.time[kept] - thrust_span(fire.time[kept], lead[kept], _LEVEL)[0]
        return cls(time, {name: curve[kept] for name, curve in curves.items()}, is_whole)


def over_ambient(firing: Firing, name: str) -> Floats:
    """A predicted curve as `Burn` holds it."""
    ambient = firing.motor.options.ambient_pressure if name == "pressure" else 0.0
    return getattr(firing, name) - ambient


@dataclass(frozen=True, eq=False)
class Comparison(Result):
    """A prediction beside a static fire, from `compare`.

    Attributes
    ----------
    measured, predicted : dict
        Impulse [N·s], peak thrust [N], peak pressure [Pa] and action time [s].
    errors : dict
        Predicted over measured, less one.
    delay : float
        From the measured ignition to the start of the prediction [s].
    """

    firing: Firing
    burn: Burn
    delay: float = 0.0

    def _figures(self, time: Floats, curves: dict[str, Floats]) -> dict[str, float]:
        found, lead = {}, next(iter(curves.values()))
        if "thrust" in curves:
            found["total_impulse"] = float(np.trapezoid(curves["thrust"], time))
            found["peak_thrust"] = float(curves["thrust"].max())
        if "pressure" in curves:
            ambient = self.firing.motor.options.ambient_pressure
            found["peak_pressure"] = float(curves["pressure"].max()) + ambient
        start, end = thrust_span(time, lead, _LEVEL)
        return found | {"action_time": end - start}

    @property
    def measured(self) -> dict[str, float]:
        """Impulse, peaks and action time, as far as the log has them, in SI."""
        return self._figures(self.burn.time, self.burn.curves)

    @property
    def predicted(self) -> dict[str, float]:
        curves = {name: over_ambient(self.firing, name) for name in self.burn.curves}
        return self._figures(self.firing.time, curves)

    @property
    def errors(self) -> dict[str, float]:
        """Predicted over measured, less one; and each curve's RMS error over its measured peak."""
        measured, time = self.measured, np.linspace(self.burn.time[0], self.burn.time[-1], 2001)
        found = {name: value / measured[name] - 1 for name, value in self.predicted.items()}
        for name, curve in self.burn.curves.items():
            ours = np.interp(
                time - self.delay, self.firing.time, over_ambient(self.firing, name), 0, 0
            )
            miss = ours - np.interp(time, self.burn.time, curve)
            found[f"{name}_rms"] = float(np.sqrt(np.mean(miss**2)) / curve.max())
        return found

    def figures(self) -> dict[str, dict[str, float]]:
        return {"measured": self.measured, "predicted": self.predicted, "errors": self.errors}

    def column(self, heading: str, units: str) -> Entry:
        """Each predicted figure with its error, for a table."""
        predicted = self.predicted
        cells = [
            f"{entry(name, predicted[name]).text(units)} ({error:+.1%})"
            if name in predicted
            else f"{error:.1%}"
            for name, error in self.errors.items()
        ]
        return Entry(heading, cells)

    def series(self, name: str, label: str) -> Series:
        """A predicted curve on the log's clock."""
        curve = getattr(self.firing, name)
        time = entry("time", np.r_[0, self.firing.time] + self.delay)
        return Series(time, entry(name, np.r_[curve[-1], curve]), "dashes", label)

    def view(self, units: str = "metric") -> View:
        measured, names = self.measured, list(self.errors)
        cells = [entry(n, measured[n]).text(units) if n in measured else "" for n in names]
        columns = [Entry("figure", list(map(title, names))), Entry("measured", cells)]
        time, ambient = entry("time", self.burn.time), self.firing.motor.options.ambient_pressure
        curves, charts = [time], []
        for name, curve in self.burn.curves.items():
            ours = self.series(name, "predicted")
            theirs = entry(name, curve + ambient if name == "pressure" else curve)
            beside = np.interp(time.value, ours.x.value, ours.y.value)
            curves += [theirs, Entry(f"predicted_{name}", beside, theirs.kind)]
            charts.append(Chart([Series(time, theirs, label="measured"), ours], from_zero=True))
        return View(
            f"{self.firing.motor.name or 'A motor'} against a static fire",
            curves=curves,
            tables=[Table([*columns, self.column("predicted", units)])],
            charts=charts,
            notes=[CAUTION],
            details=self.figures(),
        )


def compare(firing: Firing, fire: StaticFire) -> Comparison:
    """Lay a prediction over a log, with ignition at time zero in both.

    Examples
    --------
    >>> firing = simulate(read_motor("examples/bates.toml"))
    >>> errors = compare(firing, read_static_fire("examples/static_fire.csv")).errors
    """
    return Comparison(firing, Burn.of(fire, firing.motor.options.ambient_pressure))
