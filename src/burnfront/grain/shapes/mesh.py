"""A port from a closed mesh."""

import math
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


@dataclass(frozen=True, kw_only=True)
class MeshPort(Solid, name="mesh"):
    """The inside of a closed STL surface. It may reach out through the ends and the case."""

    geometry_keys = ("mesh", "unit", "axis")

    file: Path
    unit: str
    """Of the file's coordinates; STL does not record one."""
    axis: str = "z"
    """The file's axis that is the motor's. It runs aft from 0 at the grain's forward end."""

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
        if abs(body.project().hull().area() / (math.pi * self.outer_radius**2) - 1) < 0.02:
            warnings.warn(
                f"{self.file} is as wide as the case, as the propellant would be; "
                "it is read as the port.",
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
