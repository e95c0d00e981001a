"""One grain: the shapes to choose from, its files, and its pictures in three dimensions."""

from dataclasses import replace
from typing import Any, Literal

from burnfront.grain import Grain, burn_back, formats, read_grain
from burnfront.web import outlines, starters
from burnfront.web.bench import Bench
from burnfront.web.documents import Document, grain_document, grain_of
from burnfront.web.outcomes import Binary, download

__all__ = ["cuts", "export", "gallery", "read", "starter", "turnable"]

_Unstated = Literal["outer_radius", "length", "unit", "axis", "outer_circle"]


def gallery(bench: Bench) -> dict[str, Any]:
    """A small picture of each shape that has a starter."""
    names = starters.PROPORTIONS
    return {name: outlines.thumbnail(starters.starter(name, 1.0, 3.0)) for name in names}


def starter(bench: Bench, shape: str, radius: float, length: float) -> Document:
    return grain_document(starters.starter(shape, radius, length), bench.folder)


def read(
    bench: Bench, path: str, length: float, inhibited: str, changes: dict[_Unstated, str]
) -> Document:
    """The grain in a grain file, a DXF or an STL; `length` [m] and ends are for what it lacks."""
    file = bench.folder.readable(path)
    found = read_grain(file, {str(key): text for key, text in changes.items()})
    grain = found if isinstance(found, Grain) else Grain(shape=found, length=length)
    if grain is not found or file.suffix.lower() != ".toml":
        grain = replace(grain, inhibited=inhibited)
    burn_back(grain, ())  # a mesh is read, and so checked, only now
    return grain_document(grain, bench.folder)


def export(bench: Bench, grain: Document, ending: Literal[".dxf", ".svg", ".stl"]) -> Binary:
    made = grain_of(grain, bench.folder)
    return download(made.shape.name + ending, lambda path: formats.export(path, made))


def cuts(bench: Bench, grain: Document) -> list[dict[str, Any]]:
    return outlines.solid_cuts(grain_of(grain, bench.folder))


def turnable(bench: Bench, grain: Document) -> list[dict[str, str]]:
    """The meshes of the report's 3-D view: whole, and cut away."""
    from burnfront.report.grain_view import view_mesh

    made = grain_of(grain, bench.folder)
    return [view_mesh(made, cut_away) for cut_away in (False, True)]
