"""openMotor's grain types, and the shapes that they are."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np

from burnfront.errors import InputError, located, unknown
from burnfront.grain import SHAPES, Custom, Grain, Section, Shape
from burnfront.grain.entries import rows

_CORE = {"coreDiameter": "core_radius"}
_TYPES = {
    "BATES": ("tube", _CORE),
    "Moon Burner": ("moon", _CORE | {"coreOffset": "offset"}),
    "Finocyl": (
        "finocyl",
        _CORE
        | {"numFins": "fins", "finWidth": "fin_width", "finLength": "fin_length"}
        | {"invertedFins": "inverted"},
    ),
    "Star Grain": (
        "pointed_star",
        {"numPoints": "points", "pointLength": "point_length", "pointWidth": "point_width"},
    ),
    "X Core": ("x", {"slotWidth": "slot_width", "slotLength": "slot_length"}),
    "C Grain": ("c", {"slotWidth": "slot_width", "slotOffset": "slot_offset"}),
    "D Grain": ("d", {"slotOffset": "slot_offset"}),
    "Rod and Tube": (
        "rod_and_tube",
        _CORE | {"rodDiameter": "rod_radius", "supportDiameter": "support_radius"},
    ),
    "Conical": ("cone", {"forwardCoreDiameter": "forward_radius", "aftCoreDiameter": "aft_radius"}),
    "End Burner": ("end_burner", {}),
    "Custom Grain": ("custom", {}),
}
GRAIN_KEYS = {"diameter", "length", "inhibitedEnds", "dxfUnit", "points"}.union(
    *(keys for _, keys in _TYPES.values())
)
_BY_LOWER_CASE = {name.lower(): name for name in _TYPES}
_BY_SHAPE = {shape: name for name, (shape, _) in _TYPES.items()}
_ENDS = {"neither": "Neither", "forward": "Top", "aft": "Bottom", "both": "Both"}
_UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 1 / 39.37, "ft": 1 / 3.28}
"""As openMotor rounds them."""


def number(block: Mapping[str, Any], key: str, default: float | None = None) -> float:
    """An entry that must be a number. YAML takes `1e-5`, without a point, for text."""
    entry = block.get(key, default)
    if entry is None:
        raise InputError(f"{key} is missing.")
    if isinstance(entry, bool) and not isinstance(default, bool):
        raise InputError(f"{key} must be a number, not {str(entry).lower()}.")
    try:
        return float(entry)
    except (TypeError, ValueError, OverflowError) as error:
        what = repr(entry)[:40] if isinstance(entry, str) else f"a {type(entry).__name__}"
        raise InputError(f"{key} must be a number, not {what}.") from error


def word(block: Mapping[str, Any], key: str, default: str = "") -> str:
    """An entry that must be text."""
    entry = block.get(key)
    if isinstance(entry, list | dict):
        raise InputError(f"{key} must be a word, not a {type(entry).__name__}.")
    return default if entry is None else str(entry).strip()


def check_spelling(block: Mapping[str, Any], known: Collection[str]) -> None:
    """Other versions' keys are ignored, but not a slip that would leave a default in its place."""
    absent = {key.lower(): key for key in known if key not in block}
    for key in block.keys() - known if absent else ():
        if meant := get_close_matches(key[:40].lower(), absent, 1, 0.9):
            raise InputError(f"unknown key {key!r:.40}; did you mean {absent[meant[0]]!r}?")


def _scale(key: str) -> float:
    return 2.0 if key.endswith("iameter") else 1.0


def grain_from_ric(kind: str, properties: Mapping[str, Any]) -> Grain:
    if kind.lower() not in _BY_LOWER_CASE:
        raise unknown("grain type", kind, _TYPES)
    name, keys = _TYPES[_BY_LOWER_CASE[kind.lower()]]
    check_spelling(properties, [*keys, "inhibitedEnds", "dxfUnit"])
    defaults = {variable.name: variable.default for variable in SHAPES[name].variables()}
    values: dict[str, Any] = {
        ours: number(properties, key, defaults[ours]) / _scale(key)
        for key, ours in {"diameter": "outer_radius", **keys}.items()
    }
    if name == "custom":
        values["port"] = _port(properties)
    inhibited = "" if name == "end_burner" else word(properties, "inhibitedEnds")
    shape = SHAPES[name](**values)
    return Grain(shape=shape, length=number(properties, "length"), inhibited=inhibited)


def _port(properties: Mapping[str, Any]) -> Any:
    import shapely

    from burnfront.grain.plane.drawing import MAX_VERTICES

    unit, outlines = word(properties, "dxfUnit", "m").lower(), properties.get("points")
    if unit not in _UNITS:
        raise unknown("dxfUnit", unit, _UNITS)
    with located("points"):
        if not isinstance(outlines, list) or not all(isinstance(each, list) for each in outlines):
            raise InputError("must be a list of polygons.")
        if sum(map(len, outlines)) > MAX_VERTICES:
            raise InputError(f"more than {MAX_VERTICES:,}, the limit.")
        rings = [rows(each, range(2, 6), "[x, y]")[:, :2] for each in outlines if len(each) > 2]
    polygons = [shapely.Polygon(ring * _UNITS[unit]) for ring in rings]
    whole = shapely.make_valid(polygons, method="structure", keep_collapsed=False)
    # Outlines that double back leave specks, which snapping to a nanometre removes.
    port = shapely.union_all(whole, grid_size=1e-9)
    return shapely.Polygon() if port.is_empty else port


def grain_to_ric(grain: Grain) -> dict[str, Any]:
    """A section that openMotor lacks becomes a custom grain."""
    shape = grain.shape
    if not grain.is_prism and (grain.taper != 1 or grain.forward_dome or grain.aft_dome):
        raise InputError("openMotor has no taper or dome; save the motor as .toml.")
    kind = _BY_SHAPE.get(shape.name, "Custom Grain")
    properties: dict[str, Any] = {"length": grain.length}
    for key, ours in {"diameter": "outer_radius", **_TYPES[kind][1]}.items():
        value = getattr(shape, ours)
        properties[key] = value if _scale(key) == 1 else value * _scale(key)
    if kind == "Custom Grain":
        properties |= {"dxfUnit": "m", "points": _outlines(shape)}
    if kind != "End Burner":
        properties["inhibitedEnds"] = _ENDS[grain.inhibited]
    elif grain.inhibited != "forward":
        raise InputError("openMotor's end burner burns only aft; save the motor as .toml.")
    return {"type": kind, "properties": properties}


def _outlines(shape: Shape) -> list[list[tuple[float, ...]]]:
    from burnfront.grain import fronts

    if not isinstance(shape, Section):
        raise InputError(f"openMotor has no {shape.name} grain; save the motor as .toml.")
    if isinstance(shape, Custom):
        polygons = shape.drawing.polygons
        rings = [np.array(polygon.exterior.coords) for polygon in polygons]
        fits = not any(polygon.interiors for polygon in polygons)
    else:
        rings = fronts(shape)
        # A front that is open ends at the case, and one that runs clockwise is an island's.
        fits = all(
            np.allclose(ring[0], ring[-1], rtol=0, atol=1e-9)
            and ring[:-1, 0] @ ring[1:, 1] > ring[1:, 0] @ ring[:-1, 1]
            for ring in rings
        )
    if not fits:
        raise InputError(
            "openMotor's custom grain takes only closed ports without islands; save the motor "
            "as .toml."
        )
    return [[tuple(point) for point in ring[:-1].tolist()] for ring in rings]
