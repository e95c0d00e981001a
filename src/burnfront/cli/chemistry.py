"""`burnfront chemistry`: ignition delays, and exact chemistry for other programs."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from burnfront.cli.mechanism import (
    Fuel,
    MechanismName,
    MoleRatios,
    OptionalMechanismName,
    Oxidiser,
    Phase,
    ThermoFile,
)
from burnfront.cli.options import AsJson, Force, Output, ReportFile, option
from burnfront.cli.ranges import Points, sweep
from burnfront.cli.terminal import show, show_result
from burnfront.errors import InputError
from burnfront.store import claim

app = typer.Typer(help="Exact chemistry, generated for a mechanism.", no_args_is_help=True)

HoldOption = Annotated[
    Literal["volume", "pressure"], typer.Option(help="What a step keeps constant.")
]
Prefix = Annotated[str, typer.Option(help="The start of every name in the C header.")]


@app.command()
def ignition(
    mechanism: MechanismName,
    temperature: Annotated[str, option("900K..1500K", "At the start: a value, a list or a range.")],
    pressure: Annotated[str, option("1atm,10atm", "Likewise.")] = "1atm",
    mixture: MoleRatios = None,
    fuel: Fuel = None,
    oxidiser: Oxidiser = None,
    equivalence_ratio: Annotated[
        str | None, option("0.5..2", "By default 1.", "--equivalence-ratio", "--phi")
    ] = None,
    points: Points = 7,
    hold: HoldOption = "volume",
    max_time: Annotated[str, option("10s", "How long to wait.")] = "10s",
    phase: Phase = None,
    thermo: ThermoFile = None,
    output: Annotated[Path | None, option("FILE.csv", "Write the table.", "--output", "-o")] = None,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """The time to the steepest rise in temperature, over mixtures, temperatures and pressures."""
    from burnfront.chemistry import Mechanism
    from burnfront.chemistry.ignition import ignition_delays

    claim({"ignition table": output, "ignition report": report}, [mechanism, thermo], force=force)
    if output:
        from burnfront.tables import check_table_name, write_table

        check_table_name(output)
    result = ignition_delays(
        Mechanism.load(mechanism, phase, thermo),
        mixture,
        temperature=sweep("--temperature", temperature, "K", points),
        pressure=sweep("--pressure", pressure, "Pa", points),
        fuel=fuel,
        oxidiser=oxidiser,
        equivalence_ratio=equivalence_ratio and sweep("--phi", equivalence_ratio, "", points),
        hold=hold,
        max_time=max_time,
    )
    view = result.view()
    if output:
        headings = [column.heading("si") for column in view.columns()]
        write_table(output, result.to_pandas().set_axis(headings, axis=1))
    if report:
        from burnfront.report.page import view_blocks, write_report

        write_report(report, view.title, view_blocks(view))
    show(result, as_json)


@app.command()
def export(
    output: Output,
    file: Annotated[
        str | None, typer.Argument(metavar="MECHANISM", help="Or give it with --mechanism.")
    ] = None,
    mechanism: OptionalMechanismName = None,
    to: Annotated[Literal["c"], typer.Option(help="The language.")] = "c",
    hold: HoldOption = "volume",
    prefix: Prefix = "burnfront",
    phase: Phase = None,
    thermo: ThermoFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write the stiff step, rates, Jacobian and properties as NAME.c and NAME.h."""
    from burnfront.chemistry import Mechanism
    from burnfront.chemistry.export import c_files, export_c

    if (file and mechanism) or not (name := file or mechanism):
        raise InputError("name one mechanism, such as h2o2.yaml.")
    claim({"chemistry export": c_files(output)}, [name, thermo], force=force)
    gas = Mechanism.load(name, phase, thermo)
    files = export_c(gas, output, hold, prefix)
    result = {"format": to, "files": files, "species": gas.species}
    show_result(result, f"Wrote {files[0]} and {files[1]}.", as_json)
