"""`burnfront design`: store designs, learn from them, and redesign a grain."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from burnfront.cli.design_use import LengthUnit, TableFile, predict, redesign
from burnfront.cli.options import AsJson, Output, ReportFile, Seed, check_outputs
from burnfront.cli.terminal import show_result
from burnfront.errors import located

app = typer.Typer(
    help="Learn from stored grain designs, and redesign a grain.", no_args_is_help=True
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
    scheduler: Annotated[str | None, typer.Option(help="Address of a Dask scheduler.")] = None,
    seed: Seed = 0,
    report: ReportFile = None,
    as_json: AsJson = False,
) -> None:
    """Burn back many designs, and store them with their classes."""
    from burnfront import design
    from burnfront.runtime.cluster import use_scheduler
    from burnfront.tables import check_table_name

    check_outputs([output, report], [] if spec == "paper" else [Path(spec)])
    check_table_name(output)
    plan = design.PAPER if spec == "paper" else design.read_spec(spec)
    requirement = replace(plan.requirement, **_given(measure=metric, limit=limit))
    sampling = sampling or plan.sampling
    designs = plan.designs if designs is None and sampling != "grid" else designs
    plan = replace(plan, requirement=requirement, sampling=sampling, designs=designs)
    with use_scheduler(scheduler):
        table = design.build_database(plan, seed)
    design.write_design_table(output, table)
    if report:
        from burnfront.report.design import database_blocks
        from burnfront.report.page import write_report

        write_report(report, f"Database of {table.shape.name} grains", database_blocks(table))
    counts, exclusions = table.counts(), table.exclusions()
    lines = [
        "{designs:,} designs: {neutral:,} neutral, {near:,} near, {excluded:,} excluded.".format(
            **counts
        ),
        *(f"  {count:,} excluded: {reason}" for reason, count in list(exclusions.items())[:8]),
        f"Neutral means {requirement}. Wrote {output}.",
    ]
    show_result(
        counts | {"exclusions": exclusions} | asdict(requirement), "\n".join(lines), as_json
    )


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
    shape: Annotated[
        str | None, typer.Option(help="If the table names none; default star.")
    ] = None,
    metric: Metric = None,
    limit: Limit = None,
    length_unit: LengthUnit = None,
    seed: Seed = 0,
    report: ReportFile = None,
    as_json: AsJson = False,
) -> None:
    """Train a Gaussian SVM that tells neutral designs from others."""
    from burnfront import design

    check_outputs([output, report], [table])
    stored = design.read_design_table(
        table, shape=shape, measure=metric, limit=limit, length_unit=length_unit
    )
    with located(table):
        training = design.train(stored, method, seed)
    model, held_out = training.model, training.held_out
    model.save(output)
    if report:
        from burnfront.report.design import training_blocks
        from burnfront.report.page import write_report

        write_report(report, f"Model of {table.name}", training_blocks(training, stored))
    result = {
        "held_out_accuracy": held_out.accuracy,
        "held_out_false_neutral": held_out.false_neutral,
        "held_out_designs": held_out.designs,
        "learning_curve": [
            {"designs": size, "accuracy": score.accuracy} for size, score in training.curve.items()
        ],
        "designs": len(stored.valid),
        "impossible_designs": len(stored) - len(stored.valid),
        "c": model.machine.settings.C,
        "gamma": model.machine.settings.gamma,
        "least_neutral_margin": model.least_neutral_margin,
        **asdict(model.requirement),
    }
    curve = ", ".join(f"{s.accuracy:.1%} with {size:,}" for size, s in training.curve.items())
    lines = [
        f"Learnt {model.requirement} from {result['designs']:,} of {len(stored):,} designs"
        + ("; the others are impossible." if result["impossible_designs"] else "."),
        f"Right on {held_out.accuracy:.2%} of {held_out.designs:,} held-out designs.",
        f"Learning curve: {curve}.",
        training.advice,
        f"Wrote {output}.",
    ]
    show_result(result, "\n".join(lines), as_json)


app.command()(predict)
app.command()(redesign)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
