"""The exact state of an unfinished run, kept beside its snapshots."""

import hashlib
import math
import operator
from array import array
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from burnfront.detonation.front import FrontLog
from burnfront.detonation.output import SnapshotFile
from burnfront.detonation.solver import Flow
from burnfront.detonation.solver.flow import Clock
from burnfront.errors import InputError
from burnfront.store.models import ModelFormat

_FORMAT = ModelFormat("checkpoint", 1)


def working_file(output: Path) -> Path:
    """Where a run writes as it goes: `output`, unless that holds a finished result to keep."""
    beside = output.with_suffix(f".partial{output.suffix}")
    is_finished = output.is_file() and not _checkpoint_of(output).exists()
    return beside if is_finished or _checkpoint_of(beside).exists() else output


def _checkpoint_of(snapshots: Path) -> Path:
    return Path(f"{snapshots}.resume")


def _clock(entries: dict[str, Any]) -> Clock:
    """Like `_fitting`, it raises what the model format reports as damage."""
    for name, usual in asdict(Clock()).items():
        floor = {"time": -math.inf, "longest_step": 0}.get(name, -math.ulp(0))
        if type(entries[name]) is not type(usual) or not floor < entries[name] < math.inf:
            raise ValueError(name)
    return Clock(**entries)


def _fitting(
    values: NDArray[Any], shape: tuple[int, ...], kind: DTypeLike, finite: bool = True
) -> NDArray[Any]:
    if values.shape != shape or values.dtype != kind or (finite and not np.isfinite(values).all()):
        raise ValueError("not an array of this run")
    return values


class Checkpoint:
    def __init__(self, snapshots: SnapshotFile) -> None:
        self.snapshots = snapshots
        self.path = _checkpoint_of(snapshots.path)
        plan = snapshots.plan
        settings = plan.case.model_dump_json() + plan.mechanism.text + snapshots.chemistry
        if plan.case.start is not None:
            for field in vars(plan.gas).values():
                settings += hashlib.sha256(field.tobytes()).hexdigest()
        self._settings = hashlib.sha256(settings.encode()).hexdigest()

    def save(self, flow: Flow, log: FrontLog, written: int) -> None:
        description = {"settings": self._settings, "written": written, "clock": asdict(flow.clock)}
        fields, Y = flow.cells
        arrays = {"fields": fields, "Y": Y, "front": np.array(log.entries), "foil": log.foil}
        _FORMAT.save(self.path, description, arrays)

    def restore(self, flow: Flow, log: FrontLog) -> int:
        """Put back the saved state, if there is one, and give the count of snapshots written."""
        if not (self.path.exists() and self.snapshots.path.exists()):
            return 0
        with _FORMAT.open(self.path) as (description, arrays):
            written = operator.index(description["written"])
            if description["settings"] != self._settings or not self.snapshots.holds(written):
                raise InputError(
                    "it belongs to an unfinished run with other settings. Repeat those to resume "
                    "it, choose another output, or give --restart to discard it."
                )
            flow.clock = clock = _clock(description["clock"])
            rows, columns = log.foil.shape
            if log.foil.size:
                columns = max(arrays["foil"].shape[-1], columns, clock.shift)
            for own, name in zip(flow.cells, ("fields", "Y"), strict=True):
                own[:] = _fitting(arrays[name], own.shape, own.dtype)
            front = _fitting(arrays["front"], (3 * (clock.steps + 1),), float, finite=False)
            log.foil = _fitting(arrays["foil"], (rows, columns), log.foil.dtype)
            log.entries = array("d", front.tobytes())
            if written < 1 or front[-3] != clock.time:
                raise ValueError("its parts disagree")
        return written

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
