"""`burnfront motor`: from a motor file to its curves, beside a static fire or within tolerances."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from burnfront.cli import motor_stand
from burnfront.cli.motor_options import Casing, Model, MotorFile, Points, Presenter, changed
from burnfront.cli.options import Seed, option, option_groups
from burnfront.errors import located

app = typer.Typer(
    help="Predict a motor's pressure and thrust, and learn from its static fires.",
    no_args_is_help=True,
)


@app.command()
@option_groups
def simulate(
    file: MotorFile,
    model: Model,
    casing: Casing,
    presenter: Presenter,
    export: Annotated[
        list[Path] | None,
        option(
            "FILE", "Write .eng, .rse, .csv, .ric, .toml, or a grain's .dxf or .stl; repeatable."
        ),
    ] = None,
    grain: Annotated[
        int | None, option("N", "Which grain to export, from the forward end.")
    ] = None,
    points: Points = 200,
) -> None:
    """Pressure and thrust against time, with impulse, class and alerts."""
    from burnfront import motor as ballistics

    motor = model.read(file)
    presenter.claim("motor report", {"motor export": export}, [file, *motor.sources])
    motor = replace(motor, hardware=changed(motor.hardware, **vars(casing)))
    with located(file):
        firing = ballistics.simulate(motor)
    ballistics.export(export or [], firing, system=presenter.units, points=points, grain=grain)
    presenter.present(firing)


@app.command()
@option_groups
def scatter(
    file: MotorFile,
    model: Model,
    presenter: Presenter,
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
) -> None:
    """Bands on the curves, from standard deviations of dimensions and burn rate."""
    from burnfront.motor import monte_carlo
    from burnfront.motor.formats.export import write_curves

    motor = model.read(file)
    presenter.claim("scatter report", {"scatter bands": export}, [file, *motor.sources])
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
        write_curves(export, result.view().curves, presenter.units)
    presenter.present(result, motor)


@app.command()
@option_groups
def nozzle(
    file: MotorFile,
    model: Model,
    presenter: Presenter,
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
) -> None:
    """Size the throat for a peak pressure or Kn, and the exit for the pressure outside."""
    from burnfront.motor import size_nozzle, write_motor

    motor = model.read(file)
    presenter.claim("nozzle report", {"sized motor": output}, [file, *motor.sources])
    sized = size_nozzle(motor, peak_pressure=peak_pressure, kn=kn, nominal=nominal)
    if output:
        write_motor(output, sized.motor)
    presenter.present(sized, sized.motor)


for command in (motor_stand.reduce, motor_stand.compare, motor_stand.characterize):
    app.command()(option_groups(command))
