"""The `burnfront motor` commands that read static fires."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from burnfront.cli.motor_options import (
    Ambient,
    Delays,
    Diameter,
    DryMass,
    Erosive,
    Length,
    Maker,
    MotorFile,
    Points,
    Presenter,
    Shown,
    Transient,
    changed,
    option,
    read,
)
from burnfront.cli.options import AsJson, Force, ReportFile, Sheet
from burnfront.errors import InputError
from burnfront.store import claim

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
Start = Annotated[str | None, option("2s", "Leave out the log before this time.")]
End = Annotated[str | None, option("9s", "Leave out the log after this time.")]


def _reduced(logs: list[Path], context: typer.Context, **more: Any) -> "Reduction":
    """The burn in a log, read as the command's options say."""
    from burnfront.motor import reduce_log

    given = {name: value for name, value in context.params.items() if value is not None}
    choices: dict[str, str] = {
        name: given[name] for name in ("time", "thrust", "pressure") if name in given
    }
    passed = ("sheet", "gauge", "start", "end", "thrust_calibration", "pressure_calibration")
    more |= {name: given[name] for name in passed if name in given}
    if "columns" in given:
        more["columns"] = [name.strip() for name in given["columns"].split(",")]
    return reduce_log(logs, choices, **more)


def reduce(
    context: typer.Context,
    logs: Logs,
    time: Column = None,
    thrust: Column = None,
    pressure: Column = None,
    columns: Header = None,
    sheet: Sheet = None,
    gauge: Gauge = None,
    thrust_calibration: ThrustCalibration = None,
    pressure_calibration: PressureCalibration = None,
    start: Start = None,
    end: End = None,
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
    dry_mass: DryMass = None,
    diameter: Diameter = None,
    length: Length = None,
    maker: Maker = None,
    delays: Delays = None,
    points: Points = 200,
    units: Shown = None,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Clean a static fire's log, and give its impulse, class and peaks."""
    presenter = Presenter(units, report, as_json)
    claim({"measured curve": export, "reduction report": report}, logs, force=force)
    sizes = {"propellant_mass": propellant_mass, "throat_diameter": throat_diameter}
    burn = _reduced(logs, context, ambient_pressure=ambient_pressure, **sizes)
    case = {"dry_mass": dry_mass, "diameter": diameter, "length": length}
    burn = replace(burn, hardware=changed(burn.hardware, maker=maker, delays=delays, **case))
    if export:
        from burnfront.motor.formats.export import export_all

        export_all(export, burn, system=units, points=points)
    presenter.present(burn)


def compare(
    context: typer.Context,
    file: MotorFile,
    logs: Logs,
    time: Column = None,
    thrust: Column = None,
    pressure: Column = None,
    columns: Header = None,
    sheet: Sheet = None,
    gauge: Gauge = None,
    thrust_calibration: ThrustCalibration = None,
    pressure_calibration: PressureCalibration = None,
    start: Start = None,
    end: End = None,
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
    transient: Transient = None,
    erosive: Erosive = None,
    ambient_pressure: Ambient = None,
    units: Shown = None,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Lay a static fire over the prediction, and fit burn rate and efficiency to it."""
    from burnfront import motor as ballistics
    from burnfront.motor.formats.files import is_ric

    presenter = Presenter(units, report, as_json)
    factors = (fit or "").lower().replace("-", "_").replace(",", " ").split()
    for_openmotor = output is not None and is_ric(output)
    if output and factors == ["none"]:
        raise InputError("--output writes the fitted motor; leave out --fit none.")
    motor = read(file, transient=transient, erosive=erosive, ambient_pressure=ambient_pressure)
    inputs = [file, *logs, *motor.sources]
    claim({"fitted motor": output, "comparison report": report}, inputs, force=force)
    burn = _reduced(logs, context, ambient_pressure=motor.options.ambient_pressure)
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
    context: typer.Context,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="MOTOR LOG [MOTOR LOG…]", help="Each motor file, then its log."),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the propellant file: .toml.")
    ] = None,
    time: Column = None,
    thrust: Column = None,
    pressure: Column = None,
    columns: Header = None,
    sheet: Sheet = None,
    gauge: Gauge = None,
    thrust_calibration: ThrustCalibration = None,
    pressure_calibration: PressureCalibration = None,
    transient: Transient = None,
    erosive: Erosive = None,
    ambient_pressure: Ambient = None,
    units: Shown = None,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Fit a propellant's burn rate, exponent and c* to several static fires at once."""
    from burnfront import motor as ballistics
    from burnfront.motor.formats.files import check_propellant_name

    presenter, firings = Presenter(units, report, as_json), _firings(files)
    if output:
        check_propellant_name(output)
    options = {"transient": transient, "erosive": erosive, "ambient_pressure": ambient_pressure}
    motors = [read(file, **options) for file, _ in firings]
    inputs = [*files, *(source for motor in motors for source in motor.sources)]
    claim({"propellant": output, "characterization report": report}, inputs, force=force)
    burns = [
        _reduced(logs, context, ambient_pressure=motor.options.ambient_pressure)
        for motor, (_, logs) in zip(motors, firings, strict=True)
    ]
    found = ballistics.characterize(list(zip(motors, burns, strict=True)))
    if output:
        ballistics.write_propellant(output, found.propellant)
    presenter.present(found)
