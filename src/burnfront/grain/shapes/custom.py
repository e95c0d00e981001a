"""A section of the user's own."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from burnfront.errors import InputError, located
from burnfront.grain.entries import beside, metres_in, rows
from burnfront.grain.plane.outline import Outline
from burnfront.grain.plane.symmetry import symmetry_of
from burnfront.grain.shape import Section

if TYPE_CHECKING:
    from burnfront.grain.plane.drawing import Drawing


@dataclass(frozen=True, kw_only=True)
class Custom(Section, name="custom"):
    """Any ports, with any islands. A port may cut the case, whose axis is the origin.

    Parameters
    ----------
    port : Shapely Polygon or MultiPolygon [m]
        Or a `Drawing`, which can hold arcs.
    source : Path, optional
        The file that the port was drawn in.

    Examples
    --------
    >>> import shapely
    >>> shape = Custom(outer_radius="40 mm", port=shapely.box(-0.01, -0.005, 0.01, 0.005))
    """

    geometry_keys = ("drawing", "loops", "unit", "outer_circle")

    port: Any
    source: Path | None = field(default=None, compare=False)
    drawing: "Drawing" = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        from burnfront.grain.plane.drawing import Drawing  # only this shape pays for Shapely

        super().__post_init__()
        drawing = self.port if isinstance(self.port, Drawing) else Drawing.from_shapely(self.port)
        drawing.check_inside(self.outer_radius)
        object.__setattr__(self, "drawing", drawing)

    @property
    def sources(self) -> tuple[Path, ...]:
        return (self.source,) if self.source else ()

    def outline(self) -> Outline:
        folds, angle = symmetry_of(self.drawing.loops, self.outer_radius)
        return Outline(self.drawing.loops, nested=True, folds=folds, mirror_angle=angle)

    @classmethod
    def read_geometry(
        cls, entries: dict[str, Any], values: dict[str, float], folder: Path | None
    ) -> dict[str, Any]:
        if ("drawing" in entries) == ("loops" in entries):
            raise InputError('a custom shape needs either drawing = "FILE.dxf" or loops.')
        if "drawing" in entries:
            from burnfront.grain.formats.dxf import read_dxf

            source = beside(folder, entries["drawing"])
            how = {key: entries.get(key) for key in ("unit", "outer_circle")}
            port, radius = read_dxf(source, values.get("outer_radius"), **how)
            return {"port": port, "outer_radius": radius, "source": source}
        from burnfront.grain.plane.drawing import Drawing

        scale, given = metres_in(entries.get("unit")), entries["loops"]
        loops = []
        for number, loop in enumerate(given if isinstance(given, list) else [given], 1):
            with located(f"loop {number}"):
                loops.append(rows(loop, (2, 3), "[x, y] or [x, y, bulge]") * (scale, scale, 1))
        return {"port": Drawing.from_loops(loops)}

    def geometry_entries(self, folder: Path | None) -> dict[str, Any]:
        loops = [
            [row if row[2] else row[:2] for row in loop.tolist()] for loop in self.drawing.loops
        ]
        return {"unit": "m", "loops": loops}
