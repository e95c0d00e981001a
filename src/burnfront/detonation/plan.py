"""From a case to all that a run needs, with what cannot be done refused before it starts."""

import math
from dataclasses import dataclass

import numpy as np
import psutil

from burnfront.chemistry import Mechanism
from burnfront.chemistry.files import require_reactions
from burnfront.chemistry.mixture import Floats, Mixture, oxygen_demand
from burnfront.detonation import annulus, initial
from burnfront.detonation.case import MAX_STEPS, Case
from burnfront.detonation.cj import chapman_jouguet
from burnfront.detonation.fresh_gas import FreshGas
from burnfront.detonation.from_snapshot import Snapshot, gas_ahead, regridded, resampled
from burnfront.detonation.solver import Gas, Grid, Reservoirs
from burnfront.errors import InputError
from burnfront.store.models import MAX_MODEL_BYTES

_SNAPSHOTS = 12
_LAST_FRONT = 0.93
"""A run with no other end lasts until a CJ wave would have crossed this share of the grid."""


@dataclass(frozen=True)
class Plan:
    fresh: FreshGas
    grid: Grid
    gas: Gas
    """At the start."""
    start_time: float
    """[s]"""
    stops: Floats
    """When each snapshot is taken: times [s] or, if the case counts them, steps or laps."""
    cj_speed: float | None
    """[m/s]; None if the fresh gas cannot detonate."""
    reservoirs: Reservoirs | None
    """Of an annulus."""

    @property
    def case(self) -> Case:
        return self.fresh.case

    @property
    def mechanism(self) -> Mechanism:
        return self.fresh.mixture.mechanism

    def gas_beyond(self, shift: int, columns: int) -> Gas:
        """The next columns to the right of a grid that has moved by `shift` columns."""
        if self.case.start is not None:
            return Gas(*(field[:, -1:] for field in vars(self.gas).values()))
        x = self.grid.x[-1] + (shift + 1 + np.arange(columns)) * self.grid.dx
        return self.fresh.at(x, self.grid)


def plan_run(case: Case, mechanism: Mechanism, snapshots_in_memory: bool) -> Plan:
    reservoirs = None
    if case.back_pressure:
        reservoirs = annulus.reservoirs_of(_mixture(case, mechanism), case.back_pressure)
    if case.start is None:
        fresh, times = FreshGas(case, _mixture(case, mechanism)), np.zeros(1)
        grid = initial.grid_of(fresh)
        _check_size(case, mechanism, grid, _SNAPSHOTS, snapshots_in_memory)
        if reservoirs:
            gas = annulus.one_wave(fresh.mixture, reservoirs, grid)
        else:
            gas = initial.gas_at_start(fresh, grid)
    else:
        snapshot = Snapshot.of(case)
        own_grid, times = snapshot.grid(case), snapshot.times
        snapshots = max(len(times), _SNAPSHOTS)
        _check_size(case, mechanism, own_grid, snapshots, snapshots_in_memory)
        gas = snapshot.gas(mechanism, own_grid)
        fresh = FreshGas(
            case, _mixture(case, mechanism) if reservoirs else gas_ahead(gas, mechanism)
        )
        grid = own_grid
        if case.cell_size:
            grid = regridded(own_grid, fresh.metres(case.cell_size))
            _check_size(case, mechanism, grid, snapshots, snapshots_in_memory)
            gas = resampled(gas, grid)
    gas = initial.with_regions(gas, fresh, grid)
    demands = oxygen_demand(mechanism)[gas.Y.any(axis=(0, 1))]
    if demands.max() > 0 > demands.min():  # fuel and oxidiser; other gas may do without reactions
        require_reactions(mechanism.name, mechanism.kinetics)
    stops, cj_speed = _stops(fresh, grid, times), _cj_speed(fresh)
    if not (np.diff(stops) > 0).all():
        raise InputError("the run is too short to tell its snapshots apart; lengthen it.")
    if case.laps and cj_speed:
        _check_steps(case, grid, gas, fresh.mixture, case.laps * grid.columns * grid.dx / cj_speed)
    elif not case.steps:
        _check_steps(case, grid, gas, fresh.mixture, stops[-1] - stops[0])
    return Plan(fresh, grid, gas, float(times[0]), stops, cj_speed, reservoirs)


def _mixture(case: Case, mechanism: Mechanism) -> Mixture:
    return Mixture.of(
        mechanism,
        case.mixture,
        case.pressure,
        case.temperature,
        fuel=case.fuel or (None if case.mixture is not None else "H2"),
        oxidiser=case.oxidiser,
        equivalence_ratio=case.equivalence_ratio,
    )


def _cj_speed(fresh: FreshGas) -> float | None:
    if fresh.case.front:
        return fresh.profile.cj.speed
    try:
        return chapman_jouguet(fresh.mixture).speed
    except InputError:
        if fresh.case.is_annulus:
            raise
        return None


def _stops(fresh: FreshGas, grid: Grid, times: Floats) -> Floats:
    case, count = fresh.case, fresh.case.snapshots or _SNAPSHOTS
    if case.steps:
        return np.unique(np.linspace(0, case.steps, count).round())
    if case.laps:
        most = 2 + int(case.laps * grid.columns / 4)  # so that steps lie between snapshots
        return np.linspace(0, case.laps, min(count, most))
    if case.duration:
        duration = case.duration
    elif case.travel:
        duration = fresh.metres(case.travel) / fresh.profile.speed
    elif case.start is None:
        assert case.front
        room = max(_LAST_FRONT - case.front, (1 - case.front) / 2) * grid.columns * grid.dx
        duration = room / fresh.profile.speed
    elif len(times) == 1:
        raise InputError("no later snapshot ends the run; give a duration, a travel or steps.")
    elif not (np.diff(times) > 0).all():
        raise InputError("the snapshots' times do not rise; give a duration, a travel or steps.")
    elif case.snapshots:
        duration = times[-1] - times[0]
    else:
        return times
    return times[0] + np.linspace(0, duration, count)


def snapshot_bytes(case: Case, mechanism: Mechanism, grid: Grid) -> int:
    return grid.cells * (6 + len(mechanism.species)) * (8 if case.double_precision else 4)


def _check_size(
    case: Case, mechanism: Mechanism, grid: Grid, usual_snapshots: int, in_memory: bool
) -> None:
    state = grid.cells * (8 + len(mechanism.species)) * 8
    needed, free = 6 * state, psutil.virtual_memory().available
    if in_memory:
        needed += (case.snapshots or usual_snapshots) * snapshot_bytes(case, mechanism, grid)
    size = f"{grid.columns:,} × {grid.rows:,} cells of {len(mechanism.species)} species"
    if needed > free:
        raise InputError(
            f"{size} need about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:.1f} GB are "
            "free; lower the resolution or the size."
        )
    if state > MAX_MODEL_BYTES / 2:
        raise InputError(
            f"{size} make a state of over {MAX_MODEL_BYTES >> 31} GiB, the limit; lower the "
            "resolution or the size."
        )


def _check_steps(case: Case, grid: Grid, gas: Gas, fresh: Mixture, duration: float) -> None:
    sound_speed = fresh.solution().sound_speed * np.sqrt(gas.T / fresh.temperature)
    steps = duration * (np.abs(gas.u) + sound_speed).max() / (case.cfl * grid.dx)
    if not math.isfinite(steps) or steps > MAX_STEPS:
        raise InputError(
            f"the run would take about {steps:.2g} steps, and the limit is {MAX_STEPS:,}; "
            "shorten it, or lower the resolution."
        )
