"""Snapshots of a flow: opening them, simulating a built-in case, and their pictures."""

from typing import Any

import numpy as np
from matplotlib import colormaps

from burnfront.errors import InputError, unknown
from burnfront.fields.layout import AXES, snapshot_count
from burnfront.fields.raster import Plane
from burnfront.report.fields import aspect_of, length_unit
from burnfront.web.actions.regimes import stored_regimes
from burnfront.web.datasets import Source, Window, description, view_of
from burnfront.web.outcomes import Binary
from burnfront.web.session import Session

__all__ = ["catalogue", "describe", "frame", "run_case"]

_COARSE = {"resolution": 2.0}
_QUICK: dict[str, dict[str, Any]] = {
    "rotating": {"length": "40mm", "height": "10mm", "laps": 1, "snapshots": 9},
    "resolved": {},
}
"""A quicker look at those cases that a coarser grid would spoil."""


def catalogue(session: Session) -> dict[str, Any]:
    """The built-in cases, by the first line of their files, and the scales of colour."""
    from burnfront.detonation.case_files import BUILT_IN

    texts = {name: file.read_text(encoding="utf-8") for name, file in BUILT_IN.items()}
    scales = {"distance": "viridis", "field": "inferno"}
    return {
        "cases": {name: text.splitlines()[0].removeprefix("# ") for name, text in texts.items()},
        "scales": {
            use: colormaps[name](np.arange(256), bytes=True)[:, :3] for use, name in scales.items()
        },
    }


def describe(session: Session, source: Source) -> str:
    def work(key: str) -> dict[str, Any]:
        source.open(session.folder, afresh=True)
        return description(session.folder, source)

    return session.jobs.start("data", work)


def run_case(session: Session, name: str, quick: bool) -> str:
    """Simulate into the workbench's subfolder. A cancelled run resumes."""
    from burnfront.detonation import load_case, simulate
    from burnfront.detonation.case_files import BUILT_IN
    from burnfront.detonation.checkpoint import claim_run

    if name not in BUILT_IN:
        raise unknown("case", name, BUILT_IN)
    output = session.folder.work_file(f"{name}-quick.nc" if quick else f"{name}.nc")
    changes: dict[str, Any] = _QUICK.get(name, _COARSE) if quick else {}

    def work(key: str) -> dict[str, Any]:
        source = Source(path=session.folder.name(output))
        with session.simulating:
            claim_run(output)
            simulate(load_case(name, **changes), output=output)
        source.open(session.folder, afresh=True)
        return description(session.folder, source) | {"case": {"name": name, "options": changes}}

    return session.jobs.start("case", work)


def frame(
    session: Session,
    source: Source,
    snapshot: int,
    field: str,
    fit: str | None = None,
    plane: Plane | None = None,
    window: Window = (),
) -> Binary:
    """One snapshot's `layers`, each float32 in rows from the bottom, NaN outside the mesh."""
    view = view_of(source.shown(session.folder), plane, window)
    if not 0 <= snapshot < snapshot_count(view.data):
        raise InputError(f"{source.path} has no snapshot {snapshot}; open it again.")
    if field not in view.data.data_vars:
        raise unknown("field", field, map(str, view.data.data_vars))
    raster, layers = view.raster(snapshot), {}
    if fit:
        layers = view.locate(stored_regimes(session, fit), snapshot)
    read = {"T": layers.pop("T")} if fit else {}
    layers["field"] = (read if field in read else raster.read(view.data, [field], snapshot))[field]
    factor, unit = length_unit(raster)
    whole = view.whole(snapshot).axes
    axes = [
        {
            "label": f"{name} [{unit}]" if name in AXES else f"{name} index",
            "ends": (at[[0, -1]] * (factor if name in AXES else 1)).tolist(),
            "shares": np.interp(
                at[[0, -1]], (whole[name].min(), whole[name].max()), (0, 1)
            ).tolist(),
            "size": len(at),
            "in_space": name in AXES,
        }
        for name, at in raster.axes.items()
    ]
    about = {
        "layers": list(layers),
        "axes": axes,
        "aspect": aspect_of(raster) if len(axes) == 2 else None,
        "cut": raster.cut,
    }
    return Binary(np.array(list(layers.values()), dtype="<f4").tobytes(), about)
