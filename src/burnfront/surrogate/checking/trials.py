"""A step surrogate left to itself for thousands of steps, beside exact chemistry."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from burnfront.chemistry import Step
from burnfront.chemistry.drivers import Floats
from burnfront.detonation import Chemistry, Mixture, Run, load_case, simulate
from burnfront.errors import BurnfrontError, BurnfrontWarning, SolverError
from burnfront.results import Chart, Entry, Series
from burnfront.surrogate.checking.verdict import MORE_TRAINING, Finding
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.scope import COLD
from burnfront.units import Kind

IGNITION_RISE = 400.0
"""A reactor has ignited once it is this much hotter [K]."""
_IGNITION_STEPS, _REACTORS = 2000, 6
_PLANAR, _PLANAR_STEPS = "Planar detonation", 4000
OVERDRIVE = 1.2
"""Many mixtures' CJ waves die in one dimension, once they are resolved."""
_RESOLUTION = 20


@dataclass(frozen=True)
class Trial:
    finding: Finding
    figures: dict[str, Any] | None = None
    """For JSON, in SI; None if the trial could not be made."""
    chart: Chart | None = None

    @classmethod
    def untried(cls, topic: str, reason: str) -> "Trial":
        return cls(Finding(topic, f"not tried: {reason.rstrip('.')}", is_tested=False))


def comparison(x: Entry, y: Entry, exact: Any, learned: Any, **settings: Any) -> Chart:
    """Two curves, each given as its values of `x` and `y`."""
    series = []
    styles: Any = {"exact": "line", "learned": "dashes"}
    for label, (across, up) in zip(styles, (exact, learned), strict=True):
        series.append(Series(replace(x, value=across), replace(y, value=up), styles[label], label))
    return Chart(series, **settings)


def ignite(model: Surrogate, fresh: Floats, hot: Floats, dt: float) -> Trial:
    """Reactors of `fresh` gas, at the densest of the `hot` states."""
    density = float(np.quantile(hot[:, 1], 0.998))

    def reactors(advance: Callable[..., Step], start: Floats) -> tuple[Floats, Floats]:
        history, Y, rho = [start], fresh, np.full_like(start, density)
        for _ in range(_IGNITION_STEPS):
            step = advance(history[-1], rho, Y, dt)
            Y, rho = step.Y, step.density
            history.append(step.T)
        rises = np.maximum.accumulate(np.array(history) - start).T
        times = dt * np.arange(len(history))
        delays = [np.interp(IGNITION_RISE, rise, times, right=np.inf) for rise in rises]
        return np.array(delays), history[-1]

    start = np.linspace(COLD, 0.6 * max(hot[:, 0].max(), 2 * COLD), 48).round()
    delays, ends = reactors(partial(model.mechanism.advance, hold=model.scope.job.hold), start)
    usable = np.flatnonzero((delays > 10 * dt) & (delays < _IGNITION_STEPS * dt / 4))
    if not len(usable):
        reason = f"the unburnt gas does not ignite in 10 to {_IGNITION_STEPS // 4} steps"
        return Trial.untried("Ignition", reason)
    chosen = np.unique(usable[np.linspace(0, len(usable) - 1, _REACTORS, dtype=int)])
    start, delays, ends = start[chosen], delays[chosen], ends[chosen]
    own_delays, own_ends = reactors(partial(model.advance, guard=False), start)
    delay_error, end_error = np.abs(own_delays / delays - 1).max(), np.abs(own_ends - ends).max()
    finding = Finding(
        "Ignition",
        f"from {start.min():.0f} to {start.max():.0f} K with no guard, delays are within "
        f"{delay_error:.1%} and ends within {end_error:.1f} K",
        delay_error < 0.05 and end_error < 20,
        f"ignition is over 5 % or 20 K off ({MORE_TRAINING})",
    )
    figures = {"density": density, "start": start, "delays": [delays, own_delays]}
    figures |= {"ends": [ends, own_ends], "delay_error": delay_error, "end_error": end_error}
    axes = Entry("starting_temperature", (), "temperature"), Entry("delay", (), Kind("s", "µs"))
    return Trial(finding, figures, comparison(*axes, (start, delays), (start, own_delays), log="y"))


def detonate(model: Surrogate, fresh: Mixture) -> Trial:
    """On the grid nearest to 20 cells an induction length that suits the model's steps."""
    job = model.scope.job
    if job.hold != "volume":
        return Trial.untried(_PLANAR, "the built-in solver steps at constant volume")
    moles = ",".join(
        f"{name}:{x!r}" for name, x in zip(model.species, fresh.X.tolist(), strict=True) if x
    )
    gas = {"mixture": moles, "pressure": fresh.pressure, "temperature": fresh.temperature}

    def run(resolution: float, steps: int, chemistry: Chemistry | None = None) -> Run:
        case = load_case(
            "planar", **gas, overdrive=OVERDRIVE, resolution=resolution, steps=steps, snapshots=2
        )
        with warnings.catch_warnings(action="ignore", category=BurnfrontWarning):
            return simulate(case, model.mechanism, chemistry)

    try:
        dt = run(_RESOLUTION, 1).time[-1]
        resolution = _RESOLUTION * dt / np.clip(dt, 1.3 * job.steps[0], job.steps[1] / 1.3)
        if not 4 <= resolution <= 100:
            return Trial.untried(_PLANAR, f"the unburnt gas needs steps near {dt:.1e} s")
        exact = run(float(resolution), _PLANAR_STEPS)
    except BurnfrontError as error:
        return Trial.untried(_PLANAR, str(error))
    try:
        return _compare_waves(exact, run(float(resolution), _PLANAR_STEPS, model))
    except SolverError as error:
        return Trial(Finding(_PLANAR, str(error).rstrip("."), False, "it blows a run up"))


def _compare_waves(exact: Run, learned: Run) -> Trial:
    speed = (learned.front_speed or np.nan) / (exact.front_speed or np.nan) - 1
    induction = (learned.induction_length or np.nan) / (exact.induction_length or np.nan) - 1
    share = learned.network_heat_share
    finding = Finding(
        _PLANAR,
        f"speed {speed:+.2%} and induction length {induction:+.1%} from exact chemistry's, with "
        f"{share:.1%} of the heat from the networks (overdrive {OVERDRIVE}, "
        f"{exact.case.resolution:.0f} cells to the induction length)",
        abs(speed) < 0.005 and abs(induction) < 0.05,
        f"a planar wave is over 0.5 % off in speed or 5 % in induction ({MORE_TRAINING})",
        is_tested=share >= 0.95,
    )
    errors = {"front_speed_error": speed, "induction_length_error": induction}
    axes = Entry("time", (), Kind("s", "µs")), Entry("induction_length", (), "length")
    curves = (exact.time, exact.induction), (learned.time, learned.induction)
    return Trial(finding, errors | {"network_heat_share": share}, comparison(*axes, *curves))
