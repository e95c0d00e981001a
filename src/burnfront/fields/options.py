"""What a user can say about files that do not explain themselves."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from burnfront.errors import InputError, argument, located, unknown
from burnfront.store import PathLike
from burnfront.units import to_si


@dataclass(frozen=True)
class ReadOptions:
    """How to read files that do not explain themselves. Most need nothing.

    Parameters
    ----------
    fractions : "mass" or "mole"
        What fields that bear only a species' name hold.
    unit_system : "si" or "cgs"
        The system of fields that declare no unit.
    units : dict
        The units of single fields, such as `{"T": "degC", "x": "mm"}`.
    operating_pressure : float [Pa], or text such as "1 atm"
        What a gauge pressure is measured from; or the pressure, if the files give none.
    rename : dict
        The file's name of a field → ours, such as `{"Tmean": "T", "FUEL": "Y_C12H26"}`.
    columns : list of str
        The names of a table's columns, if it has no header.
    coordinates : path
        A second table with each row's x, y and z.
    group : str
        Which group of an HDF or netCDF file, or region of an OpenFOAM case.
    snapshots : slice, number, or text such as "2:8"
        Which snapshots to keep, counted from 0.
    sheet : str
        Which sheet of a workbook.
    mechanism : Mechanism, cantera.Solution or path
        Its species' names and molar masses overrule what the fields' names suggest.

    Examples
    --------
    >>> ReadOptions(operating_pressure="1 atm", units={"x": "mm"}).operating_pressure
    101325.0
    """

    fractions: str | None = None
    unit_system: str | None = None
    units: Mapping[str, str] = field(default_factory=dict)
    operating_pressure: Any = None
    rename: Mapping[str, str] = field(default_factory=dict)
    columns: Sequence[str] = ()
    coordinates: PathLike | None = None
    group: str | None = None
    snapshots: Any = None
    sheet: str | None = None
    mechanism: Any = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.fractions not in (None, "mass", "mole"):
            raise unknown("kind of fractions", str(self.fractions), ("mass", "mole"))
        if self.unit_system not in (None, "si", "cgs"):
            raise unknown("unit system", str(self.unit_system), ("si", "cgs"))
        pressure = to_si(self.operating_pressure, "Pa", "operating_pressure")
        if pressure is not None and not pressure >= 0:
            raise InputError("the operating pressure is absolute, so it cannot be negative.")
        object.__setattr__(self, "operating_pressure", pressure)
        if not isinstance(self.snapshots, slice | None):
            object.__setattr__(self, "snapshots", _slice(str(self.snapshots).strip()))

    @cached_property
    def molar_masses(self) -> dict[str, float]:
        """[kg/kmol] Of the mechanism's species. A mechanism of any size or kind serves."""
        if (gas := self.mechanism) is None:
            return {}
        if isinstance(gas, str | os.PathLike):
            from burnfront.chemistry.files import read_phase

            with located(gas):
                gas = read_phase(gas, None, None)
        if hasattr(gas, "species_names"):
            return dict(zip(gas.species_names, gas.molecular_weights.tolist(), strict=True))
        return dict(zip(gas.species, gas.weights.tolist(), strict=True))


def _slice(text: str) -> slice:
    if re.fullmatch(r"-?\d+", text):
        return slice(int(text), int(text) + 1 or None)
    if not re.fullmatch(r"(-?\d+)?:(-?\d+)?(:([1-9]\d*)?)?", text):
        given = argument("snapshots", text)
        raise InputError(f"{given}: write a number, or a range such as 2:8 or ::10.")
    return slice(*(int(part) if part else None for part in text.split(":")))


def unit_argument(name: str, unit: str) -> str:
    """How a message tells the user to state a field's unit."""
    return argument("units", {name: unit}, flag="--unit")
