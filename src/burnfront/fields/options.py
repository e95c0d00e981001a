"""What a user can say about files that do not explain themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from burnfront.errors import InputError, unknown
from burnfront.store import PathLike


@dataclass(frozen=True)
class ReadOptions:
    """Each field is the command's option of the same name. Most files need none."""

    fractions: str | None = None
    """`mass` or `mole`: what fields that bear only a species' name hold."""
    unit_system: str | None = None
    """`si` or `cgs`: the system of fields that declare no unit."""
    units: Mapping[str, str] = field(default_factory=dict)
    """The units of single fields, such as `{"T": "degC", "x": "mm"}`."""
    operating_pressure: float | None = None
    """[Pa] What a gauge pressure is measured from; or the pressure, if the files give none."""
    rename: Mapping[str, str] = field(default_factory=dict)
    """The file's name of a field → ours, such as `{"Tmean": "T", "FUEL": "Y_C12H26"}`."""
    columns: Sequence[str] = ()
    """The names of a table's columns, if it has no header."""
    coordinates: PathLike | None = None
    """A second table with each row's x, y and z."""
    group: str | None = None
    """Which group of an HDF or netCDF file, or region of an OpenFOAM case."""
    snapshots: slice | None = None
    """Which snapshots to keep, counted from 0."""

    def __post_init__(self) -> None:
        if self.fractions not in (None, "mass", "mole"):
            raise unknown("kind of fractions", str(self.fractions), ("mass", "mole"))
        if self.unit_system not in (None, "si", "cgs"):
            raise unknown("unit system", str(self.unit_system), ("si", "cgs"))
        if self.operating_pressure is not None and not self.operating_pressure >= 0:
            raise InputError("the operating pressure is absolute, so it cannot be negative.")
