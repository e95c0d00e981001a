"""The design commands that put a trained model to work."""

from pathlib import Path
from typing import Annotated

import typer

from burnfront.cli.options import AsJson, Force, ReportFile, Seed, Sheet
from burnfront.cli.terminal import show
from burnfront.errors import SolverError, located
from burnfront.store import claim

ModelFile = Annotated[Path, typer.Argument(help="A model from `design train`.")]
TableFile = Annotated[Path, typer.Argument(help="Designs, as CSV, a spreadsheet or Parquet.")]
LengthUnit = Annotated[str | None, typer.Option(help="Unit of lengths that name none, e.g. mm.")]
OptionalOutput = Annotated[
    Path | None, typer.Option("--output", "-o", help="Where to write the result.")
]


def predict(
    model: ModelFile,
    table: TableFile,
    output: OptionalOutput = None,
    length_unit: LengthUnit = None,
    sheet: Sheet = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Class designs without burning them back. Impossible or out-of-range ones are unknown."""
    import pandas as pd

    from burnfront import design
    from burnfront.tables import write_table

    claim({"design predictions": output}, [model, table], force=force)
    trained = design.DesignModel.load(model)
    frame, designs = design.read_queries(table, trained.space, length_unit, sheet)
    prediction = design.Prediction(trained, designs, frame.index)
    if output:
        # All at once: pandas warns of each column past the hundredth that is added alone.
        columns = dict(frame.items()) | prediction.columns()
        write_table(output, pd.DataFrame(columns, frame.index))
    show(prediction, as_json)


def redesign(
    model: Annotated[Path, typer.Argument(help="A model from `design train`, or a table.")],
    grain: Annotated[Path, typer.Argument(help="The grain or motor file to start from.")],
    fix: Annotated[
        list[str] | None, typer.Option(help="Variables to keep, e.g. outer_radius,web.")
    ] = None,
    max_sliver: Annotated[
        str | None,
        typer.Option(help="E.g. 25%; 100% lifts the limit. Default: 15%, or the start's if more."),
    ] = None,
    output: OptionalOutput = None,
    sheet: Sheet = None,
    seed: Seed = 0,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Change a grain or a motor as little as possible, to meet a model's requirements."""
    from burnfront import design
    from burnfront.design.stored.quantities import parse_value
    from burnfront.documents import read_toml, table_entries
    from burnfront.grain import read_grain, write_grain
    from burnfront.motor import read_motor, write_motor

    nearest = output and output.with_stem(f"{output.stem}-nearest")
    claim({"redesign": [output, nearest], "design report": report}, [model, grain], force=force)
    is_motor = grain.suffix.lower() == ".ric" or "nozzle" in table_entries(read_toml(grain))
    start = read_motor(grain) if is_motor else read_grain(grain)
    names = ",".join(fix or ()).lower().replace(",", " ").split()
    with located("--max-sliver"):
        slivers = None if max_sliver is None else parse_value(max_sliver, "share")
    failure = None
    try:
        found = design.redesign(design.read_stored(model, sheet), start, names, slivers, seed)
    except design.NoDesignError as error:
        found, failure, output = error.nearest, error, nearest
    if output:
        (write_motor if is_motor else write_grain)(output, found.grain)
    if report:
        from burnfront.report.design import redesign_blocks
        from burnfront.report.page import write_report

        write_report(report, f"Redesign of {grain.name}", redesign_blocks(found))
    show(found, as_json, file=output)
    if failure:
        raise SolverError(f"{failure} It is in {output}." if output else str(failure))
