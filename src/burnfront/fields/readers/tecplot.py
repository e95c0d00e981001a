"""Tecplot's ASCII files: ordered and finite-element zones, packed by point or by block."""

import math
import re
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from burnfront.errors import InputError, located
from burnfront.fields.geometry import among_corners, spanned, with_floor
from burnfront.fields.layout import AXES, Floats
from burnfront.fields.names import named
from burnfront.fields.options import ReadOptions

_SETTING = re.compile(r'[\s,]*(?:AUXDATA\s+)?([A-Za-z][\w.]*)\s*=\s*("[^"]*"|\([^)]*\)|[^\s,]+)')
_ASIDE = re.compile(
    r"(?mi)^[ \t]*(#|(DATASET|VAR)AUXDATA|TEXT\s|(TITLE|FILETYPE)\s*=(?!.*VARIABLES)).*$"
)
_REPEAT = re.compile(r"\b(\d+)\*(\S+)")
"""3*0.5 stands for 0.5 0.5 0.5."""
_MOST_REPEATED = 2**30
# An element's corners in the order of a binary count, with repeats where it has fewer.
_ELEMENTS = {
    "LINESEG": [0, 1],
    "TRIANGLE": [0, 1, 2, 2],
    "QUADRILATERAL": [0, 1, 3, 2],
    "TETRAHEDRON": [0, 1, 2, 2, 3, 3, 3, 3],
    "BRICK": [0, 1, 3, 2, 4, 5, 7, 6],
}


@dataclass(frozen=True)
class _Zone:
    time: float | None
    nodal: dict[str, Floats]
    centred: dict[str, Floats]
    corners: NDArray[Any]
    """The nodes of each element, `(elements, 2 ** dimensions)`."""
    shrink: float
    """An element's size over that spanned by its mean edges."""


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if text.startswith("#!TDV"):
        raise InputError("this is binary Tecplot; save it as ASCII (.dat).")
    text = _ASIDE.sub("", text)
    head, *bodies = re.split(r"(?mi)^[ \t]*ZONE\b", text)
    listed = re.split(r"(?i)variables\s*=", head, maxsplit=1)[-1]
    if not bodies:
        listed, *rows = re.split(r"\n(?=[ \t]*[-+.\d])", listed, maxsplit=1)
        bodies = ["".join(rows)]
    names = [quoted or plain for quoted, plain in re.findall(r'"([^"]*)"|([^\s,"]+)', listed)]
    if not names or len(set(names)) < len(names):
        raise InputError("its VARIABLES must be listed, each with a name of its own.")
    zones: list[_Zone] = []
    for number, body in enumerate(bodies, start=1):
        with located(f"zone {number}"):
            zones.append(_zone(body, names))
    # Zones of fewer dimensions are the boundaries of the others.
    top = max(zone.corners.shape[1] for zone in zones)
    zones = sorted((z for z in zones if z.corners.shape[1] == top), key=lambda z: z.time or 0)
    snapshots = []
    for time, own in groupby(zones, lambda zone: zone.time):
        parts = [_cells(zone).assign_attrs(format="Tecplot") for zone in own]
        if time is not None:
            snapshots.append(xr.concat(parts, "cell").assign_coords(time=time))
        else:
            snapshots += parts if _in_one_place(parts) else [xr.concat(parts, "cell")]
    return snapshots


def _in_one_place(parts: list[xr.Dataset]) -> bool:
    """Zones on the same points are snapshots, though the file gives no times."""
    axes = [name for axis in AXES if (name := named(axis, map(str, parts[0])))]
    return bool(axes) and all(part[axes].equals(parts[0][axes]) for part in parts)


def _zone(body: str, names: list[str]) -> _Zone:
    settings, start = {}, 0
    while match := _SETTING.match(body, start):
        settings[match[1].upper()], start = match[2].upper(), match.end()
    if {"VARSHARELIST", "CONNECTIVITYSHAREZONE", "PASSIVEVARLIST", "D"} & settings.keys():
        raise InputError("it shares or leaves out data; save the file with sharing turned off.")
    try:
        return _unpack(settings, _numbers(body[start:]), names)
    except InputError:
        raise
    except (ValueError, LookupError) as error:
        raise InputError(f"its header or numbers cannot be read ({error}).") from error


def _numbers(text: str) -> Floats:
    text = text.translate(str.maketrans(",Dd", " ee"))
    if "*" in text:
        if sum(int(count) * len(value) for count, value in _REPEAT.findall(text)) > _MOST_REPEATED:
            raise InputError(f"its repeats unpack to over {_MOST_REPEATED >> 30} GiB, the limit.")
        text = _REPEAT.sub(lambda run: f"{run[2]} " * int(run[1]), text)
    return np.fromstring(text.strip(), sep=" ")


def _unpack(settings: dict[str, str], values: Floats, names: list[str]) -> _Zone:
    kind = settings.get("ET") or settings.get("ZONETYPE", "ORDERED").removeprefix("FE")
    if kind == "ORDERED":
        shape = [int(settings.get(axis, 1)) for axis in "KJ"]
        shape.append(int(settings.get("I", -(-len(values) // len(names)))))
        if min(shape) < 1:
            raise InputError("it holds no points.")
        shape = [size for size in shape if size > 1]
        nodes, elements, width = math.prod(shape), math.prod(size - 1 for size in shape), 0
    elif kind in _ELEMENTS:
        nodes = int(settings.get("N") or settings["NODES"])
        elements, width = int(settings.get("E") or settings["ELEMENTS"]), max(_ELEMENTS[kind]) + 1
    else:
        raise InputError(f"zones of type {kind} cannot be read; export them as VTK.")
    centred = _centred(settings.get("VARLOCATION", ""), len(names))
    sizes = [elements if place in centred else nodes for place in range(len(names))]
    if len(values) != (needed := sum(sizes) + elements * width):
        raise InputError(f"it has {len(values):,} numbers, not {needed:,}; was it cut short?")
    *columns, links = np.split(values, np.cumsum(sizes))
    if not centred and "BLOCK" not in settings.get(
        "DATAPACKING", settings.get("F", _packing(settings))
    ):
        columns = list(values[: sum(sizes)].reshape(nodes, -1).T)
    if width:
        corners = links.astype(int).reshape(-1, width)[:, _ELEMENTS[kind]] - 1
        if corners.min() < 0 or corners.max() >= nodes:
            raise InputError("an element names a node that does not exist.")
    else:
        boxes = sliding_window_view(np.arange(nodes).reshape(shape), [2] * len(shape))
        corners = boxes.reshape(elements, -1)
    fields = list(enumerate(zip(names, columns, strict=True)))
    return _Zone(
        float(settings["SOLUTIONTIME"]) if "SOLUTIONTIME" in settings else None,
        dict(field for place, field in fields if place not in centred),
        dict(field for place, field in fields if place in centred),
        corners,
        4 / 3 if kind == "TETRAHEDRON" else 1,
    )


def _packing(settings: dict[str, str]) -> str:
    """Files that name no packing are by point, unless they use the newer keywords."""
    return "BLOCK" if "ZONETYPE" in settings else "POINT"


def _centred(locations: str, count: int) -> set[int]:
    """The variables of `([3-5,7]=CELLCENTERED)`, from 0."""
    spans = re.findall(r"(\d+)(?:-(\d+))?", ",".join(re.findall(r"\[([^]]*)\]\s*=\s*C", locations)))
    return {i for low, high in spans for i in range(int(low) - 1, min(int(high or low), count))}


def _cells(zone: _Zone) -> xr.Dataset:
    """The elements if any field is centred on them, or else the nodes; with their sizes."""
    fields = zone.nodal
    if zone.centred:
        fields = {name: nodal[zone.corners].mean(axis=1) for name, nodal in fields.items()}
    data = xr.Dataset({name: ("cell", values) for name, values in (fields | zone.centred).items()})
    axes = [zone.nodal[name] for axis in AXES if (name := named(axis, zone.nodal))]
    dimensions = zone.corners.shape[1].bit_length() - 1
    if not 0 < dimensions <= len(axes) or named("volume", map(str, data)):
        return data
    points = np.column_stack(axes)[zone.corners].reshape(-1, *[2] * dimensions, len(axes))
    inner = tuple(range(1, dimensions + 1))
    edges = np.stack([np.diff(points, axis=dim).mean(axis=inner) for dim in inner], axis=1)
    sizes = zone.shrink * spanned(edges)
    if not zone.centred:
        sizes = among_corners(sizes, 2**dimensions, zone.corners.ravel(), data.sizes["cell"])
    return data.assign(volume=("cell", with_floor(sizes), {"dimensions": dimensions}))
