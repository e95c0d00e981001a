"""A port from a closed mesh."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from burnfront.errors import BurnfrontWarning, InputError, located
from burnfront.grain.entries import beside, metres_in
from burnfront.grain.shape import Solid

if TYPE_CHECKING:
    from manifold3d import Manifold

_CUTS = 8


@dataclass(frozen=True, kw_only=True)
class MeshPort(Solid, name="mesh"):
    """The inside of a closed STL surface. It may reach out through the ends and the case.

    Parameters
    ----------
    file : path
    unit : str
        Of the file's coordinates; STL does not record one.
    axis : "x", "y" or "z", default "z"
        The file's axis that is the motor's. It runs aft from 0 at the grain's forward end.

    Examples
    --------
    >>> shape = MeshPort(outer_radius="40 mm", file="port.stl", unit="mm")
    """

    geometry_keys = ("mesh", "unit", "axis")

    file: Path
    unit: str
    axis: str = "z"

    def __post_init__(self) -> None:
        super().__post_init__()
        metres_in(self.unit)
        if self.axis not in ("x", "y", "z"):
            raise InputError(f"axis ({self.axis!r:.40}) must be x, y or z.")

    @property
    def sources(self) -> tuple[Path, ...]:
        return (Path(self.file),)

    def port(self, length: float) -> "Manifold":
        from burnfront.grain.formats.stl import read_stl

        with located(self.file):
            body = read_stl(self.file, metres_in(self.unit), self.axis, length)
            if _lines_the_case(body, self.outer_radius, length):
                raise InputError(
                    "it lines the case's wall, so it is the propellant; export the port instead "
                    "(a cylinder less the grain). A port along the wall should reach through it."
                )
        low, high = body.bounding_box()[2::3]
        if 0 < high < length:
            warnings.warn(
                f"{self.file} runs from {low * 1e3:.6g} to {high * 1e3:.6g} mm along {self.axis}, "
                f"so the port is not open at the aft end, {length * 1e3:g} mm; if it should be, "
                "check its unit, axis and origin.",
                BurnfrontWarning,
                stacklevel=2,
            )
        return body

    @classmethod
    def read_geometry(
        cls, entries: dict[str, Any], values: dict[str, float], folder: Path | None
    ) -> dict[str, Any]:
        if "mesh" not in entries:
            raise InputError('a mesh also needs its file, as mesh = "FILE.stl".')
        axis = str(entries.get("axis", "z")).strip().lower()
        return {"file": beside(folder, entries["mesh"]), "unit": entries.get("unit"), "axis": axis}

    def geometry_entries(self, folder: Path | None) -> dict[str, Any]:
        name = os.path.relpath(self.file, folder) if folder else Path(self.file).absolute()
        return {"mesh": Path(name).as_posix(), "unit": self.unit, "axis": self.axis}


def _lines_the_case(body: "Manifold", radius: float, length: float) -> bool:
    """Whether a body stays in the case and, in most cross-sections, lies along most of its wall."""
    from manifold3d import CrossSection

    inner, outer, beyond = (CrossSection.circle(radius * size, 180) for size in (0.97, 0.98, 1.01))
    lining = outer - inner
    cuts = [body.slice(length * (i + 0.5) / _CUTS) for i in range(_CUTS)]
    lined = sum((cut ^ lining).area() for cut in cuts) / (_CUTS * lining.area())
    return lined > 0.5 and all((cut - beyond).is_empty() for cut in cuts)
