"""`burnfront design`: store designs, learn from them, and redesign a grain."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from burnfront.cli.options import AsJson, Output, ReportFile, Seed, check_outputs
from burnfront.cli.terminal import show_result
from burnfront.errors import InputError, located

app = typer.Typer(
    help="Learn from stored grain designs, and redesign a grain.", no_args_is_help=True
)

ModelFile = Annotated[Path, typer.Argument(help="A model from `design train`.")]
TableFile = Annotated[Path, typer.Argument(help="Designs, as CSV, a spreadsheet or Parquet.")]
Metric = Annotated[str | None, typer.Option(help="Neutrality: relative (default) or published.")]
Limit = Annotated[float | None, typer.Option(help="A design is neutral under this; default 0.5.")]
LengthUnit = Annotated[str | None, typer.Option(help="Unit of lengths that name none, e.g. mm.")]
OptionalOutput = Annotated[
    Path | None, typer.Option("--output", "-o", help="Where to write the result.")
]
_ROWS_SHOWN = 40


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
    changes = _given(sampling=sampling) | _given(designs=designs)
    plan = replace(
        plan, requirement=requirement, **({"designs": None} if sampling == "grid" else {}) | changes
    )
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


@app.command()
def predict(
    model: ModelFile,
    table: TableFile,
    output: OptionalOutput = None,
    length_unit: LengthUnit = None,
    as_json: AsJson = False,
) -> None:
    """Class designs without burning them back. Those outside the model's ranges are unknown."""
    import pandas as pd

    from burnfront import design
    from burnfront.design.model import CLASS_NAMES, classes_of
    from burnfront.tables import write_table

    check_outputs([output], [model, table])
    trained = design.DesignModel.load(model)
    frame, designs = design.read_queries(table, trained.space, length_unit)
    margins = trained.margin_of(designs)
    classes = classes_of(margins)
    calls = pd.DataFrame({"margin": margins, "prediction": classes}, index=frame.index)
    calls["prediction"] = calls["prediction"].map(CLASS_NAMES)
    if output:
        write_table(output, frame.assign(**calls))
    counts = {name: int((classes == number).sum()) for number, name in CLASS_NAMES.items()}
    shown = calls.head(_ROWS_SHOWN).reset_index(names="row")
    lines = [
        shown.to_string(index=False, na_rep="", float_format="{:.3f}".format),
        *(
            [f"… and {len(calls) - len(shown):,} more; -o writes all."]
            if len(calls) > len(shown)
            else []
        ),
        ", ".join(f"{count:,} {name}" for name, count in counts.items())
        + f" ({trained.requirement}).",
    ]
    result = {name.replace(" ", "_"): count for name, count in counts.items()}
    show_result(result | {"classes": classes, "margins": margins}, "\n".join(lines), as_json)


@app.command()
def redesign(
    model: ModelFile,
    grain: Annotated[Path, typer.Argument(help="The grain file to start from.")],
    fix: Annotated[
        list[str] | None, typer.Option(help="Variables to keep, e.g. outer_radius,web.")
    ] = None,
    max_sliver: Annotated[
        str | None,
        typer.Option(help="E.g. 25%; 100% lifts the limit. Default: 15%, or the start's if more."),
    ] = None,
    output: OptionalOutput = None,
    seed: Seed = 0,
    report: ReportFile = None,
    as_json: AsJson = False,
) -> None:
    """Change a grain as little as possible, so that it burns neutrally."""
    from burnfront import design
    from burnfront.grain import Grain, read_grain, write_grain

    check_outputs([output, report], [model, grain])
    trained, given = design.DesignModel.load(model), read_grain(grain)
    start = given.shape if isinstance(given, Grain) else given
    names = ",".join(fix or ()).lower().replace(",", " ").split()
    found = design.redesign(trained, start, names, _share(max_sliver), seed)
    if output:
        write_grain(
            output, replace(given, shape=found.grain) if isinstance(given, Grain) else found.grain
        )
    if report:
        from burnfront.report.design import redesign_blocks
        from burnfront.report.page import write_report

        write_report(report, f"Redesign of {grain.name}", redesign_blocks(trained, start, found))
    before, after = start.values(), found.grain.values()
    lines = [
        f"{v.name:<16}{v.show(before[v.name]):>12}"
        + (f"  →  {v.show(after[v.name])}" if after[v.name] != before[v.name] else "")
        for v in start.variables()
    ]
    lines.append(
        f"Burn-back of the section: σ = {found.neutrality:.4f} ({trained.requirement}), with "
        f"{found.sliver_fraction:.1%} slivers (limit {found.sliver_limit:.1%}). "
        f"Margin {found.margin:.3f}."
    )
    result = asdict(found) | {"grain": {"shape": start.name, **after}} | asdict(trained.requirement)
    show_result(result, "\n".join(lines), as_json)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _share(text: str | None) -> float | None:
    if text is None:
        return None
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError as error:
        raise InputError(
            f"--max-sliver: {text!r} is no share; write it like 25% or 0.25."
        ) from error
