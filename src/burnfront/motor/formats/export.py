"""A firing for other programs: `.eng` and `.rse` for flight simulators, and tables."""

from collections.abc import Sequence
from pathlib import Path

from burnfront.errors import InputError, located
from burnfront.motor.figures import CURVES, entry
from burnfront.motor.firing import Firing
from burnfront.motor.formats.files import MOTOR_FORMATS, write_motor
from burnfront.motor.formats.flight_files import DEFAULT_POINTS, eng_text, rse_text
from burnfront.results import Entry
from burnfront.store import PathLike, write_text
from burnfront.units import display_unit

TABLE_FORMATS = (".csv", ".tsv", ".xlsx", ".parquet")
EXPORT_FORMATS = (".eng", ".rse", *TABLE_FORMATS, *MOTOR_FORMATS)


def check_export_name(path: PathLike) -> None:
    """Refuse a name whose ending is none of `EXPORT_FORMATS`."""
    if Path(path).suffix.lower() not in EXPORT_FORMATS:
        raise InputError(f"{path}: the name must end in one of {', '.join(EXPORT_FORMATS)}.")


def export(
    path: PathLike, firing: Firing, *, system: str | None = None, points: int = DEFAULT_POINTS
) -> None:
    """Write a firing, or its motor, atomically in the format that the name's ending gives.

    A table is in SI or in a `system` of units. A simulator's file has at most `points` points.

    Examples
    --------
    >>> export("bates.eng", simulate(read_motor("examples/bates.toml")))
    """
    check_export_name(path)
    suffix = Path(path).suffix.lower()
    if suffix in MOTOR_FORMATS:
        write_motor(path, firing.motor)
    elif suffix in TABLE_FORMATS:
        write_curves(path, _all_curves(firing), system)
    else:
        with located(path):
            text = (eng_text if suffix == ".eng" else rse_text)(firing, points)
        write_text(path, text)


def _all_curves(firing: Firing) -> list[Entry]:
    curves = [entry(name, getattr(firing, name)) for name in CURVES]
    for i in range(len(firing.burns)):
        for name, kind in (("depth", "length"), ("mass", "mass"), ("mass_flux", "mass_flux")):
            curves.append(Entry(f"grain_{i + 1}_{name}", getattr(firing, f"grain_{name}")[i], kind))
    return curves


def write_curves(path: PathLike, curves: Sequence[Entry], system: str | None = None) -> None:
    """Write a table whose header gives each column's unit."""
    import pandas as pd  # half a second, which the other formats need not pay

    from burnfront.tables import write_table

    table = {}
    for curve in curves:
        unit = display_unit(curve.kind, system or "si")
        table[f"{curve.name} [{unit.name}]" if unit.name else curve.name] = curve.value / unit.size
    write_table(path, pd.DataFrame(table))
