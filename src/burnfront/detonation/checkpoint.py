"""The exact state of an unfinished run, kept beside its snapshots."""

import hashlib
from array import array
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat

from burnfront.detonation.annulus import WaveLog
from burnfront.detonation.front import FrontLog
from burnfront.detonation.output import SnapshotFile, stored_case
from burnfront.detonation.solver import Flow
from burnfront.detonation.solver.flow import Clock
from burnfront.errors import InputError, argument
from burnfront.store import PathLike, claim
from burnfront.store.models import DamagedModelError, ModelFormat

_FORMAT = ModelFormat("checkpoint", 1)


class _Clock(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    time: float
    steps: NonNegativeInt
    owed: NonNegativeFloat
    longest_step: PositiveFloat
    shift: NonNegativeInt
    cell_steps: NonNegativeInt
    fallbacks: NonNegativeInt
    heat: NonNegativeFloat
    fallback_heat: NonNegativeFloat
    mass_in: float = 0.0
    mass_out: float = 0.0


class _Description(BaseModel):
    settings: str
    written: Annotated[int, Field(gt=0, strict=True)]
    clock: _Clock


def claim_run(
    output: Path,
    inputs: Iterable[PathLike | None] = (),
    force: bool = False,
    report: Path | None = None,
) -> None:
    """Claim a run's files. An unfinished run has no receipt, and is known by its checkpoint."""
    working = working_file(output)
    checkpoint = _checkpoint_of(working)
    is_unfinished = checkpoint.exists() and stored_case(working) is not None
    outputs = {"detonation run": {output, working}, "checkpoint": {checkpoint}}
    if is_unfinished:
        claim(outputs | {"detonation report": {report}}, inputs, force=True)
        outputs = {"detonation run": {output} - {working}}
    claim(outputs | {"detonation report": {report}}, inputs, force=force)


def working_file(output: Path) -> Path:
    """Where a run writes as it goes: `output`, unless that holds a finished result to keep."""
    beside = output.with_suffix(f".partial{output.suffix}")
    is_finished = output.is_file() and not _checkpoint_of(output).exists()
    return beside if is_finished or _checkpoint_of(beside).exists() else output


def _checkpoint_of(snapshots: Path) -> Path:
    return Path(f"{snapshots}.resume")


class Checkpoint:
    def __init__(self, snapshots: SnapshotFile) -> None:
        self.snapshots = snapshots
        self.path = _checkpoint_of(snapshots.path)
        plan = snapshots.plan
        # A channel's settings are as checkpoints of version 1 have always had them.
        unused = None if plan.case.is_annulus else {"back_pressure", "laps"}
        settings = (
            plan.case.model_dump_json(exclude=unused) + plan.mechanism.text + snapshots.chemistry
        )
        if plan.case.start is not None:
            for field in vars(plan.gas).values():
                settings += hashlib.sha256(field.tobytes()).hexdigest()
        self._settings = hashlib.sha256(settings.encode()).hexdigest()

    def save(self, flow: Flow, log: FrontLog | WaveLog, written: int) -> None:
        description = {"settings": self._settings, "written": written, "clock": asdict(flow.clock)}
        fields, Y = flow.cells
        arrays = {"fields": fields, "Y": Y, "front": np.array(log.entries), "foil": log.foil}
        _FORMAT.save(self.path, description, arrays)

    def restore(self, flow: Flow, log: FrontLog | WaveLog) -> int:
        """Put back the saved state, if there is one, and give the count of snapshots written."""
        if not (self.path.exists() and self.snapshots.path.exists()):
            return 0
        with _FORMAT.read(self.path, _Description) as (found, arrays):
            if found.settings != self._settings or not self.snapshots.holds(found.written):
                raise InputError(
                    "it belongs to an unfinished run with other settings. Repeat those to resume "
                    f"it, choose another output, or give {argument('restart', True)} to discard it."
                )
            flow.clock = clock = Clock(**dict(found.clock))
            for own, name in zip(flow.cells, ("fields", "Y"), strict=True):
                own[:] = arrays.checked(name, own.shape)
            foil = arrays.checked("foil", (len(log.foil), None), np.float32)
            if log.foil.size and foil.shape[1] < max(clock.shift, flow.grid.columns):
                raise DamagedModelError("foil is cut short")
            log.foil = foil
            front = arrays.get("front", np.empty(0))  # NaN stands where there was no front
            if front.shape != (log.width * (clock.steps + 1),) or front.dtype != float:
                raise DamagedModelError("front does not match the steps")
            log.entries = array("d", front.tobytes())
            if front[-log.width] != clock.time:
                raise DamagedModelError("its parts disagree")
        return found.written
