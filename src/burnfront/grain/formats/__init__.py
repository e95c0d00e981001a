"""Drawings and meshes, in and out. Each format's library loads only when it is used."""

from pathlib import Path
from typing import Any

from burnfront.errors import InputError, unknown
from burnfront.grain.burnback import Burn, burn_back
from burnfront.grain.files import write_grain
from burnfront.grain.grain import Grain
from burnfront.grain.shape import Section, Shape
from burnfront.store import PathLike

EXPORTS = (".csv", ".dxf", ".svg", ".stl", ".toml")


def check_export(path: PathLike, subject: Shape | Grain) -> None:
    """Refuse a file whose format, told by its suffix, cannot hold this section or grain."""
    suffix = Path(path).suffix.lower()
    if suffix not in EXPORTS:
        raise unknown("format", suffix, EXPORTS)
    if suffix == ".stl" and not isinstance(subject, Grain):
        raise InputError("an STL file needs a whole grain; give the section a length.")
    shape = subject.shape if isinstance(subject, Grain) else subject
    if suffix in (".dxf", ".svg") and not (
        isinstance(shape, Section) and len(shape.outline().port)
    ):
        raise InputError(f"a {shape.name} has no one port to draw; export it as .stl.")


def export(path: PathLike, subject: Shape | Grain | Burn) -> None:
    """Write a section, a grain or its burn-back in the format that the suffix names.

    `.dxf` and `.svg` hold the section, `.stl` the propellant, `.toml` the grain file, and `.csv`
    the burn-back's curves in SI.
    """
    solid: Any = subject.subject if isinstance(subject, Burn) else subject
    shape: Any = solid.shape if isinstance(solid, Grain) else solid
    check_export(path, solid)
    match Path(path).suffix.lower():
        case ".csv":
            from burnfront.tables import write_table

            frame = (subject if isinstance(subject, Burn) else burn_back(subject)).to_pandas()
            units = {name: unit.replace("^", "") for name, unit in frame.attrs["units"].items()}
            write_table(path, frame.rename(columns=lambda name: f"{name} [{units[name]}]"))
        case ".stl":
            from burnfront.grain.formats.stl import write_stl

            write_stl(path, solid)
        case ".dxf":
            from burnfront.grain.formats.dxf import write_dxf

            write_dxf(path, shape)
        case ".svg":
            from burnfront.grain.formats.svg import write_svg

            write_svg(path, shape)
        case _:
            write_grain(path, solid)
