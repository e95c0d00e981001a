"""Sections to and from DXF drawings."""

import logging
from pathlib import Path
from typing import Any

import ezdxf
import numpy as np
from ezdxf import units
from ezdxf.enums import InsertUnits

from burnfront.errors import InputError, located, unknown
from burnfront.grain.entries import check_size, metres_in
from burnfront.grain.formats.dxf_entities import curves_of
from burnfront.grain.formats.joining import join
from burnfront.grain.plane.drawing import Drawing, check_limits
from burnfront.grain.plane.fronts import port_loops
from burnfront.grain.plane.outline import Loop, corners, flatten
from burnfront.grain.shape import Section
from burnfront.grain.shapes.custom import Custom
from burnfront.store import PathLike, atomic_path

_SAME_RADIUS = 2e-3
logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # its remarks are not for users


def read_dxf(
    path: PathLike,
    outer_radius: float | None = None,
    *,
    unit: str | None = None,
    outer_circle: str | None = None,
) -> Custom:
    """The section whose ports and islands a drawing outlines.

    A circle around all else is the case, and gives its axis and `outer_radius` [m]; pass
    `outer_circle="port"` if it is not. Without a case the axis is the drawing's origin.
    `unit` replaces the drawing's own.
    """
    if outer_circle is not None and str(outer_circle).lower() not in ("case", "port"):
        raise unknown("outer_circle", str(outer_circle), ("case", "port"))
    with located(path):
        loops = join(_paths(Path(path), unit))
        if str(outer_circle).lower() != "port":
            loops, outer_radius = _without_case(loops, outer_radius)
        drawing = Drawing.from_loops(loops)
        if outer_radius is None:
            raise InputError(
                "no circle around the port shows the case; draw one, or give outer_radius."
            )
        return Custom(port=drawing, outer_radius=outer_radius, source=Path(path))


def _paths(path: Path, unit: str | None) -> list[Loop]:
    check_size(path)
    try:
        document = ezdxf.readfile(path)
        paths = list(curves_of(document))
    except InputError:
        raise
    except Exception as error:  # ezdxf raises many unrelated types on a damaged file
        raise InputError("damaged, or not a DXF drawing; save it again as DXF.") from error
    scale = _scale(document, path) if unit is None else metres_in(unit)
    paths = [each * (scale, scale, 1) for each in paths]
    if paths:
        check_limits([np.concatenate(paths)])
    return paths


def _scale(document: Any, path: Path) -> float:
    # For a file without a header, ezdxf makes one up that says metres.
    code = document.header.get("$INSUNITS", 0) if b"$INSUNITS" in path.read_bytes() else 0
    try:
        return 1 / units.conversion_factor(InsertUnits.Meters, InsertUnits(code))
    except (TypeError, ValueError) as error:
        raise InputError(
            "the drawing states no units ($INSUNITS); set them in the drawing, or give "
            'unit = "mm" (--unit mm) or whichever they are.'
        ) from error


def _circle(loop: Loop) -> tuple[complex, float] | None:
    """A loop's centre and radius, if it is a circle."""
    if len(loop) < 2 or not loop[:, 2].all():
        return None
    (start, end), bulge = corners(loop[:2]), loop[0, 2]
    centre = (start + end) / 2 + 1j * (end - start) * (1 - bulge**2) / (4 * bulge)
    radii = abs(corners(flatten(loop)) - centre)
    return (centre, float(radii[0])) if np.ptp(radii) < 1e-4 * radii[0] else None


def _without_case(loops: list[Loop], given: float | None) -> tuple[list[Loop], float | None]:
    circles = [(circle, i) for i, loop in enumerate(loops) if (circle := _circle(loop))]
    if len(loops) < 2 or not circles:
        return loops, given
    (centre, radius), index = max(circles, key=lambda found: found[0][1])
    rest = [loop - (centre.real, centre.imag, 0) for i, loop in enumerate(loops) if i != index]
    if given is not None and abs(radius / given - 1) < _SAME_RADIUS:
        return rest, given
    if max(abs(corners(flatten(loop))).max() for loop in rest) > radius * (1 + _SAME_RADIUS):
        return loops, given
    if given is not None:
        raise InputError(
            f"its outer circle has a radius of {radius * 1e3:g} mm, and outer_radius is "
            f"{given * 1e3:g} mm. If that circle is the case, leave outer_radius out; if it is a "
            'port with an island, add outer_circle = "port" to the grain file.'
        )
    return rest, radius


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
