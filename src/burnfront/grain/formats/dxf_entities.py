"""A DXF drawing's curves, as open paths of x, y and bulge in the drawing's own units."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats
from burnfront.grain.plane.outline import polygon

MAX_ENTITIES = 100_000
MAX_NESTING = 16
_SAG = 2e-6
"""Ellipses and splines become chords that stray this share of their size at most."""
_BROKEN_LINES = ("ACAD_ISO", "BORDER", "CENTER", "DASH", "DIVIDE", "DOT", "HIDDEN", "PHANTOM")
"""The standard line types with gaps, for a drawing that uses one and does not define it."""
_DASH = 49
"""The group code of each length in a line type's pattern; a gap's is below zero."""


def curves_of(document: Any) -> Iterator[Floats]:
    """What is drawn in model space, but not notes, hatching, broken lines or hidden layers."""
    if _count(document.modelspace(), 0, {}) > MAX_ENTITIES:
        raise InputError(f"it holds over {MAX_ENTITIES:,} entities, the limit.")
    for entity in _visible(document, document.modelspace(), "0", "CONTINUOUS"):
        kind = entity.dxftype()
        if kind == "LINE":
            yield _chords([entity.dxf.start, entity.dxf.end])
        elif kind in ("CIRCLE", "ARC"):
            yield _seen_from_above(entity, _arc(entity))
        elif kind in ("LWPOLYLINE", "POLYLINE") and len(entity):
            yield _polyline(entity)
        elif kind in ("ELLIPSE", "SPLINE"):
            size = np.ptp(_chords(entity.flattening(math.inf, 8)), axis=0).max()
            if size > 0:
                yield _chords(entity.flattening(_SAG * size))
        elif kind in ("REGION", "3DSOLID", "BODY", "MESH"):
            raise InputError(f"its {kind} cannot be read; explode it into lines and arcs.")


def _count(entities: Iterable[Any], depth: int, known: dict[tuple[str, int], int]) -> int:
    """The entities once blocks are expanded, which is far slower than counting them."""
    if depth > MAX_NESTING:
        raise InputError(f"blocks are nested over {MAX_NESTING} deep, the limit.")
    total = 0
    for entity in entities:
        total += 1
        if entity.dxftype() == "INSERT":
            if (key := (entity.dxf.name, depth)) not in known:
                known[key] = _count(entity.block() or (), depth + 1, known)
            total += max(entity.mcount, 1) * (known[key] + 1)
    return total


def _visible(
    document: Any, entities: Iterable[Any], block_layer: str, block_linetype: str
) -> Iterator[Any]:
    """In a block, layer 0 and the line type BYBLOCK stand for those of the block's reference."""
    for entity in entities:
        if not entity.dxf.is_supported("layer") or entity.dxf.invisible:
            continue
        name = block_layer if entity.dxf.layer == "0" else entity.dxf.layer
        layer = document.layers.get(name) if name in document.layers else None
        # AutoCAD never prints the layer Defpoints.
        if name.upper() == "DEFPOINTS" or (
            layer is not None and (layer.is_off() or layer.is_frozen())
        ):
            continue
        by_layer = "CONTINUOUS" if layer is None else layer.dxf.linetype
        own = entity.dxf.linetype
        linetype = {"BYLAYER": by_layer, "BYBLOCK": block_linetype}.get(own.upper(), own)
        if entity.dxftype() == "INSERT":
            parts = entity.multi_insert() if entity.mcount > 1 else entity.virtual_entities()
            yield from _visible(document, parts, name, linetype)
        elif not _is_broken(document, linetype):
            yield entity


def _is_broken(document: Any, linetype: str) -> bool:
    """Broken lines are axes, bolt circles and other aids to drawing."""
    if linetype not in document.linetypes:
        return linetype.upper().startswith(_BROKEN_LINES)
    pattern = document.linetypes.get(linetype).pattern_tags.tags
    return any(tag.code == _DASH and tag.value < 0 for tag in pattern)


def _chords(points: Iterable[Any]) -> Floats:
    xyz = np.array([point.xyz for point in points]).reshape(-1, 3)
    if len(xyz) and 0 < np.ptp(xyz[:, :2], axis=0).max() < 100 * np.ptp(xyz[:, 2]):
        x, y, _ = xyz[0]
        raise InputError(f"its curve at ({x:g}, {y:g}) is tilted; draw the port in the x-y plane.")
    return xyz * (1, 1, 0)


def _arc(entity: Any) -> Floats:
    """Two halves, since one bulge cannot hold a full turn."""
    start, span = 0.0, 360.0
    if entity.dxftype() == "ARC":
        start, stop = entity.dxf.start_angle, entity.dxf.end_angle
        span = 0.0 if stop == start else (stop - start) % 360 or 360.0
    angles = np.radians(start + span * np.array([0, 0.5, 1]))
    centre, bulge = complex(*entity.dxf.center.vec2), math.tan(math.radians(span) / 8)
    return polygon(centre + abs(entity.dxf.radius) * np.exp(1j * angles), [bulge, bulge, 0])


def _polyline(entity: Any) -> Floats:
    if entity.dxftype() == "LWPOLYLINE":
        rows = entity.get_points("xyb")
    elif entity.is_2d_polyline or entity.is_3d_polyline:
        drawn = [v.dxf for v in entity.vertices if not v.dxf.flags & v.SPLINE_FRAME_CONTROL_POINT]
        if entity.is_3d_polyline:
            closing = drawn[:1] if entity.is_closed else []
            return _chords(vertex.location for vertex in drawn + closing)
        rows = [(*vertex.location.vec2, vertex.bulge) for vertex in drawn]
    else:
        raise InputError("it holds a 3-D mesh; draw the port's outline in the x-y plane.")
    path = np.array([*rows, rows[0]] if entity.is_closed else rows, dtype=float)
    path[-1, 2] = 0
    return _seen_from_above(entity, path)


def _seen_from_above(entity: Any, path: Floats) -> Floats:
    """A mirrored entity is stored in a plane whose normal points down."""
    up = entity.dxf.extrusion.normalize().z
    if abs(up) < 1 - 1e-9:
        raise InputError(f"its {entity.dxftype()} is tilted; draw the port in the x-y plane.")
    return path if up > 0 else path * (-1, 1, -1)
