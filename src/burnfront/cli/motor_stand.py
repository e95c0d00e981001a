"""The `burnfront motor` commands that read static fires."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from burnfront.cli.motor_options import Casing, Model, MotorFile, Points, Presenter, changed
from burnfront.cli.options import Sheet, option
from burnfront.errors import InputError

if TYPE_CHECKING:
    from burnfront.motor import Reduction

Logs = Annotated[
    list[Path],
    typer.Argument(help="A table, .eng or .rse; or one file of thrust and one of pressure."),
]
Column = Annotated[str | None, option("COLUMN", 'A unit, a column, "COLUMN [UNIT]" or none.')]
Header = Annotated[str | None, option("NAMES", 'A whole header, as "time [s],thrust [N]".')]
Gauge = Annotated[bool | None, typer.Option("--gauge/--absolute", help="What pressure is.")]
ThrustCalibration = Annotated[str | None, option("250N/mV", "For a column of volts or counts.")]
PressureCalibration = Annotated[str | None, option("0.5V=0psi,4.5V=1600psi", "The same.")]


@dataclass(frozen=True)
class LogReading:
    """How a log is read."""

    time: Column = None
    thrust: Column = None
    pressure: Column = None
    columns: Header = None
    sheet: Sheet = None
    gauge: Gauge = None
    thrust_calibration: ThrustCalibration = None
    pressure_calibration: PressureCalibration = None

    def reduce(self, logs: list[Path], **more: Any) -> "Reduction":
        from burnfront.motor import reduce_log

        given = {name: value for name, value in vars(self).items() if value is not None}
        choices: dict[str, str] = {
            name: given.pop(name) for name in ("time", "thrust", "pressure") if name in given
        }
        if self.columns is not None:
            given["columns"] = [name.strip() for name in self.columns.split(",")]
        return reduce_log(logs, choices, **given, **more)


@dataclass(frozen=True)
class LogWindow(LogReading):
    """How the log of one firing is read, and which part of it."""

    start: Annotated[str | None, option("2s", "Leave out the log before this time.")] = None
    end: Annotated[str | None, option("9s", "Leave out the log after this time.")] = None


def reduce(
    logs: Logs,
    reading: LogWindow,
    casing: Casing,
    presenter: Presenter,
    propellant_mass: Annotated[str | None, option("574g", "For Isp and c*.")] = None,
    throat_diameter: Annotated[
        str | None,
        typer.Option(
            "--throat-diameter", "--throat", metavar="10mm", help="For c* and thrust coefficient."
        ),
    ] = None,
    ambient_pressure: Annotated[str, option("1atm", "The pressure outside.")] = "1atm",
    export: Annotated[
        list[Path] | None, option("FILE", "Write the cleaned curve: .eng, .rse or a table (.csv).")
    ] = None,
    points: Points = 200,
) -> None:
    """Clean a static fire's log, and give its impulse, class and peaks."""
    from burnfront import motor as ballistics

    presenter.claim("reduction report", {"measured curve": export}, logs)
    sizes = {"propellant_mass": propellant_mass, "throat_diameter": throat_diameter}
    burn = reading.reduce(logs, ambient_pressure=ambient_pressure, **sizes)
    burn = replace(burn, hardware=changed(burn.hardware, **vars(casing)))
    ballistics.export(export or [], burn, system=presenter.units, points=points)
    presenter.present(burn)


def compare(
    file: MotorFile,
    logs: Logs,
    reading: LogWindow,
    model: Model,
    presenter: Presenter,
    fit: Annotated[
        str | None,
        option(
            "FACTORS",
            "none, or any of burn_rate, combustion_efficiency, nozzle_efficiency, throat_erosion "
            "and erosive_alpha; by default the first three, and the rest if the curve needs them.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the fitted motor: .toml or .ric.")
    ] = None,
) -> None:
    """Lay a static fire over the prediction, and fit burn rate and efficiency to it."""
    from burnfront import motor as ballistics
    from burnfront.motor.formats.files import is_ric

    factors = (fit or "").lower().replace("-", "_").replace(",", " ").split()
    for_openmotor = output is not None and is_ric(output)
    if output and factors == ["none"]:
        raise InputError("--output writes the fitted motor; leave out --fit none.")
    motor = model.read(file)
    inputs = [file, *logs, *motor.sources]
    presenter.claim("comparison report", {"fitted motor": output}, inputs)
    burn = reading.reduce(logs, ambient_pressure=motor.options.ambient_pressure)
    if factors == ["none"]:
        presenter.present(ballistics.compare(ballistics.simulate(motor), burn), motor)
        return
    fitted = ballistics.calibrate(motor, burn, factors, erosive=not for_openmotor)
    if output:
        ballistics.write_motor(output, fitted.motor)
    presenter.present(fitted, motor)


def _firings(files: list[Path]) -> list[tuple[Path, list[Path]]]:
    """Each motor file, and the logs that follow it."""
    firings: list[tuple[Path, list[Path]]] = []
    for file in files:
        if file.suffix.lower() in (".toml", ".ric"):
            firings.append((file, []))
        elif firings:
            firings[-1][1].append(file)
        else:
            raise InputError(f"{file} is no motor file; give each motor first, and then its log.")
    if alone := [motor for motor, logs in firings if not logs]:
        raise InputError(f"{alone[0]} has no log; give each motor first, and then its log.")
    return firings


def characterize(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="MOTOR LOG [MOTOR LOG…]", help="Each motor file, then its log."),
    ],
    reading: LogReading,
    model: Model,
    presenter: Presenter,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the propellant file: .toml.")
    ] = None,
) -> None:
    """Fit a propellant's burn rate, exponent and c* to several static fires at once."""
    from burnfront import motor as ballistics
    from burnfront.motor.formats.files import check_propellant_name

    firings = _firings(files)
    if output:
        check_propellant_name(output)
    motors = [model.read(file) for file, _ in firings]
    inputs = [*files, *(source for motor in motors for source in motor.sources)]
    presenter.claim("characterization report", {"propellant": output}, inputs)
    burns = [
        reading.reduce(logs, ambient_pressure=motor.options.ambient_pressure)
        for motor, (_, logs) in zip(motors, firings, strict=True)
    ]
    found = ballistics.characterize(list(zip(motors, burns, strict=True)))
    if output:
        ballistics.write_propellant(output, found.propellant)
    presenter.present(found)
