"""How fast a surrogate is, beside exact chemistry and Cantera."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cantera
import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.chemistry.thermo import Hold
from burnfront.runtime.threads import use_threads
from burnfront.surrogate.checking.verdict import Finding
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.states import split

_CELLS, _CANTERA_CELLS = 20_000, 300


@dataclass(frozen=True)
class Timing:
    """Seconds for one hot cell, on one thread."""

    surrogate: float
    """With the guard, and the cells that it sends back."""
    exact: float
    cantera: float

    @property
    def speed_up(self) -> float:
        return self.exact / self.surrogate

    def finding(self) -> Finding:
        return Finding(
            "Speed",
            f"{self.surrogate * 1e6:.2f} µs a hot cell on one thread: {self.speed_up:.2f}× the "
            f"speed of exact chemistry, and {self.cantera / self.surrogate:.0f}× Cantera's",
            self.speed_up > 1.25,
            "exact chemistry is as fast or faster (use `burnfront chemistry export`)",
        )


def cantera_rates(gas: Mechanism) -> Callable[[Floats, Floats, Floats], Floats]:
    """`production_rates` as a loop over one Cantera phase."""
    solution = gas.solution()

    def production_rates(T: Floats, rho: Floats, Y: Floats) -> Floats:
        rates = np.empty_like(Y)
        for cell, state in enumerate(zip(T, rho, Y, strict=True)):
            solution.TDY = state
            rates[cell] = solution.net_production_rates
        return rates * gas.weights

    return production_rates


def cantera_stepper(
    gas: Mechanism, hold: Hold
) -> Callable[[Floats, Floats, Floats, float], Floats]:
    """Mass fractions after a step at our default tolerances, from one reactor that is reused."""
    solution = gas.solution()
    kind = cantera.IdealGasReactor if hold == "volume" else cantera.IdealGasConstPressureReactor
    reactor = kind(solution, clone=False)
    network = cantera.ReactorNet([reactor])
    network.rtol, network.atol = 1e-6, 1e-12

    def advance(T: Floats, rho: Floats, Y: Floats, dt: float) -> Floats:
        ended = np.empty_like(Y)
        for cell, state in enumerate(zip(T, rho, Y, strict=True)):
            solution.TDY = state
            reactor.syncState()
            network.initial_time = 0
            network.advance(dt)
            ended[cell] = solution.Y
        return ended

    return advance


def time_chemistry(model: Surrogate, hot: Floats, dt: float) -> Timing:
    """On cells drawn from `hot`; `dt` [s] matters only to a step surrogate."""
    gas, hold = model.mechanism, model.scope.job.hold
    states = np.random.default_rng(0).choice(hot, _CELLS)
    jobs: list[Callable[..., object]] = [
        model.production_rates,
        gas.production_rates,
        cantera_rates(gas),
    ]
    if model.target == "step":
        jobs = [model.advance, partial(gas.advance, hold=hold), cantera_stepper(gas, hold)]
        jobs = [partial(job, dt=dt) for job in jobs]
    counts = (_CELLS, _CELLS, _CANTERA_CELLS)
    return Timing(
        *(_per_cell(job, states[:count]) for job, count in zip(jobs, counts, strict=True))
    )


def _per_cell(job: Callable[..., object], states: Floats) -> float:
    cells = [np.ascontiguousarray(values) for values in split(states)]
    times = []
    with use_threads(1):
        for _ in range(4):
            started = time.perf_counter()
            job(*cells)
            times.append(time.perf_counter() - started)
    return min(times) / len(states)
