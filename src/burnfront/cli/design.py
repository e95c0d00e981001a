"""`burnfront design`: store designs, learn from them, and design or redesign a grain."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Annotated, Any

import typer

from burnfront.cli.design_optimize import optimize
from burnfront.cli.design_use import LengthUnit, TableFile, predict, redesign
from burnfront.cli.options import AsJson, Force, Output, ReportFile, Seed, Sheet
from burnfront.cli.terminal import show
from burnfront.errors import located
from burnfront.store import claim

app = typer.Typer(
    help="Design a grain to a requirement, learning from stored designs.", no_args_is_help=True
)

Metric = Annotated[str | None, typer.Option(help="Neutrality: relative (default) or published.")]
Limit = Annotated[float | None, typer.Option(help="A design is neutral under this; default 0.5.")]


@app.command()
def database(
    spec: Annotated[str, typer.Argument(help="A TOML file of ranges, or `paper`.")],
    output: Output,
    metric: Metric = None,
    limit: Limit = None,
    sampling: Annotated[str | None, typer.Option(help="grid, sobol or active.")] = None,
    designs: Annotated[int | None, typer.Option(help="How many, unless on a grid.")] = None,
    curves: Annotated[bool | None, typer.Option(help="Store each design's whole curve.")] = None,
    grow: Annotated[bool, typer.Option("--grow", help="Add to the table at --output.")] = False,
    scheduler: Annotated[str | None, typer.Option(help="Address of a Dask scheduler.")] = None,
    seed: Seed = 0,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Burn back many designs, and store them with their classes. Run it again to resume."""
    from burnfront import design
    from burnfront.design.library import read_growable
    from burnfront.design.stored.journal import clear_journal, journal_folder
    from burnfront.runtime.cluster import use_scheduler
    from burnfront.tables import check_table_name

    claim(
        {"design table": None if grow else output, "design report": report},
        [None if spec == "paper" else spec],
        force=force,
        updates={"design table": output if grow else None},
    )
    check_table_name(output)
    plan = design.PAPER if spec == "paper" else design.read_spec(spec)
    stored = read_growable(output) if grow else None
    requirement = replace(plan.requirement, **_given(measure=metric, limit=limit))
    sampling = sampling or plan.sampling
    designs = plan.designs if designs is None and sampling != "grid" else designs
    plan = replace(plan, requirement=requirement, sampling=sampling, designs=designs)
    plan, journal = replace(plan, **_given(curves=curves)), journal_folder(output)
    with use_scheduler(scheduler), located(output) if grow else nullcontext():
        table = design.build_database(plan, seed, stored=stored, journal=journal)
    design.write_design_table(output, table)
    clear_journal(journal)
    if report:
        from burnfront.report.design import SLIVER_CAPTION
        from burnfront.report.page import view_blocks, write_report

        view = table.view()
        write_report(report, view.title, view_blocks(view, caption=SLIVER_CAPTION))
    show(table, as_json)


@app.command()
def train(
    table: TableFile,
    output: Output,
    method: Annotated[
        str,
        typer.Option(
            help="graded: every design and its neutrality; classic: the paper's procedure; "
            "paper: that, with the paper's C and γ."
        ),
    ] = "graded",
    learn: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GOAL",
            help="Repeat to combine: neutral (default), progressive[=5%], regressive[=5%], trend, "
            "mean_area=LOW..HIGH, mean_area=EDGE,EDGE,…, slivers=..15%, curve.",
        ),
    ] = None,
    shape: Annotated[
        str | None, typer.Option(help="If the table names none; default star.")
    ] = None,
    inhibited: Annotated[
        str | None, typer.Option(help="Read whole grains: neither, forward, aft or both ends.")
    ] = None,
    metric: Metric = None,
    limit: Limit = None,
    length_unit: LengthUnit = None,
    sheet: Sheet = None,
    seed: Seed = 0,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Train Gaussian SVMs that class designs, or estimate their curves."""
    from burnfront import design

    claim({"design model": output, "design report": report}, [table], force=force)
    with located("--learn"):
        goals = design.Goals.parse(learn or ["neutral"])
    stored = design.read_design_table(
        table,
        shape=shape,
        inhibited=inhibited,
        measure=metric,
        limit=limit,
        length_unit=length_unit,
        sheet=sheet,
    )
    with located(table):
        training = design.train(stored, method, seed, goals)
    training.model.save(output)
    if report:
        from burnfront.report.design import training_blocks
        from burnfront.report.page import write_report

        write_report(report, f"Model of {table.name}", training_blocks(training, stored))
    show(training, as_json)


app.command()(predict)
app.command()(redesign)
app.command()(optimize)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
