"""How fast a surrogate is, in Python and in C, beside exact chemistry and Cantera."""

import time
from collections.abc import Callable
from ctypes import CDLL
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import cantera
import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.chemistry.stiff_step import SOLVER_ATOL, SOLVER_RTOL
from burnfront.chemistry.thermo import Hold
from burnfront.runtime.threads import use_threads
from burnfront.surrogate.checking.verdict import EXACT_INSTEAD, Finding
from burnfront.surrogate.export.library import FLAGS, call
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.states import split

_CELLS, _CANTERA_CELLS, _ROUNDS = 20_000, 200, 4


@dataclass(frozen=True)
class Timing:
    """Seconds for one reacting cell, on one thread."""

    surrogate: float
    """With the guard, the cells that it sends back, and the audit."""
    exact: float
    cantera: float
    surrogate_in_c: float | None = None
    """None where there is no compiler."""
    exact_in_c: float | None = None

    @property
    def speed_up(self) -> float:
        """Over exact chemistry in C, which is what a solver runs; or else in Python."""
        return (self.exact_in_c or self.exact) / (self.surrogate_in_c or self.surrogate)

    def finding(self) -> Finding:
        text = (
            f"{self.surrogate * 1e6:.2f} µs a cell in Python, {self.exact / self.surrogate:.1f}× "
            f"exact chemistry's speed and {self.cantera / self.surrogate:.0f}× Cantera's; "
        )
        if self.surrogate_in_c:
            text += f"{self.surrogate_in_c * 1e6:.2f} µs and {self.speed_up:.1f}× in C"
        else:
            text += f"not timed in C, since `cc {' '.join(FLAGS)}` did not run"
        objection = "exact chemistry is about as fast, or faster"
        return Finding("Speed", text, self.speed_up > 1.25, objection, EXACT_INSTEAD)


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


def time_chemistry(model: Surrogate, library: CDLL | None, hot: Floats, dt: float) -> Timing:
    """On cells drawn from `hot`, at a solver's tolerances. `dt` [s] matters only to a step.

    `library` is the model's C, from `build_library`.
    """
    model, gas, hold = replace(model), model.mechanism, model.scope.job.hold
    states = np.random.default_rng(0).choice(hot, _CELLS)
    jobs: list[Callable[..., object]] = []
    if model.target == "rates":
        jobs += [model.production_rates, gas.production_rates, cantera_rates(gas)]
        if library:
            jobs += [
                _rates_in_c(library.burnfront_rates),
                _rates_in_c(library.burnfront_exact_rates),
            ]
    else:
        settings: dict[str, Any] = {
            "dt": dt,
            "hold": hold,
            "rtol": SOLVER_RTOL,
            "atol": SOLVER_ATOL,
        }
        jobs += [partial(model.advance, **settings), partial(gas.advance, **settings)]
        by_cantera = cantera_stepper(gas, hold)
        jobs.append(lambda T, rho, Y: by_cantera(T, rho, Y, dt))
        if library:
            jobs.append(_step_in_c(library.burnfront_advance_each, dt, None, None, None))
            jobs.append(_step_in_c(library.burnfront_exact_advance_each, dt, None))
    times = np.full(len(jobs), np.inf)
    with use_threads(1):
        for _ in range(_ROUNDS):
            for index, job in enumerate(jobs):
                own = states[:_CANTERA_CELLS] if index == 2 else states
                cells, started = [values.copy() for values in split(own)], time.thread_time()
                job(*cells)
                times[index] = min(times[index], (time.thread_time() - started) / len(own))
    return Timing(*times.tolist())


def _rates_in_c(function: Any) -> Callable[..., object]:
    return lambda T, rho, Y: call(function, len(T), T, rho, Y, np.empty_like(Y), None)


def _step_in_c(function: Any, dt: float, *unused: None) -> Callable[..., object]:
    """As in a solver, each cell starts from the substep that it ended with the last time."""
    controls = np.full(_CELLS, dt), SOLVER_RTOL, SOLVER_ATOL, np.zeros(_CELLS), *unused
    return lambda *cells: call(function, _CELLS, *cells, *controls)
