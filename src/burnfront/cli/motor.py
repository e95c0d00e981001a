"""`burnfront motor`: from a motor file to its curves, beside a static fire or within tolerances."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from burnfront.cli import motor_stand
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
from burnfront.cli.options import AsJson, Force, ReportFile, Seed
from burnfront.errors import located
from burnfront.store import claim

app = typer.Typer(
    help="Predict a motor's pressure and thrust, and learn from its static fires.",
    no_args_is_help=True,
)


@app.command()
def simulate(
    file: MotorFile,
    export: Annotated[
        list[Path] | None,
        option(
            "FILE", "Write .eng, .rse, .csv, .ric, .toml, or a grain's .dxf or .stl; repeatable."
        ),
    ] = None,
    grain: Annotated[
        int | None, option("N", "Which grain to export, from the forward end.")
    ] = None,
    transient: Transient = None,
    erosive: Erosive = None,
    ambient_pressure: Ambient = None,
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
    """Pressure and thrust against time, with impulse, class and alerts."""
    from burnfront import motor as ballistics
    from burnfront.motor.formats import export as exporting

    output, exports = Presenter(units, report, as_json), export or []
    motor = read(file, transient=transient, erosive=erosive, ambient_pressure=ambient_pressure)
    claim({"motor export": exports, "motor report": report}, [file, *motor.sources], force=force)
    case = {"dry_mass": dry_mass, "diameter": diameter, "length": length}
    motor = replace(motor, hardware=changed(motor.hardware, maker=maker, delays=delays, **case))
    with located(file):
        firing = ballistics.simulate(motor)
    exporting.export_all(exports, firing, system=units, points=points, grain=grain)
    output.present(firing)


@app.command()
def scatter(
    file: MotorFile,
    runs: Annotated[int, typer.Option(help="How many motors to draw.")] = 1000,
    dimensions: Annotated[str | None, option("0.1mm", "Deviation of grains' lengths.")] = None,
    throat: Annotated[str | None, option("0.025mm", "Of the throat's diameter.")] = None,
    burn_rate: Annotated[str | None, option("3%", "Of the burn rate.")] = None,
    exponent: Annotated[
        float | None, option("0.02", "Of the exponent, or as a fit left it.")
    ] = None,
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

    output = Presenter(units, report, as_json)
    motor = read(file, transient=transient, erosive=erosive, ambient_pressure=ambient_pressure)
    claim({"scatter bands": export, "scatter report": report}, [file, *motor.sources], force=force)
    if export:
        from burnfront.tables import check_table_name

        check_table_name(export)
    shares = {"burn_rate": burn_rate, "density": density, "efficiency": efficiency}
    tolerances = changed(
        monte_carlo.Tolerances.of(motor),
        exponent=exponent,
        dimensions=dimensions,
        throat=throat,
        **shares,
    )
    result = monte_carlo.scatter(motor, tolerances, runs, seed)
    if export:
        write_curves(export, result.view().curves, units)
    output.present(result, motor)


@app.command()
def nozzle(
    file: MotorFile,
    peak_pressure: Annotated[
        str | None, option("6MPa", "What the high estimate may reach.")
    ] = None,
    kn: Annotated[float | None, typer.Option(help="The peak Kn, in its place.")] = None,
    nominal: Annotated[
        bool, typer.Option("--nominal", help="Size for the nominal peak pressure.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the motor: .toml or .ric.")
    ] = None,
    transient: Transient = None,
    erosive: Erosive = None,
    ambient_pressure: Ambient = None,
    units: Shown = None,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Size the throat for a peak pressure or Kn, and the exit for the pressure outside."""
    from burnfront.motor import size_nozzle, write_motor

    presenter = Presenter(units, report, as_json)
    motor = read(file, transient=transient, erosive=erosive, ambient_pressure=ambient_pressure)
    claim({"sized motor": output, "nozzle report": report}, [file, *motor.sources], force=force)
    sized = size_nozzle(motor, peak_pressure=peak_pressure, kn=kn, nominal=nominal)
    if output:
        write_motor(output, sized.motor)
    presenter.present(sized, sized.motor)


for command in (motor_stand.reduce, motor_stand.compare, motor_stand.characterize):
    app.command()(command)
