"""What the motor commands share."""

import warnings
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from burnfront.cli.options import AsJson, Force, ReportFile, option, quantity
from burnfront.cli.terminal import show, show_notice
from burnfront.errors import located
from burnfront.store import claim

if TYPE_CHECKING:
    from burnfront.motor import Motor
    from burnfront.results import Result


class Units(StrEnum):
    metric = "metric"
    imperial = "imperial"


MotorFile = Annotated[Path, typer.Argument(help="A motor file: .toml, or openMotor's .ric.")]
Shown = Annotated[Units | None, typer.Option(case_sensitive=False, help="Of text and tables.")]
Transient = Annotated[bool | None, typer.Option(help="Model chamber filling and tail-off.")]
Ambient = Annotated[str | None, option("1atm", "The pressure outside, in place of the file's.")]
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


@dataclass(frozen=True)
class Model:
    """What is modelled, in place of what the motor's file says."""

    transient: Transient = None
    erosive: Annotated[
        bool | None,
        typer.Option(help="Model flow along the port; the default if there is an erosive_alpha."),
    ] = None
    ambient_pressure: Ambient = None

    def read(self, file: Path) -> "Motor":
        from burnfront.motor import read_motor

        motor = read_motor(file)
        no_erosive = None if self.erosive is None else not self.erosive
        return replace(motor, options=changed(motor.options, **vars(self), no_erosive=no_erosive))


@dataclass(frozen=True)
class Casing:
    """What a flight simulator's file says of the hardware."""

    dry_mass: Annotated[str | None, option("450g", "Of the hardware, for .eng and .rse.")] = None
    diameter: Annotated[str | None, option("54mm", "Of the hardware.")] = None
    length: Annotated[str | None, option("290mm", "Of the hardware.")] = None
    maker: Annotated[str | None, option("NAME", "As simulators list it.")] = None
    delays: Annotated[str | None, option("5-10", "Ejection delays, or P for plugged.")] = None


@dataclass
class Presenter:
    """Prints a command's result and writes its report. Notices on the way reach both."""

    units: Shown = None
    report: ReportFile = None
    force: Force = False
    as_json: AsJson = False

    def __post_init__(self) -> None:
        self._notices: list[str] = []
        warnings.showwarning = self._keep  # `main` puts its own back

    def _keep(self, message: Warning | str, *origin: Any, **more: Any) -> None:
        self._notices.append(str(message))

    def claim(self, report_kind: str, outputs: dict[str, Any], inputs: list[Path]) -> None:
        claim(outputs | {report_kind: self.report}, inputs, force=self.force)

    def present(self, result: "Result", motor: "Motor | None" = None) -> None:
        view, notices = result.view(), list(dict.fromkeys(self._notices))
        system = self.units or "metric"
        others = [notice for notice in notices if notice not in view.notes]
        for notice in notices if self.as_json else others:
            show_notice(notice)
        if self.report:
            from burnfront.report.motor import result_blocks
            from burnfront.report.page import Text, write_report

            blocks = [*map(Text, others), *result_blocks(result, motor, system)]
            write_report(self.report, view.title, blocks)
        show(result, self.as_json, system, notes=[*others, *view.notes])
