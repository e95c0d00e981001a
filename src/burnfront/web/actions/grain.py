"""One grain: the shapes to choose from, its files, and its pictures in three dimensions."""

from dataclasses import replace
from typing import Any, Literal

from burnfront.errors import InputError
from burnfront.grain import Grain, burn_back, formats, read_grain
from burnfront.web import outlines, starters
from burnfront.web.documents import Document, grain_document, grain_of
from burnfront.web.outcomes import Binary, download
from burnfront.web.session import Session

__all__ = ["cuts", "export", "gallery", "read", "starter", "turnable"]

_Unstated = Literal["outer_radius", "length", "unit", "axis", "outer_circle", "holds", "origin"]


def gallery(session: Session) -> dict[str, Any]:
    """A small picture of each shape that has a starter."""
    names = starters.PROPORTIONS
    return {name: outlines.thumbnail(starters.starter(name, 1.0, 3.0)) for name in names}


def starter(session: Session, shape: str, radius: float, length: float) -> Document:
    return grain_document(starters.starter(shape, radius, length), session.folder)


def read(
    session: Session,
    path: str,
    length: float,
    inhibited: str,
    radius: float,
    changes: dict[_Unstated, str],
) -> Document:
    """The grain in a grain file, DXF or STL. `length`, ends and `radius` fill what it lacks."""
    file = session.folder.readable(path)
    stated = {str(key): text for key, text in changes.items()}
    try:
        found = read_grain(file, stated)
    except InputError as error:
        # A drawing with no case keeps the grain's own; several circles are a question.
        if (
            file.suffix.lower() != ".dxf"
            or "outer_radius" in stated
            or "no circle" not in str(error)
        ):
            raise
        found = read_grain(file, stated | {"outer_radius": f"{radius} m"})
    grain = found if isinstance(found, Grain) else Grain(shape=found, length=length)
    if grain is not found or file.suffix.lower() != ".toml":
        grain = replace(grain, inhibited=inhibited)
    burn_back(grain, ())  # a mesh is read, and so checked, only now
    return grain_document(grain, session.folder)


def export(session: Session, grain: Document, ending: Literal[".dxf", ".svg", ".stl"]) -> Binary:
    made = grain_of(grain, session.folder)
    return download(made.shape.name + ending, lambda path: formats.export(path, made))


def cuts(session: Session, grain: Document) -> list[dict[str, Any]]:
    return outlines.solid_cuts(grain_of(grain, session.folder))


def turnable(session: Session, grain: Document) -> list[dict[str, str]]:
    """The meshes of the report's 3-D view: whole, and cut away."""
    from burnfront.report.grain_view import view_mesh

    made = grain_of(grain, session.folder)
    return [view_mesh(made, cut_away) for cut_away in (False, True)]
