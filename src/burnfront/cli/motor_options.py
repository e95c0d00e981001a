"""What the motor commands share."""

import warnings
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from burnfront.cli.options import quantity
from burnfront.cli.terminal import show, show_notice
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
DryMass = Annotated[str | None, option("450g", "Of the hardware, for .eng and .rse.")]
Diameter = Annotated[str | None, option("54mm", "Of the hardware.")]
Length = Annotated[str | None, option("290mm", "Of the hardware.")]
Maker = Annotated[str | None, option("NAME", "As simulators list it.")]
Delays = Annotated[str | None, option("5-10", "Ejection delays, or P for plugged.")]
Points = Annotated[int, typer.Option(min=8, help="The most points in .eng and .rse.")]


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
    if options.get("erosive") is not None:
        options["no_erosive"] = not options["erosive"]
    return replace(motor, options=changed(motor.options, **options))


class Presenter:
    """Prints a command's result and writes its report. Notices on the way reach both."""

    def __init__(self, units: Units | None, report: Path | None, as_json: bool) -> None:
        self._system, self._report, self._as_json = units or "metric", report, as_json
        self._notices: list[str] = []
        warnings.showwarning = self._keep  # `main` puts its own back

    def _keep(self, message: Warning | str, *origin: Any, **more: Any) -> None:
        self._notices.append(str(message))

    def present(self, result: "Result", motor: "Motor | None" = None) -> None:
        view, notices = result.view(), list(dict.fromkeys(self._notices))
        others = [notice for notice in notices if notice not in view.notes]
        for notice in notices if self._as_json else others:
            show_notice(notice)
        if self._report:
            from burnfront.report.motor import result_blocks
            from burnfront.report.page import Text, write_report

            blocks = [*map(Text, others), *result_blocks(result, motor, self._system)]
            write_report(self._report, view.title, blocks)
        show(result, self._as_json, self._system, notes=[*others, *view.notes])
