"""`burnfront motor`: from a motor file to its curves, beside a static fire or within tolerances."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from burnfront.cli.motor_options import (
    Ambient,
    Column,
    Erosive,
    MotorFile,
    Shown,
    Transient,
    changed,
    option,
    present,
    read,
)
from burnfront.cli.options import AsJson, Force, ReportFile, Seed, Sheet
from burnfront.cli.terminal import show
from burnfront.errors import InputError, located
from burnfront.store import claim

app = typer.Typer(help="Predict a motor's pressure and thrust.", no_args_is_help=True)


@app.command()
def simulate(
    file: MotorFile,
    export: Annotated[
        list[Path] | None,
        option("FILE", "Write .eng, .rse, a table (.csv), .ric or .toml; repeat it for more."),
    ] = None,
    transient: Transient = None,
    erosive: Erosive = None,
    ambient_pressure: Ambient = None,
    dry_mass: Annotated[str | None, option("450g", "Of the hardware, for .eng and .rse.")] = None,
    diameter: Annotated[str | None, option("54mm", "Of the hardware.")] = None,
    length: Annotated[str | None, option("290mm", "Of the hardware.")] = None,
    maker: Annotated[str | None, option("NAME", "As simulators list it.")] = None,
    delays: Annotated[str | None, option("5-10", "Ejection delays, or P for plugged.")] = None,
    points: Annotated[int, typer.Option(min=8, help="The most points in .eng and .rse.")] = 200,
    units: Shown = None,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Pressure and thrust against time, with impulse, class and alerts."""
    from burnfront import motor as ballistics
    from burnfront.motor.formats import export as exporting

    system, exports = units or "metric", export or []
    for path in exports:
        exporting.check_export_name(path)
    motor = read(file, transient=transient, erosive=erosive, ambient_pressure=ambient_pressure)
    claim({"motor export": exports, "motor report": report}, [file, *motor.sources], force=force)
    case = {"dry_mass": dry_mass, "diameter": diameter, "length": length}
    motor = replace(motor, hardware=changed(motor.hardware, maker=maker, delays=delays, **case))
    with located(file):
        firing = ballistics.simulate(motor)
    for path in exports:
        exporting.export(path, firing, system=units, points=points)
    if report:
        from burnfront.report.motor import firing_blocks
        from burnfront.report.page import write_report

        write_report(report, f"Predicted firing of {motor.name}", firing_blocks(firing, system))
    show(firing, as_json, system)


@app.command()
def compare(
    file: MotorFile,
    log: Annotated[Path, typer.Argument(help="The static fire: CSV or a spreadsheet.")],
    time: Column = None,
    thrust: Column = None,
    pressure: Column = None,
    columns: Annotated[
        str | None, option("NAMES", 'A header for the whole log, as "time [s],thrust [N]".')
    ] = None,
    sheet: Sheet = None,
    gauge: Annotated[
        bool | None, typer.Option("--gauge/--absolute", help="What the log's pressure is.")
    ] = None,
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
    from burnfront.motor.formats.files import check_motor_name

    factors = (fit or "").lower().replace("-", "_").replace(",", " ").split()
    if output:
        check_motor_name(output)
        if factors == ["none"]:
            raise InputError("--output writes the fitted motor; leave out --fit none.")
    motor = read(file, transient=transient, erosive=erosive, ambient_pressure=ambient_pressure)
    inputs = [file, log, *motor.sources]
    claim({"fitted motor": output, "comparison report": report}, inputs, force=force)
    choices = {"time": time or "", "thrust": thrust or "", "pressure": pressure or ""}
    names = [name.strip() for name in columns.split(",")] if columns else None
    fire = ballistics.read_static_fire(log, choices, columns=names, gauge=gauge, sheet=sheet)
    if factors == ["none"]:
        result = ballistics.compare(ballistics.simulate(motor), fire)
    else:
        for_openmotor = output is not None and output.suffix.lower() == ".ric"
        result = ballistics.calibrate(motor, fire, factors, erosive=not for_openmotor)
        if output:
            ballistics.write_motor(output, result.motor)
    present(result, motor, units, report, as_json)


@app.command()
def scatter(
    file: MotorFile,
    runs: Annotated[int, typer.Option(help="How many motors to draw.")] = 1000,
    dimensions: Annotated[str | None, option("0.1mm", "Deviation of grains' lengths.")] = None,
    throat: Annotated[str | None, option("0.025mm", "Of the throat's diameter.")] = None,
    burn_rate: Annotated[str | None, option("3%", "Of the burn rate.")] = None,
    density: Annotated[str | None, option("1%", "Of the density.")] = None,
    efficiency: Annotated[str | None, option("0%", "Of the nozzle's efficiency.")] = None,
    export: Annotated[Path | None, option("FILE.csv", "Write the bands as a table.")] = None,
    seed: Seed = 0,
    transient: Transient = None,
    erosive: Erosive = None,
    ambient_pressure: Ambient = None,
    units: Shown = None,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Bands on the curves, from standard deviations of dimensions and burn rate."""
    from burnfront.motor import monte_carlo
    from burnfront.motor.formats.export import write_curves

    motor = read(file, transient=transient, erosive=erosive, ambient_pressure=ambient_pressure)
    claim({"scatter bands": export, "scatter report": report}, [file, *motor.sources], force=force)
    if export:
        from burnfront.tables import check_table_name

        check_table_name(export)
    shares = {"burn_rate": burn_rate, "density": density, "efficiency": efficiency}
    tolerances = changed(monte_carlo.Tolerances(), dimensions=dimensions, throat=throat, **shares)
    result = monte_carlo.scatter(motor, tolerances, runs, seed)
    if export:
        write_curves(export, result.view().curves, units)
    present(result, motor, units, report, as_json)
