"""Running a case from start to end."""

import math
import time
import warnings
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.detonation.annulus import WaveLog
from burnfront.detonation.case import Case
from burnfront.detonation.checkpoint import Checkpoint, working_file
from burnfront.detonation.front import FrontLog
from burnfront.detonation.output import SnapshotFile, SnapshotsInMemory
from burnfront.detonation.plan import Plan, plan_run
from burnfront.detonation.rotating_run import RotatingRun
from burnfront.detonation.run import Run
from burnfront.detonation.solver import Chemistry, Flow
from burnfront.errors import BurnfrontWarning, SolverError, located
from burnfront.runtime.progress import task
from burnfront.store import PathLike

_SECONDS_BETWEEN_CHECKPOINTS = 30.0
_HELD_AT, _SLACK = 0.85, 0.02
"""A following window keeps the front at this share of its length, to within this much."""
_SLOWEST_LAP = 0.7
"""A run of so many laps ends, at the latest, when this share of the CJ speed would cover them."""


def simulate(
    case: Case,
    mechanism: Mechanism | None = None,
    chemistry: Chemistry | None = None,
    output: PathLike | None = None,
    *,
    chemistry_name: str | None = None,
    restart: bool = False,
) -> Run:
    """Run a case, by default with its own mechanism and that mechanism's exact chemistry.

    Parameters
    ----------
    case : Case
        From `load_case`.
    mechanism : Mechanism, optional
        In place of the case's.
    chemistry : Chemistry, optional
        A step surrogate, or anything else with `species` and `advance(T, rho, Y, dt)`.
    output : path, optional
        Snapshots stream to this netCDF file. Without one, they stay in memory.
    chemistry_name, restart
        An interrupted run of the same case and `chemistry_name` resumes, unless told to restart.

    Examples
    --------
    >>> from burnfront.detonation import load_case
    >>> simulate(load_case("cellular", steps=10, snapshots=2)).snapshots["T"].shape
    (2, 120, 168)
    """
    mechanism = mechanism or Mechanism.load(case.mechanism, case.phase, case.thermo)
    case = case.model_copy(update={"mechanism": mechanism.name})
    with located(case.name):
        plan = plan_run(case, mechanism, snapshots_in_memory=output is None)
    name = chemistry_name or ("exact" if chemistry is None else type(chemistry).__name__)
    if chemistry is None and mechanism.kinetics.reactions:
        advance = partial(mechanism.advance, rtol=case.rtol, atol=case.atol)
        chemistry = SimpleNamespace(species=mechanism.species, advance=advance)
    flow = Flow.start(mechanism, plan.grid, plan.gas, chemistry, plan.start_time, plan.reservoirs)
    log = WaveLog(plan.reservoirs) if plan.reservoirs else FrontLog(plan.fresh.mixture.pressure)
    log.record(flow)
    snapshots: SnapshotsInMemory | SnapshotFile
    if output is None:
        snapshots = SnapshotsInMemory(plan, name, flow)
        _march(plan, flow, log, snapshots, None, 0)
    else:
        snapshots = SnapshotFile(plan, name, working_file(Path(output)))
        _march_to_file(plan, flow, log, snapshots, restart)
        snapshots.move_to(Path(output))
    clock, entries = flow.clock, np.array(log.entries).reshape(-1, log.width)
    fields: dict[str, Any] = {
        "case": case,
        "mixture": plan.fresh.mixture,
        "chemistry": name,
        "grid": plan.grid,
        "cj_speed": plan.cj_speed,
        "profile": plan.fresh.profile if case.front else None,
        "snapshot_count": len(plan.stops),
        "open_snapshots": snapshots.dataset,
        "fallback_share": clock.fallbacks / clock.cell_steps,
        "network_heat_share": 1 - clock.fallback_heat / clock.heat if clock.heat else 1.0,
    }
    if case.is_annulus:
        run: Run = RotatingRun.of(entries, **fields)
    else:
        times, front, induction = entries.T
        foil = log.foil[:, : clock.shift + plan.grid.columns] if plan.grid.rows > 1 else None
        run = Run(time=times, front=front, induction=induction, foil=foil, **fields)
    for notice in run.notices():
        warnings.warn(notice, BurnfrontWarning, stacklevel=2)
    return run


def _march_to_file(
    plan: Plan, flow: Flow, log: FrontLog | WaveLog, snapshots: SnapshotFile, restart: bool
) -> None:
    checkpoint = Checkpoint(snapshots)
    written = 0 if restart else checkpoint.restore(flow, log)
    snapshots.check_room(written)
    if written:
        notice = f"resuming {snapshots.path} from step {flow.clock.steps:,}."
        warnings.warn(notice, BurnfrontWarning, stacklevel=3)
    failure = None
    try:
        _march(plan, flow, log, snapshots, checkpoint, written)
    except SolverError as error:  # resuming would only fail again
        failure = error
    snapshots.close()
    checkpoint.path.unlink(missing_ok=True)
    if failure:
        raise SolverError(f"{failure} The snapshots so far are in {snapshots.path}.") from failure


def _march(
    plan: Plan,
    flow: Flow,
    log: FrontLog | WaveLog,
    snapshots: SnapshotsInMemory | SnapshotFile,
    checkpoint: Checkpoint | None,
    written: int,
) -> None:
    def reached() -> float:
        if plan.case.laps:
            assert isinstance(log, WaveLog) and plan.cj_speed
            least = _SLOWEST_LAP * plan.cj_speed * (flow.clock.time - plan.start_time)
            return max(log.last.laps, least / (plan.grid.columns * plan.grid.dx))
        return flow.clock.steps if plan.case.steps else flow.clock.time

    saved = time.monotonic()
    with task(f"Running {plan.case.name}", plan.stops[-1] - reached()) as advance:
        for index, stop in enumerate(plan.stops[written:], written):
            while (before := reached()) < stop:
                _step(plan, flow, log, None if plan.case.steps or plan.case.laps else stop)
                advance(reached() - before)
                is_due = time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS
                # A snapshot needs the last step's heat release, which no checkpoint holds.
                if checkpoint and is_due and reached() < stop:
                    checkpoint.save(flow, log, index)
                    saved = time.monotonic()
            flow.synchronise()
            snapshots.write(index, flow)
            if checkpoint:
                checkpoint.save(flow, log, index + 1)
                saved = time.monotonic()


def _step(plan: Plan, flow: Flow, log: FrontLog | WaveLog, until: float | None) -> None:
    dt, steps_left = plan.case.cfl * flow.clock.longest_step, 0
    if until is not None:
        # Equal steps reach a snapshot's time with no short last one.
        steps_left = math.ceil((until - flow.clock.time) / dt)
        dt = (until - flow.clock.time) / steps_left
    flow.step(dt)
    if until is not None and steps_left == 1:
        flow.clock.time = float(until)
    columns = plan.grid.columns
    lead = log.record(flow) - _HELD_AT * columns
    if plan.case.follow and lead >= max(_SLACK * columns, 1):
        flow.move_right(int(lead), plan.gas_beyond(flow.clock.shift, int(lead)))
