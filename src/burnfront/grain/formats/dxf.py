"""Sections to and from DXF drawings."""

import logging
from pathlib import Path
from typing import Any

import ezdxf
import numpy as np
from ezdxf import units
from ezdxf.enums import InsertUnits

from burnfront.errors import InputError, argument, located, unknown
from burnfront.grain.entries import check_size, how_to_give, metres_in
from burnfront.grain.formats.drawn_case import without_case
from burnfront.grain.formats.dxf_entities import curves_of
from burnfront.grain.formats.joining import join
from burnfront.grain.plane.drawing import MAX_VERTICES, Drawing, check_limits
from burnfront.grain.plane.fronts import port_loops
from burnfront.grain.plane.outline import Loop
from burnfront.grain.shape import Section
from burnfront.store import PathLike, atomic_path

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # its remarks are not for users

_SURVEY_FOOT = 1200 / 3937
_METRES = {8: 0.0254e-6, 9: 0.0254e-3, 21: _SURVEY_FOOT, 22: _SURVEY_FOOT / 12}
_METRES |= {23: 3 * _SURVEY_FOOT, 24: 5280 * _SURVEY_FOOT}
"""The values of $INSUNITS that ezdxf has no size for."""


def read_dxf(
    path: PathLike,
    outer_radius: float | None = None,
    *,
    unit: str | None = None,
    outer_circle: str | None = None,
) -> tuple[Drawing, float]:
    """The ports and islands that a drawing outlines, and the case's radius [m].

    A circle around all else is the case, and gives its axis and `outer_radius` [m]; pass
    `outer_circle="port"` if it is not. Without a case the axis is the drawing's origin.
    `unit` replaces the drawing's own.
    """
    if outer_circle is not None and str(outer_circle).lower() not in ("case", "port"):
        raise unknown("outer_circle", str(outer_circle), ("case", "port"))
    with located(path):
        paths, is_own = _paths(Path(path), unit)
        loops = join(paths)
        if str(outer_circle).lower() != "port":
            loops, outer_radius = without_case(loops, outer_radius, may_have_liner=not is_own)
        drawing = Drawing.from_loops(loops)
        if outer_radius is None:
            cure = f"draw one, or give {argument('outer_radius')}"
            raise InputError(f"no circle around the port shows the case; {cure}.")
        drawing.check_inside(outer_radius)
        return drawing, outer_radius


def _paths(path: Path, unit: str | None) -> tuple[list[Loop], bool]:
    """The curves [m], and whether they are laid out as `write_dxf` does it."""
    check_size(path)
    try:
        document = ezdxf.readfile(path)
        paths, vertices = [], 0
        for curve in curves_of(document):
            paths.append(curve)
            if (vertices := vertices + len(curve)) > MAX_VERTICES:
                break  # refused below, before more splines are cut into chords
    except InputError:
        raise
    except Exception as error:  # ezdxf raises many unrelated types on a damaged file
        raise InputError("damaged, or not a DXF drawing; save it again as DXF.") from error
    scale = _scale(document, path) if unit is None else metres_in(unit)
    paths = [each * (scale, scale, 1) for each in paths]
    if paths:
        check_limits([np.concatenate(paths)])
    layers = [
        entity.dxf.get("layer") for entity in document.modelspace().query("CIRCLE LWPOLYLINE")
    ]
    return paths, layers == ["CASE", *["PORT"] * (len(paths) - 1)]


def _scale(document: Any, path: Path) -> float:
    # For a file without a header, ezdxf makes one up that says metres.
    code = document.header.get("$INSUNITS", 0) if b"$INSUNITS" in path.read_bytes() else 0
    try:
        return _METRES.get(code) or 1 / units.conversion_factor(
            InsertUnits.Meters, InsertUnits(code)
        )
    except (TypeError, ValueError) as error:
        cure = f"set them there, or {how_to_give('unit', 'mm')}"
        raise InputError(f"the drawing states no units ($INSUNITS); {cure}.") from error


def write_dxf(path: PathLike, section: Section) -> None:
    """Write the case and the port at ignition, in millimetres, with arcs as arcs."""
    document = ezdxf.new("R2010", units=units.MM)
    space = document.modelspace()
    for layer in ("CASE", "PORT"):
        document.layers.add(layer)
    space.add_circle((0, 0), section.outer_radius * 1e3, dxfattribs={"layer": "CASE"})
    for loop in port_loops(section):
        rows = (loop * (1e3, 1e3, 1)).tolist()
        space.add_lwpolyline(rows, format="xyb", close=True, dxfattribs={"layer": "PORT"})
    with atomic_path(path) as partial:
        document.saveas(partial)
