"""Grain files: TOML with a `[grain]` table, in which every length carries its unit."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from burnfront.documents import known_entries, read_toml, table_entries
from burnfront.errors import InputError, check_version, located, unknown
from burnfront.grain.grain import Grain
from burnfront.grain.shape import SHAPES, Section, Shape
from burnfront.store import PathLike, write_text

VERSION = 1
"""Of the grain file's format. A file that names none has the first."""
_DRAWN = {".dxf": ("custom", "drawing"), ".stl": ("mesh", "mesh")}
"""The shape and the entry that a file of this kind stands for."""
_ADVICE = (
    (
        ".step .stp .iges .igs .sldprt .ipt .f3d .fcstd .x_t .sat .scad .3mf .obj .ply .glb",
        "Export the propellant or the port as STL, or its cross-section as DXF.",
    ),
    (".dwg .svg .pdf", "Save the drawing as DXF."),
    (".ric", "It is openMotor's motor file, which `burnfront motor simulate` reads."),
    (".eng .rse", "It is a thrust curve, which holds no grain."),
)


def shape_named(name: object) -> type[Shape]:
    """The shape that files call `name`, in any letter case."""
    key = str(name).strip().lower().replace(" ", "_").replace("-", "_")
    key = "tube" if key == "bates" else key
    if key not in SHAPES:
        raise unknown("shape", str(name), SHAPES)
    return SHAPES[key]


def grain_from_table(table: Mapping[str, Any], folder: Path | None = None) -> Shape | Grain:
    """What a `[grain]` table describes: a section or, if it has a length, a grain.

    Drawings and meshes that it names are sought from `folder`; without one it may name none.
    """
    entries = table_entries(table)
    if "shape" not in entries:
        raise InputError(f"no shape is given; add one of {', '.join(SHAPES)}.")
    kind = shape_named(entries.pop("shape"))
    whole = [*(variable.name for variable in Grain.variables()), "inhibited"]
    known = [*(variable.name for variable in kind.variables()), *kind.geometry_keys, *whole]
    entries = kind.respelled(entries)
    values = kind.parsed(known_entries(entries, f"{kind.name} variable", known))
    values |= kind.read_geometry(entries, values, folder)
    if "length" in values:
        entries.setdefault("length", f"{values.pop('length')!r} m")
    is_grain = not issubclass(kind, Section) or any(key in entries for key in whole)
    if missing := kind.missing(values) + (Grain.missing(entries) if is_grain else []):
        raise InputError(f"a {kind.name} also needs {', '.join(missing)}.")
    shape = kind(**values)
    if not is_grain:
        return shape
    return Grain(shape=shape, inhibited=entries.get("inhibited", ""), **Grain.parsed(entries))


def grain_to_table(grain: Shape | Grain, folder: Path | None = None) -> dict[str, Any]:
    """The `[grain]` table that describes a section or a grain, for a file in `folder`."""
    shape = grain.shape if isinstance(grain, Grain) else grain
    table = {"shape": shape.name, **shape.entries()}
    if isinstance(grain, Grain):
        table |= {**grain.entries(), "inhibited": grain.inhibited}
    return table | shape.geometry_entries(folder)


def read_grain(
    path: PathLike, changes: Mapping[str, Any] | None = None, **more: Any
) -> Shape | Grain:
    """The section or the grain in a grain file, a DXF drawing or an STL mesh.

    Parameters
    ----------
    path : path
    changes : dict, optional
        Entries, as a grain file holds them, that add to or replace the file's.
    **more
        The same, as arguments: `read_grain("port.stl", unit="mm", outer_radius="43 mm")`.
    """
    file, changes = Path(path), {**(changes or {}), **more}
    if entries := _DRAWN.get(file.suffix.lower()):
        file.stat()
        return grain_from_table({"shape": entries[0], entries[1]: file.name} | changes, file.parent)
    try:
        document = read_toml(path)
    except InputError as error:
        if file.suffix.lower() == ".toml":
            raise
        advice = next((text for kinds, text in _ADVICE if file.suffix.lower() in kinds.split()), "")
        raise InputError(
            f"{path}: a grain comes from a grain file (.toml), a drawing (.dxf) or a mesh (.stl), "
            f"and this is none of them. {advice}".rstrip()
        ) from error
    with located(path):
        content = table_entries(document)
        check_version(content.pop("version", VERSION), VERSION)
        table = content.pop("grain", None)
        if isinstance(table, list):
            raise InputError("it is a motor file, for `burnfront motor`; a grain file has [grain].")
        if not isinstance(table, dict):
            raise InputError("a grain file needs one [grain] table.")
        if stray := [key for key, entry in content.items() if not isinstance(entry, dict)]:
            raise InputError(f"{stray[0]} stands above [grain]; move it below.")
        replaced = set(map(_as_radius, changes))
        kept = {key: entry for key, entry in table.items() if _as_radius(key) not in replaced}
        return grain_from_table(kept | changes, file.parent)


def _as_radius(key: str) -> str:
    return key.lower().replace("diameter", "radius")


def write_grain(path: PathLike, grain: Shape | Grain) -> None:
    """Write a section or a grain as a grain file (TOML), which `read_grain` reads back."""
    table = grain_to_table(grain, Path(path).parent)
    write_text(path, tomli_w.dumps({"version": VERSION, "grain": table}))
