"""Motor files, told apart by their names' endings."""

from dataclasses import replace
from pathlib import Path

import tomli_w

from burnfront.documents import read_toml
from burnfront.errors import InputError, located
from burnfront.motor.formats.toml_file import motor_from_table, motor_to_table
from burnfront.motor.parts.motor import Motor
from burnfront.store import PathLike, write_text

MOTOR_FORMATS = (".toml", ".ric")


def check_motor_name(path: PathLike) -> None:
    """Refuse a name whose ending is none of `MOTOR_FORMATS`."""
    if Path(path).suffix.lower() not in MOTOR_FORMATS:
        raise InputError(f"{path}: a motor file's name must end in .toml or .ric.")


def _is_ric(path: PathLike) -> bool:
    check_motor_name(path)
    return Path(path).suffix.lower() == ".ric"


def read_motor(path: PathLike) -> Motor:
    """The motor in a TOML or openMotor file. One without a name takes the file's.

    Examples
    --------
    >>> read_motor("examples/bates.toml").nozzle.throat_diameter
    0.01
    """
    if _is_ric(path):
        from burnfront.motor.formats.ric import read_ric  # only this format pays for YAML

        motor = read_ric(path)
    else:
        table = read_toml(path)
        with located(path):
            motor = motor_from_table(table, Path(path).parent)
    return motor if motor.name else replace(motor, name=Path(path).stem)


def write_motor(path: PathLike, motor: Motor) -> None:
    """Write a TOML or openMotor file atomically, by the ending of `path`.

    Examples
    --------
    >>> write_motor("copy.toml", read_motor("examples/bates.toml"))
    """
    if _is_ric(path):
        from burnfront.motor.formats.ric_writing import ric_text

        with located(path):
            text = ric_text(motor)
    else:
        text = tomli_w.dumps(motor_to_table(motor, Path(path).parent))
    write_text(path, text)
