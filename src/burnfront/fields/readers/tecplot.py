"""Tecplot's ASCII files: their zones, as snapshots of cells with sizes."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import xarray as xr

from burnfront.errors import InputError, located
from burnfront.fields.geometry import corner_shares, with_floor
from burnfront.fields.layout import AXES
from burnfront.fields.names import named
from burnfront.fields.options import ReadOptions
from burnfront.fields.readers.tecplot_zone import Zone, read_zone

_ASIDE = re.compile(
    r"(?mi)^[ \t]*(#|(DATASET|VAR)AUXDATA|TEXT\s|(TITLE|FILETYPE)\s*=(?!.*VARIABLES)).*$"
)


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if re.search(r"(?im)^\s*FILETYPE\s*=\s*(GRID|SOLUTION)", text[:4096]):
        raise InputError("Tecplot's grid and solution lie apart here; save them as one full file.")
    text = _ASIDE.sub("", text)
    head, *bodies = re.split(r"(?mi)^[ \t]*ZONE\b", text)
    listed = re.split(r"(?i)variables\s*=", head, maxsplit=1)[-1]
    if not bodies:
        listed, *rows = re.split(r"\n(?=[ \t]*[-+.\d])", listed, maxsplit=1)
        bodies = ["".join(rows)]
    names = [quoted or plain for quoted, plain in re.findall(r'"([^"]*)"|([^\s,"]+)', listed)]
    if not names or len(set(names)) < len(names):
        raise InputError("its VARIABLES must be listed, each with a name of its own.")
    zones: list[Zone] = []
    for number, body in enumerate(bodies, start=1):
        with located(f"zone {number}"):
            zones.append(read_zone(body, len(names), zones))
    # Zones of fewer dimensions are the boundaries of the others.
    top = max(zone.corners.shape[1] for zone in zones)
    zones = [zone for zone in zones if zone.corners.shape[1] == top]
    if len({zone.centred != set() for zone in zones}) > 1:
        raise InputError("some zones hold values on nodes, and others on cells; save them alike.")
    # A static zone has no time, unless its writer gave times but no strands.
    is_timed = len({zone.time for zone in zones if zone.is_static}) > 1
    by_time: dict[float | None, list[xr.Dataset]] = {}
    for zone in zones:
        time = None if zone.is_static and not is_timed else zone.time
        by_time.setdefault(time, []).append(_cells(zone, names))
    always = by_time.pop(None, [])
    if not by_time:
        return list(_snapshots(always))
    return [
        snapshot.assign_coords(time=time)
        for time, parts in by_time.items()
        for snapshot in _snapshots([*always, *parts])
    ]


def _snapshots(parts: list[xr.Dataset]) -> Iterator[xr.Dataset]:
    """Zones join, until one lies on the same points as an earlier one: that starts the next."""
    axes = [name for axis in AXES if (name := named(axis, map(str, parts[0])))]
    joined: dict[object, xr.Dataset] = {}
    for number, part in enumerate(parts):
        place = b"".join(part[axis].values.tobytes() for axis in axes) or number
        if place in joined:
            yield xr.concat(list(joined.values()), "cell")
            joined = {}
        joined[place] = part
    yield xr.concat(list(joined.values()), "cell")


def _cells(zone: Zone, names: list[str]) -> xr.Dataset:
    """The elements if any field is centred on them, or else the nodes; with their sizes."""
    fields = dict(zip(names, zone.columns, strict=True))
    nodal = [name for place, name in enumerate(names) if place not in zone.centred]
    axes = [fields[name] for axis in AXES if (name := named(axis, nodal))]
    dimensions = zone.corners.shape[1].bit_length() - 1
    is_sized = 0 < dimensions <= len(axes)
    shares = np.ones(zone.corners.shape)
    if is_sized:
        shares = corner_shares(np.column_stack(axes)[zone.corners]) + 1e-300
    if zone.centred:
        sizes = shares.sum(axis=1)
        weights = shares / sizes[:, None]
        fields |= {name: (fields[name][zone.corners] * weights).sum(axis=1) for name in nodal}
    else:
        sizes = np.bincount(zone.corners.ravel(), shares.ravel(), len(zone.columns[0]))
    data = xr.Dataset({name: ("cell", values) for name, values in fields.items()})
    if is_sized and not named("volume", names):
        data["volume"] = "cell", with_floor(sizes), {"dimensions": dimensions}
    return data.assign_attrs(format="Tecplot")
