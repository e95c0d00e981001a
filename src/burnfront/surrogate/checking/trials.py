"""A step surrogate left to itself for thousands of steps, beside exact chemistry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.chemistry.stiff_step import SOLVER_RTOL
from burnfront.detonation import Chemistry, Mixture, Run
from burnfront.errors import BurnfrontError, SolverError
from burnfront.results import Chart, Entry, Series
from burnfront.surrogate.checking.verdict import Finding
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.sources import IGNITION_RISE, planar_wave
from burnfront.surrogate.states import split, state_of, states_after
from burnfront.units import Kind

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


def comparison(
    x: Entry, y: Entry, *curves: Any, styles: Any = ("line", "dashes"), **settings: Any
) -> Chart:
    """The exact curve and the learned one, each given as its values of `x` and `y`."""
    series = []
    for label, style, (across, up) in zip(("exact", "learned"), styles, curves, strict=True):
        series.append(Series(replace(x, value=across), replace(y, value=up), style, label))
    return Chart(series, **settings)


def ignite(model: Surrogate, mixtures: Sequence[Mixture], start: Floats, dense: float) -> Trial:
    """Reactors of each mixture, from some of the temperatures `start` [K].

    At constant volume they have the density `dense` [kg/m³], and otherwise their own pressure.
    """
    job, dt = model.scope.job, model.scope.job.usual_step
    fresh = np.repeat(list(map(state_of, mixtures)), len(start), axis=0)
    T = np.tile(start, len(mixtures))
    rho = np.full_like(T, dense) if job.hold == "volume" else fresh[:, 1] * fresh[:, 0] / T
    fresh[:, 0], fresh[:, 1] = T, rho

    def reactors(chemistry: Mechanism | Surrogate, states: Floats, steps: int) -> Floats:
        """Each one's delay, its last temperature, and the share of its heat from the networks."""
        history, fallback_heat = [states[:, 0]], np.zeros(len(states))
        for _ in range(steps):
            step = chemistry.advance(*split(states), dt, job.hold, SOLVER_RTOL, 1e-14)
            fallback_heat += np.abs(step.T - history[-1]) * step.fell_back
            states = states_after(step)
            history.append(step.T)
        rises = np.maximum.accumulate(np.array(history) - history[0]).T
        times = dt * np.arange(len(history))
        delays = [np.interp(IGNITION_RISE, rise, times, right=np.inf) for rise in rises]
        heat = np.abs(np.diff(history, axis=0)).sum(axis=0)
        return np.array([delays, history[-1], 1 - fallback_heat / heat.clip(1e-9)])

    delays = reactors(model.mechanism, fresh, _IGNITION_STEPS // 2)[0]
    usable = np.flatnonzero((delays > 10 * dt) & (delays < np.inf))
    if not len(usable):
        reason = f"the unburnt gas does not ignite in 10 to {_IGNITION_STEPS // 2:,} steps"
        return Trial.untried("Ignition", reason)
    chosen = np.linspace(0, len(usable) - 1, _REACTORS * len(mixtures), dtype=int)
    fresh = fresh[np.unique(usable[chosen])]
    delays, ends, _ = reactors(model.mechanism, fresh, _IGNITION_STEPS)
    own_delays, own_ends, shares = reactors(replace(model), fresh, _IGNITION_STEPS)
    start, density, share = fresh[:, 0], fresh[:, 1].mean(), shares.mean()
    delay_error, end_error = np.abs(own_delays / delays - 1).max(), np.abs(own_ends - ends).max()
    timing = f"delays are within {delay_error:.1%}"
    if not np.isfinite(delay_error):
        timing = "some reactors never ignite"
    finding = Finding(
        "Ignition",
        f"from {start.min():.0f} to {start.max():.0f} K, {timing} and "
        f"ends are within {end_error:.1f} K, with {share:.0%} of the heat from the networks",
        delay_error < 0.05 and end_error < 20,
        "ignition is over 5 % or 20 K off",
        is_tested=share >= 0.5,
    )
    figures = {"density": density, "start": start, "delays": [delays, own_delays]}
    figures |= {"ends": [ends, own_ends], "delay_error": delay_error, "end_error": end_error}
    figures["network_heat_share"] = share
    axes = Entry("starting_temperature", (), "temperature"), Entry("delay", (), Kind("s", "µs"))
    points = (start, delays), (start, own_delays)
    return Trial(finding, figures, comparison(*axes, *points, styles=("points",) * 2, log="y"))


def detonate(model: Surrogate, fresh: Mixture) -> Trial:
    """On the grid nearest to 20 cells an induction length that suits the model's steps."""
    job = model.scope.job

    def run(resolution: float, steps: int, chemistry: Chemistry | None = None) -> Run:
        grid = {"resolution": resolution, "steps": steps, "snapshots": 2}
        return planar_wave(fresh, chemistry, overdrive=OVERDRIVE, **grid)

    try:
        dt = run(_RESOLUTION, 1).time[-1]
        resolution = _RESOLUTION * dt / np.clip(dt, 1.3 * job.steps[0], job.steps[1] / 1.3)
        if not 4 <= resolution <= 100:
            return Trial.untried(_PLANAR, f"the unburnt gas needs steps near {dt:.1e} s")
        exact = run(float(resolution), _PLANAR_STEPS)
    except BurnfrontError as error:
        return Trial.untried(_PLANAR, str(error))
    try:
        return _compare_waves(exact, run(float(resolution), _PLANAR_STEPS, replace(model)))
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
        "a planar wave is over 0.5 % off in speed or 5 % in induction length",
        is_tested=share >= 0.95,
    )
    errors = {"front_speed_error": speed, "induction_length_error": induction}
    axes = Entry("time", (), Kind("s", "µs")), Entry("induction_length", (), "length")
    curves = (exact.time, exact.induction), (learned.time, learned.induction)
    return Trial(finding, errors | {"network_heat_share": share}, comparison(*axes, *curves))
