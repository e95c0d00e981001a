"""A prediction laid over a static fire."""

import warnings
from dataclasses import dataclass

import numpy as np

from burnfront.errors import BurnfrontWarning
from burnfront.grain.arrays import Floats
from burnfront.motor.figures import ACTION_LEVEL, entry, thrust_span, title
from burnfront.motor.firing import Firing
from burnfront.motor.stand.reducing import reduce_log
from burnfront.motor.stand.reduction import Reduction
from burnfront.motor.stand.static_fire import StaticFire
from burnfront.results import Chart, Entry, Result, Series, Table, View
from burnfront.store import PathLike

_COMPARED = ("total_impulse", "peak_thrust", "peak_pressure", "action_time")
Log = Reduction | StaticFire | PathLike


def over_ambient(firing: Firing, name: str) -> Floats:
    """A predicted curve as `Reduction.curves` holds it."""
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
    burn: Reduction
    delay: float = 0.0

    @property
    def measured(self) -> dict[str, float]:
        """Impulse, peaks and action time, as far as the log has them, in SI."""
        figures = {name: getattr(self.burn, name) for name in _COMPARED}
        return {name: value for name, value in figures.items() if value is not None}

    @property
    def predicted(self) -> dict[str, float]:
        """Of a log that ends early, the impulse and the time are taken only up to its end."""
        end = np.inf if self.burn.is_whole else self.burn.time[-1] - self.delay
        time = np.minimum(self.firing.time, end)
        lead = over_ambient(self.firing, next(iter(self.burn.curves)))
        first, last = thrust_span(time, lead, ACTION_LEVEL)
        figures = {
            "total_impulse": float(np.trapezoid(self.firing.thrust, time)),
            "peak_thrust": self.firing.peak_thrust,
            "peak_pressure": self.firing.peak_pressure,
            "action_time": last - first,
        }
        return {name: figures[name] for name in self.measured}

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
        time = entry("time", self.burn.time)
        curves, charts = [time], []
        for name in self.burn.curves:
            ours = self.series(name, "predicted")
            theirs = entry(name, getattr(self.burn, name))
            beside = np.interp(time.value, ours.x.value, ours.y.value)
            curves += [theirs, Entry(f"predicted_{name}", beside, theirs.kind)]
            charts.append(Chart([Series(time, theirs, label="measured"), ours], from_zero=True))
        return View(
            f"{self.firing.motor.name or 'A motor'} against a static fire",
            curves=curves,
            tables=[Table([*columns, self.column("predicted", units)])],
            charts=charts,
            notes=[
                *(note.spelt(units) for note in self.burn.remarks),
                *self.firing.cautions(units),
            ],
            details=self.figures()
            | {"peak_pressure_high": self.firing.peak_pressure_high, "cautions": self.burn.notes},
        )


def compare(firing: Firing, log: Log, *, quiet: bool = False) -> Comparison:
    """Lay a prediction over a log, with ignition at time zero in both.

    Parameters
    ----------
    log : Reduction, StaticFire or path
        The last two go through `reduce_log`.
    quiet : bool
        Whether to give no warning of a log that is saturated or ends early.

    Examples
    --------
    >>> firing = simulate(read_motor("examples/bates.toml"))
    >>> errors = compare(firing, "examples/static_fire.csv").errors
    """
    if not isinstance(log, Reduction):
        log = reduce_log(log, ambient_pressure=firing.motor.options.ambient_pressure)
    for note in log.remarks:
        if note.is_fault and not quiet:
            warnings.warn(note.spelt(), BurnfrontWarning, stacklevel=2)
    return Comparison(firing, log)
