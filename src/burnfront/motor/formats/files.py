"""Motor files, told apart by their names' endings."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w

from burnfront.documents import known_entries, read_toml, table_entries
from burnfront.errors import InputError, check_version, located
from burnfront.motor.formats.toml_file import (
    VERSION,
    motor_from_table,
    motor_to_table,
    propellant_from_table,
    propellant_to_table,
)
from burnfront.motor.parts.motor import Motor
from burnfront.motor.parts.propellant import Propellant
from burnfront.store import PathLike, write_text

MOTOR_FORMATS = (".toml", ".ric")


def is_ric(path: PathLike) -> bool:
    """Refuses a name whose ending is none of `MOTOR_FORMATS`."""
    if (suffix := Path(path).suffix.lower()) not in MOTOR_FORMATS:
        raise InputError(f"{path}: a motor file's name must end in .toml or .ric.")
    return suffix == ".ric"


def read_motor(path: PathLike) -> Motor:
    """The motor in a TOML or openMotor file. One without a name takes the file's.

    Examples
    --------
    >>> read_motor("examples/bates.toml").nozzle.throat_diameter
    0.01
    """
    if is_ric(path):
        from burnfront.motor.formats.ric import read_ric  # only this format pays for YAML

        motor = read_ric(path)
    else:
        table = read_toml(path)
        with located(path):
            table, files = _with_propellant_files(table, Path(path).parent)
            motor = replace(motor_from_table(table, Path(path).parent), propellant_files=files)
    return motor if motor.name else replace(motor, name=Path(path).stem)


def write_motor(path: PathLike, motor: Motor) -> None:
    """Write a TOML or openMotor file atomically, by the ending of `path`.

    Examples
    --------
    >>> write_motor("copy.toml", read_motor("examples/bates.toml"))
    """
    write_text(path, motor_text(path, motor))


def motor_text(path: PathLike, motor: Motor) -> str:
    if not is_ric(path):
        return tomli_w.dumps(motor_to_table(motor, Path(path).parent))
    from burnfront.motor.formats.ric_writing import ric_text

    with located(path):
        return ric_text(motor)


def read_propellant(path: PathLike) -> Propellant:
    """The propellant in a file that `write_propellant` or `motor characterize` wrote."""
    table = _propellant_table(Path(path))
    with located(path):
        return propellant_from_table(table)


def write_propellant(path: PathLike, propellant: Propellant) -> None:
    """Write a TOML file that a motor file can name, as `[propellant] file = "NAME.toml"`.

    Examples
    --------
    >>> write_propellant("blue.toml", read_motor("examples/bates.toml").propellant)
    >>> read_propellant("blue.toml").density
    1700.0
    """
    check_propellant_name(path)
    document = {"version": VERSION, "propellant": propellant_to_table(propellant)}
    write_text(path, tomli_w.dumps(document))


def check_propellant_name(path: PathLike) -> None:
    if Path(path).suffix.lower() != ".toml":
        raise InputError(f"{path}: a propellant file's name must end in .toml.")


def _propellant_table(path: Path) -> dict[str, Any]:
    document = read_toml(path)
    with located(path):
        check_version(table_entries(document).get("version", VERSION), VERSION)
        entries = known_entries(document, "key", ["version", "propellant"])
        if "propellant" not in entries:
            raise InputError("a propellant file needs a [propellant] table.")
        return table_entries(entries["propellant"])


def _with_propellant_files(
    document: dict[str, Any], folder: Path
) -> tuple[dict[str, Any], tuple[Path, ...]]:
    """A motor's document with each propellant that it names by file read in, and those files."""
    files = []

    def read_in(table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        entries = table_entries(table)
        given = entries.get("propellant", {})
        own = table_entries(given) if isinstance(given, dict) else {"file": given}
        if isinstance(own.get("file"), str):
            files.append(folder / own.pop("file"))
            entries["propellant"] = _propellant_table(files[-1]) | own
        return entries

    whole = read_in(document)
    if grains := whole.get("grain"):
        listed = grains if isinstance(grains, list) else [grains]
        whole["grain"] = [read_in(grain) for grain in listed]
    return whole, tuple(files)
