"""Snapshots of a flow: opening them, simulating a built-in case, and their pictures."""

from typing import Any

import numpy as np
from matplotlib import colormaps

from burnfront.errors import InputError, unknown
from burnfront.fields.layout import AXES, axes_of, cell_counts, snapshot_count
from burnfront.fields.raster import Plane
from burnfront.regimes.features import usual_features
from burnfront.report.fields import aspect_of, length_unit
from burnfront.report.regimes_maps import View
from burnfront.web.actions.regimes import named
from burnfront.web.bench import Bench
from burnfront.web.datasets import Source, Window, view_of
from burnfront.web.outcomes import Binary

__all__ = ["catalogue", "describe", "frame", "run_case"]

_QUICK = {"resolution": 2.0}


def catalogue(bench: Bench) -> dict[str, Any]:
    """The built-in cases, by the first line of their files, and the scales of colour."""
    from burnfront.detonation.case_files import BUILT_IN

    texts = {name: file.read_text(encoding="utf-8") for name, file in BUILT_IN.items()}
    scales = {"distance": "viridis", "field": "inferno"}
    return {
        "cases": {name: text.splitlines()[0].removeprefix("# ") for name, text in texts.items()},
        "quick": _QUICK,
        "scales": {
            use: colormaps[name](np.arange(256), bytes=True)[:, :3] for use, name in scales.items()
        },
    }


def _description(bench: Bench, source: Source) -> dict[str, Any]:
    data = source.open(bench.folder, afresh=True)
    view, cells = View(data), set(data["T"].dims) - {"time"}
    fields = {str(name): f for name, f in data.data_vars.items() if cells <= set(f.dims)}
    axes = axes_of(data)
    extent = {axis: [float(data[axis].min()), float(data[axis].max())] for axis in axes}
    return {
        "source": source.model_dump(exclude_defaults=True),
        "cells": max(cell_counts(data)),
        "moments": [view.moment(snapshot) for snapshot in range(snapshot_count(data))],
        "fields": {name: field.attrs.get("units", "") for name, field in fields.items()},
        "usual": usual_features([data]),
        "extent": extent if sum(high > low for low, high in extent.values()) == 3 else None,
        "mechanism": str(data.attrs.get("mechanism", "")),
        "notes": data.attrs["notes"],
    }


def describe(bench: Bench, source: Source) -> str:
    return bench.jobs.start("data set", lambda job: _description(bench, source))


def run_case(bench: Bench, name: str, quick: bool) -> str:
    """Simulate into the workbench's subfolder. A cancelled run resumes."""
    from burnfront.detonation import load_case, simulate
    from burnfront.detonation.case_files import BUILT_IN

    if name not in BUILT_IN:
        raise unknown("case", name, BUILT_IN)
    output = bench.folder.work_file(f"{name}-quick.nc" if quick else f"{name}.nc")

    def work(job: object) -> dict[str, Any]:
        with bench.simulating:
            simulate(load_case(name, **(_QUICK if quick else {})), output=output)
        return _description(bench, Source(path=bench.folder.name(output)))

    return bench.jobs.start("case", work)


def frame(
    bench: Bench,
    source: Source,
    snapshot: int,
    field: str,
    fit: str | None = None,
    plane: Plane | None = None,
    window: Window = (),
) -> Binary:
    """One snapshot's `layers`, each float32 in rows from the bottom, NaN outside the mesh."""
    view = view_of(source.open(bench.folder), plane, window)
    if not 0 <= snapshot < snapshot_count(view.data):
        raise InputError(f"{source.path} has no snapshot {snapshot}; open it again.")
    if field not in view.data.data_vars:
        raise unknown("field", field, map(str, view.data.data_vars))
    raster, layers = view.raster(snapshot), {}
    if fit:
        layers = view.locate(named(bench, fit, {}).regimes, snapshot)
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
