"""A firing for other programs: `.eng` and `.rse` for flight simulators, and tables."""

from collections.abc import Sequence
from pathlib import Path

from burnfront.errors import InputError, located
from burnfront.motor.figures import CURVES, entry
from burnfront.motor.firing import Firing
from burnfront.motor.formats.engines import measured_engine, predicted_engine
from burnfront.motor.formats.files import MOTOR_FORMATS, motor_text
from burnfront.motor.formats.flight_files import DEFAULT_POINTS, eng_text, rse_text
from burnfront.motor.stand.reduction import Reduction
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
    path: PathLike,
    firing: Firing | Reduction,
    *,
    system: str | None = None,
    points: int = DEFAULT_POINTS,
) -> None:
    """Write a firing, or its motor, atomically in the format that the name's ending gives.

    Parameters
    ----------
    firing : Firing or Reduction
    system : "metric" or "imperial", optional
        The units of a table; by default SI.
    points : int
        The most that a `.eng` or `.rse` file may have.

    Examples
    --------
    >>> export("bates.eng", simulate(read_motor("examples/bates.toml")))
    """
    export_all([path], firing, system=system, points=points)


def export_all(
    paths: Sequence[PathLike], firing: Firing | Reduction, *, system: str | None, points: int
) -> None:
    """If one of the formats is refused, no file is written."""
    texts = [_text(path, firing, points) for path in paths]
    for path, text in zip(paths, texts, strict=True):
        if text is None:
            curves = _all_curves(firing) if isinstance(firing, Firing) else firing.view().curves
            write_curves(path, curves, system)
        else:
            write_text(path, text)


def _text(path: PathLike, firing: Firing | Reduction, points: int) -> str | None:
    """None for a table."""
    check_export_name(path)
    suffix = Path(path).suffix.lower()
    if suffix in TABLE_FORMATS:
        return None
    if suffix in MOTOR_FORMATS:
        if not isinstance(firing, Firing):
            raise InputError(f"{path}: a log holds no motor; write .eng, .rse or a table.")
        return motor_text(path, firing.motor)
    with located(path):
        engine = predicted_engine(firing) if isinstance(firing, Firing) else measured_engine(firing)
        return eng_text(engine, points) if suffix == ".eng" else rse_text(engine, points)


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
