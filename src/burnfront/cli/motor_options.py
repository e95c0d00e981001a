"""What the motor commands share."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from burnfront.cli.options import quantity
from burnfront.cli.terminal import show
from burnfront.errors import located

if TYPE_CHECKING:
    from burnfront.motor import Motor
    from burnfront.results import Result


class Units(StrEnum):
    metric = "metric"
    imperial = "imperial"


def option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


MotorFile = Annotated[Path, typer.Argument(help="A motor file: .toml, or openMotor's .ric.")]
Shown = Annotated[Units | None, typer.Option(case_sensitive=False, help="Of text and tables.")]
Transient = Annotated[bool | None, typer.Option(help="Model chamber filling and tail-off.")]
Erosive = Annotated[
    bool | None,
    typer.Option(help="Model flow along the port; the default if there is an erosive_alpha."),
]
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
            elif name in variables and variables[name].kind == "share":
                entry = quantity(flag, entry, "%") / 100
            with located(flag):
                part = replace(part, **{name: entry})
    return part


def read(file: Path, **options: Any) -> "Motor":
    from burnfront.motor import read_motor

    motor = read_motor(file)
    if options["erosive"] is not None:
        options["no_erosive"] = not options["erosive"]
    return replace(motor, options=changed(motor.options, **options))


def present(
    result: "Result", motor: "Motor", units: Units | None, report: Path | None, as_json: bool
) -> None:
    """Write a result's report, if one is wanted, and print it."""
    system = units or "metric"
    if report:
        from burnfront.report.motor import result_blocks
        from burnfront.report.page import write_report

        write_report(report, result.view().title, result_blocks(result, motor, system))
    show(result, as_json, system)
