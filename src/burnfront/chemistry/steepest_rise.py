"""When each of many reactors heats fastest.

The stiff step's own substeps sample the temperature. The steepest of them and its two neighbours
bracket the peak, and a cubic through their four ends places it. A bracket that is too wide for
that is marched again in finer steps.
"""

from functools import partial

import numpy as np

from burnfront.chemistry.cell import FRACTIONS, TEMPERATURE
from burnfront.chemistry.codegen.llvm import LANES
from burnfront.chemistry.codegen.native import call, new_workspace
from burnfront.chemistry.drivers import Floats
from burnfront.chemistry.mechanism import Mechanism
from burnfront.chemistry.stiff_step import ATOL, ENERGY, REMAINING, RTOL, STEP, step_program
from burnfront.chemistry.thermo import Hold
from burnfront.errors import SolverError
from burnfront.runtime.jit import kernel
from burnfront.runtime.threads import map_blocks

_TOLERANCES = ((2e-3, 1e-12), (1e-5, 1e-14), (1e-8, 1e-17))
"""Relative and absolute. A reactor that fails at one pair starts again at the next."""
_MOST_ATTEMPTS = 5000
_FIRST_STEP = 1e-9
"""[s]"""
_WIDEST = 0.04
"""The share of the delay that a bracket may span."""
_FINER_STEPS, _MOST_REFINEMENTS = 8, 6
_LEAST_RISE, _BURNT = 1.0, 600.0
"""[K] Less is no ignition; more is past any cool flame, so no steeper rise can follow a calm."""
_BLOCK = 128


def steepest_rise(gas: Mechanism, states: Floats, hold: Hold, end: float) -> Floats:
    """The time [s] at which each reactor heats fastest, or NaN if that is not before `end`.

    Each row of `states` holds T [K], density [kg/m³] and the mass fractions.
    """
    count = len(states)
    states, which = states.copy(), np.arange(count)
    spans = np.tile([0.0, end, np.inf], (count, 1))
    brackets, rises = _marched(gas, hold, states, spans)
    slopes = _slopes(brackets)
    ignited = (rises > _LEAST_RISE) & (slopes[:, 2] <= slopes[:, 1])
    delay = np.where(ignited, _peak_time(brackets), np.nan)
    for _ in range(_MOST_REFINEMENTS):
        first, last = brackets[:, 0, 0], brackets[:, 3, 0]
        if not (wide := last - first > _WIDEST * delay[which]).any():
            break
        spans = np.column_stack([first, last, (last - first) / _FINER_STEPS])[wide]
        states, which = states[wide], which[wide]
        brackets, _ = _marched(gas, hold, states, spans)
        delay[which] = _peak_time(brackets)
    return delay


def _slopes(brackets: Floats) -> Floats:
    with np.errstate(all="ignore"):  # at the very start, a bracket's first step is empty
        return np.diff(brackets[..., 1]) / np.diff(brackets[..., 0])


def _peak_time(brackets: Floats) -> Floats:
    """The inflection of the cubic through four points, by divided differences."""
    (t0, t1, t2, t3), (s1, s2, s3) = brackets[..., 0].T, _slopes(brackets).T
    with np.errstate(all="ignore"):
        before, after = (s2 - s1) / (t2 - t0), (s3 - s2) / (t3 - t1)
        inflection = (t0 + t1 + t2 + before / (before - after) * (t3 - t0)) / 3
    return np.where(np.isfinite(inflection), inflection.clip(t0, t3), (t1 + t2) / 2)


def _marched(gas: Mechanism, hold: Hold, states: Floats, spans: Floats) -> tuple[Floats, Floats]:
    """Each reactor's bracket and its rise [K]. `states` become those at the brackets' starts."""
    code, given = gas.compiled(step_program, hold), states.copy()
    brackets, rises = np.zeros((len(states), 4, 2)), np.full(len(states), np.nan)
    which = np.arange(len(states))
    for tolerances in _TOLERANCES:
        inputs = (code.entries["attempt"], code.slots, tolerances, given, spans, which)
        list(map_blocks(partial(_march, *inputs, states, brackets, rises), len(which), _BLOCK))
        if not len(which := which[np.isnan(rises[which])]):
            return brackets, rises
    T, density = given[which[0], :2]
    raise SolverError(
        f"the chemistry did not converge from {T:g} K and {density:g} kg/m³; check that this is "
        "within the mechanism's range."
    )


@kernel
def _march(
    attempt: int,
    slots: int,
    tolerances: tuple[float, float],
    given: Floats,
    spans: Floats,
    which: np.ndarray,
    states: Floats,
    brackets: Floats,
    rises: Floats,
    start: int,
    stop: int,
) -> None:
    """`spans` holds each reactor's first time, last time and longest step.

    A bracket is four points of time and temperature. A reactor that fails keeps its rise of NaN.
    """
    work, width = new_workspace(slots), given.shape[1]
    cell, controls = work[TEMPERATURE:], work[FRACTIONS + width - 2 :]
    recent = np.zeros((LANES, 4, 1 + width))  # the time and state after the last four substeps
    occupant, attempts = np.full(LANES, -1), np.full(LANES, 0)
    steepest, hottest = np.zeros(LANES), np.zeros(LANES)
    controls[RTOL], controls[ATOL] = tolerances
    taken = done = start
    while done < stop:
        for lane in range(LANES):
            if occupant[lane] < 0 and taken < stop:
                occupant[lane] = own = which[taken]
                taken += 1
                attempts[lane], steepest[lane], hottest[lane] = 0, -np.inf, given[own, 0]
                for k in range(width):
                    cell[k, lane] = given[own, k]
                    recent[lane, :, 1 + k] = given[own, k]
                recent[lane, :, 0] = spans[own, 0]
                controls[STEP, lane] = spans[own, 2] if spans[own, 2] < np.inf else _FIRST_STEP
                controls[ENERGY, lane] = np.inf
            # Each attempt is a whole step, so the time keeps its digits however far the end is.
            controls[REMAINING, lane] = min(controls[STEP, lane], spans[occupant[lane], 2])
        trials = controls[REMAINING].copy()
        call(attempt, work)
        for lane in range(LANES):
            own = occupant[lane]
            if own < 0:
                continue
            attempts[lane] += 1
            is_over = False
            if controls[REMAINING, lane] == 0:
                last = recent[lane]
                _remember(last, last[3, 0] + trials[lane], cell[:width, lane])
                if last[2, 0] > last[1, 0] and _slope(last, 1) > steepest[lane]:
                    steepest[lane] = _slope(last, 1)
                    _copy(last[0, 1:], states[own])
                    for point in range(4):
                        _copy(last[point, :2], brackets[own, point])
                hottest[lane] = max(hottest[lane], last[3, 1])
                rise = hottest[lane] - given[own, 0]
                is_burnt = rise > _BURNT and _slope(last, 2) < 0.05 * steepest[lane]
                is_over = is_burnt or last[3, 0] >= spans[own, 1]
                if is_over:
                    rises[own] = rise
            if is_over or attempts[lane] == _MOST_ATTEMPTS or not controls[STEP, lane] > 0:
                occupant[lane] = -1
                done += 1


@kernel
def _copy(source: Floats, target: Floats) -> None:
    for k in range(len(target)):
        target[k] = source[k]


@kernel
def _remember(last: Floats, time: float, state: Floats) -> None:
    for point in range(3):
        _copy(last[point + 1], last[point])
    last[3, 0] = time
    _copy(state, last[3, 1:])


@kernel
def _slope(last: Floats, point: int) -> float:
    return (last[point + 1, 1] - last[point, 1]) / max(last[point + 1, 0] - last[point, 0], 1e-300)
