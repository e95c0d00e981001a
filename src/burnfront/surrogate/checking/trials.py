"""A step surrogate left to itself for thousands of steps, beside exact chemistry."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from burnfront.chemistry import Step
from burnfront.chemistry.drivers import Floats
from burnfront.detonation import Chemistry, Mixture, Run, load_case, simulate
from burnfront.errors import BurnfrontError, BurnfrontWarning
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.scope import COLD

IGNITION_RISE = 400.0
"""A reactor has ignited once it is this much hotter [K]."""
_IGNITION_STEPS, _REACTORS = 2000, 6
_PLANAR_STEPS = 4000
OVERDRIVE = 1.2
"""Many mixtures' CJ waves die in one dimension, once they are resolved."""
_RESOLUTION = 20


@dataclass(frozen=True)
class Ignitions:
    """Reactors of unburnt gas at one density. Results are (2, reactors): exact, then bare."""

    density: float
    """[kg/m³]"""
    start: Floats
    """[K]"""
    delays: Floats
    """[s]; infinite for a reactor that never ignited."""
    ends: Floats
    """[K]"""

    @property
    def delay_error(self) -> float:
        return float(np.abs(self.delays[1] / self.delays[0] - 1).max())

    @property
    def end_error(self) -> float:
        """[K]"""
        return float(np.abs(self.ends[1] - self.ends[0]).max())


@dataclass(frozen=True)
class Planar:
    """One overdriven planar wave, twice."""

    exact: Run
    learned: Run

    def error_in(self, name: str) -> float:
        """Relative, in `front_speed` or `induction_length`."""
        exact, learned = (getattr(run, name) or np.nan for run in (self.exact, self.learned))
        return float(learned / exact - 1)


def ignite(model: Surrogate, fresh: Floats, hot: Floats, dt: float) -> Ignitions | str:
    """`fresh` gas at the densest of the `hot` states; or why it cannot be done."""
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
        return f"the data's unburnt gas does not ignite in 10 to {_IGNITION_STEPS // 4} steps"
    chosen = np.unique(usable[np.linspace(0, len(usable) - 1, _REACTORS, dtype=int)])
    own_delays, own_ends = reactors(partial(model.advance, guard=False), start[chosen])
    results = np.array([delays[chosen], own_delays]), np.array([ends[chosen], own_ends])
    return Ignitions(density, start[chosen], *results)


def detonate(model: Surrogate, fresh: Mixture) -> Planar | str:
    """On the grid nearest to 20 cells an induction length that suits the model's steps.

    Gives the reason if there is no such run to compare with. A surrogate's own blow-up is raised.
    """
    job = model.scope.job
    if job.hold != "volume":
        return "the built-in solver steps at constant volume"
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
            return f"a detonation in the data's unburnt gas needs steps near {dt:.1e} s"
        exact = run(float(resolution), _PLANAR_STEPS)
    except BurnfrontError as error:
        return str(error).rstrip(".")
    return Planar(exact, run(float(resolution), _PLANAR_STEPS, model))
