"""What the motor commands share."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from burnfront.cli.options import check_outputs, quantity
from burnfront.errors import located

if TYPE_CHECKING:
    from burnfront.motor import Motor


class Units(StrEnum):
    metric = "metric"
    imperial = "imperial"


def option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


MotorFile = Annotated[Path, typer.Argument(help="A motor file: .toml, or openMotor's .ric.")]
Shown = Annotated[Units | None, typer.Option(case_sensitive=False, help="Of text and tables.")]
Transient = Annotated[bool | None, typer.Option(help="Model chamber filling and tail-off.")]
Erosive = Annotated[bool | None, typer.Option(help="Model erosive burning and the port's loss.")]
Ambient = Annotated[str | None, option("1atm", "The pressure outside, in place of the file's.")]
Column = Annotated[str | None, option("COLUMN", 'A unit, a column, "COLUMN [UNIT]" or none.')]


def changed(part: Any, **options: Any) -> Any:
    """A part of a motor, with the options that were given in place of its values."""
    variables = {variable.name: variable for variable in part.variables()}
    for name, entry in options.items():
        if entry is not None:
            flag = "--" + name.replace("_", "-")
            if name in variables and variables[name].unit:
                entry = quantity(flag, entry, variables[name].unit)
            with located(flag):
                part = replace(part, **{name: entry})
    return part


def read(file: Path, outputs: list[Path | None], *inputs: Path, **options: Any) -> "Motor":
    from burnfront.motor import read_motor

    motor = read_motor(file)
    check_outputs(outputs, [file, *inputs, *motor.sources])
    return replace(motor, options=changed(motor.options, **options))


def as_text(*parts: list[list[str]] | str) -> str:
    """Tables in columns and lines of text, then the caution."""
    from burnfront.motor import CAUTION

    lines = []
    for part in parts:
        if isinstance(part, str):
            lines.append(part)
            continue
        widths = [max(map(len, column)) for column in zip(*part, strict=True)]
        lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in [*part, []]]
    return "\n".join([*lines, CAUTION])
