"""A port, or the propellant around it, from a closed mesh."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from burnfront.errors import InputError, located
from burnfront.grain.entries import beside, metres_in, rows
from burnfront.grain.shape import Solid

if TYPE_CHECKING:
    from manifold3d import Manifold


@dataclass(frozen=True, kw_only=True)
class MeshPort(Solid, name="mesh"):
    """A closed STL surface about the port, or about the propellant.

    A port may reach out through the ends and the case.

    Parameters
    ----------
    file : path
    unit : str
        Of the file's coordinates; STL does not record one.
    axis : "x", "y" or "z", default "z"
        The file's axis that is the motor's, from forward to aft.
    holds : "port" or "propellant", optional
        By default a mesh that lines the case is the propellant, and any other the port.
    origin : (x, y, z) in `unit`, optional
        Where the motor's axis meets the forward end. By default the file's own origin, unless the
        mesh shows that it was moved.

    Examples
    --------
    >>> shape = MeshPort(outer_radius="40 mm", file="port.stl", unit="mm")
    """

    geometry_keys = ("mesh", "unit", "axis", "holds", "origin")

    file: Path
    unit: str
    axis: str = "z"
    holds: str = ""
    origin: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        metres_in(self.unit)
        _check_words(self.axis, self.holds)
        if self.origin is not None:
            object.__setattr__(self, "origin", _point(self.origin))

    @property
    def sources(self) -> tuple[Path, ...]:
        return (Path(self.file),)

    def body(self, length: float) -> tuple["Manifold", bool]:
        from burnfront.grain.formats.placing import placed
        from burnfront.grain.formats.stl import read_stl

        scale, origin = metres_in(self.unit), None
        if self.origin is not None:
            last = "xyz".index(self.axis)
            origin = [scale * self.origin[(last + 1 + i) % 3] for i in range(3)]
        with located(self.file):
            body = read_stl(self.file, scale, self.axis)
            return placed(body, self.outer_radius, length, self.holds, origin)

    @classmethod
    def read_geometry(
        cls, entries: dict[str, Any], values: dict[str, float], folder: Path | None
    ) -> dict[str, Any]:
        if "mesh" not in entries:
            raise InputError('a mesh also needs its file, as mesh = "FILE.stl".')
        file, unit = beside(folder, entries["mesh"]), entries.get("unit")
        axis = str(entries.get("axis", "z")).strip().lower()
        holds = str(entries.get("holds", "")).strip().lower()
        _check_words(axis, holds)
        found = {}
        if holds != "port" and ("outer_radius" not in values or "length" not in entries):
            found = _sizes_of_propellant(file, metres_in(unit), axis, holds)
        fields = {"file": file, "unit": unit, "axis": axis, "holds": holds}
        return found | values | fields | {"origin": entries.get("origin")}

    def geometry_entries(self, folder: Path | None) -> dict[str, Any]:
        name = os.path.relpath(self.file, folder) if folder else Path(self.file).absolute()
        entries = {"mesh": Path(name).as_posix(), "unit": self.unit, "axis": self.axis}
        chosen = {"holds": self.holds, "origin": list(self.origin or ())}
        return entries | {key: entry for key, entry in chosen.items() if entry}


def _check_words(axis: str, holds: str) -> None:
    if axis not in ("x", "y", "z"):
        raise InputError(f"axis ({axis!r:.40}) must be x, y or z.")
    if holds not in ("", "port", "propellant"):
        raise InputError(f"holds ({holds!r:.40}) must be port or propellant.")


def _point(origin: Any) -> tuple[float, ...]:
    try:
        numbers = list(map(float, origin.split(",") if isinstance(origin, str) else origin))
        return tuple(rows([numbers], (3,), "")[0].tolist())
    except (TypeError, ValueError) as error:
        raise InputError(f"origin ({origin!r:.40}) must be three numbers: x,y,z.") from error


def _sizes_of_propellant(file: Path, scale: float, axis: str, holds: str) -> dict[str, Any]:
    """A mesh of the propellant shows the grain's radius and length [m]; a port's does not."""
    from burnfront.grain.formats.placing import Cylinder, looks_cast
    from burnfront.grain.formats.stl import read_stl

    with located(file):
        body = read_stl(file, scale, axis)
    cylinder = Cylinder.about(body)
    if not holds and not looks_cast(body, cylinder):
        return {}
    sizes = {"outer_radius": cylinder.radius, "length": cylinder.length}
    return {name: float(f"{size:.6g}") for name, size in sizes.items()}  # all that STL keeps
