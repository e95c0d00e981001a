"""One zone of a Tecplot ASCII file: ordered or of finite elements, packed by point or by block."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.fields.chunks import unreadable_as_error
from burnfront.fields.layout import Floats

_SETTING = re.compile(
    r'[\s,]*(AUXDATA\s+)?([A-Za-z][\w.]*)\s*=\s*("(?:\\.|[^"\\])*"|\([^)]*\)|\[[^]]*\]|[^\s,]+)'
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
class Zone:
    time: float | None
    is_static: bool
    """Whether it belongs to no strand of times."""
    columns: list[Floats]
    centred: set[int]
    """The variables that lie on elements, not on nodes."""
    corners: NDArray[Any]
    """The nodes of each element, `(elements, 2 ** dimensions)`."""


def read_zone(body: str, count: int, earlier: Sequence[Zone]) -> Zone:
    """A zone of `count` variables, from the text after its keyword."""
    settings, start = {}, 0
    while match := _SETTING.match(body, start):
        start = match.end()
        if not match[1]:
            settings[match[2].upper()] = match[3].upper()
    with unreadable_as_error("its header or numbers cannot be read"):
        return _unpack(settings, body[start:], count, earlier)


def _numbers(text: str) -> Floats:
    text = text.translate(str.maketrans(",Dd", " ee"))
    if "*" in text:
        if sum(int(count) * len(value) for count, value in _REPEAT.findall(text)) > _MOST_REPEATED:
            raise InputError(f"its repeats unpack to over {_MOST_REPEATED >> 30} GiB, the limit.")
        text = _REPEAT.sub(lambda run: f"{run[2]} " * int(run[1]), text)
    return np.fromstring(text.strip(), sep=" ")


def _unpack(settings: dict[str, str], text: str, count: int, earlier: Sequence[Zone]) -> Zone:
    if int(settings.get("FACENEIGHBORCONNECTIONS", 0)):
        raise InputError("it lists its faces' neighbours; save it without them, or as VTK.")
    values, (shared, linked) = _numbers(text), _sources(settings, count, earlier)
    passive = _listed(settings.get("PASSIVEVARLIST", ""), count)
    stored = [place for place in range(count) if place not in {*shared, *passive}]
    located = re.findall(r"\[([^]]*)\]\s*=\s*C", settings.get("VARLOCATION", ""))
    centred = _listed(",".join(located), count) - shared.keys()
    centred |= {place for place, zone in shared.items() if place in zone.centred}
    kind = settings.get("ET") or settings.get("ZONETYPE", "ORDERED").removeprefix("FE")
    if kind == "ORDERED":
        shape = [int(settings.get(axis, 1)) for axis in "KJ"]
        shape.append(int(settings.get("I", -(-len(values) // max(len(stored), 1)))))
        if min(shape) < 1:
            raise InputError("it holds no points.")
        shape = [size for size in shape if size > 1]
        nodes, elements, width = math.prod(shape), math.prod(size - 1 for size in shape), 0
    elif kind in _ELEMENTS:
        nodes = int(settings.get("N") or settings["NODES"])
        elements = int(settings.get("E") or settings["ELEMENTS"])
        width = 0 if linked else max(_ELEMENTS[kind]) + 1
    else:
        raise InputError(f"zones of type {kind} cannot be read; export them as VTK.")
    sizes = [elements if place in centred else nodes for place in range(count)]
    own_sizes = [sizes[place] for place in stored]
    if len(values) != (needed := sum(own_sizes) + elements * width):
        raise InputError(f"it has {len(values):,} numbers, not {needed:,}; was it cut short?")
    *own, links = np.split(values, np.cumsum(own_sizes, dtype=int))
    if own and not centred & {*stored} and _is_by_point(settings, text, np.array(own)):
        own = list(values[: sum(own_sizes)].reshape(nodes, -1).T)
    given = dict(zip(stored, own, strict=True)) | {i: z.columns[i] for i, z in shared.items()}
    if not given or any(len(given[place]) != sizes[place] for place in given):
        raise InputError("it shares variables with a zone of another size, or holds none.")
    if kind == "ORDERED":
        boxes = sliding_window_view(np.arange(nodes).reshape(shape), [2] * len(shape))
        corners = boxes.reshape(elements, -1)
    else:
        corners = (
            linked.corners
            if linked
            else links.astype(int).reshape(-1, width)[:, _ELEMENTS[kind]] - 1
        )
        if len(corners) != elements or corners.min() < 0 or corners.max() >= nodes:
            raise InputError("an element names a node that does not exist.")
    # Tecplot takes a passive variable for zero.
    columns = [given.get(place, np.broadcast_to(0.0, sizes[place])) for place in range(count)]
    time = float(settings["SOLUTIONTIME"]) if "SOLUTIONTIME" in settings else None
    return Zone(time, settings.get("STRANDID") == "0", columns, centred, corners)


def _sources(
    settings: dict[str, str], count: int, earlier: Sequence[Zone]
) -> tuple[dict[int, Zone], Zone | None]:
    """The zone that each shared variable comes from, and that which the elements do."""

    def zone(number: str) -> Zone:
        if not 1 <= int(number or len(earlier)) <= len(earlier):
            raise InputError("it shares data with a zone that does not come before it.")
        return earlier[int(number or len(earlier)) - 1]

    lists = re.findall(r"\[([^]]*)\]\s*(?:=\s*(\d+))?", settings.get("VARSHARELIST", ""))
    shared = {place: zone(source) for places, source in lists for place in _listed(places, count)}
    duplicated = settings.get("D", "")  # the older way to share, with the zone before
    shared |= {place: zone("") for place in _listed(duplicated, count)}
    source = settings.get("CONNECTIVITYSHAREZONE", "" if "FECONNECT" in duplicated else None)
    return shared, None if source is None else zone(source)


def _listed(text: str, count: int) -> set[int]:
    """The variables of `3-5,7`, from 0."""
    spans = re.findall(r"(\d+)(?:\s*-\s*(\d+))?", text)
    return {i for low, high in spans for i in range(int(low) - 1, min(int(high or low), count))}


def _is_by_point(settings: dict[str, str], text: str, blocks: Floats) -> bool:
    """Tecplot's default packing has changed, so where none is named, the numbers must show it.

    Read rightly, each variable changes little from node to node; and lines end between records.
    """
    if packing := settings.get("DATAPACKING", settings.get("F")):
        return "BLOCK" not in packing
    count, nodes = blocks.shape
    if 1 in blocks.shape or not settings.keys() & {"I", "N", "NODES"}:
        return True
    sizes = np.log(np.abs(np.nan_to_num(blocks)) + 1e-6)
    by_block, by_point = (np.abs(np.diff(one)).sum() for one in (sizes, sizes.reshape(nodes, -1).T))
    ends = np.cumsum([len(_numbers(line)) for line in text.splitlines() if line.strip()])
    has_points = np.isin(count * np.arange(1, nodes + 1), ends).all()
    has_blocks = np.isin(nodes * np.arange(1, count + 1), ends).all()
    if has_points and (by_point < by_block / 2 or (not has_blocks and by_point <= by_block)):
        return True
    if by_block < by_point / 2 or (has_blocks and not has_points and by_block <= by_point):
        return False
    raise InputError(
        "it does not say how its numbers are packed, and they do not show it; add "
        "DATAPACKING=POINT or DATAPACKING=BLOCK to its ZONE line."
    )
