"""Drawings and meshes, in and out. Each format's library loads only when it is used."""

from pathlib import Path

from burnfront.errors import InputError, unknown
from burnfront.grain.files import write_grain
from burnfront.grain.grain import Grain
from burnfront.grain.shape import Section, Shape
from burnfront.store import PathLike

EXPORTS = (".dxf", ".svg", ".stl", ".toml")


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


def export(path: PathLike, subject: Shape | Grain) -> None:
    """Write a section as DXF or SVG, a grain's propellant as STL, or either as a grain file."""
    check_export(path, subject)
    suffix = Path(path).suffix.lower()
    shape = subject.shape if isinstance(subject, Grain) else subject
    if suffix == ".stl" and isinstance(subject, Grain):
        from burnfront.grain.formats.stl import write_stl

        write_stl(path, subject)
    elif suffix == ".dxf" and isinstance(shape, Section):
        from burnfront.grain.formats.dxf import write_dxf

        write_dxf(path, shape)
    elif suffix == ".svg" and isinstance(shape, Section):
        from burnfront.grain.formats.svg import write_svg

        write_svg(path, shape)
    else:
        write_grain(path, subject)
