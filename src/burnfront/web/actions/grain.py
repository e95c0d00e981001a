"""One grain: the shapes to choose from, its files, and its pictures in three dimensions."""

from pathlib import Path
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


def read(bench: Bench, path: str, length: float, changes: dict[_Unstated, str]) -> Document:
    """The grain in a grain file, a DXF or an STL. A section is given this `length` [m]."""
    entries = {str(key): text for key, text in changes.items()}
    found = read_grain(bench.folder.readable(path), entries)
    grain = found if isinstance(found, Grain) else Grain(shape=found, length=length)
    burn_back(grain, ())  # a mesh is read, and so checked, only now
    return grain_document(grain, bench.folder)


def export(bench: Bench, grain: Document, ending: Literal[".dxf", ".svg", ".stl"]) -> Binary:
    made = grain_of(grain, bench.folder)
    return download(made.shape.name + ending, lambda path: formats.export(path, made))


def cuts(bench: Bench, grain: Document) -> list[dict[str, Any]]:
    return outlines.solid_cuts(grain_of(grain, bench.folder))


def turnable(bench: Bench, grain: Document) -> str:
    """The address of the report's own 3-D view of this grain."""
    from burnfront.report.grain_view import turnable_view

    frame = Path(__file__).parents[1].joinpath("frame.html").read_text(encoding="utf-8")
    return bench.frame(frame + str(turnable_view(grain_of(grain, bench.folder))))
