"""The exact state of an unfinished run, kept beside its snapshots."""

import hashlib
from array import array
from dataclasses import asdict
from pathlib import Path

import numpy as np

from burnfront.detonation.front import FrontLog
from burnfront.detonation.output import SnapshotFile
from burnfront.detonation.solver import Flow
from burnfront.detonation.solver.flow import Clock
from burnfront.errors import InputError
from burnfront.store import ModelFormat

_FORMAT = ModelFormat("checkpoint", 1)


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
        settings = plan.case.model_dump_json() + plan.mechanism.text + snapshots.chemistry
        if plan.case.start is not None:
            settings += hashlib.sha256(plan.gas.T.tobytes()).hexdigest()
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
            written = int(description["written"])
            if description["settings"] != self._settings or not self.snapshots.holds(written):
                raise InputError(
                    "it belongs to an unfinished run with other settings. Repeat those to resume "
                    "it, choose another output, or give --restart to discard it."
                )
            flow.clock = Clock(**description["clock"])
            flow.cells[0][:], flow.cells[1][:] = arrays["fields"], arrays["Y"]
            log.entries, log.foil = array("d", arrays["front"].tobytes()), arrays["foil"]
        return written

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
