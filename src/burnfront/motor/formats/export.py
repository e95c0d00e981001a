"""A firing for other programs: `.eng` and `.rse` for flight simulators, and tables."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from burnfront.errors import InputError, argument, located
from burnfront.grain import Grain
from burnfront.grain import formats as grain_formats
from burnfront.motor.figures import CURVES, entry
from burnfront.motor.firing import Firing
from burnfront.motor.formats.engines import measured_engine, predicted_engine
from burnfront.motor.formats.files import MOTOR_FORMATS, motor_text
from burnfront.motor.formats.flight_files import DEFAULT_POINTS, eng_text, rse_text
from burnfront.motor.parts.motor import Motor
from burnfront.motor.stand.reduction import Reduction
from burnfront.results import Entry
from burnfront.store import PathLike, write_text
from burnfront.units import display_unit

TABLE_FORMATS = (".csv", ".tsv", ".xlsx", ".parquet")
GRAIN_FORMATS = (".dxf", ".svg", ".stl")
EXPORT_FORMATS = (".eng", ".rse", *TABLE_FORMATS, *MOTOR_FORMATS, *GRAIN_FORMATS)


def export(
    path: PathLike | Sequence[PathLike],
    firing: Firing | Reduction,
    *,
    system: str | None = None,
    points: int = DEFAULT_POINTS,
    grain: int | None = None,
) -> None:
    """Write a firing, or its motor, atomically in the format that the name's ending gives.

    Parameters
    ----------
    path : path, or list of paths
        If one of their formats is refused, no file is written.
    firing : Firing or Reduction
    system : "metric" or "imperial", optional
        The units of a table; by default SI.
    points : int
        The most that a `.eng` or `.rse` file may have.
    grain : int, optional
        Which grain a `.dxf`, `.svg` or `.stl` file holds, from 1; needed if they differ.

    Examples
    --------
    >>> export("bates.eng", simulate(read_motor("examples/bates.toml")))
    """
    paths = [path] if isinstance(path, str | os.PathLike) else path
    for write in [_writer(each, firing, system, points, grain) for each in paths]:
        write()


def _writer(
    path: PathLike, firing: Firing | Reduction, system: str | None, points: int, grain: int | None
) -> Callable[[], None]:
    if (suffix := Path(path).suffix.lower()) not in EXPORT_FORMATS:
        raise InputError(f"{path}: the name must end in one of {', '.join(EXPORT_FORMATS)}.")
    if suffix in TABLE_FORMATS:
        curves = _all_curves(firing) if isinstance(firing, Firing) else firing.view().curves
        return partial(write_curves, path, curves, system)
    if suffix in MOTOR_FORMATS and isinstance(firing, Firing):
        return partial(write_text, path, motor_text(path, firing.motor))
    with located(path):
        if suffix in (".eng", ".rse"):
            engine = (
                predicted_engine(firing) if isinstance(firing, Firing) else measured_engine(firing)
            )
            text = eng_text(engine, points) if suffix == ".eng" else rse_text(engine, points)
            return partial(write_text, path, text)
        if not isinstance(firing, Firing):
            raise InputError("a log holds no motor; write .eng, .rse or a table.")
        chosen = _chosen_grain(firing.motor, grain)
        grain_formats.check_export(path, chosen)
        return partial(grain_formats.export, path, chosen)


def _chosen_grain(motor: Motor, number: int | None) -> Grain:
    if number is None and len(set(motor.grains)) > 1:
        raise InputError(f"the motor's grains differ; choose one, like {argument('grain', 1)}.")
    if number is not None and not 1 <= number <= len(motor.grains):
        raise InputError(f"{argument('grain')} must be from 1 to {len(motor.grains)}.")
    return motor.grains[(number or 1) - 1]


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
